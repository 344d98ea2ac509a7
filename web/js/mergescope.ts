// Defines <merge-scope>. Importing this touches no DOM where there is none, as in server-side rendering.
import { OVERLAY } from './element/assets.js';
import { MergeScopeElement } from './element/index.js';

export type { MergeScopeEvents, Status } from './element/events.js';
export { type LoadScriptOptions, MergeScopeElement } from './element/index.js';

declare global {
  interface HTMLElementTagNameMap {
    'merge-scope': MergeScopeElement;
  }
}

if (globalThis.customElements && !customElements.get('merge-scope')) {
  customElements.define('merge-scope', MergeScopeElement);
  if (location.hash.startsWith(OVERLAY)) openOverlay();
}

/** A bundled site has no playground to link to, so its figures link to their own page, which shows one on top. */
function openOverlay(): void {
  const [dialog, playground] = [document.createElement('dialog'), document.createElement('merge-scope')];
  playground.toggleAttribute('full-page');
  dialog.style.cssText = 'width: 100vw; max-width: none; height: 100dvh; max-height: none; padding: 0; border: 0';
  dialog.ariaLabel = 'Mergescope';
  dialog.setAttribute('closedby', 'none');
  dialog.append(playground);
  document.documentElement.append(dialog);
  dialog.showModal();
}
