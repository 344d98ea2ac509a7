-- Developer tools: test runs give each test's flakiness and recent history, and shards are read through one Merge table.
CREATE TABLE runs_linux (commit FixedString(7), started DateTime, test LowCardinality(String), status Enum8('pass' = 0, 'fail' = 1, 'skip' = 2), ms UInt32) ENGINE = MergeTree ORDER BY (test, started);
CREATE TABLE runs_macos AS runs_linux;
CREATE TABLE all_runs AS runs_linux ENGINE = Merge(currentDatabase(), '^runs_');
CREATE TABLE outcomes (test LowCardinality(String), commit FixedString(7), seen SimpleAggregateFunction(groupBitOr, UInt64), durations SimpleAggregateFunction(groupArrayArray, Array(UInt32))) ENGINE = AggregatingMergeTree ORDER BY (test, commit);
CREATE MATERIALIZED VIEW outcomes_linux TO outcomes AS SELECT test, commit, groupBitOr(bitShiftLeft(toUInt64(1), toInt8(status))) AS seen, groupArray(ms) AS durations FROM runs_linux GROUP BY test, commit;
CREATE MATERIALIZED VIEW outcomes_macos TO outcomes AS SELECT test, commit, groupBitOr(bitShiftLeft(toUInt64(1), toInt8(status))) AS seen, groupArray(ms) AS durations FROM runs_macos GROUP BY test, commit;
INSERT INTO runs_linux FORMAT TSV
a1b2c3d	2024-05-01 10:00:00	login	pass	120
a1b2c3d	2024-05-01 10:00:05	upload	fail	30000
e4f5a6b	2024-05-02 10:00:00	upload	pass	900;
INSERT INTO runs_macos VALUES ('a1b2c3d', '2024-05-01 10:30:00', 'upload', 'pass', 1100), ('e4f5a6b', '2024-05-02 10:30:00', 'login', 'skip', 0);
SELECT test, countIf(bitAnd(seen, 3) = 3) AS flaky_commits, quantileExactArray(0.5)(durations) AS median_ms FROM outcomes FINAL GROUP BY test ORDER BY test;
SELECT test, arrayStringConcat(arrayMap(r -> ['✓', '✗', '·'][r.2 + 1], arraySort(groupArray((started, toInt8(status))))), '') AS history FROM all_runs GROUP BY test ORDER BY test;
SELECT _table, countIf(status = 'fail'), max(ms) FROM all_runs GROUP BY _table ORDER BY _table;
