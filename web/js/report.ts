// What `check` gives. The engine's side of these shapes is engine/src/check/verdict.rs.

export interface Report {
  file: string;
  /** 2 if a statement failed or something could not be checked, else 1 for any finding or advice, else 0. */
  exitCode: 0 | 1 | 2;
  failures: FailedStatement[];
  advice: Advice[];
  /** Each SELECT where it stands, and then each target at the end of the script. Passes are included. */
  verdicts: Verdict[];
  /** All but the passes, as `mergescope check` prints it. */
  text: string;
}

/** A stretch of the script. Lines and columns count from 1, and `script.slice(start, end)` is its text. */
export interface Place {
  line: number;
  column: number;
  start: number;
  end: number;
  /** The same stretch in UTF-8. */
  bytes: { start: number; end: number };
}

export interface FailedStatement {
  place: Place;
  /** ClickHouse's error code. */
  code: number;
  message: string;
}

export interface Advice {
  cause: Cause;
  place: Place;
  sentence: string;
  /** The edits are in the order of the script and do not overlap, so apply them from the last. */
  fix: { title: string; edits: { place: Place; text: string }[] } | null;
}

export interface Verdict {
  check: 'agreement' | 'merges' | 'batching';
  /** The target's name, or the text of the SELECT. */
  subject: string;
  /** The CREATE of the target's first view, or the SELECT. */
  place: Place | null;
  status: 'passed' | 'found' | 'unchecked';
  headline: string;
  /** What was done and what was left out. For `unchecked`, the first is the reason. */
  notes: string[];
  differences: Differences | null;
  /** The statements since which the keys that are shown have differed: one for each cause. */
  partings: { place: Place | null; statement: string; cause: Cause; sentence: string }[];
  /** How many arrangements of parts or splits of rows were tried. If not all, they were a seeded sample. */
  coverage: { tried: number; exhaustive: boolean } | null;
  /** None, or two that give different answers. */
  example: Scenario[];
}

export interface Differences {
  /** How many of `total` keys differ. `rows` shows the first 8. */
  count: number;
  total: number;
  keys: string[];
  /** `column` is null where it is the number of rows that differs. */
  rows: { key: string[]; column: string | null; expected: string; actual: string }[];
}

/** The script up to the SELECT, or for a target all of it, with statements added, and then a query. */
export interface Scenario {
  title: string;
  /** Each goes after the first `after` statements of the script, the last of which ends on `line`. */
  additions: { after: number; line: number; sql: string }[];
  query: string;
  /** Of a long answer, `rows` holds only some that differ. */
  answer: { columns: string[]; rows: string[][]; count: number };
}

export type Cause =
  | 'no-backfill'
  | 'double-backfill'
  | 'wrong-backfill'
  | 'late-row'
  | 'redelivery'
  | 'mutation'
  | 'target-edited'
  | 'failed-insert'
  | 'redefined'
  | 'not-triggered'
  | 'late-join-partner'
  | 'union-branch'
  | 'view-on-view'
  | 'one-block'
  | 'partial-totals'
  | 'finished-values'
  | 'missing-key'
  | 'narrow-type'
  | 'unfilled-column'
  | 'skipped-null'
  | 'multiplied-rows'
  | 'broken-json'
  | 'split-versions'
  | 'quantile-level'
  | 'unknown';
