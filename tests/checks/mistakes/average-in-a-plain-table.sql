-- Averages of blocks cannot be put together again. One insert hides that from all but the batching check.
CREATE TABLE sales (town String, price UInt32) ENGINE = MergeTree ORDER BY town;
-- expect: batching
CREATE MATERIALIZED VIEW prices ENGINE = MergeTree ORDER BY town AS SELECT town, avg(price) AS mean FROM sales GROUP BY town;
INSERT INTO sales SELECT toString(number % 50), number * 7 % 1000 FROM numbers(20000);
