// Files, through the API and the command line.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { openDatabase } from '../../pkg/engine.js';
import { root } from '../../scripts/shell.js';

const folder = mkdtempSync(join(tmpdir(), 'mergescope files '));
after(() => rmSync(folder, { recursive: true }));
mkdirSync(join(folder, 'project'));
writeFileSync(join(folder, 'project/sales.csv.gz'), gzipSync('\uFEFFShop;Price\r\nOslo;1,5\r\nOslo;2\r\n'));
writeFileSync(join(folder, 'private.csv'), 'n\n1\n');

function mergescope(command, script) {
  writeFileSync(join(folder, 'project/script.sql'), script);
  const args = [join(root, 'pkg/cli.js'), command, 'project/script.sql'];
  return spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
}

test('a database reads the files that it is given', async () => {
  const database = await openDatabase();
  await assert.rejects(database.query("SELECT * FROM file('a.csv')"), { code: 107 });
  await database.addFile('a.csv', 'n,s\n1,é\n');
  assert.deepEqual(await database.rows("SELECT * FROM file('a.csv')"), [{ n: 1n, s: 'é' }]);
  await database.addFile('a.csv', gzipSync('n\n2\n'));
  assert.equal(await database.query("SELECT * FROM file('a.csv')"), '2\n');
  await assert.rejects(database.addFile('a.csv', 5), TypeError);
});

test('run and check read files beside the script', () => {
  const script = `CREATE TABLE sales (shop String, price Float64) ORDER BY shop;
    CREATE MATERIALIZED VIEW totals ENGINE = SummingMergeTree ORDER BY shop
      AS SELECT shop, sum(price) AS price FROM sales GROUP BY shop;
    INSERT INTO sales SELECT * FROM file('sales.csv.gz');
    SELECT shop, sum(price) FROM totals GROUP BY shop;`;
  assert.equal(mergescope('run', script).stdout, 'Oslo\t3.5\n');
  const checked = mergescope('check', script);
  assert.equal(checked.status, 0, checked.stdout + checked.stderr);
});

test('a missing file fails its statement, and one outside the folder is refused', () => {
  const missing = mergescope('run', "SELECT 1;\nSELECT * FROM file('private.csv');");
  assert.deepEqual([missing.status, missing.stdout], [1, '1\n']);
  assert.match(missing.stderr, /script\.sql:2:20: Code: 107\./);
  const outside = mergescope('run', "SELECT * FROM file('../private.csv');");
  assert.deepEqual([outside.status, outside.stdout], [2, '']);
  assert.match(outside.stderr, /only files in its own folder/);
});
