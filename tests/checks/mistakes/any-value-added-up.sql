-- Any one price would do, but not their sum.
CREATE TABLE sales (item UInt8, price UInt32) ENGINE = MergeTree ORDER BY item;
-- expect: advice finished-values, agreement, batching
CREATE MATERIALIZED VIEW sold ENGINE = SummingMergeTree ORDER BY item AS SELECT item, any(price) AS each, count() AS n FROM sales GROUP BY item;
INSERT INTO sales VALUES (1, 5);
-- expect: parted finished-values
INSERT INTO sales VALUES (1, 5);
