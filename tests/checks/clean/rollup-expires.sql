-- The target keeps less than its source, by a TTL that was added later.
CREATE TABLE hits (day Date) ENGINE = MergeTree ORDER BY day;
CREATE TABLE recent (day Date, n UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW recent_mv TO recent AS SELECT day, count() AS n FROM hits GROUP BY day;
INSERT INTO hits VALUES ('2020-01-01'), ('2026-12-31'), ('2026-12-31');
ALTER TABLE recent MODIFY TTL day + INTERVAL 30 DAY;
