// The WebAssembly module: compiled once, and instantiated for the page and for each database.
import createBindings from 'generated:bindings';

export type Bindings = typeof import('../../pkg/wasm/mergescope.js');

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Callers give the URL, since this file may be bundled into a chunk in another folder. */
export function compile(url: URL): Promise<WebAssembly.Module> {
  const module = compiled.get(url.href) ?? load(url);
  compiled.set(url.href, module);
  module.catch(() => compiled.delete(url.href));
  return module;
}

export async function instantiate(module: WebAssembly.Module): Promise<Bindings> {
  const bindings = createBindings();
  await bindings.default({ module_or_path: module });
  return bindings;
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
