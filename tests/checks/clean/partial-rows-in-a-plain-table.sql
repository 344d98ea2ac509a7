-- Sums, minimums and states can be put together when they are read.
CREATE TABLE sales (shop String, price UInt32) ENGINE = Memory;
CREATE MATERIALIZED VIEW partial ENGINE = MergeTree ORDER BY tuple() AS SELECT shop, count() AS n, min(price) AS low, uniqState(price) AS prices FROM sales GROUP BY shop;
INSERT INTO sales VALUES ('a', 3), ('b', 2);
INSERT INTO sales VALUES ('a', 1), ('a', 3);
SELECT shop, sum(n), min(low), uniqMerge(prices) FROM partial GROUP BY shop;
CREATE MATERIALIZED VIEW ranges ENGINE = MergeTree ORDER BY (shop, low) POPULATE AS SELECT shop, min(price) AS low, max(price) AS high FROM sales GROUP BY shop;
INSERT INTO sales VALUES ('a', 7);
