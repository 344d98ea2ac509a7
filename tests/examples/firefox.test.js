// The playground in Firefox, through WebDriver. geckodriver and Firefox must be on PATH.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createLink } from 'mergescope/engine';
import { serve } from '../../scripts/server.js';
import { find } from '../../scripts/shell.js';
import { cache } from '../../scripts/toolchain.js';

test('firefox', { skip: process.env.ONLY?.split(',').includes('firefox') === false }, async (context) => {
  const [server, driver] = [await serve(), spawn('geckodriver', ['--port', '0', '--websocket-port', '0'])];
  let address = `http://${/127\.0\.0\.1:\d+/.exec(await once(driver.stdout, 'data'))}/session`;
  async function send(path, body, method = body ? 'POST' : 'GET') {
    const headers = { 'content-type': 'application/json' };
    const { value } = await (await fetch(address + path, { method, headers, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${path}: ${value.message}`);
    return value;
  }
  context.after(async () => {
    await send('', undefined, 'DELETE').catch(() => undefined);
    driver.kill();
    server.close();
  });
  const options = { binary: find('firefox', 'firefox-esr'), args: ['-headless', '--width=1440', '--height=1000'] };
  address += `/${(await send('', { capabilities: { alwaysMatch: { 'moz:firefoxOptions': options } } })).sessionId}`;

  /** Waits for an element in the shadow root that matches and holds the text. */
  const waitFor = async (selector, text = '') => {
    const script = `const [selector, text, done] = arguments;
      (function look() {
        const all = document.querySelector('merge-scope').shadowRoot?.querySelectorAll(selector) ?? [];
        const found = [...all].find((element) => element.textContent.includes(text));
        found ? done(found) : setTimeout(look, 50);
      })();`;
    return `/element/${Object.values(await send('/execute/async', { script, args: [selector, text] }))[0]}`;
  };
  const click = async (selector, text) => send(`${await waitFor(selector, text)}/click`, {});

  await send('/url', { url: server.url });
  await click('[data-settled] [data-table=shop_stats] button:not([aria-disabled])', 'Merge next');
  await waitFor('[data-part=all_1_3_2]', 'sum 1200');
  await send(`${await waitFor('.cm-content', 'SYNC MERGES')}/value`, { text: '\n-- typed in Firefox' });
  await waitFor('.workspace', 'Saved');
  await waitFor('.shell[data-settled]');
  await send('/refresh', {});
  await waitFor('[data-part=all_1_3_2]');
  await waitFor('.cm-content', '-- typed in Firefox');
  mkdirSync(join(cache, 'examples'), { recursive: true });
  writeFileSync(join(cache, 'examples/firefox.png'), Buffer.from(await send('/screenshot'), 'base64'));

  // The picture is caught on its way to being downloaded.
  await send('/execute/sync', {
    script: 'URL.createObjectURL = (blob) => ((document.title = blob.size), "#")',
    args: [],
  });
  await click('.workspace summary');
  await click('.choice', 'as an image');
  const size = await send('/execute/async', {
    script: 'setInterval(() => +document.title && arguments[0](+document.title), 50)',
    args: [],
  });
  assert.ok(size > 20_000, `the picture has ${size} bytes`);

  await click('button', 'Share');
  const link = await send(`${await waitFor('dialog input')}/property/value`);
  await send('/url', { url: link.replace('#', 'pkg/embed.html#') });
  await waitFor('.embedded [data-part=all_1_3_2]');

  // This first figure needs the second module.
  const script = `CREATE TABLE t ORDER BY () AS SELECT JSONExtractString('{"a": "found"}', 'a') AS a`;
  await send('/url', { url: await createLink(`${server.url}pkg/embed.html?readonly`, script) });
  await waitFor('[data-part]', 'found');
});
