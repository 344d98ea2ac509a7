-- Failures that are passed: some change nothing, and one leaves a part behind.
CREATE TABLE source ON CLUSTER main (n UInt8) ENGINE = ReplicatedMergeTree('/tables/source', '{replica}') ORDER BY n;
CREATE TABLE target (n UInt8) ENGINE = MergeTree ORDER BY n;
CREATE MATERIALIZED VIEW guard TO target AS SELECT n + throwIf(n = 13) AS n FROM source;
ALTER TABLE target ON CLUSTER main ADD COLUMN note String DEFAULT 'x';
INSERT INTO source VALUES (1);
-- expected to fail
INSERT INTO source VALUES (13);
-- expected to fail
SELECT nope,
  'a line
DROP TABLE source' FROM source; INSERT INTO source VALUES (2);
-- expected to fail
SYSTEM SCHEDULE MERGE source PARTS 'all_1_1_0', 'all_3_3_0';
SYSTEM SYNC MERGES source;
SELECT _part, n FROM source ORDER BY ALL;
SELECT _part, * FROM target ORDER BY ALL;
