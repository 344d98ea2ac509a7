import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openDatabase } from 'mergescope/engine';

test('a statement without a result gives an empty string', async () => {
  const database = await openDatabase();
  assert.equal(await database.query('CREATE TABLE t (a UInt8) ENGINE = MergeTree ORDER BY a', 'JSON'), '');
});

test('a failure carries the code, and the database stays usable', async () => {
  const database = await openDatabase();
  await assert.rejects(database.query('SELECT * FROM missing'), { code: 60, message: /missing/ });
  assert.equal(await database.query("SELECT '書籍', timezone(), currentDatabase()"), '書籍\tUTC\tdefault\n');
});

test('databases share nothing', async () => {
  const [first, second] = await Promise.all([openDatabase(), openDatabase()]);
  await first.query('CREATE TABLE t (a UInt8) ENGINE = MergeTree ORDER BY a');
  assert.deepEqual([await first.query('SHOW TABLES'), await second.query('SHOW TABLES')], ['t\n', '']);
});

test('statements that are not awaited run in order', async () => {
  const database = await openDatabase();
  const statements = [
    'CREATE TABLE t (a UInt8) ENGINE = MergeTree ORDER BY a',
    'INSERT INTO t VALUES (7)',
    'SELECT a FROM t',
  ];
  assert.deepEqual(await Promise.all(statements.map((sql) => database.query(sql))), ['', '', '7\n']);
});

test('the element can be imported where there is no DOM', async () => {
  assert.equal(typeof (await import('mergescope')).MergeScopeElement, 'function');
});
