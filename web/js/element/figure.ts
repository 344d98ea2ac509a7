// One life of an element, from being put in a page to being taken out.
import { loadRuntime } from './assets.js';
import type { MergeScopeEvents, Status } from './events.js';
import { createHost } from './host.js';
import { readSource } from './source.js';
import { followTheme } from './theme.js';
import type { Bindings } from '../wasm.js';

export type Page = InstanceType<Bindings['Page']>;

/** In someone else's page, nothing more is fetched until the first figure has had this long to be painted. */
const PAINT_MILLISECONDS = 100;

export class Figure {
  /** Settles when the first run has arrived. */
  readonly ready: Promise<Status>;
  page: Page | undefined;
  status: Status | undefined;

  readonly #element: HTMLElement;
  readonly #root: ShadowRoot;
  readonly #container = Object.assign(document.createElement('div'), { className: 'container' });
  /** Those who wait for a run to arrive. */
  readonly #arrivals: ((status: Status) => void)[] = [];
  /** Those who wait for anything, and must hear if it will never come. */
  readonly #waiting = new Set<(error: Error) => void>();
  #script: string | undefined;
  #stopTheme: (() => void) | undefined;
  #isClosed = false;

  constructor(element: HTMLElement, root: ShadowRoot) {
    this.#element = element;
    this.#root = root;
    this.ready = this.#wait(this.#start());
    this.ready.then(
      (status) => this.#emit('mergescope-ready', status),
      (error: Error) => this.#fail(error),
    );
  }

  /** Does something that starts a run, and waits for that to arrive. */
  async act(action: (page: Page) => void): Promise<Status> {
    return this.use((page) => {
      action(page);
      return new Promise((resolve) => this.#arrivals.push(resolve));
    });
  }

  async use<T>(work: (page: Page) => T | Promise<T>): Promise<T> {
    await this.ready;
    if (!this.page) throw closed();
    return this.#wait(Promise.resolve(work(this.page)));
  }

  configure(): void {
    const attribute = (name: string): string => this.#element.getAttribute(name) ?? '';
    const height = attribute('height');
    this.#container.style.height = /^[\d.]+$/.test(height) ? `${height}px` : height;
    this.#container.classList.toggle('sized', this.#container.style.height !== '');
    this.page?.configure(attribute('tables'), attribute('panels'), this.#element.hasAttribute('readonly'));
  }

  close(): void {
    this.#isClosed = true;
    for (const reject of this.#waiting) reject(closed());
    this.#stopTheme?.();
    this.page?.close();
    this.page = undefined;
    this.#root.replaceChildren(document.createElement('slot'));
  }

  #wait<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      void promise.then(resolve, reject).finally(() => this.#waiting.delete(reject));
    });
  }

  async #start(): Promise<Status> {
    const [runtime, source] = await Promise.all([
      loadRuntime(this.#element.getAttribute('wasm-url')),
      parsed().then(() => readSource(this.#element)),
    ]);
    if (this.#isClosed) throw closed();
    if (this.#element.hasAttribute('full-page')) runtime.release();
    const host = createHost(this.#element, this.#container, runtime, {
      // Later, so that listeners never call into the page from inside it.
      changed: (script) => queueMicrotask(() => this.#changed(script)),
      arrived: (status) => {
        if (!this.status) setTimeout(runtime.release, PAINT_MILLISECONDS);
        queueMicrotask(() => this.#arrived(status));
      },
    });
    this.page = new runtime.bindings.Page(this.#container, Object.assign(host, source));
    this.configure();
    this.#stopTheme = followTheme(this.#element, this.#container);
    this.#root.adoptedStyleSheets = [runtime.sheet];
    this.#root.replaceChildren(this.#container);
    return new Promise((resolve) => this.#arrivals.push(resolve));
  }

  #changed(script: string): void {
    if (this.status && script !== this.#script) this.#emit('mergescope-change', { script });
    this.#script = script;
  }

  #arrived(status: Status): void {
    this.status = status;
    for (const resolve of this.#arrivals.splice(0)) resolve(status);
    this.#emit('mergescope-step', status);
  }

  /** The SQL stays readable below the message. */
  #fail(error: Error): void {
    if (this.#isClosed) return;
    const message = `Mergescope could not start: ${error.message}`;
    const notice = Object.assign(document.createElement('p'), { role: 'alert', textContent: message });
    this.#root.replaceChildren(notice, document.createElement('slot'));
    this.#emit('mergescope-error', { message });
  }

  #emit<Type extends keyof MergeScopeEvents>(type: Type, detail: MergeScopeEvents[Type]['detail']): void {
    if (!this.#isClosed) this.#element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

export function closed(): Error {
  return new Error('The element is not in a page, or has been given another script');
}

/** An element's contents are complete only once the page has been parsed. */
async function parsed(): Promise<void> {
  if (document.readyState !== 'loading') return;
  await new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));
}
