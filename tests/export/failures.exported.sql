-- Exported from Mergescope, for ClickHouse 26.11 or later.
-- Run it on an empty server, or with: clickhouse local --queries-file THIS_FILE
-- Where the server can differ:
-- - Replicated and Shared engines and ON CLUSTER are written for a single node.
-- - Statements that fail and change nothing are commented out.

SET max_threads = 1, max_insert_threads = 1, async_insert = 0, mutations_sync = 2, session_timezone = 'UTC';

-- Failures that are passed: some change nothing, and one leaves a part behind.
CREATE TABLE source
(
    `n` UInt8
)
ENGINE = MergeTree
ORDER BY n
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0;
CREATE TABLE target
(
    `n` UInt8
)
ENGINE = MergeTree
ORDER BY n
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0;
CREATE MATERIALIZED VIEW guard TO target AS SELECT n + throwIf(n = 13) AS n FROM source;
ALTER TABLE target ADD COLUMN note String DEFAULT 'x';
INSERT INTO source VALUES (1);
-- expected to fail
INSERT INTO source VALUES (13); -- { serverError 395 }
-- expected to fail
-- Fails with code 47 (UNKNOWN_IDENTIFIER):
-- SELECT nope,
--   'a line
-- DROP TABLE source' FROM source;
 INSERT INTO source VALUES (2);
-- expected to fail
-- Fails with code 36 (BAD_ARGUMENTS):
-- SYSTEM SCHEDULE MERGE source PARTS 'all_1_1_0', 'all_3_3_0';
SELECT _part, n FROM source ORDER BY ALL;
SELECT _part, * FROM target ORDER BY ALL;

-- These tables merge only when told to. To let the server merge them by itself:
-- ALTER TABLE default.source RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
-- ALTER TABLE default.target RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
