// Stepping through inserts and reads.
import assert from 'node:assert/strict';
import { eventually, pageTest } from './support.js';

const SALES = `CREATE TABLE sales (day Date, town String, price UInt32) ENGINE = MergeTree
PARTITION BY toYYYYMM(day) ORDER BY day SETTINGS index_granularity = 100;
CREATE MATERIALIZED VIEW by_town ENGINE = MergeTree ORDER BY town SETTINGS index_granularity = 100
AS SELECT * FROM sales;
INSERT INTO sales SELECT toDate('2024-01-01') + number % 60, toString(number % 10), number FROM numbers(3000);`;

const side = (playground, name) => playground.rows(playground.panel.locator(`.sheet.${name}`));

pageTest('an insert goes forward and back through its table, the view and the target', async (playground, page) => {
  await playground.click('Insert 1 · 3 rows');
  await playground.click('Step through');
  await playground.panelSays(/stage 1 of 8 .*A block of 3 rows arrives at orders/);
  await eventually(() => playground.card('orders').innerText(), /The block arrives[^]*not written yet/);

  await page.keyboard.press('Enter');
  await playground.panelSays(/sorted by shop/);
  const sorted = ['1 | north | 7 | 100', '3 | north | 9 | 200', '2 | south | 7 | 50'];
  assert.deepEqual(await side(playground, 'after'), sorted);

  await playground.click('4 Group, in shop_stats_mv');
  await playground.panelSays(/groups 3 rows by shop into 2 groups.*avgState\(100, 200\) → sum 300, n 2/);
  assert.match(await page.locator('.card.here').innerText(), /shop_stats_mv/);
  assert.equal(await page.locator('.threads path[d]').count(), 3);
  await playground.click('Explain row 2, from insert 1');
  await playground.panelSays(/avgState\(50\) → sum 50, n 1/);

  await playground.click('Previous stage');
  await playground.panelSays(/written as a new part of orders/);
  await eventually(() => playground.card('orders').innerText(), /just written/);
  await playground.click('Summary');
  await eventually(() => page.locator('.here, .pending').count(), 0);
});

pageTest('a view filters, a later one fails, and what was written stays', async (playground) => {
  await playground.run(`CREATE TABLE t (n UInt8) ENGINE = MergeTree ORDER BY n;
CREATE MATERIALIZED VIEW odd ENGINE = Memory AS SELECT n FROM t WHERE n % 2 = 1;
CREATE MATERIALIZED VIEW bad ENGINE = Memory AS SELECT intDiv(1, n) AS n FROM t;
INSERT INTO t VALUES (0), (1);`);
  await playground.click('4 Filter, in odd');
  await playground.panelSays(/odd keeps 1 of 2 rows/);
  assert.deepEqual(await side(playground, 'before'), ['1 ✕ | 0', '2 | 1']);
  await playground.click('8 Fail, in bad');
  await playground.panelSays(/bad fails: .*zero.*what was written to t and odd stays/);
});

pageTest('a large insert of several blocks is drawn a block and a page at a time', async (playground, page) => {
  await playground.run(`CREATE TABLE t (n UInt64) ENGINE = MergeTree ORDER BY n;
INSERT INTO t SELECT * FROM numbers(90000) SETTINGS max_block_size = 30000, min_insert_block_size_rows = 1;`);
  await playground.click('Step through');
  await page.getByRole('spinbutton', { name: /^Block/ }).fill('3');
  await page.keyboard.press('Enter');
  await playground.panelSays(/stage 8 of 10 .*A block of 30,000 rows/);
  await playground.click('Next rows');
  await eventually(async () => (await side(playground, 'before')).slice(19), ['40 | 60039']);
});

pageTest('Play goes through the stages of an insert', async (playground, page) => {
  await playground.click('Insert 3 · 1 row');
  await playground.panelSays(/8 Write/);
  await page.getByLabel('Speed').selectOption('200');
  await playground.click('Play');
  await playground.panelSays(/stage 8 of 8/);
  await playground.panelSays(/Result: 3 rows/);
});

pageTest('a read shows what it skips and why, beside the same query on a copy', async (playground, page) => {
  await playground.run(`${SALES}\nSELECT sum(price) FROM sales WHERE town = '3' AND day >= '2024-02-01';`);
  await playground.click('2 Skip partitions');
  await playground.panelSays(/1 of 2 parts .*202401_1_1_0 skipped: day is '2024-01-01' to '2024-01-31'/);
  await eventually(() => playground.card('sales').locator('.dim').getAttribute('data-part'), '202401_1_1_0');

  await playground.click('Next stage');
  await page.getByLabel('Compare with').selectOption({ label: 'The same query on by_town' });
  await playground.panelSays(/1,450 of 3,000 rows.*by_town 1 of 1 part · 4 of 30 granules · 400 of 3,000 rows/);
  const marks = page.getByRole('group', { name: 'Read of by_town' });
  await eventually(
    async () => (await playground.rows(marks)).slice(0, 3),
    ["'2' | '2' | skipped | 100", "'2' | '3' | read | 100", "'3' | '3' | read | 100"],
  );
});

pageTest('FINAL and -Merge combine rows as they read, and the parts stay', async (playground) => {
  await playground.click('3 Merge states');
  await playground.panelSays(/sum 300 \+ 900 = 1200 n 2 \+ 1 = 3 which gives 400/);
  assert.equal((await side(playground, 'after'))[0], '1+3 | north | 400 | 2');

  await playground.run(`CREATE TABLE t (k String, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY k;
INSERT INTO t VALUES ('a', 3); INSERT INTO t VALUES ('a', 2); SELECT * FROM t FINAL;`);
  await playground.click('3 FINAL');
  await playground.panelSays(/2 rows in, 1 row out.*3, 2 → 3.*The parts stay as they are/);
  assert.deepEqual(await side(playground, 'before'), ['1 | a | 3', '2 ✕ | a | 2']);
  assert.deepEqual(await playground.parts('t'), ['all_1_1_1', 'all_2_2_1']);
});
