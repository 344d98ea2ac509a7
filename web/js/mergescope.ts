// Defines <merge-scope>. Importing this touches no DOM where there is none, as in server-side rendering.
import css from 'generated:styles';
import { connect } from './connection.js';
import type { EditorListener } from './editor/index.js';
import type { Listener } from './server.js';
import { type Bindings, compile, instantiate } from './wasm.js';

const Base = globalThis.HTMLElement ?? Object;

/** What all elements on a page share. */
let shared: Promise<{ module: WebAssembly.Module; bindings: Bindings; sheet: CSSStyleSheet }> | undefined;

/** Runs the SQL inside it, and draws the tables, views, parts and states that result. */
export class MergeScopeElement extends Base {
  #page: InstanceType<Bindings['Page']> | undefined;

  connectedCallback(): void {
    if (!this.shadowRoot) {
      // The slot keeps the SQL readable until the page replaces it.
      const root = this.attachShadow({ mode: 'open' });
      root.append(document.createElement('slot'));
      // Docs sites bind plain keys to turning pages and searching.
      for (const type of ['keydown', 'keypress', 'keyup']) root.addEventListener(type, (event) => event.stopPropagation());
    }
    this.#start().catch((error: unknown) => this.#showFailure(error));
  }

  disconnectedCallback(): void {
    // An element that is only being moved is connected again before this runs, and keeps its state.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#page?.close();
      this.#page = undefined;
    });
  }

  async #start(): Promise<void> {
    const { module, bindings, sheet } = await (shared ??= load());
    if (document.readyState === 'loading') {
      await new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));
    }
    if (!this.isConnected || this.#page || !this.shadowRoot) return;
    const container = document.createElement('div');
    container.className = 'container';
    this.shadowRoot.adoptedStyleSheets = [sheet];
    this.shadowRoot.replaceChildren(container);
    this.#page = new bindings.Page(container, {
      script: (this.querySelector('pre') ?? (this.childElementCount === 0 ? this : null))?.textContent ?? '',
      fullPage: this.hasAttribute('full-page'),
      connect: (listener: Listener) => connect(module, new URL('./worker.js', import.meta.url), listener),
      openEditor: async (parent: HTMLElement, listener: EditorListener) =>
        new (await import('./editor/index.js')).Editor(parent, listener),
    });
  }

  #showFailure(error: unknown): void {
    shared = undefined;
    const notice = document.createElement('p');
    notice.setAttribute('role', 'alert');
    notice.textContent = `Mergescope could not start: ${String(error)}`;
    this.shadowRoot?.replaceChildren(notice, document.createElement('slot'));
  }
}

async function load(): Promise<Awaited<NonNullable<typeof shared>>> {
  const module = await compile(new URL('./wasm/mergescope_bg.wasm', import.meta.url));
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return { module, bindings: await instantiate(module), sheet };
}

declare global {
  interface HTMLElementTagNameMap {
    'merge-scope': MergeScopeElement;
  }
}

if (globalThis.customElements && !customElements.get('merge-scope')) customElements.define('merge-scope', MergeScopeElement);
