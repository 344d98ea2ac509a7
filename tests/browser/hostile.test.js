// Links and scripts that are made to do harm: none may lock the tab, lose the work or become markup.
import assert from 'node:assert/strict';
import { deflateSync } from 'node:zlib';
import { eventually, pageTest, server } from './support.js';

const WORK = 'CREATE TABLE t (n UInt64) ENGINE = MergeTree ORDER BY n; INSERT INTO t VALUES (1);';
/** Far more than an ordinary page has, and far less than these scripts would make if all were drawn. */
const MOST_ELEMENTS = 120_000;

const many = (count, item, separator = '') => Array.from({ length: count }, (_, index) => item(index)).join(separator);

/** Made by hand, since the page would refuse to make most of these. */
function open(page, script, setup = '') {
  const record = JSON.stringify({ name: 'Hostile', setup, script, step: 1e9, frame: 0 });
  return page.goto(`${server.url}#v1.${deflateSync(record).toString('base64url')}`);
}

for (const [name, sql] of Object.entries({
  'an endless insert': 'INSERT INTO t SELECT * FROM numbers(1e12)',
  'a huge cross join': 'SELECT sum(a.number * b.number) FROM numbers(1e9) AS a, numbers(1e6) AS b',
  'work that never pauses': "SELECT editDistance(repeat('a', 60000), repeat('b', 60000) || toString(number)) FROM numbers(1e4)",
})) {
  pageTest(`${name} in a link can be cancelled`, async (playground, page) => {
    await open(page, `${WORK} ${sql}`);
    await page.getByText('Running step 3').waitFor();
    await playground.click('Cancel');
    assert.deepEqual([await playground.parts('t'), await playground.script()], [['all_1_1_0'], `${WORK} ${sql}`]);
  });
}

pageTest('a statement past a limit names it, and leaves the work', async (playground, page) => {
  const circle = 'CREATE VIEW a AS SELECT 1; CREATE VIEW b AS SELECT * FROM a; CREATE OR REPLACE VIEW a AS SELECT * FROM b;';
  for (const [sql, refusal] of [
    ['SELECT range(10000000000)', /500000000 elements/],
    [`SELECT ${'('.repeat(100_000)}1${')'.repeat(100_000)}`, /256 levels/],
    [`${circle} SELECT * FROM a`, /100 deep/],
    ["SELECT transform(number % 2, [0], [repeat('a', 1000000)], toString(number)) FROM numbers(1e5)", /^This.*2048 MiB/],
  ]) {
    await open(page, `${WORK} ${sql}`);
    await eventually(() => playground.panel.getByRole('alert').innerText(), refusal);
    assert.deepEqual(await playground.parts('t'), ['all_1_1_0']);
    assert.equal(await page.locator('merge-scope').evaluate((element) => element.script), `${WORK} ${sql}`);
  }
});

const LESSON = `# L\n## Predict\n${'- [x] a\n'.repeat(60_000)}## Goal\n\`\`\`\nSELECT 1\n\`\`\``;

for (const [name, script, outcome, setup] of [
  ['too many steps', 'a;'.repeat(300_000), 'limit of 100,000'],
  ['very many steps on one line', `x;${'a;'.repeat(99_000)}`, 'SYNTAX_ERROR'],
  ['more than a link may hold', ' '.repeat(2 << 20), 'limit of 1 MiB'],
  ['unclosed quotes', `SELECT ${many(100_000, (index) => `$${index.toString(36)}$ `)}`, 'never closed'],
  ['unclosed quotes in rows', `INSERT INTO t FORMAT CSV\n${';‘'.repeat(200_000)}`, 'UNKNOWN_TABLE'],
  ['a wide result', `SELECT ${many(2000, (index) => index, ',')} FROM numbers(100)`, '1,750 more columns'],
  ['very many tables', many(3000, (index) => `CREATE TABLE t${index} (n Int8) ENGINE = Null;`), 'no room for'],
  ['very many watches', 'x;' + '\n-- watch\nSELECT 1;'.repeat(20_000), 'Only the first 20'],
  [
    'very much advice',
    `CREATE TABLE s (n Int8) ENGINE = Null; CREATE TABLE t (n Float64) ENGINE = SummingMergeTree ORDER BY ();
      ${many(110, (index) => `CREATE MATERIALIZED VIEW v${index} TO t AS SELECT avg(n) AS n FROM s;`)}`,
    'More is underlined in the script',
  ],
  ['a huge lesson', "SELECT 'no lesson'", 'Result: 1 row', LESSON.replace(/^/gm, '--| ')],
]) {
  pageTest(`a link with ${name} draws a page of bounded size`, async (playground, page) => {
    await open(page, script, setup);
    await page.getByText(outcome).first().waitFor();
    const elements = await page.locator('merge-scope').evaluate((it) => it.shadowRoot.querySelectorAll('*').length);
    assert.ok(elements < MOST_ELEMENTS, `${elements} elements`);
    await playground.run('SELECT 6 * 7');
    await eventually(() => playground.rows(playground.panel), ['42']);
  });
}
