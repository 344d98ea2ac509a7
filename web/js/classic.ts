// A classic script that turns marked code blocks into figures, now and after each client-side navigation.
import { textOf } from './element/source.js';

/** A first line such as `-- mergescope step=3 tables="a b" readonly`. */
const COMMENT = /^\s*-- mergescope\b(.*)/;
const CLASSES = '.mergescope, .language-mergescope';
const OPTIONS = [
  'step',
  'tables',
  'panels',
  'readonly',
  'theme',
  'height',
  'setup',
  'setup-src',
  'playground',
  'loading',
];

const moduleUrl = new URL('mergescope.js', (document.currentScript as HTMLScriptElement).src).href;

function upgrade(root: Element): void {
  for (const pre of root.matches('pre') ? [root] : root.querySelectorAll('pre')) {
    const marked = pre.closest(CLASSES) ?? pre.querySelector(CLASSES);
    const comment = COMMENT.exec(textOf(pre))?.[1];
    if ((!marked && comment === undefined) || pre.closest('merge-scope') || !pre.isConnected) continue;
    const figure = document.createElement('merge-scope');
    const written = [...(comment ?? '').matchAll(/([\w-]+)(?:=(?:"([^"]*)"|(\S*)))?/g)];
    for (const name of OPTIONS) {
      const option = written.find((match) => match[1] === name);
      const value = option ? (option[2] ?? option[3] ?? '') : marked?.getAttribute(`data-${name}`);
      if (typeof value === 'string') figure.setAttribute(name, value);
    }
    // Line numbers and a copy button may be beside the block, in a frame around it.
    const block = pre.closest('.highlight, div[class*="language-"]') ?? pre;
    block.replaceWith(figure);
    figure.append(block);
    void import(moduleUrl);
  }
}

function start(): void {
  upgrade(document.body);
  new MutationObserver((changes) => {
    for (const node of changes.flatMap((change) => [...change.addedNodes])) if (node instanceof Element) upgrade(node);
  }).observe(document.documentElement, { childList: true, subtree: true });
}

if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', start);
else start();
