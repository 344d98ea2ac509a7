-- Exported from Mergescope, for ClickHouse 26.11 or later.
-- Run it on an empty server, or with: clickhouse local --queries-file THIS_FILE
-- Where the server can differ:
-- - TTL goes by the server's clock, so a merge can drop other rows.
-- - Refreshable views also refresh on the server's own schedule.

SET max_threads = 1, max_insert_threads = 1, async_insert = 0, mutations_sync = 2, session_timezone = 'UTC';

-- TTL, the removal of empty parts, and a refreshable view, as the clock moves.
-- The workspace's clock stands at 2024-01-10 00:00:00 here.
SET optimize_on_insert = 1;
CREATE TABLE logs
(
    `day` Date,
    `n` UInt8
)
ENGINE = MergeTree
PARTITION BY n % 1
ORDER BY n
TTL day + toIntervalDay(1)
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0;
INSERT INTO logs VALUES ('2020-01-01', 1), ('2100-01-01', 2);
INSERT INTO logs VALUES ('2020-01-01', 3);
INSERT INTO logs VALUES ('2100-01-01', 4);
CREATE MATERIALIZED VIEW counts UUID '022eacb8-89ca-4aea-8b26-f04be3b24662'
REFRESH EVERY 1 YEAR APPEND
ENGINE = MergeTree
ORDER BY n
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0
AS SELECT count() AS n
FROM logs;
SYSTEM WAIT VIEW counts;
-- OPTIMIZE TABLE logs; chose:
SYSTEM SCHEDULE MERGE logs PARTS '0_1_1_0';
SYSTEM SYNC MERGES logs;
SYSTEM SCHEDULE MERGE logs PARTS '0_2_2_0';
SYSTEM SYNC MERGES logs;
SELECT name, rows FROM system.parts WHERE active AND table = 'logs' ORDER BY name;
-- The workspace's clock stands at 2025-02-01 00:00:00 here.
ALTER TABLE default.logs DROP PARTITION ID 'none'; -- only clears away old parts
ALTER TABLE default.logs DROP PARTITION ID 'none'; -- only clears away old parts
SYSTEM REFRESH VIEW counts;
SYSTEM WAIT VIEW counts;
SYSTEM SCHEDULE MERGE logs PARTS '0_1_1_1', '0_3_3_0';
SYSTEM SYNC MERGES logs;
INSERT INTO logs VALUES ('2100-01-01', 5);
SYSTEM REFRESH VIEW counts;
SYSTEM WAIT VIEW counts;
SELECT name, rows FROM system.parts WHERE active AND table = 'logs' ORDER BY name;
SELECT _part, n FROM counts ORDER BY ALL;

-- These tables merge only when told to. To let the server merge them by itself:
-- ALTER TABLE default.`.inner_id.022eacb8-89ca-4aea-8b26-f04be3b24662` RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
-- ALTER TABLE default.logs RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
