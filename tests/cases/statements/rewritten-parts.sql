-- Corners of how parts are rewritten: deleting hidden rows, adopting another engine's parts, and NULL in a TTL rollup.
CREATE TABLE m (k UInt8, v UInt8) ENGINE = MergeTree ORDER BY k SETTINGS remove_empty_parts = 0;
INSERT INTO m VALUES (1, 1), (2, 2);
DELETE FROM m WHERE k > 0;
ALTER TABLE m DELETE WHERE v > 0;
SELECT name, rows FROM system.parts WHERE table = 'm' AND active;
ALTER TABLE m DELETE WHERE k > 0;
SELECT name, rows FROM system.parts WHERE table = 'm' AND active;

CREATE TABLE latest (k UInt8, v UInt8) ENGINE = ReplacingMergeTree ORDER BY k;
CREATE TABLE same AS latest;
CREATE TABLE versioned (k UInt8, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY k;
INSERT INTO latest VALUES (1, 1);
OPTIMIZE TABLE latest FINAL;
ALTER TABLE same ATTACH PARTITION tuple() FROM latest;
ALTER TABLE versioned ATTACH PARTITION tuple() FROM latest;
SELECT _part FROM same UNION ALL SELECT _part FROM versioned;

CREATE TABLE rolled (k UInt8, t DateTime, n UInt8, note Nullable(String)) ENGINE = MergeTree ORDER BY k
TTL t + INTERVAL 1 DAY GROUP BY k SET n = max(n);
INSERT INTO rolled VALUES (1, '2020-01-01', 1, NULL), (1, '2020-01-02', 2, 'second'), (2, '2020-01-01', 1, NULL);
OPTIMIZE TABLE rolled FINAL;
SELECT * FROM rolled;
