// Where the package's files are, and loading them once for all the elements on a page.
import css from 'generated:styles';
import { type Bindings, compile, instantiate } from '../wasm.js';

export interface Runtime {
  module: WebAssembly.Module;
  bindings: Bindings;
  sheet: CSSStyleSheet;
}

/** Marks a fragment that opens the playground over a page that has none of its own to link to. */
export const OVERLAY = '#mergescope/';

// These paths are relative to pkg/mergescope.js, into which this file is bundled, and in the form that bundlers know.
export const workerUrl = (): URL => new URL('./worker.js', import.meta.url);
const defaultWasmUrl = (): URL => new URL('./wasm/mergescope_bg.wasm', import.meta.url);

const runtimes = new Map<string, Promise<Runtime>>();

export function loadRuntime(wasmUrl: string | null): Promise<Runtime> {
  const url = wasmUrl ? new URL(wasmUrl, document.baseURI) : defaultWasmUrl();
  const runtime = runtimes.get(url.href) ?? start(url);
  runtimes.set(url.href, runtime);
  runtime.catch(() => runtimes.delete(url.href));
  return runtime;
}

/** The address of the package's folder. A bundler takes only the files that the code names, and leaves no such folder. */
export function packageFolder(): string | undefined {
  // Not from import.meta.url itself, for which webpack would publish a path of the machine that built the site.
  const folder = workerUrl().href.replace(/[^/]*$/, '');
  return defaultWasmUrl().href === `${folder}wasm/mergescope_bg.wasm` ? folder : undefined;
}

async function start(url: URL): Promise<Runtime> {
  const module = await compile(url).catch((error: Error) => {
    if (/unsafe-eval|CSP|Content Security/i.test(error.message)) {
      throw new Error("the page's content security policy must allow 'wasm-unsafe-eval' in script-src");
    }
    throw new Error(`${url.href} did not load (${error.message}). If it has moved, give its address in wasm-url`);
  });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return { module, bindings: await instantiate(module), sheet };
}
