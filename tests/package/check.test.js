// `check` in the API, and `mergescope check`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { check } from '../../pkg/engine.js';

const CLEAN = `-- 売上 😀
CREATE TABLE sales (shop String, price UInt32) ORDER BY shop;
CREATE TABLE takings (shop String, total UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW takings_mv TO takings AS SELECT shop, sum(price) AS total FROM sales GROUP BY shop;
INSERT INTO sales VALUES ('north', 200), ('south', 50);
INSERT INTO sales VALUES ('north', 100);
SELECT shop, sum(total) FROM takings GROUP BY shop;
`;
const NARROW = CLEAN.replace('total UInt64', 'total UInt8');

const folder = mkdtempSync(join(tmpdir(), 'mergescope-check-'));
after(() => rmSync(folder, { recursive: true }));

function command(files, ...args) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const cli = fileURLToPath(new URL('../../pkg/cli.js', import.meta.url));
  const words = [cli, 'check', ...Object.keys(files), ...args];
  return spawnSync(process.execPath, words, { cwd: folder, encoding: 'utf8', input: NARROW });
}

test('a report has the keys, both values, the cause and a fix that can be applied to a string', async () => {
  const report = await check(NARROW);
  const { differences, partings } = report.verdicts.find((verdict) => verdict.check === 'agreement');
  assert.deepEqual(differences.rows, [{ key: ['north'], column: 'total', expected: '300', actual: '44' }]);
  assert.deepEqual([report.exitCode, partings[0].cause, partings[0].place.line], [1, 'narrow-type', 6]);

  const [{ place, text }] = report.advice[0].fix.edits;
  assert.equal(NARROW.slice(0, place.start) + text + NARROW.slice(place.end), CLEAN);
});

test('the clock decides what has expired', async () => {
  const script = `CREATE TABLE t (day Date) ORDER BY day TTL day + INTERVAL 1 DAY;
    INSERT INTO t VALUES ('2030-01-01'); SELECT count() FROM t`;
  const headline = async (day) => (await check(script, { clock: new Date(day) })).verdicts[0].headline;
  assert.equal(await headline('2030-01-01'), 'Same under every merge order');
  assert.equal(await headline('2030-02-01'), '0 or 1, depending on merges');
});

test('a clean file exits with 0', () => {
  const { status, stdout } = command({ 'clean.sql': CLEAN });
  assert.deepEqual([status, stdout], [0, 'clean.sql: 3 checks passed\n']);
});

test('a finding exits with 1, and has its file, line and counter-example', () => {
  const { status, stdout } = command({ 'clean.sql': CLEAN, 'count.sql': `${CLEAN}SELECT count() FROM takings;` });
  assert.equal(status, 1);
  assert.match(stdout, /^count\.sql:8:1: finding\[merges\]: .*2 or 3, depending on merges$/m);
  assert.match(stdout, /SYSTEM SCHEDULE MERGE takings PARTS 'all_1_1_1', 'all_2_2_1';/);
});

test('a failing statement exits with 2, and what follows it is still checked', () => {
  const { status, stdout } = command({ 'broken.sql': `SELECT * FROM nowhere;\r\n${NARROW.replaceAll('\n', '\r\n')}` });
  assert.equal(status, 2);
  assert.match(stdout, /^broken\.sql:1:15: error\[60\]/m);
  assert.match(stdout, /^broken\.sql:4:36: advice\[narrow-type\]/m);
});

test('what could not be checked exits with 2', () => {
  const view = 'CREATE MATERIALIZED VIEW v REFRESH EVERY 1 YEAR ORDER BY shop EMPTY AS SELECT * FROM sales';
  const { status, stdout } = command({ 'later.sql': CLEAN + view });
  assert.equal(status, 2);
  assert.match(stdout, /unchecked\[agreement\]: v: Could not check\n +v has not been refreshed yet/);
});

test('--json gives a report for each file that can be read', () => {
  const { status, stdout, stderr } = command({ 'clean.sql': CLEAN }, 'missing.sql', '-', '--json');
  assert.deepEqual(
    JSON.parse(stdout).map(({ file, exitCode }) => `${file} ${exitCode}`),
    ['clean.sql 0', '<stdin> 1'],
  );
  assert.equal(status, 2);
  assert.match(stderr, /Cannot read missing\.sql/);
});
