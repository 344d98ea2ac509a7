-- The backfill of the first target has already reached the second.
CREATE TABLE hits (day Date) ENGINE = MergeTree ORDER BY day;
INSERT INTO hits VALUES ('2024-01-05');
CREATE TABLE daily (day Date, n UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE TABLE monthly (month Date, n UInt64) ENGINE = SummingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT day, count() AS n FROM hits GROUP BY day;
-- expect: agreement
CREATE MATERIALIZED VIEW monthly_mv TO monthly AS SELECT toStartOfMonth(day) AS month, sum(n) AS n FROM daily GROUP BY month;
INSERT INTO daily SELECT day, count() FROM hits GROUP BY day;
-- expect: parted double-backfill
INSERT INTO monthly SELECT toStartOfMonth(day) AS month, count() FROM hits GROUP BY month;
