-- Hand-picked merges in a table and in a view's inner table, named out of order and after a rename.
CREATE DATABASE shop;
USE shop;
CREATE TABLE orders (shop String, at DateTime, price UInt32) ENGINE = MergeTree ORDER BY shop SETTINGS index_granularity = 2;
CREATE MATERIALIZED VIEW stats ENGINE = AggregatingMergeTree ORDER BY shop
AS SELECT shop, avgState(price) AS mean FROM orders GROUP BY shop;
INSERT INTO orders VALUES ('north', '2027-01-01 00:00:00', 100), ('south', 0, 50); -- the first
INSERT INTO orders VALUES ('north', 1, 900);
INSERT INTO orders FORMAT CSV
west,2027-01-02 00:00:00,30
"a;b",2027-01-03 00:00:00,1

INSERT INTO orders VALUES ('south', 4, 70);
INSERT INTO orders VALUES ('south', 5, 1);
INSERT INTO orders VALUES ('south', 6, 2);
INSERT INTO orders VALUES ('south', 7, 3);
SYSTEM SCHEDULE MERGE orders PARTS 'all_3_3_0', 'all_2_2_0';
SYSTEM SYNC MERGES orders;
SYSTEM SCHEDULE MERGE stats PARTS 'all_1_1_1', 'all_2_2_1';
RENAME TABLE stats TO `odd ' name`;
USE default;
SYSTEM SCHEDULE MERGE shop.`odd ' name` PARTS 'all_1_2_2', 'all_3_3_1', 'all_4_4_1';
SYSTEM SYNC MERGES shop.`odd ' name`;
SELECT _part, *, toUInt32(at) FROM shop.orders ORDER BY ALL;
SELECT _part, shop, hex(mean) FROM shop.`odd ' name` ORDER BY ALL;
