// The WebAssembly program: compiled once, and instantiated for the page and for each database. It comes in two modules,
// so that a figure is drawn before most of the code has been fetched.
import createBindings from 'generated:bindings';
import type { Program } from './program.js';

export type Bindings = typeof import('../../pkg/wasm/mergescope.js');

type Callable = (...args: unknown[]) => unknown;

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** The addresses of both modules, if the first has been given a new one. */
export function movedTo(first: URL): [URL, URL] {
  return [first, new URL('mergescope_rest.wasm', first)];
}

/** Callers give the URL, since this file may be bundled into a chunk in another folder. */
export function compile(url: URL): Promise<WebAssembly.Module> {
  const module = compiled.get(url.href) ?? load(url);
  compiled.set(url.href, module);
  module.catch(() => compiled.delete(url.href));
  return module;
}

export async function instantiate(program: Program): Promise<Bindings> {
  const bindings = createBindings();
  // wasm-split leaves an import in a table for each function that it moved, named after its place there.
  const placeholder =
    (place: number): Callable =>
    (...args) =>
      linkRest(program, instance.exports, place)(...args);
  const placeholders = new Proxy({}, { get: (_, name) => placeholder(Number(name)) });
  const imports = new Proxy(bindings.ownImports(), { get: (own, name: string) => own[name] ?? placeholders });
  const instance = await WebAssembly.instantiate(program.first, imports);
  bindings.adopt(instance, program.first);
  return bindings;
}

/** Has the second module replace every placeholder, and gives the function that it has put at `place`. */
function linkRest(program: Program, primary: WebAssembly.Exports, place: number): Callable {
  const tables = Object.values(primary).filter((value) => value instanceof WebAssembly.Table);
  const entries = (): unknown[] => tables.map((table): unknown => place < table.length && table.get(place));
  const before = entries();
  new WebAssembly.Instance((program.rest ??= loadAtOnce(program.restUrl)), { primary });
  return entries().find((entry, table) => !Object.is(entry, before[table])) as Callable;
}

async function load(url: URL): Promise<WebAssembly.Module> {
  if (url.protocol === 'file:' && typeof process === 'object') {
    return WebAssembly.compile(await process.getBuiltinModule('node:fs/promises').readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} answered ${response.status}`);
  // Streaming compilation insists on this media type, which not every file host sends.
  return response.headers.get('content-type') === 'application/wasm'
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** For a call that cannot wait. Outside a worker, only text can be fetched this way: here, a character for each byte. */
function loadAtOnce(url: string): WebAssembly.Module {
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  request.overrideMimeType('text/plain; charset=x-user-defined');
  request.send();
  if (request.status !== 200) throw new Error(`${url} answered ${request.status}`);
  const text = request.responseText;
  return new WebAssembly.Module(new Uint8Array(text.length).map((_, index) => text.charCodeAt(index)));
}
