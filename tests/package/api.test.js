// What the engine gives beyond text.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createLink, exportForClickHouse, openDatabase } from 'mergescope/engine';

const STATS = `
  CREATE TABLE orders (shop String, price UInt32) ENGINE = Null;
  CREATE MATERIALIZED VIEW stats ENGINE = AggregatingMergeTree ORDER BY shop
    AS SELECT shop, avgState(price) AS mean FROM orders GROUP BY shop;
  INSERT INTO orders VALUES ('north', 100), ('north', 200), ('south', 50);
  INSERT INTO orders VALUES ('north', 900);`;

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

test('rows lose nothing of any type', async () => {
  const database = await openDatabase();
  const cases = [
    ['toUInt64(18446744073709551615)', 18446744073709551615n],
    ['toInt64(-9007199254740993)', -9007199254740993n],
    ['toUInt64(1)', 1n],
    ["toInt256('-100000000000000000000000000000000000000001')", -100000000000000000000000000000000000000001n],
    ['toInt32(-5)', -5],
    ["toDecimal128('12345678901234567890.123456789', 9)", '12345678901234567890.123456789'],
    ['[0.1, inf, nan]', [0.1, Infinity, NaN]],
    ['true', true],
    ['[NULL, 1]', [null, 1]],
    ["toLowCardinality('書籍')", '書籍'],
    ["unhex('FF00')", Uint8Array.of(255, 0)],
    ["toDateTime64('2024-02-29 23:59:59.123', 3, 'Asia/Tokyo')", '2024-02-29 23:59:59.123'],
    ["CAST('b', 'Enum8(\\'a\\' = 1, \\'b\\' = 2)')", 'b'],
    ["(1, 'x')", [1, 'x']],
    ["CAST((1, 'x'), 'Tuple(n UInt64, s String)')", { n: 1n, s: 'x' }],
    ["map(toUInt64(1), ['a'])", new Map([[1n, ['a']]])],
    ['[toUInt64(1), toInt8(-1)]', [1n, -1]],
  ];
  for (const [sql, value] of cases) assert.deepEqual(await database.rows(`SELECT ${sql} AS value`), [{ value }], sql);
  assert.deepEqual(Object.entries((await database.rows('SELECT [1] AS __proto__'))[0]), [['__proto__', [1]]]);
});

test('parts, their states and a merge can be looked into before it is applied', async () => {
  const database = await openDatabase();
  await database.run(STATS);
  assert.deepEqual((await database.partRows('default.stats', 'all_1_1_1'))[0].mean, {
    type: 'AggregateFunction(avg, UInt32)',
    value: 150,
    contents: [
      { label: 'sum', text: '300' },
      { label: 'n', text: '2' },
    ],
    bytes: Uint8Array.of(44, 1, 0, 0, 0, 0, 0, 0, 2),
  });

  const [north, south, ...others] = await collect(database.mergeSteps('stats'));
  const inputs = north.inputs.map(({ part, row }) => `${part} ${row.mean.value}`);
  assert.deepEqual([inputs, north.output[0].mean.value], [['all_1_1_1 150', 'all_2_2_1 900'], 400]);
  assert.ok(north.workings.some(({ calculation, result }) => `${calculation} ${result}` === '300 + 900 = 1200'));
  assert.deepEqual([south.index, south.output[0].shop, others], [1, 'south', []]);

  assert.equal((await database.parts('stats')).length, 2);
  assert.equal((await database.merge('stats')).due, false);
  const merged = { name: 'all_1_2_2', partitionId: 'all', level: 2, rows: 2, parents: ['all_1_1_1', 'all_2_2_1'] };
  assert.deepEqual([await database.parts('stats'), await database.merge('stats')], [[merged], null]);
  await assert.rejects(database.merge('stats', ['all_1_1_1', 'all_2_2_1']), { code: 232 });
  await assert.rejects(database.parts('missing'), { code: 60 });
});

test('every key of a long merge is given once', async () => {
  const database = await openDatabase();
  await database.run(`CREATE TABLE t (k UInt32, n UInt8) ENGINE = SummingMergeTree ORDER BY k;
    INSERT INTO t SELECT number, 1 FROM numbers(600); INSERT INTO t VALUES (300, 255);`);
  const steps = await collect(database.mergeSteps('t'));
  assert.deepEqual([steps.length, steps[599].output, steps[300].output], [600, [{ k: 599, n: 1 }], []]);
});

test('a script stops at its first unexpected failure, and says where', async () => {
  const database = await openDatabase({ clock: new Date('2024-03-01T12:00:00Z') });
  const passed = '-- expected to fail\nSELECT nope;\nSELECT now();';
  assert.equal(await database.run(passed), '2024-03-01 12:00:00\n');
  assert.equal((await collect(database.statements(passed)))[0].error.code, 47);
  await assert.rejects(database.run("SELECT 1;\nSELECT '書'; SELECT  nope;"), { code: 47, line: 2, column: 21 });
  await assert.rejects(database.rows('SELECT 1,\n  nope'), { code: 47, line: 2, column: 3 });
  await assert.rejects(database.rows(42), TypeError);
});

test('a script can be exported and linked to', async () => {
  assert.match(await exportForClickHouse(`${STATS} OPTIMIZE TABLE stats;`), /SCHEDULE MERGE default.`.inner_id/);
  assert.match(await createLink('https://example.com/play/#old', STATS), /^https:\/\/example.com\/play\/#v1\.[\w-]+$/);
  await assert.rejects(createLink('https://example.com/', ' '.repeat(2 ** 20)), /too large for a link/);
});
