// The timeline, replay, history and automatic mode.
import assert from 'node:assert/strict';
import { eventually, pageTest } from './support.js';

pageTest('chips and the slider move through the steps', async (playground, page) => {
  await playground.click('Insert 1 · 3 rows');
  assert.deepEqual(await playground.parts('orders'), ['all_1_1_0']);
  await page.getByRole('slider').press('ArrowRight');
  await eventually(() => playground.parts('orders'), ['all_1_1_0', 'all_2_2_0']);
  await eventually(() => page.getByRole('status').filter({ hasText: 'Step' }).textContent(), /^Step 5 of 7\. Insert 2/);
});

pageTest('Play goes through the steps and the keys of a merge, and stops at the end', async (playground, page) => {
  await playground.click('Merge next', playground.card('shop_stats'));
  await playground.click('Insert 2 · 2 rows');
  await page.getByRole('combobox', { name: 'Speed' }).selectOption('4×');
  await playground.click('Play');
  await playground.panelSays(/Merging 3 parts of shop_stats finished/);
  await page.getByRole('button', { name: 'Play' }).waitFor();
});

pageTest('editing an earlier statement replays from there', async (playground, page) => {
  await playground.click('Merge next', playground.card('shop_stats'));
  await playground.editor.getByText('900').dblclick();
  await page.keyboard.type('600');
  await eventually(
    async () => (await playground.rows(playground.card('shop_stats')))[0],
    'north | sum 900 n 3 → 300 | {7, 9} → 2',
  );
});

pageTest('a merge in the past keeps the later steps', async (playground) => {
  await playground.click('Insert 2 · 2 rows');
  await playground.click('Merge next', playground.card('shop_stats'));
  assert.deepEqual(await playground.parts('shop_stats'), ['all_1_2_2']);
  await playground.click('Run all');
  assert.deepEqual(await playground.parts('shop_stats'), ['all_1_2_2', 'all_3_3_1']);
});

pageTest('the merge tree has inactive parts, the part count and write amplification', async (playground) => {
  await playground.click('Merge next', playground.card('orders'));
  await playground.click('History', playground.card('orders'));
  await playground.panelSays(/4 parts, 1 of them active.*1 active part now, 3 at most.*Write amplification 2\.00×/);
  await playground.panel.getByText('all_2_2_0', { exact: true }).click();
  await eventually(() => playground.parts('orders'), ['all_1_1_0', 'all_2_2_0']);
});

pageTest('automatic mode merges once the clock has aged the parts', async (playground) => {
  await playground.click('Merges: by hand');
  await playground.panel.getByRole('checkbox').check();
  assert.equal((await playground.parts('orders')).length, 3);
  await playground.click('+1 day');
  await eventually(() => playground.parts('orders'), ['all_1_3_1']);
  assert.match(await playground.script(), /SET mergescope_clock = '.*SYSTEM SCHEDULE MERGE orders/s);
});

pageTest('a stream that outruns the merges ends in too many parts', async (playground) => {
  await playground.run(
    'CREATE TABLE t (at DateTime, name String, n UInt8) ENGINE = MergeTree ORDER BY at SETTINGS parts_to_throw_insert = 40;',
  );
  await playground.click('Merges: by hand');
  await playground.panel.getByRole('checkbox').check();
  await playground.panel.getByRole('combobox', { name: 'Inserts a second' }).selectOption('50');
  await playground.click('Start inserts');
  await playground.panelSays(/TOO_MANY_PARTS/);
  assert.equal((await playground.parts('t')).length, 40);
});
