-- Exported from Mergescope, for ClickHouse 26.11 or later.
-- Run it on an empty server, or with: clickhouse local --queries-file THIS_FILE

SET max_threads = 1, max_insert_threads = 1, async_insert = 0, mutations_sync = 2, session_timezone = 'UTC';

-- Hand-picked merges in a table and in a view's inner table, named out of order and after a rename.
CREATE DATABASE shop;
USE shop;
CREATE TABLE orders
(
    `shop` String,
    `at` DateTime,
    `price` UInt32
)
ENGINE = MergeTree
ORDER BY shop
SETTINGS index_granularity = 2, merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0;
CREATE MATERIALIZED VIEW stats UUID 'd4c77073-9fde-496e-9c1a-1e35d3d296e7'
ENGINE = AggregatingMergeTree
ORDER BY shop
SETTINGS merge_selector_algorithm = 'Manual', max_number_of_merges_with_ttl_in_pool = 0
AS SELECT
    shop,
    avgState(price) AS mean
FROM orders
GROUP BY shop;
INSERT INTO orders VALUES ('north', '2027-01-01 00:00:00', 100), ('south', 0, 50); -- the first
INSERT INTO orders VALUES ('north', 1, 900);
INSERT INTO orders FORMAT CSV
west,2027-01-02 00:00:00,30
"a;b",2027-01-03 00:00:00,1


INSERT INTO orders VALUES ('south', 4, 70);
INSERT INTO orders VALUES ('south', 5, 1);
INSERT INTO orders VALUES ('south', 6, 2);
INSERT INTO orders VALUES ('south', 7, 3);
SYSTEM SCHEDULE MERGE orders PARTS 'all_2_2_0', 'all_3_3_0';
SYSTEM SYNC MERGES orders;
SYSTEM SCHEDULE MERGE shop.`.inner_id.d4c77073-9fde-496e-9c1a-1e35d3d296e7` PARTS 'all_1_1_1', 'all_2_2_1';
SYSTEM SYNC MERGES shop.`.inner_id.d4c77073-9fde-496e-9c1a-1e35d3d296e7`;
RENAME TABLE stats TO `odd ' name`;
USE default;
SYSTEM SCHEDULE MERGE shop.`.inner_id.d4c77073-9fde-496e-9c1a-1e35d3d296e7` PARTS 'all_1_2_2', 'all_3_3_1', 'all_4_4_1';
SYSTEM SYNC MERGES shop.`.inner_id.d4c77073-9fde-496e-9c1a-1e35d3d296e7`;
SELECT _part, *, toUInt32(at) FROM shop.orders ORDER BY ALL;
SELECT _part, shop, hex(mean) FROM shop.`odd ' name` ORDER BY ALL;

-- These tables merge only when told to. To let the server merge them by itself:
-- ALTER TABLE shop.`.inner_id.d4c77073-9fde-496e-9c1a-1e35d3d296e7` RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
-- ALTER TABLE shop.orders RESET SETTING merge_selector_algorithm, max_number_of_merges_with_ttl_in_pool;
