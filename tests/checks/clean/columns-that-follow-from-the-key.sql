-- A day follows from its hour, a length from its string, and a partition key keeps rows apart.
CREATE TABLE hits (at DateTime, page String, region String) ENGINE = MergeTree ORDER BY at;
CREATE MATERIALIZED VIEW hourly ENGINE = SummingMergeTree PARTITION BY region ORDER BY (hour, page) AS
SELECT toStartOfHour(at) AS hour, toDate(at) AS day, page, lower(page) AS folded, region, 'web' AS channel, count() AS n FROM hits GROUP BY hour, day, page, folded, region;
INSERT INTO hits VALUES ('2024-01-01 10:00:00', '/A', 'eu'), ('2024-01-01 10:30:00', '/A', 'us');
INSERT INTO hits VALUES ('2024-01-01 10:10:00', '/A', 'eu');
