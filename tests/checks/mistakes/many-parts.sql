-- Too many arrangements to try them all, and the example is still cut down.
CREATE TABLE totals (k UInt64, n UInt64) ENGINE = SummingMergeTree ORDER BY k;
INSERT INTO totals SELECT number % 7, 1 FROM numbers(200) SETTINGS max_block_size = 2, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0;
-- expect: merges
SELECT k, n FROM totals ORDER BY n DESC, k LIMIT 3;
SELECT k, sum(n) FROM totals GROUP BY k;
