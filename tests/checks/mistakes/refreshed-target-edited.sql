-- A refreshable view may lag, but its target may not be changed by hand.
CREATE TABLE sales (shop String, price UInt32) ENGINE = MergeTree ORDER BY shop;
INSERT INTO sales VALUES ('a', 1), ('b', 2);
CREATE TABLE takings (shop String, mean Float64) ENGINE = MergeTree ORDER BY shop;
-- expect: agreement
CREATE MATERIALIZED VIEW takings_mv REFRESH EVERY 1 HOUR TO takings AS SELECT shop, avg(price) AS mean FROM sales GROUP BY shop;
-- expect: parted target-edited
DELETE FROM takings WHERE shop = 'a';
