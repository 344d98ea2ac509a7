// Verdicts on cards and queries, their details, and advice in the editor.
import assert from 'node:assert/strict';
import { eventually, pageTest } from './support.js';

const ROLLUP = `CREATE TABLE sales (shop String, price UInt32) ORDER BY shop;
CREATE TABLE takings (shop String, total UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW takings_mv TO takings AS SELECT shop, sum(price) AS total FROM sales GROUP BY shop;
INSERT INTO sales VALUES ('north', 100), ('south', 50);
INSERT INTO sales VALUES ('north', 200), ('west', 30);
INSERT INTO sales VALUES ('south', 70);`;

const AVERAGES = `-- 平均 😀
CREATE TABLE sales (shop String, price UInt32) ORDER BY shop;
CREATE TABLE prices (shop String, mean Float64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW prices_mv TO prices AS SELECT shop, avg(price) AS mean FROM sales GROUP BY shop;
INSERT INTO sales VALUES ('north', 100), ('north', 300);`;

const verdict = (within) => within.locator('.verdict-line:not([aria-busy]) [data-verdict]');
const says = (within, pattern) => eventually(() => verdict(within).innerText(), pattern);
const cells = (within) => within.locator('tbody td').allTextContents();

pageTest('a target says whether it agrees with its source, and where they parted', async (playground) => {
  await playground.run(`${ROLLUP}\nALTER TABLE sales DELETE WHERE price = 200;\nSELECT 1;`);
  const card = playground.card('takings');
  await says(card, /Differs from sales in 1 key/);
  assert.equal(await playground.card('sales').locator('.verdict-line').count(), 0);

  await verdict(card).click();
  await playground.panelSays(/They parted on line 7.*ALTER TABLE sales DELETE.*a view runs only on inserts/);
  assert.deepEqual(await cells(playground.panel), ['north', 'total', '100', '300']);

  await playground.click('Go to this step');
  await playground.click('Back');
  await says(card, /Agrees with sales/);
});

pageTest('a query that depends on merges shows two histories, and loads the other', async (playground) => {
  await playground.run(`${ROLLUP}\nSELECT count() FROM takings;`);
  await says(playground.panel, /3, 4 or 5, depending on merges\s*Show me/);
  await verdict(playground.panel).click();
  assert.deepEqual(await cells(playground.panel), ['5', '4']);

  await playground.click('Load');
  assert.deepEqual(await playground.parts('takings'), ['all_1_2_2', 'all_3_3_1']);
  await eventually(() => playground.rows(playground.panel), ['4']);
  await playground.click('Undo');
  await eventually(() => playground.rows(playground.panel), ['5']);

  await playground.run(`${ROLLUP}\nSELECT shop, sum(total) FROM takings GROUP BY shop;`);
  await says(playground.panel, /Same under every merge order/);
});

pageTest('a target that depends on batching shows the inserts that prove it', async (playground) => {
  await playground.run(AVERAGES);
  await says(playground.card('prices'), /Depends on how rows are batched/);
  await verdict(playground.card('prices')).click();
  assert.deepEqual(await cells(playground.panel), ['north', '200', 'north', '400']);
  await playground.click('Load', playground.panel.getByRole('group', { name: 'In 2 inserts' }));
  await eventually(() => playground.rows(playground.panel), ['north | 400']);
});

pageTest('advice is underlined, and its button rewrites the script', async (playground, page) => {
  await playground.run(`${AVERAGES}\nINSERT INTO sales VALUES ('north', 800);\nSELECT mean FROM prices FINAL;`);
  const advice = page.getByRole('list', { name: 'Advice' });
  await eventually(() => advice.innerText(), /Line 4 · The column mean gets avg\(price\) of each inserted block/);
  await eventually(async () => (await page.locator('.sql-advice').allTextContents()).join(''), 'avg(price)');

  await playground.click('Keep the state of avg in mean');
  assert.match(await playground.script(), /mean AggregateFunction\(avg, UInt32\).*avgState\(price\)/s);
  await eventually(() => playground.rows(playground.panel), ['400']);
  await says(playground.card('prices'), /Agrees with sales/);
  await advice.waitFor({ state: 'detached' });
  assert.equal(await page.locator('.sql-advice').count(), 0);
});

pageTest('what cannot be checked is not shown as a pass', async (playground) => {
  await playground.run(`CREATE TABLE hits (n UInt32) ORDER BY n;
CREATE MATERIALIZED VIEW sampled ORDER BY n AS SELECT n FROM hits WHERE rand() % 2 = 0;
INSERT INTO hits SELECT number FROM numbers(100);`);
  await says(playground.card('sampled'), /Could not check/);
  await verdict(playground.card('sampled')).click();
  await playground.panelSays(/depends on rand\(\)/);
});

pageTest('a watched query has a verdict at every step', async (playground, page) => {
  await playground.run(`${ROLLUP}\n-- watch\nSELECT count() FROM takings;`);
  const watches = page.getByRole('region', { name: 'Watched queries' });
  await says(watches, /3, 4 or 5, depending on merges/);
  await playground.click('Merge next', playground.card('takings'));
  await playground.click('Merge all', playground.card('takings'));
  await says(watches, /Same under every merge order/);
});
