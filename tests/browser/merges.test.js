// Merging by hand, and stepping through a merge.
import assert from 'node:assert/strict';
import { eventually, pageTest } from './support.js';

const select = (playground, table, part) => playground.card(table).getByRole('checkbox', { name: part }).click();
const output = (playground) => playground.rows(playground.panel.getByRole('table', { name: 'Output part' }));

pageTest('selected parts are previewed, and merge only when asked', async (playground) => {
  await select(playground, 'shop_stats', 'all_1_1_1');
  await select(playground, 'shop_stats', 'all_2_2_1');
  await playground.panelSays(/Preview: merging 2 parts of shop_stats key 1 of 3.*all_1_2_2/);
  assert.equal((await playground.parts('shop_stats')).length, 3);
  await playground.click('Merge selected', playground.card('shop_stats'));
  assert.deepEqual(await playground.parts('shop_stats'), ['all_1_2_2', 'all_3_3_1']);
});

pageTest('parts that are not neighbours say why they cannot merge', async (playground) => {
  await select(playground, 'orders', 'all_1_1_0');
  await select(playground, 'orders', 'all_3_3_0');
  await playground.panelSays(/cannot merge.*all_2_2_0/);
});

pageTest('Merge all leaves one part, and Back and Forward cross it in one click', async (playground) => {
  await playground.click('Merge all', playground.card('orders'));
  assert.deepEqual(await playground.parts('orders'), ['all_1_3_1']);
  assert.match(await playground.script(), /OPTIMIZE TABLE orders FINAL;/);
  await playground.click('Back');
  assert.equal((await playground.parts('orders')).length, 3);
  await playground.click('Forward');
  assert.deepEqual(await playground.parts('orders'), ['all_1_3_1']);
});

pageTest('a merge is stepped key by key, forward and back', async (playground) => {
  const rows = [
    'north | sum 1200 n 3 → 400 | {7, 9} → 2',
    'south | sum 120 n 2 → 60 | {2, 7} → 2',
    'west | sum 30 n 1 → 30 | {4} → 1',
  ];
  await playground.click('Merge next', playground.card('shop_stats'));
  await eventually(() => output(playground), rows.slice(0, 1));
  await playground.click('Next key');
  await playground.panelSays(/key 2 of 3.*50 \+ 70 = 120/);
  assert.deepEqual(await output(playground), rows.slice(0, 2));
  assert.ok((await playground.panel.locator('.changed').count()) > 0);
  await playground.click('Previous key');
  await eventually(() => output(playground), rows.slice(0, 1));
  await playground.click('Finish merge');
  await eventually(() => output(playground), rows);
  assert.deepEqual(await playground.rows(playground.card('shop_stats')), rows);
});

pageTest('each engine gives its own reason', async (playground) => {
  const cases = [
    ['SummingMergeTree(v)', '(1, 200, 1), (1, 100, -1)', /200 \+ 100 = 44.*wrap/],
    ['SummingMergeTree(s)', '(1, 7, 1), (1, 8, -1)', /zero/],
    ['SummingMergeTree(v)', '(1, 7, 1), (1, 8, -1)', /first row.* lost/],
    ['ReplacingMergeTree(v)', '(1, 3, 1), (1, 2, 1)', /Version 3 beats 2/],
    ['ReplacingMergeTree', '(1, 3, 1), (1, 2, 1)', /newest/],
    ['CollapsingMergeTree(s)', '(1, 3, 1), (1, 3, -1)', /cancel/],
    ['VersionedCollapsingMergeTree(s, v)', '(1, 3, -1), (1, 3, 1)', /cancel/],
    ['CoalescingMergeTree', '(1, 3, 1), (1, 4, 1)', /last value/],
    ['MergeTree', '(1, 3, 1), (1, 4, 1)', /keeps them all/],
  ];
  for (const [engine, rows, reason] of cases) {
    const inserts = rows.split(/(?<=\)), /).map((row) => `INSERT INTO t VALUES ${row};`);
    await playground.run(
      `CREATE TABLE t (k UInt8, v UInt8, s Int8) ENGINE = ${engine} ORDER BY k; ${inserts.join(' ')}`,
    );
    await playground.click('Merge next');
    await playground.panelSays(reason);
  }
});

pageTest('a long merge jumps to a key, and to the next that combines', async (playground) => {
  await playground.run(`CREATE TABLE t (k UInt32, v UInt32) ENGINE = SummingMergeTree ORDER BY k;
    INSERT INTO t SELECT number, 1 FROM numbers(5000); INSERT INTO t VALUES (1234, 10), (4321, 20); OPTIMIZE TABLE t FINAL;`);
  await playground.click('Next that combines');
  await playground.panelSays(/key 1,235 of 5,000.*1 \+ 10 = 11/);
  await playground.panel.getByRole('searchbox').fill('4321');
  await playground.panel.getByRole('searchbox').press('Enter');
  await playground.panelSays(/key 4,322 of 5,000.*1 \+ 20 = 21/);
});

pageTest('a merge whose parts are gone after an edit offers a new pick', async (playground) => {
  const table =
    'CREATE TABLE t (k UInt8) ENGINE = MergeTree ORDER BY k; INSERT INTO t VALUES (1); INSERT INTO t VALUES (2);';
  await playground.run(
    `${table} SYSTEM SCHEDULE MERGE t PARTS 'all_2_2_0', 'all_3_3_0'; SYSTEM SYNC MERGES t; INSERT INTO t VALUES (3);`,
  );
  await playground.click('Merge all_1_1_0 and all_2_2_0 instead');
  assert.deepEqual(await playground.parts('t'), ['all_1_2_1', 'all_3_3_0']);
});
