// Links, snippets, the export and downloads.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Playground, eventually, pageTest, server } from './support.js';

const AWKWARD = `CREATE TABLE \`<i>t\` (s String) ENGINE = MergeTree ORDER BY s;

INSERT INTO \`<i>t\` VALUES ('</pre><img src=x onerror="alert(1)">&amp;');
SELECT 3;`;

async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

const click = (page, name) => page.getByRole('button', { name, exact: true }).click();
const state = (page) =>
  page
    .locator('merge-scope')
    .evaluate(async (element) => ({ step: (await element.ready).step, script: element.script }));

async function fromMenu(page, name) {
  await page.getByRole('group', { name: 'Workspace' }).locator('summary').click();
  return downloaded(page, () => click(page, name));
}

pageTest(
  'a shared link opens at the same step and key',
  { permissions: ['clipboard-read', 'clipboard-write'] },
  async (playground, page) => {
    await playground.click('Merge next', playground.card('shop_stats'));
    await playground.click('Next key');
    await click(page, 'Share');
    await click(page, 'Copy link');
    await page.getByText('Copied').waitFor();
    const reader = new Playground(await page.context().newPage());
    await reader.page.goto(await page.evaluate(() => navigator.clipboard.readText()));
    await reader.panelSays(/key 2 of 3/);
    assert.deepEqual(await reader.parts('shop_stats'), await playground.parts('shop_stats'));
  },
);

pageTest('a script too large for a link is offered as a file, which opens at its step', async (playground, page) => {
  const script = `SELECT 1;\nSELECT length('${randomBytes(30_000).toString('hex')}');`;
  await playground.run(script);
  await playground.click('Back');
  await click(page, 'Share');
  const { name, bytes } = await downloaded(page, () => click(page.getByRole('dialog'), 'Save as .sql'));
  assert.equal(name, 'Example.sql');
  await page.keyboard.press('Escape');

  const picker = page.getByRole('group', { name: 'Workspace' }).locator('input[type=file]');
  await picker.setInputFiles({
    name: 'latin.sql',
    mimeType: 'text/plain',
    buffer: Buffer.from("SELECT 'é'", 'latin1'),
  });
  await page.getByText('latin.sql cannot be opened. It is not UTF-8').waitFor();
  await picker.setInputFiles({ name: 'Sent.sql', mimeType: 'text/plain', buffer: bytes });
  await page.locator('summary', { hasText: 'Sent' }).waitFor();
  await playground.settled();
  assert.deepEqual(await page.locator('merge-scope').evaluate((it) => [it.status.step, it.script]), [1, script]);
});

pageTest(
  'the HTML and iframe snippets give the same script and step, and markup in it stays text',
  async (playground, page) => {
    await playground.run(AWKWARD);
    await playground.click('Back');
    await click(page, 'Embed');
    const host = await page.context().newPage();
    for (const kind of ['HTML', 'iframe']) {
      await click(page, kind);
      const body = `<!doctype html>${await page.getByRole('group', { name: 'Snippet', exact: true }).textContent()}`;
      await host.route(`${server.url}${kind}`, (route) => route.fulfill({ contentType: 'text/html', body }));
      await host.goto(`${server.url}${kind}`);
      const frame = kind === 'iframe' ? host.frameLocator('iframe') : host;
      await frame.locator('.shell[data-settled]').waitFor();
      assert.deepEqual(await state(frame), { step: 2, script: AWKWARD });
      assert.equal(await frame.locator('img, i').count(), 0);
    }
  },
);

pageTest('the export holds the merge that was clicked', async (playground, page) => {
  await playground.click('Merge next', playground.card('shop_stats'));
  await click(page, 'Export for ClickHouse');
  const { name, bytes } = await downloaded(page, () => click(page, 'Download'));
  assert.equal(name, 'Example for ClickHouse.sql');
  assert.match(String(bytes), /'Manual'[^]*SYSTEM SCHEDULE MERGE shop_stats PARTS 'all_1_1_1', 'all_2_2_1'/);
});

pageTest('a result downloads whole, and the stage as a picture of its cards', async (playground, page) => {
  await playground.run(`CREATE TABLE t (s String) ENGINE = MergeTree ORDER BY s; INSERT INTO t VALUES ('a\\x01<b>');
    SELECT number AS n, '=1+1' AS s FROM numbers(500)`);
  const csv = String((await downloaded(page, () => click(page, 'CSV'))).bytes).split('\r\n');
  assert.deepEqual([csv.length, csv[500]], [502, `499,"'=1+1"`]);
  assert.deepEqual(JSON.parse((await downloaded(page, () => click(page, 'JSON'))).bytes).data[499], {
    n: 499,
    s: '=1+1',
  });

  const { name, bytes } = await fromMenu(page, 'Save the stage as an image');
  const colours = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      return new Set(new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer)).size;
    },
    [...bytes],
  );
  assert.ok(name === 'Example.png' && colours > 50, `${name} has ${colours} colours`);
  await eventually(() => playground.card('t').getByRole('button', { name: 'Merge all' }).isVisible(), true);
});
