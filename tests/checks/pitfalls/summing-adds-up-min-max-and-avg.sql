-- SummingMergeTree adds up minimums, maximums and averages.
CREATE TABLE oven (tray String, degrees UInt32) ENGINE = MergeTree ORDER BY tray;
CREATE TABLE heat (tray String, n UInt64, low UInt32, high UInt32, mean Float64) ENGINE = SummingMergeTree ORDER BY tray;
-- expect: advice finished-values, advice finished-values, advice finished-values, agreement, batching
CREATE MATERIALIZED VIEW heat_mv TO heat AS SELECT tray, count() AS n, min(degrees) AS low, max(degrees) AS high, avg(degrees) AS mean FROM oven GROUP BY tray;
INSERT INTO oven VALUES ('top', 180), ('top', 200);
-- expect: parted finished-values
INSERT INTO oven VALUES ('top', 250);
SELECT * FROM heat FINAL;

-- corrected
CREATE TABLE oven (tray String, degrees UInt32) ENGINE = MergeTree ORDER BY tray;
CREATE TABLE heat (tray String, n UInt64, low SimpleAggregateFunction(min, UInt32), high SimpleAggregateFunction(max, UInt32), mean AggregateFunction(avg, UInt32)) ENGINE = SummingMergeTree ORDER BY tray;
CREATE MATERIALIZED VIEW heat_mv TO heat AS SELECT tray, count() AS n, min(degrees) AS low, max(degrees) AS high, avgState(degrees) AS mean FROM oven GROUP BY tray;
INSERT INTO oven VALUES ('top', 180), ('top', 200);
INSERT INTO oven VALUES ('top', 250);
SELECT * FROM heat FINAL;
