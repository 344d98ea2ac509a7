-- The rollup outlives its source's rows.
CREATE TABLE hits (at DateTime, page String, agent String TTL at + INTERVAL 1 DAY) ENGINE = MergeTree ORDER BY at TTL at + INTERVAL 7 DAY;
CREATE MATERIALIZED VIEW daily ENGINE = SummingMergeTree ORDER BY (day, agent) AS SELECT toDate(at) AS day, agent, count() AS n FROM hits GROUP BY day, agent;
INSERT INTO hits VALUES ('2027-01-01 00:00:00', '/', 'a'), ('2027-01-06 00:00:00', '/', 'b');
SET mergescope_clock = '2027-01-10 00:00:00';
OPTIMIZE TABLE hits FINAL;
INSERT INTO hits VALUES ('2027-01-10 00:00:00', '/', 'a');
SELECT sum(n) FROM daily;
