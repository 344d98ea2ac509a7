// One server and one browser for a test file, and the ways in which a user works the page.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import axe from 'axe-core';
import { launchChromium } from '../../scripts/chromium.js';
import { serve } from '../../scripts/server.js';

export const server = await serve();
const browser = await launchChromium();
after(async () => {
  await browser.close();
  server.close();
});

/**
 * A test on a fresh page, which fails on any error in the console.
 * `html` replaces index.html, with `headers`; `prepare` gets the page before it loads; other options go to Playwright.
 */
export function pageTest(name, ...rest) {
  const body = rest.pop();
  const { html, headers, prepare, allowErrors, skip, ...options } = rest[0] ?? {};
  test(name, { skip }, async () => {
    const viewport = { width: 1440, height: 900 };
    const context = await browser.newContext({ viewport, reducedMotion: 'reduce', ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    const errors = [];
    page.on('pageerror', (error) => errors.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    try {
      if (html)
        await page.route(server.url, (route) =>
          route.fulfill({ contentType: 'text/html; charset=utf-8', body: html, headers }),
        );
      await prepare?.(page);
      await page.goto(server.url);
      const playground = new Playground(page);
      await playground.settled();
      await body(playground, page);
      assert.deepEqual(
        errors.filter((error) => !allowErrors?.test(error)),
        [],
      );
    } finally {
      await context.close();
    }
  });
}

/** Waits until `read` gives what is expected, and fails with the difference if it never does. */
export async function eventually(read, expected) {
  const check = (value) =>
    expected instanceof RegExp ? assert.match(value, expected) : assert.deepEqual(value, expected);
  for (const deadline = Date.now() + 20_000; ; await new Promise((resolve) => setTimeout(resolve, 25))) {
    try {
      return check(await read());
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function assertAccessible(page, when) {
  // A verdict that is being worked out again is faded until it comes.
  await eventually(() => page.locator('[aria-busy]').count(), 0);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${when}: ${id}: ${node.html} ${node.failureSummary}`)),
    [],
  );
}

export class Playground {
  constructor(page) {
    this.page = page;
    this.editor = page.getByRole('textbox', { name: 'Script' });
    this.panel = page.getByRole('region', { name: 'Details', exact: true });
  }

  settled() {
    return this.page.locator('.shell[data-settled]').first().waitFor();
  }

  card(table) {
    return this.page.locator(`[data-table="${table}"]`);
  }

  async click(name, within = this.page) {
    await within.getByRole('button', { name, exact: true }).click();
    await this.settled();
  }

  /** Puts text in place of the script, by pasting. */
  async paste(sql) {
    await this.editor.focus();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.pasteInto(this.editor, sql);
  }

  async pasteInto(target, text) {
    await target.evaluate((element, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
    }, text);
  }

  async run(sql) {
    await this.paste(sql);
    await this.click('Run all');
  }

  /** The lines of the script that are in view. */
  async script() {
    return (await this.editor.locator('.cm-line').allTextContents()).join('\n');
  }

  parts(table) {
    return this.card(table)
      .locator('[data-part]')
      .evaluateAll((parts) => parts.map((part) => part.dataset.part));
  }

  /** The rows inside something, each as its cells with ` | ` between them. */
  rows(within) {
    const text = (rows) =>
      rows.map((row) =>
        [...row.cells]
          .slice(1)
          .map((cell) => cell.textContent)
          .join(' | '),
      );
    return within.locator('[data-row]').evaluateAll(text);
  }

  panelSays(pattern) {
    return eventually(async () => (await this.panel.innerText()).replace(/\s+/g, ' '), pattern);
  }
}
