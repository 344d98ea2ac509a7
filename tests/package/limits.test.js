// Only in WebAssembly are the stack, the address space and usize as small as the limits assume.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openDatabase } from 'mergescope/engine';

const nest = (opening, core, closing, depth) => opening.repeat(depth) + core + closing.repeat(depth);
const many = (count, item, separator) => Array.from({ length: count }, (_, index) => item(index)).join(separator);

const [MEMORY, NESTING] = [/limit (is|of) 2048 MiB/, /limit for nesting is 256 levels/];
const MEGABYTE = "repeat('a', 1000000)";

/** Runs a script beside a table, which must be as it was afterwards. Gives the error. */
async function refusal(script) {
  const database = await openDatabase();
  await database.run('CREATE TABLE t (n UInt64) ENGINE = MergeTree ORDER BY n; INSERT INTO t VALUES (7)');
  const error = await database.run(script).then(
    () => assert.fail('It ran'),
    (error) => error,
  );
  assert.equal(await database.query('SELECT n FROM t'), '7\n');
  return error;
}

for (const [name, script, limit] of [
  ['an endless insert', 'CREATE TABLE u AS t; INSERT INTO u SELECT * FROM numbers(1e12)', MEMORY],
  ['a huge cross join', 'SELECT * FROM numbers(1e6) AS a, numbers(1e6) AS b', MEMORY],
  ['a huge range', 'SELECT range(10000000000)', /more than 500000000 elements/],
  ['a huge repeat', `SELECT repeat(${MEGABYTE}, 1000000)`, /up to 1 GiB/],
  ['a length past 32 bits', 'SELECT arrayWithConstant(4294967297, 1)', /0 to 1000000000/],
  ['a huge array of strings', `SELECT arrayWithConstant(1000000, ${MEGABYTE})`, MEMORY],
  ['a huge pad', "SELECT leftPad('a', 10000000000)", /at most 1000000/],
  ['a huge arrayJoin', `SELECT arrayJoin(range(100000)), materialize(${MEGABYTE})`, MEMORY],
  ['100,000 brackets', `SELECT ${nest('(', '1', ')', 100_000)}`, NESTING],
  ['a long sum', `SELECT 1${' + 1'.repeat(100_000)}`, NESTING],
  ['a long chain of EXCEPT', `SELECT 1${' EXCEPT SELECT 1'.repeat(5000)}`, NESTING],
  ['a long chain of APPLY', `SELECT *${' APPLY abs'.repeat(50_000)} FROM t`, /500 parts/],
  ['a deep type', `SELECT CAST([], '${nest('Array(', 'Int8', ')', 100_000)}')`, NESTING],
  ['deep JSON', `SELECT JSONExtractRaw('${nest('[', '', ']', 2000)}')`, /nested more than/],
  ['a huge statement', `SELECT '${'a'.repeat(1 << 20)}'`, /1 MiB/],
  [
    'a long chain of defaults',
    `CREATE TABLE u (${many(5000, (at) => `c${at} Int8 DEFAULT c${at + 1}`, ',')}, c5000 Int8) ENGINE = Null`,
    /256 in a row/,
  ],
  [
    'a circle of views',
    'CREATE VIEW a AS SELECT 1; CREATE VIEW b AS SELECT * FROM a; CREATE OR REPLACE VIEW a AS SELECT * FROM b; SELECT * FROM a',
    /more than 100 deep/,
  ],
  [
    'a circle of materialized views',
    `CREATE TABLE u AS t; CREATE MATERIALIZED VIEW a TO u AS SELECT * FROM t;
      CREATE MATERIALIZED VIEW b TO t AS SELECT * FROM u; INSERT INTO t VALUES (1)`,
    /form a cycle/,
  ],
]) {
  test(`${name} is refused by name, without a crash`, async () => {
    const { message, cause } = await refusal(script);
    assert.deepEqual(cause, undefined);
    assert.match(message, limit);
  });
}

test('memory that the engine did not see coming is refused too, and the database is rebuilt', async () => {
  for (const sql of [
    `SELECT transform(number % 2, [0], [${MEGABYTE}], toString(number)) FROM numbers(1e5)`,
    `SELECT lagInFrame(toString(number), 1000000, ${MEGABYTE}) OVER () FROM numbers(1e5)`,
  ]) {
    const { code, message } = await refusal(sql);
    assert.match(`${code} ${message}`, /^241 .*2048 MiB/);
  }
});

test('nesting just within the limits fits the stack', async () => {
  const database = await openDatabase();
  for (const sql of [
    `SELECT ${nest('abs(', 'number + 1', ')', 120)} FROM numbers(1)`,
    `SELECT ${nest('(SELECT ', '1', ')', 40)}`,
    `SELECT 1${' INTERSECT SELECT 1'.repeat(240)}`,
    `SELECT 1 FROM numbers(1) WHERE ${many(5000, (at) => `number = ${at}`, ' OR ')}`,
    `CREATE VIEW v0 AS SELECT 1 AS x; ${many(95, (at) => `CREATE VIEW v${at + 1} AS SELECT * FROM v${at};`, '')} SELECT * FROM v95`,
  ]) {
    assert.equal(await database.run(sql), '1\n');
  }
});

test('endless work ends at the time limit, and changes nothing', async () => {
  const database = await openDatabase({ timeLimit: 200 });
  await database.run('CREATE TABLE t (n UInt64) ORDER BY n; INSERT INTO t VALUES (7)');
  const endless = 'SELECT a.number FROM numbers(1e6) AS a, numbers(1e6) AS b WHERE a.number + b.number < 3';
  await assert.rejects(database.query(`INSERT INTO t ${endless} SETTINGS min_insert_block_size_rows = 1`), { code: 159 });
  await assert.rejects(database.rows(endless), /time limit of 200 ms/);
  assert.equal(await database.query('SELECT n FROM t'), '7\n');
});
