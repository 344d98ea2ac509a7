-- Exported from Mergescope, for ClickHouse 26.11 or later.
-- Run it on an empty server, or with: clickhouse local --queries-file THIS_FILE

SET max_threads = 1, max_insert_threads = 1, async_insert = 0, mutations_sync = 2, session_timezone = 'UTC';

-- OPTIMIZE in its forms, mutations, and tables that take their definition from elsewhere.
CREATE TABLE t
(
    `k` UInt8,
    `v` UInt8
)
PRIMARY KEY tuple(k)
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0;
CREATE TABLE copy AS t
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0;
CREATE TABLE sums AS t
ENGINE = SummingMergeTree
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0;
INSERT INTO t VALUES (1, 1);
-- OPTIMIZE TABLE t; merged nothing.
INSERT INTO t VALUES (1, 1);
-- OPTIMIZE TABLE t DEDUPLICATE; chose:
OPTIMIZE TABLE t PARTITION ID 'all' FINAL DEDUPLICATE;
INSERT INTO t VALUES (2, 5);
ALTER TABLE t UPDATE v = v + 1 WHERE k = 2;
-- OPTIMIZE TABLE t; chose:
SYSTEM SCHEDULE MERGE t PARTS 'all_1_2_1_4', 'all_3_3_0_4';
SYSTEM SYNC MERGES t;
CREATE TABLE filled
ENGINE = ReplacingMergeTree
PARTITION BY k
ORDER BY v
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0
COMMENT 'c'
AS SELECT *
FROM t;
INSERT INTO filled SELECT * FROM t;
OPTIMIZE TABLE filled PARTITION 2;
INSERT INTO copy SELECT * FROM t;
INSERT INTO copy VALUES (9, 9);
DELETE FROM copy WHERE k = 1;
SYSTEM SCHEDULE MERGE copy PARTS 'all_1_1_0_3', 'all_2_2_0_3';
SYSTEM SYNC MERGES copy;
INSERT INTO sums VALUES (1, 1);
INSERT INTO sums VALUES (1, 2);
INSERT INTO sums VALUES (1, 4);
ALTER TABLE sums DROP PART 'all_2_2_1';
ALTER TABLE default.sums DROP PARTITION ID 'none'; -- only clears away old parts
ALTER TABLE default.sums DROP PARTITION ID 'none'; -- only clears away old parts
SYSTEM SCHEDULE MERGE sums PARTS 'all_1_1_1', 'all_3_3_1';
SYSTEM SYNC MERGES sums;
SYSTEM STOP MERGES default.copy;
SYSTEM STOP MERGES default.filled;
SYSTEM STOP MERGES default.sums;
SYSTEM STOP MERGES default.t;
SYSTEM START MERGES default.copy;
SYSTEM START MERGES default.filled;
SYSTEM START MERGES default.sums;
SYSTEM START MERGES default.t;
OPTIMIZE TABLE sums FINAL;
SELECT table, name, rows FROM system.parts WHERE active AND database = 'default' ORDER BY ALL;
SELECT _table, * FROM merge('default', '.') ORDER BY ALL;

-- These tables merge only when told to. To let the server merge them by itself:
-- ALTER TABLE default.copy RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
-- ALTER TABLE default.filled RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
-- ALTER TABLE default.sums RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
-- ALTER TABLE default.t RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
