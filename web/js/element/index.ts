// The <merge-scope> element: its attributes, properties and methods.
import { expectStrings } from '../arguments.js';
import type { Status } from './events.js';
import { Figure, closed } from './figure.js';
import { textOf } from './source.js';

export interface LoadScriptOptions {
  /** Statements that run first and are not shown. */
  setup?: string;
  /** How many steps to run: by default, all. */
  step?: number;
}

const Base = globalThis.HTMLElement ?? Object;

/** A change to one of these starts the figure again. */
const SOURCE_ATTRIBUTES = ['src', 'setup', 'setup-src', 'link', 'wasm-url', 'full-page'];
const VIEW_ATTRIBUTES = ['tables', 'panels', 'readonly', 'height'];
/** How near to the viewport an element starts. */
const START_MARGIN = '600px';

/** Runs the SQL inside it, and draws the tables, views, parts and states that result. */
export class MergeScopeElement extends Base {
  static observedAttributes = [...SOURCE_ATTRIBUTES, ...VIEW_ATTRIBUTES, 'step', 'loading'];

  // Each of these reflects the attribute of the same name: see the end of this file.
  /** The address of the script, in place of the element's contents. */
  declare src: string | null;
  /** Statements that run first and are not shown. */
  declare setup: string | null;
  /** The address of such statements. */
  declare setupSrc: string | null;
  /** The tables and views to draw, with commas or spaces between them. */
  declare tables: string | null;
  /** Any of `script`, `stage`, `details` and `timeline`. */
  declare panels: string | null;
  /** Without it, the element follows its page. */
  declare theme: 'light' | 'dark' | null;
  /** In pixels, or any CSS length. */
  declare height: string | null;
  /** Where Open in playground leads. */
  declare playground: string | null;
  /** With `eager`, the element starts without waiting to come near the viewport. */
  declare loading: 'lazy' | 'eager' | null;
  declare wasmUrl: string | null;

  #figure: Figure | undefined;
  #observers: { disconnect(): void }[] = [];
  /** The element's contents, as the figure found them. */
  #text = '';

  /** Whether the reader may only step through the script. */
  get readOnly(): boolean {
    return this.hasAttribute('readonly');
  }

  set readOnly(value: boolean) {
    this.toggleAttribute('readonly', value);
  }

  /** Starts the element if it has not started, and settles when its first run has arrived. */
  get ready(): Promise<Status> {
    return this.#started().then((figure) => figure.ready);
  }

  /** Where the last run arrived, or `null` before the first has. */
  get status(): Status | null {
    return this.#figure?.status ?? null;
  }

  /** The script as it stands, with the reader's edits and clicks. */
  get script(): string {
    return this.#figure?.page?.script() ?? textOf(this);
  }

  /** Puts another script in place of this one. */
  async load(script: string, { setup = '', step = Infinity }: LoadScriptOptions = {}): Promise<Status> {
    expectStrings(script, setup);
    const position = wholeNumber(step);
    return (await this.#started()).act((page) => page.load(script, setup, position));
  }

  /** Writes statements after the current step, and runs them. */
  async run(sql: string): Promise<Status> {
    expectStrings(sql);
    return (await this.#started()).act((page) => page.run(sql));
  }

  /** Goes to where so many steps have run. */
  async goTo(step: number): Promise<Status> {
    const position = wholeNumber(step);
    return (await this.#started()).act((page) => page.goTo(position));
  }

  async back(): Promise<Status> {
    return (await this.#started()).act((page) => page.goTo(Math.max(0, page.position() - 1)));
  }

  async forward(): Promise<Status> {
    return (await this.#started()).act((page) => page.goTo(page.position() + 1));
  }

  /** Returns to the script and step that were loaded. */
  async reset(): Promise<Status> {
    return (await this.#started()).act((page) => page.reset());
  }

  /** The result of one statement at the current step, which it leaves as it is. Rejects with ClickHouse's `code`. */
  async query(sql: string, format = 'TSV'): Promise<string> {
    expectStrings(sql, format);
    const bytes: Uint8Array = await (await this.#started()).use((page) => page.query(sql, format));
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  }

  /** A link to the current step in the playground, or `null` if the script is too large for one. */
  async createLink(): Promise<string | null> {
    return (await this.#started()).use((page) => page.link() ?? null);
  }

  /** A script that makes the same parts and rows on a real server. */
  async exportForClickHouse(): Promise<string> {
    return (await this.#started()).use((page) => page.exportForClickHouse());
  }

  connectedCallback(): void {
    if (!this.shadowRoot) this.#createRoot();
    if (this.#observers.length > 0) return;
    const nearing = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
      { rootMargin: START_MARGIN },
    );
    // A framework may keep the element from one page to the next, and change only what is in it.
    const contents = new MutationObserver(() => textOf(this) !== this.#text && this.#restart());
    nearing.observe(this);
    contents.observe(this, { childList: true, characterData: true, subtree: true });
    this.#observers = [nearing, contents];
    if (this.loading === 'eager' || this.hasAttribute('full-page')) this.#start();
  }

  disconnectedCallback(): void {
    // An element that is only being moved is connected again before this runs, and keeps its state.
    queueMicrotask(() => {
      if (this.isConnected) return;
      for (const observer of this.#observers.splice(0)) observer.disconnect();
      this.#figure?.close();
      this.#figure = undefined;
    });
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value || this.#observers.length === 0) return;
    if (SOURCE_ATTRIBUTES.includes(name)) this.#restart();
    else if (name === 'loading' && value === 'eager') this.#start();
    else if (name === 'step' && this.#figure?.page) this.goTo(Number(value ?? Infinity)).catch(() => undefined);
    else this.#figure?.configure();
  }

  #createRoot(): void {
    // The slot keeps the SQL readable until the figure replaces it.
    const root = this.attachShadow({ mode: 'open' });
    root.append(document.createElement('slot'));
    // Docs sites bind plain keys to turning pages and searching.
    for (const type of ['keydown', 'keypress', 'keyup'])
      root.addEventListener(type, (event) => event.stopPropagation());
    // A property that was set before the element was defined hides the real one.
    for (const name of [...REFLECTED, 'readOnly'].filter((name) => Object.hasOwn(this, name))) {
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  #start(): Figure | undefined {
    if (!this.#figure && this.isConnected && this.shadowRoot) {
      this.#text = textOf(this);
      this.#figure = new Figure(this, this.shadowRoot);
    }
    return this.#figure;
  }

  async #started(): Promise<Figure> {
    return this.#start() ?? Promise.reject(closed());
  }

  #restart(): void {
    if (!this.#figure) return;
    this.#figure.close();
    this.#figure = undefined;
    this.#start();
  }
}

const REFLECTED = [
  'src',
  'setup',
  'setupSrc',
  'tables',
  'panels',
  'theme',
  'height',
  'playground',
  'loading',
  'wasmUrl',
];

for (const property of REFLECTED) {
  const attribute = property.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`);
  Object.defineProperty(MergeScopeElement.prototype, property, {
    get(this: HTMLElement) {
      return this.getAttribute(attribute);
    },
    set(this: HTMLElement, value?: string | null) {
      if (value === null || value === undefined) this.removeAttribute(attribute);
      else this.setAttribute(attribute, value);
    },
  });
}

/** The engine counts in 32 bits, and any step past the last means the last. */
function wholeNumber(step: number): number {
  if (typeof step !== 'number' || !(step >= 0))
    throw new RangeError(`A step is a number from 0 up, not ${String(step)}`);
  return Math.min(Math.floor(step), 2 ** 31);
}
