-- ALTER DELETE rewrites a part whose rows are all hidden only if the partition or the index shows a match.
CREATE TABLE t (k UInt32, tag String) ENGINE = MergeTree PARTITION BY tag ORDER BY k SETTINGS index_granularity = 2;
INSERT INTO t SELECT number, ['a', 'b', 'c'][number % 3 + 1] FROM numbers(24);
DELETE FROM t WHERE 1;
ALTER TABLE t DELETE WHERE lower(tag) = 'a';
SELECT partition, rows FROM system.parts WHERE table = 't' AND active AND rows > 0 ORDER BY partition;
ALTER TABLE t DELETE WHERE k IN (1, 4, 7, 10, 13, 16, 19, 22);
SELECT partition, rows FROM system.parts WHERE table = 't' AND active AND rows > 0 ORDER BY partition;
ALTER TABLE t DELETE WHERE k < 8;
SELECT partition, rows FROM system.parts WHERE table = 't' AND active AND rows > 0 ORDER BY partition;
