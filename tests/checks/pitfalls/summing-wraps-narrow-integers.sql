-- A total in a narrow integer wraps around.
CREATE TABLE laps (runner String, metres UInt8) ENGINE = MergeTree ORDER BY runner;
-- expect: advice narrow-type
CREATE TABLE totals (runner String, metres UInt8) ENGINE = SummingMergeTree ORDER BY runner;
-- expect: agreement
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT runner, sum(metres) AS metres FROM laps GROUP BY runner;
INSERT INTO laps VALUES ('r1', 200), ('r2', 128);
-- expect: parted narrow-type
INSERT INTO laps VALUES ('r1', 100), ('r2', 128);

-- corrected
CREATE TABLE laps (runner String, metres UInt8) ENGINE = MergeTree ORDER BY runner;
CREATE TABLE totals (runner String, metres UInt64) ENGINE = SummingMergeTree ORDER BY runner;
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT runner, sum(metres) AS metres FROM laps GROUP BY runner;
INSERT INTO laps VALUES ('r1', 200), ('r2', 128);
INSERT INTO laps VALUES ('r1', 100), ('r2', 128);
