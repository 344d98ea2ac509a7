// The element in other people's pages.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after } from 'node:test';
import { createLink } from 'mergescope/engine';
import { serve } from '../../scripts/server.js';
import { root } from '../../scripts/shell.js';
import { Playground, eventually, pageTest, server } from './support.js';

const TABLE = 'CREATE TABLE t (k UInt8, n UInt8) ENGINE = SummingMergeTree ORDER BY k;';
const INSERTS = 'INSERT INTO t VALUES (1, 1);\nINSERT INTO t VALUES (1, 2);';
const SQL = `${TABLE}\n${INSERTS}`;
const MODULE = '<script type="module" src="pkg/mergescope.js"></script>';

const figure = (attributes = '', sql = SQL) => `<merge-scope ${attributes}><pre>${sql}</pre></merge-scope>`;
const host = (body, head = MODULE) => ({
  html: `<!doctype html><link rel="icon" href="${server.url}pkg/README.md">${head}<body>${body}`,
  viewport: { width: 736, height: 900 },
  // Chromium takes a page that a test supplies for a public one, which needs leave to reach the second server.
  permissions: ['local-network-access'],
});
const inElement = (page, action, argument) => page.locator('merge-scope').first().evaluate(action, argument);

const cdn = await serve({
  routes: { '/npm/mergescope': join(root, 'pkg') },
  headers: { 'access-control-allow-origin': '*' },
});
after(cdn.close);
const fromCdn = `<script type="module" src="${cdn.url}npm/mergescope/mergescope.js"></script>`;

pageTest(
  'options choose the set-up, step, tables, panels and height, and can be changed',
  host(
    figure(
      `setup="${TABLE} CREATE TABLE other AS t" step="1" tables="t" panels="stage timeline" height="400"`,
      INSERTS,
    ),
  ),
  async (playground, page) => {
    assert.deepEqual(await playground.parts('t'), ['all_1_1_1']);
    const regions = () =>
      Promise.all([playground.card('other'), playground.editor, playground.panel].map((it) => it.count()));
    assert.deepEqual([await regions(), (await page.locator('merge-scope').boundingBox()).height], [[0, 0, 0], 400]);
    await inElement(page, (element) => {
      Object.assign(element, { tables: null, panels: null });
      element.setAttribute('step', '2');
    });
    await eventually(regions, [1, 1, 1]);
    await eventually(() => playground.parts('t'), ['all_1_1_1', 'all_2_2_1']);
    await eventually(() => playground.script(), INSERTS);
  },
);

pageTest(
  'a read-only figure can be stepped through but not changed',
  host(figure('readonly')),
  async (playground, page) => {
    await playground.paste('SELECT 1');
    await playground.click('Back');
    assert.deepEqual([await playground.script(), await playground.parts('t')], [SQL, ['all_1_1_1']]);
    assert.equal(await page.getByRole('button', { name: /^(Merge|Clear)/ }).count(), 0);
    assert.equal((await inElement(page, (element) => element.run('OPTIMIZE TABLE t FINAL'))).steps, 4);
  },
);

pageTest('methods and events serve the host page', host(figure()), async (_, page) => {
  const log = await inElement(page, async (element) => {
    const log = [];
    document.addEventListener('mergescope-step', ({ detail }) => log.push(`step ${detail.step}/${detail.steps}`));
    document.addEventListener('mergescope-change', () => log.push('change'));
    await element.back();
    log.push(await element.query('SELECT count() FROM t'));
    await element.forward();
    await element.run('OPTIMIZE TABLE t FINAL -- by the host');
    await element.query('DROP TABLE t');
    log.push(
      await element.query('SELECT * FROM t', 'CSV'),
      await element.query('SELECT nope').catch((error) => error.code),
    );
    log.push((await element.exportForClickHouse()).includes('FINAL; -- by the host'));
    await element.reset();
    log.push((await element.load('SELECT 1; SELECT nope; SELECT 3')).failure.code);
    const pending = element.query('SELECT sum(intHash64(number)) FROM numbers(1000000000000)');
    element.remove();
    return [...log, await pending.catch((error) => error.message)];
  });
  const steps = [
    'step 2/3',
    '1\n',
    'step 3/3',
    'change',
    'step 4/4',
    '1,3\n',
    47,
    true,
    'change',
    'step 3/3',
    'change',
    'step 2/3',
    47,
  ];
  assert.deepEqual(log.slice(0, -1), steps);
  assert.match(log.at(-1), /not in a page/);
});

