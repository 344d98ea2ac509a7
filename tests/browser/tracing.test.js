// Tracing a row, watching a query, and charts.
import assert from 'node:assert/strict';
import { assertAccessible, eventually, pageTest } from './support.js';

const lit = (playground, table) =>
  playground
    .card(table)
    .locator('tr.current')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].slice(1).map((cell) => cell.textContent).join(' ')));

const DAYS = `SELECT toDate('2024-01-01') + intDiv(number, 2) AS day, ['Москва', '書籍'][number % 2 + 1] AS shop,
number * 10 AS sold FROM numbers(8)`;

pageTest('a merged row lights up the rows behind it, at this step and at earlier ones', async (playground, page) => {
  const stats = playground.card('shop_stats');
  await playground.click('Merge next', stats);
  await stats.getByText('north').click();
  await playground.panelSays(/The view grouped 2 rows into 1 row.*A merge combined 2 rows into 1 row of all_1_3_2/);
  await eventually(() => lit(playground, 'orders'), ['north 7 100', 'north 9 200', 'north 7 900']);

  await playground.click('Insert 1 · 3 rows');
  await eventually(() => lit(playground, 'orders'), ['north 7 100', 'north 9 200']);
  await playground.click('Close');
  await eventually(() => page.locator('.card tr.current').count(), 0);
});

pageTest('by keyboard, a row is followed until it is deleted, and the target keeps it', async (playground, page) => {
  await playground.run(`CREATE TABLE t (k String, n UInt8) ENGINE = MergeTree ORDER BY k;
CREATE MATERIALIZED VIEW v ENGINE = SummingMergeTree ORDER BY k AS SELECT k, sum(n) AS n FROM t GROUP BY k;
INSERT INTO t VALUES ('a', 1), ('b', 2); ALTER TABLE t DELETE WHERE k = 'b';`);
  await playground.click('Back');
  await playground.card('t').getByRole('checkbox').focus();
  for (const key of ['Tab', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await playground.panelSays(/Tracing row 2 of all_1_1_0 in t/);
  await playground.click('Forward');
  await playground.panelSays(/vanished from t, but stays in v.*WHERE k = 'b' deleted 1 row/);
  assert.deepEqual([await lit(playground, 't'), await lit(playground, 'v')], [[], ['b 2']]);
});

pageTest('a row of a result is traced to the stored rows and their sources', async (playground) => {
  await playground.click('Trace row 2', playground.panel);
  await eventually(() => lit(playground, 'orders'), ['south 7 50', 'south 2 70']);
});

pageTest('rows of a large merged part get their inserts, and can be traced', async (playground) => {
  await playground.run(`CREATE TABLE t (n UInt64) ENGINE = MergeTree ORDER BY n;
INSERT INTO t SELECT number * 2 FROM numbers(100000); INSERT INTO t SELECT number * 2 + 1 FROM numbers(100000);
OPTIMIZE TABLE t FINAL;`);
  await playground.click('Trace row 2, from insert 2', playground.card('t'));
  await playground.panelSays(/Insert 2 brought 1 row, written to all_2_2_0.*A merge copied 1 row into all_1_2_1/);
});

pageTest('a watched query shows what each step changes, and lives in the script', async (playground, page) => {
  const watches = page.getByRole('region', { name: 'Watched queries' });
  await playground.click('Insert 2 · 2 rows');
  const rows = ['north | 400 | 2 | was 150', 'south | 50 | 1 |  ', 'west | 30 | 1 | new'];
  await eventually(() => playground.rows(watches), rows);
  assert.equal(await watches.locator('.changed').first().innerText(), '400');
  assert.match(await watches.locator('.unseen[role=status]').first().textContent(), /1 row changed and 1 row new/);

  await playground.click('Stop watching');
  assert.deepEqual([await watches.count(), (await playground.script()).includes('-- watch')], [0, false]);
  await playground.click('Run all');
  await playground.click('Watch');
  assert.match(await playground.script(), /-- watch\nSELECT shop/);
  await watches.waitFor();
});

pageTest('results are charted as bars or, over time, as lines', async (playground) => {
  await playground.click('Chart', playground.panel);
  const bars = playground.panel.locator('.bars rect');
  const widths = () => bars.evaluateAll((all) => all.map((bar) => bar.getAttribute('width')));
  await eventually(widths, ['100.00%', '100.00%', '15.00%', '100.00%', '7.50%', '50.00%']);

  await playground.run(DAYS);
  await playground.click('Chart', playground.panel);
  const plot = playground.panel.getByRole('img', { name: /^sold from/ });
  assert.match(await plot.getAttribute('aria-label'), /Highest: 70 for 書籍 at 2024-01-04/);
  assert.equal(await plot.locator('polyline').count(), 2);
  assert.ok((await plot.locator('circle title').first().evaluate((title) => title.namespaceURI)).endsWith('svg'));
});

for (const [width, colorScheme] of [
  [1440, 'dark'],
  [720, 'light'],
  [390, 'dark'],
]) {
  pageTest(
    `at ${width} px, ${colorScheme}: steppers, traces and charts fit, and axe finds nothing serious`,
    { viewport: { width, height: 900 }, colorScheme },
    async (playground, page) => {
      const clicks = [
        ['Chart', /north 400/, playground.panel],
        ['2 Skip granules', /Marks of/],
        ['3 Merge states', /which gives/],
        ['Insert 2 · 2 rows', /8 Write/],
        ['4 Group, in shop_stats_mv', /Rows out/],
        ['Trace row 1, from insert 2', /The view grouped/, playground.card('orders')],
      ];
      for (const [name, words, within] of clicks) {
        await playground.click(name, within);
        await playground.panelSays(words);
        await assertAccessible(page, name);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, name);
      }
    },
  );
}
