// The engine without a page, for browsers and Node.
import { type FileContents, expectStrings, fileBytes } from './arguments.js';
import { type Database, startDatabase } from './database.js';
import type { Report } from './report.js';
import type { Program } from './program.js';
import { compile, instantiate, movedTo } from './wasm.js';

export type { FileContents } from './arguments.js';
export type { Database } from './database.js';
export type * from './report.js';
export type * from './types.js';

export interface LoadOptions {
  /** Where `mergescope_bg.wasm` is, with `mergescope_rest.wasm` beside it, if a bundler has moved them. */
  wasmUrl?: string | URL;
}

export interface OpenOptions extends LoadOptions {
  /** Where the virtual clock starts: by default, now. Only `SET mergescope_clock` moves it. */
  clock?: Date;
}

export interface DatabaseOptions extends OpenOptions {
  /** Milliseconds after which a statement is cancelled with code 159, and changes nothing. By default there is no limit. */
  timeLimit?: number;
}

export interface CheckOptions extends OpenOptions {
  /** What the report's text calls the script. */
  file?: string;
  /** What `file()` can read, by name. */
  files?: Record<string, FileContents>;
}

export interface LinkOptions extends LoadOptions {
  /** The workspace's name. */
  name?: string;
  /** Statements that run first and are not shown. */
  setup?: string;
  /** How many steps have run when the link opens: by default, all. */
  step?: number;
}

/** Opens an empty database, in which the current database is `default` and the time zone is UTC. */
export async function openDatabase(options: DatabaseOptions = {}): Promise<Database> {
  const { clock = new Date(), timeLimit = Infinity } = options;
  return startDatabase(await load(options), clock.getTime(), timeLimit);
}

/** Runs a script in a database of its own, going on past failures, and checks its views and SELECTs. */
export async function check(script: string, options: CheckOptions = {}): Promise<Report> {
  const { file = 'script', files = {}, clock = new Date() } = options;
  expectStrings(script, file);
  const bindings = await instantiate(await load(options));
  const engine = new bindings.Engine();
  for (const [name, contents] of Object.entries(files)) engine.addFile(name, fileBytes(name, contents));
  return JSON.parse(bindings.checkScript(script, file, clock.getTime(), engine));
}

/** The names that a script gives to `file()` as string literals. */
export async function filesNamed(script: string, options: LoadOptions = {}): Promise<string[]> {
  expectStrings(script);
  return (await instantiate(await load(options))).filesNamed(script);
}

/** Runs a script, and writes one that makes the same parts and rows on a real server. */
export async function exportForClickHouse(script: string, options: LoadOptions = {}): Promise<string> {
  expectStrings(script);
  return (await instantiate(await load(options))).exportForClickHouse(script);
}

/** A link that opens a script in the playground at `playground`. Rejects if the script is too large for a link. */
export async function createLink(playground: string | URL, script: string, options: LinkOptions = {}): Promise<string> {
  const { name = '', setup = '', step } = options;
  expectStrings(name, setup, script);
  const fragment = (await instantiate(await load(options))).createLink(name, setup, script, step);
  if (fragment === undefined) throw new RangeError('The script is too large for a link: send it as a file');
  return new URL(`#${fragment}`, playground).href;
}

async function load({ wasmUrl }: LoadOptions): Promise<Program> {
  const [url, restUrl] = wasmUrl
    ? movedTo(new URL(wasmUrl, globalThis.location?.href))
    : [new URL('./wasm/mergescope_bg.wasm', import.meta.url), new URL('./wasm/mergescope_rest.wasm', import.meta.url)];
  const [first, rest] = await Promise.all([compile(url), compile(restUrl)]);
  return { first, rest, restUrl: restUrl.href };
}