pageTest('Open in playground keeps the state', host(figure(`setup="${TABLE}"`, INSERTS)), async (playground, page) => {
  await playground.click('Merge next');
  const [tab] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('link', { name: 'Open in playground' }).click(),
  ]);
  await tab.getByRole('button', { name: 'Share' }).waitFor();
  await eventually(() => new Playground(tab).parts('t'), ['all_1_2_2']);
});

const serveSql = (page) =>
  page.route('**/lesson.sql', (route) => route.fulfill({ body: `${TABLE}\n-- End of the set-up\n${INSERTS}` }));

pageTest(
  'src is fetched, and one that is missing is named above the SQL',
  {
    ...host(figure('src="lesson.sql"', '') + figure('src="missing.sql" loading="eager"', 'SELECT 7')),
    prepare: serveSql,
    allowErrors: /404/,
  },
  async (playground, page) => {
    await eventually(() => playground.script(), INSERTS);
    assert.match(await page.getByRole('alert').textContent(), /missing.sql answered 404/);
    assert.ok(await page.getByText('SELECT 7').isVisible());
  },
);

pageTest(
  'ten figures start as they come near, share one download, and end their workers',
  host(Array(10).fill(`${figure()}<div style="height: 1500px"></div>`).join('')),
  async (_, page) => {
    assert.equal(page.workers().length, 1);
    assert.ok(await page.locator('merge-scope > pre').last().isVisible());
    for (const element of await page.locator('merge-scope').all()) {
      await element.scrollIntoViewIfNeeded();
      await element.locator('[data-part=all_2_2_1]').waitFor();
    }
    const downloads = () => performance.getEntriesByType('resource').flatMap(({ name }) => /\w+\.wasm$/.exec(name) ?? []);
    await eventually(() => page.evaluate(downloads), ['mergescope_bg.wasm', 'mergescope_rest.wasm']);
    assert.equal(page.workers().length, 10);
    await page.evaluate(() => document.body.replaceChildren());
    await eventually(() => page.workers().length, 0);
  },
);

pageTest(
  'styles and keys stay inside, and the theme follows the host',
  host(
    figure(),
    `${MODULE}<style>body { color: red; font-size: 40px; text-align: right } button, pre, .shell { display: none }</style>`,
  ),
  async (playground, page) => {
    await page.evaluate(() => addEventListener('keydown', () => (document.title = 'heard')));
    await playground.editor.press('n');
    await page.getByRole('button', { name: 'Back' }).press('ArrowLeft');
    const look = () =>
      page
        .locator('.shell')
        .evaluate((shell) => ['fontSize', 'textAlign', 'backgroundColor'].map((name) => getComputedStyle(shell)[name]));
    const light = await look();
    assert.deepEqual([await page.title(), light.slice(0, 2)], ['', ['13px', 'start']]);
    const isDark = async () => (await look())[2] !== light[2];
    for (const [script, dark] of [
      ['document.documentElement.className = "dark"', true],
      ['document.querySelector("merge-scope").theme = "light"', false],
      ['document.querySelector("merge-scope").theme = document.documentElement.className = null', false],
      ['document.body.style.colorScheme = "dark"', true],
    ]) {
      await page.evaluate(script);
      await eventually(isDark, dark);
    }
  },
);

pageTest('it works from another origin, in a worker', host(figure(), fromCdn), async (playground, page) => {
  await playground.click('Merge next');
  assert.deepEqual([await playground.parts('t'), page.workers().length], [['all_1_2_2'], 1]);
});

