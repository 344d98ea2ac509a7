// The data that the engine gives out.

/**
 * | ClickHouse | JavaScript |
 * |---|---|
 * | Integers up to 32 bits, floats | `number` |
 * | Wider integers | `bigint` |
 * | Decimal, dates and times, UUID, Enum, IP addresses | `string`, as ClickHouse prints it |
 * | String | `string`, or `Uint8Array` if it is not UTF-8 |
 * | Array, Tuple | an array; a named tuple is an object |
 * | Map | `Map` |
 * | AggregateFunction | {@link AggregateState} |
 */
export type Value =
  null | boolean | number | bigint | string | Uint8Array | AggregateState | Value[] | Map<Value, Value> | Row;

export interface Row {
  [column: string]: Value;
}

export interface AggregateState {
  /** Such as `AggregateFunction(avg, UInt32)`. */
  type: string;
  /** What the state would finish as. */
  value: Value;
  /** What it holds, as the page shows it: `sum` `300`, `n` `2`. Long texts are shortened. */
  contents: { label: string; text: string }[];
  /** The whole state, as ClickHouse stores it. */
  bytes: Uint8Array;
}

export interface Part {
  name: string;
  partitionId: string;
  level: number;
  /** Counts the rows that a lightweight DELETE has hidden, as `system.parts` does. */
  rows: number;
  /** The parts that it replaced. */
  parents: string[];
}

export interface MergePlan {
  parts: string[];
  /** The name of the part that the merge makes. */
  result: string;
  /** Whether a real server would have started this merge by now. */
  due: boolean;
  /** The statements that apply it. */
  sql: string;
}

/** What a merge does with the rows of one sorting key. */
export interface MergeStep {
  /** The key's place in the merge, from 0. */
  index: number;
  /** Oldest first. */
  inputs: { part: string; row: Row }[];
  output: Row[];
  headline: string;
  /** Lines of arithmetic: `total`, `300 + 900 =`, `1200`. */
  workings: { subject: string; calculation: string; result: string }[];
  note: string;
}

export interface Statement {
  sql: string;
  /** The step that it belongs to, from 1. A scheduled merge and the wait for it are one step. */
  step: number;
  line: number;
  column: number;
  /** Whether the comment `-- expected to fail` comes before it. */
  expectedToFail: boolean;
}

export interface StatementResult extends Statement {
  /** Bytes, since strings and states need not be UTF-8. Empty if there is no result. */
  output: Uint8Array;
  /** Only a statement that is expected to fail can have one. */
  error?: QueryError;
}

export interface QueryError extends Error {
  /** ClickHouse's error code. 48 marks what Mergescope lacks. */
  code: number;
  /** Where the fault is in the SQL, from 1. */
  line?: number;
  column?: number;
}
