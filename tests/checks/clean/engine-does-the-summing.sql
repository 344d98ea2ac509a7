-- The view has no GROUP BY, and the key rounds a column.
CREATE TABLE hits (at DateTime, page String, bytes UInt32) ENGINE = MergeTree ORDER BY page;
CREATE TABLE daily (at DateTime, page String, n UInt32, bytes UInt64) ENGINE = SummingMergeTree ORDER BY (toDate(at), page);
CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT at, page, 1 AS n, bytes FROM hits;
INSERT INTO hits VALUES ('2024-01-01 10:00:00', '/', 5), ('2024-01-01 09:30:00', '/', 6);
INSERT INTO hits VALUES ('2024-01-01 08:10:00', '/', 7);