pageTest(
  'and under a policy that allows only that origin',
  {
    ...host(figure(), fromCdn),
    headers: { 'content-security-policy': `default-src ${cdn.url} 'wasm-unsafe-eval'` },
    allowErrors: /worker|README/,
  },
  async (playground) => {
    await playground.run(`${SQL} INSERT INTO t VALUES (2, 2);`);
    await playground.click('Merge next');
    assert.deepEqual(await playground.parts('t'), ['all_1_3_2']);
  },
);

pageTest('a policy that forbids WebAssembly is named', host(figure()), async (_, page) => {
  const headers = { 'content-security-policy': "default-src 'self'" };
  const strict = await page.context().newPage();
  await strict.route(server.url, (route) =>
    route.fulfill({ contentType: 'text/html', body: MODULE + figure(), headers }),
  );
  await strict.goto(server.url);
  assert.match(await strict.getByRole('alert').textContent(), /must allow 'wasm-unsafe-eval'/);
});

pageTest('a framework can move the element, or change what is in it', host(figure()), async (playground, page) => {
  await playground.click('Merge next');
  await inElement(page, (element) => document.body.prepend(element));
  assert.deepEqual(await playground.parts('t'), ['all_1_2_2']);
  await inElement(page, (element, sql) => (element.firstChild.textContent = sql), TABLE.replace(' t ', ' next '));
  await playground.card('next').waitFor();
  await eventually(() => page.workers().length, 1);
});

pageTest(
  'the classic script upgrades marked blocks, now and later',
  host(
    `<pre><code>-- mergescope step=2 readonly\n${SQL}</code></pre><pre id="plain"><code>SELECT 1</code></pre>`,
    '<script src="pkg/classic.js"></script>',
  ),
  async (playground, page) => {
    assert.deepEqual(await playground.parts('t'), ['all_1_1_1']);
    await eventually(() => playground.script(), SQL);
    const highlighted = `<span>${TABLE.replace(' t ', ' late ')} -- a comment<br></span><span>SELECT 2<br></span>`;
    await page.evaluate(
      (html) => document.body.insertAdjacentHTML('afterbegin', html),
      `<div class="mergescope" data-theme="dark"><pre><code>${highlighted}</code></pre></div>`,
    );
    await playground.card('late').waitFor();
    assert.deepEqual(await inElement(page, async (it) => [it.theme, (await it.ready).steps]), ['dark', 2]);
    assert.equal(await page.locator('body > #plain').count(), 1);
  },
);

pageTest(
  'an iframe link takes options but no addresses, and its script reaches nothing',
  host(figure()),
  async (playground, page) => {
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    const query = `?step=3&src=${server.url}bait&wasm-url=${server.url}bait`;
    await page.goto(
      await createLink(`${server.url}pkg/embed.html${query}`, `${SQL} SELECT * FROM url('${server.url}bait')`),
    );
    await eventually(() => playground.parts('t'), ['all_1_1_1', 'all_2_2_1']);
    await playground.click('Forward');
    await playground.panelSays(/Code 48/);
    assert.deepEqual(
      requests.filter((url) => url.startsWith(`${server.url}bait`)),
      [],
    );
    await page.goto(`${server.url}pkg/embed.html#v1.cut`);
    await page.getByText('This figure cannot be opened. It is incomplete').waitFor();
  },
);

pageTest('an element that has been removed leaves nothing behind', host(figure()), async (_, page) => {
  await page.evaluate(async (html) => {
    globalThis.removed = [];
    for (let round = 0; round < 6; round++) {
      document.body.innerHTML = html;
      await document.body.firstChild.run('OPTIMIZE TABLE t FINAL');
      globalThis.removed.push(new WeakRef(document.body.firstChild));
    }
    // Only the last one is shown, so the browser itself may still point to it.
    globalThis.removed.pop();
  }, figure());
  const alive = () =>
    page.requestGC().then(() => page.evaluate(() => globalThis.removed.filter((it) => it.deref()).length));
  await eventually(alive, 0);
});
