-- The fix rewrites the table, the view, the backfill and the queries.
CREATE TABLE visits (day Date, visitor UInt32) ENGINE = MergeTree ORDER BY day;
INSERT INTO visits VALUES ('2024-01-01', 1);
CREATE TABLE daily (day Date, hits UInt64, visitors UInt64) ENGINE = SummingMergeTree((hits, visitors)) ORDER BY day;
-- expect: advice finished-values, agreement, batching
CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT day, count() AS hits, count(DISTINCT visitor) AS visitors FROM visits GROUP BY day;
INSERT INTO daily SELECT day, count(), count(DISTINCT visitor) FROM visits GROUP BY day;
-- expect: parted finished-values
INSERT INTO visits VALUES ('2024-01-01', 1), ('2024-01-01', 2);
SELECT day, sum(visitors) AS visitors FROM daily GROUP BY day ORDER BY visitors;
SELECT day, visitors FROM daily FINAL WHERE visitors > 0;
