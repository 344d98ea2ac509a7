-- ReplacingMergeTree keeps the last block's total.
CREATE TABLE sales (shop String, price UInt32) ENGINE = MergeTree ORDER BY shop;
-- expect: advice finished-values, agreement, batching
CREATE MATERIALIZED VIEW takings ENGINE = ReplacingMergeTree ORDER BY shop AS SELECT shop, sum(price) AS total FROM sales GROUP BY shop;
INSERT INTO sales VALUES ('a', 1), ('a', 2);
-- expect: parted finished-values
INSERT INTO sales VALUES ('a', 4);
