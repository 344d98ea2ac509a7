// The engine without a page, for browsers and Node.
import { type Bindings, compile, instantiate } from './wasm.js';

export interface OpenOptions {
  /** Where `mergescope_bg.wasm` is, if a bundler has moved it. */
  wasmUrl?: string | URL;
}

/** A statement's failure, with ClickHouse's error code. */
export interface QueryError extends Error {
  code: number;
}

export interface Database {
  /**
   * Runs one statement and gives its result in an output format, or `''` if it has none.
   * A `FORMAT` clause wins over `format`. Rejects with a {@link QueryError}, and the database stays usable.
   */
  query(sql: string, format?: string): Promise<string>;
}

const LOGICAL_ERROR = 49;
const READS_ONLY = /^\s*(select|with|show|desc|describe|explain|exists)\b/i;

/** Opens an empty database, in which the current database is `default` and the time zone is UTC. */
export async function openDatabase({ wasmUrl }: OpenOptions = {}): Promise<Database> {
  const module = await compile(
    wasmUrl ? new URL(wasmUrl, globalThis.location?.href) : new URL('./wasm/mergescope_bg.wasm', import.meta.url),
  );
  const openedAt = Date.now();
  const changes: string[] = [];

  /** The state is a function of the statements, so a crashed engine is rebuilt by running them again. */
  async function start(): Promise<InstanceType<Bindings['Engine']>> {
    const engine = new (await instantiate(module)).Engine(openedAt);
    for (const sql of changes) engine.replay(sql);
    return engine;
  }

  let engine = await start();

  async function run(sql: string, format: string): Promise<string> {
    if (typeof sql !== 'string' || typeof format !== 'string') throw new TypeError('The SQL and the format must be strings');
    let crashed = false;
    try {
      return new TextDecoder('utf-8', { ignoreBOM: true }).decode(engine.query(sql, format));
    } catch (error) {
      if (error instanceof Error && 'code' in error && typeof error.code === 'number') throw error;
      crashed = true;
      engine = await start();
      const message = `Mergescope crashed on this statement, which has been undone: ${String(error)}`;
      throw Object.assign(new Error(message, { cause: error }), { code: LOGICAL_ERROR });
    } finally {
      if (!crashed && !READS_ONLY.test(sql)) changes.push(sql);
    }
  }

  let previous: Promise<unknown> = Promise.resolve();
  return {
    query(sql, format = 'TSV') {
      const result = previous.then(() => run(sql, format));
      previous = result.catch(() => undefined);
      return result;
    },
  };
}
