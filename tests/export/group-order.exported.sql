-- Exported from Mergescope, for ClickHouse 26.11 or later.
-- Run it on an empty server, or with: clickhouse local --queries-file THIS_FILE
-- Where the server can differ:
-- - A GROUP BY wrote to several partitions at once. The server orders groups in its own way, so it can number those parts differently. A merge of parts that it lacks gives up after a minute.

SET max_threads = 1, max_insert_threads = 1, async_insert = 0, mutations_sync = 2, session_timezone = 'UTC';

-- A view's groups go to several partitions, whose parts a server numbers in another order.
CREATE TABLE hits (site UInt32) ENGINE = Null;
CREATE TABLE totals
(
    `site` UInt32,
    `n` UInt64
)
ENGINE = SummingMergeTree
PARTITION BY site
ORDER BY site
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0;
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT site, count() AS n FROM hits GROUP BY site;
INSERT INTO hits VALUES (5), (4), (3), (2), (1);
INSERT INTO hits VALUES (1), (2), (3), (4), (5);
OPTIMIZE TABLE totals PARTITION ID '5' FINAL;
SELECT partition, level, rows FROM system.parts WHERE active AND table = 'totals' ORDER BY ALL;
SELECT * FROM totals ORDER BY ALL;

-- These tables merge only when told to. To let the server merge them by itself:
-- ALTER TABLE default.totals RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
