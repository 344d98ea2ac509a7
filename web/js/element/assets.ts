// Where the package's files are, and loading them once for all the elements on a page.
import css from 'generated:styles';
import type { Program } from '../program.js';
import { type Bindings, compile, instantiate, movedTo } from '../wasm.js';

export interface Runtime {
  program: Program;
  bindings: Bindings;
  sheet: CSSStyleSheet;
  /** Lets the second module and the editor be fetched. */
  release: () => void;
  released: Promise<void>;
  /** Resolves when the second module has come, or has failed to: then the call that needs it tries again, and says why. */
  restSettled: Promise<unknown>;
}

/** Marks a fragment that opens the playground over a page that has none of its own to link to. */
export const OVERLAY = '#mergescope/';

// These paths are relative to pkg/mergescope.js, into which this file is bundled, and in the form that bundlers know.
export const workerUrl = (): URL => new URL('./worker.js', import.meta.url);
const defaultWasmUrls = (): [URL, URL] => [
  new URL('./wasm/mergescope_bg.wasm', import.meta.url),
  new URL('./wasm/mergescope_rest.wasm', import.meta.url),
];

const runtimes = new Map<string, Promise<Runtime>>();

export function loadRuntime(wasmUrl: string | null): Promise<Runtime> {
  const [url, restUrl] = wasmUrl ? movedTo(new URL(wasmUrl, document.baseURI)) : defaultWasmUrls();
  const runtime = runtimes.get(url.href) ?? start(url, restUrl);
  runtimes.set(url.href, runtime);
  runtime.catch(() => runtimes.delete(url.href));
  return runtime;
}

/** The address of the package's folder. A bundler takes only the files that the code names, and leaves no such folder. */
export function packageFolder(): string | undefined {
  // Not from import.meta.url itself, for which webpack would publish a path of the machine that built the site.
  const folder = workerUrl().href.replace(/[^/]*$/, '');
  return defaultWasmUrls()[0].href === `${folder}wasm/mergescope_bg.wasm` ? folder : undefined;
}

async function start(url: URL, restUrl: URL): Promise<Runtime> {
  const first = await compile(url).catch((error: Error) => {
    if (/unsafe-eval|CSP|Content Security/i.test(error.message)) {
      throw new Error("the page's content security policy must allow 'wasm-unsafe-eval' in script-src");
    }
    throw new Error(`${url.href} did not load (${error.message}). If it has moved, give its address in wasm-url`);
  });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  const program: Program = { first, restUrl: restUrl.href };
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const restSettled = released.then(async () => (program.rest ??= await compile(restUrl))).catch(console.error);
  return { program, bindings: await instantiate(program), sheet, release, released, restSettled };
}
