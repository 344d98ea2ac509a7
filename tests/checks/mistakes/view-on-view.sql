-- A cascade must name the target table.
CREATE TABLE hits (at DateTime) ENGINE = MergeTree ORDER BY at;
CREATE TABLE hourly (hour DateTime, n UInt64) ENGINE = SummingMergeTree ORDER BY hour;
CREATE MATERIALIZED VIEW hourly_mv TO hourly AS SELECT toStartOfHour(at) AS hour, count() AS n FROM hits GROUP BY hour;
-- expect: advice view-on-view, agreement
CREATE MATERIALIZED VIEW daily ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(hour) AS day, sum(n) AS n FROM hourly_mv GROUP BY day;
-- expect: parted view-on-view
INSERT INTO hits VALUES ('2024-01-01 10:00:00'), ('2024-01-01 11:00:00');

-- corrected
CREATE TABLE hits (at DateTime) ENGINE = MergeTree ORDER BY at;
CREATE TABLE hourly (hour DateTime, n UInt64) ENGINE = SummingMergeTree ORDER BY hour;
CREATE MATERIALIZED VIEW hourly_mv TO hourly AS SELECT toStartOfHour(at) AS hour, count() AS n FROM hits GROUP BY hour;
CREATE MATERIALIZED VIEW daily ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(hour) AS day, sum(n) AS n FROM hourly GROUP BY day;
INSERT INTO hits VALUES ('2024-01-01 10:00:00'), ('2024-01-01 11:00:00');
