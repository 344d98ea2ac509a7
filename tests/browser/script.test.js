// Writing and running a script.
import assert from 'node:assert/strict';
import { eventually, pageTest } from './support.js';

const TABLE = 'CREATE TABLE t (k UInt8, v UInt32) ENGINE = SummingMergeTree ORDER BY k;\n';

pageTest('a typed table, view and two inserts merge, and their states combine', async (playground, page) => {
  await playground.click('Clear');
  await playground.editor.focus();
  await page.keyboard.type(
    [
      'CREATE TABLE visits (page String, ms UInt32) ENGINE = MergeTree ORDER BY page;',
      'CREATE MATERIALIZED VIEW speed ENGINE = AggregatingMergeTree ORDER BY page',
      'AS SELECT page, avgState(ms) AS mean FROM visits GROUP BY page;',
      "INSERT INTO visits VALUES ('home', 100), ('home', 200);",
      "INSERT INTO visits VALUES ('home', 900);",
    ].join('\n'),
  );
  await playground.click('Run all');
  const speed = playground.card('speed');
  assert.deepEqual(await playground.rows(speed), ['home | sum 300 n 2 → 150', 'home | sum 900 n 1 → 900']);

  await playground.click('Merge next', speed);
  assert.deepEqual(await playground.parts('speed'), ['all_1_2_2']);
  assert.deepEqual(await playground.rows(speed), ['home | sum 1200 n 3 → 400']);
  assert.match(
    await playground.script(),
    /SYSTEM SCHEDULE MERGE speed\s+PARTS 'all_1_1_1', 'all_2_2_1';\s+SYSTEM SYNC MERGES speed;/,
  );
  await playground.panelSays(/300 \+ 900 = 1200/);
});

pageTest('the page opens on a running example, with its result and a merge waiting', async (playground) => {
  assert.deepEqual(await playground.parts('shop_stats'), ['all_1_1_1', 'all_2_2_1', 'all_3_3_1']);
  await eventually(() => playground.rows(playground.panel), ['north | 400 | 2', 'south | 60 | 2', 'west | 30 | 1']);
  await playground.panelSays(/read 5 rows .* ms/);
  assert.ok(await playground.card('shop_stats').getByRole('button', { name: 'Merge next' }).isEnabled());
});

pageTest('Run next runs one statement, and Ctrl+Enter runs up to the cursor', async (playground, page) => {
  await playground.paste(
    `${TABLE}INSERT INTO t VALUES (1, 1);\nINSERT INTO t VALUES (1, 2);\nINSERT INTO t VALUES (1, 3);`,
  );
  await playground.click('Run next');
  assert.deepEqual([await playground.card('t').count(), await playground.parts('t')], [1, []]);
  await playground.editor.getByText('(1, 2)').click();
  await page.keyboard.press('ControlOrMeta+Enter');
  await eventually(() => playground.parts('t'), ['all_1_1_1', 'all_2_2_1']);
});

pageTest('tables, columns and functions are completed', async (playground, page) => {
  // The names come with the engine's first answers.
  await page.locator('[data-verdict]').first().waitFor();
  for (const [typed, offered] of [
    ['shop_s', 'shop_stats'],
    ['buye', 'buyer'],
    ['toStartOfM', 'toStartOfMonth'],
    ['uniqExactSt', 'uniqExactState'],
  ]) {
    await playground.editor.focus();
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type(` ${typed}`);
    await page
      .getByRole('option')
      .locator('.cm-completionLabel', { hasText: new RegExp(`^${offered}$`) })
      .first()
      .click();
    assert.ok((await playground.script()).endsWith(` ${offered}`));
  }
});

pageTest(
  'an error is underlined in place, after wide characters too, and Continue passes it',
  async (playground, page) => {
    await playground.run(`${TABLE}SELECT 'я書😀', nope FROM t;\nINSERT INTO t VALUES (1, 1);`);
    await playground.panelSays(/Code 47/);
    await eventually(() => page.locator('.sql-error').allTextContents(), ['nope']);
    assert.deepEqual(await playground.parts('t'), []);
    await playground.click('Continue');
    assert.deepEqual(await playground.parts('t'), ['all_1_1_1']);
    assert.match(await playground.script(), /-- expected to fail\nSELECT/);
  },
);

pageTest('a missing semicolon is added in one click, and the run goes on', async (playground) => {
  await playground.run(`${TABLE.replace(';', '')}INSERT INTO t VALUES (1, 1);`);
  await playground.click('Add the semicolon');
  assert.deepEqual(await playground.parts('t'), ['all_1_1_1']);
});

pageTest('a FORMAT clause shows the text of that format', async (playground) => {
  await playground.run('SELECT 1 AS a FORMAT JSONEachRow');
  await playground.panelSays(/\{"a":1\}/);
});

pageTest('markup in names, values and errors stays text', async (playground, page) => {
  await playground.run(`CREATE TABLE \`<i>'t\` (\`<i>\` String) ORDER BY 1 + length(\`<i>\`);
    INSERT INTO \`<i>'t\` VALUES ('<i>x</i>'); INSERT INTO \`<i>'t\` VALUES ('y'); SELECT \`<i>e</i>\`;`);
  await playground.panelSays(/<i>e<\/i>/);
  await playground.click('Merge next');
  assert.deepEqual(await playground.rows(playground.card("<i>'t")), ['y', '<i>x</i>']);
  assert.equal(await page.locator('i').count(), 0);
});

pageTest('Clear can be undone', async (playground) => {
  await playground.click('Clear');
  assert.equal(await playground.card('orders').count(), 0);
  await playground.click('Undo');
  assert.equal((await playground.parts('orders')).length, 3);
});

pageTest('Tab takes the first suggestion, and Enter takes none', async (playground, page) => {
  for (const [key, expected] of [
    ['Tab', 'shop_stats_mv'],
    ['Enter', 'shop_stats_m\n'],
  ]) {
    await playground.editor.focus();
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type(';shop_stats_m');
    await page.getByRole('listbox').waitFor();
    // The editor ignores keys in the first moments of a list, which the user has not seen yet.
    await page.waitForTimeout(200);
    await page.keyboard.press(key);
    assert.ok((await playground.script()).endsWith(`;${expected}`));
  }
});
