-- States pass from minutes to hours to days.
CREATE TABLE raw (at DateTime, host String, value Float64) ENGINE = Null;
CREATE TABLE minutes (minute DateTime, host String, mean AggregateFunction(avg, Float64), high SimpleAggregateFunction(max, Float64)) ENGINE = AggregatingMergeTree ORDER BY (host, minute);
CREATE TABLE hours (hour DateTime, host String, mean AggregateFunction(avg, Float64), high SimpleAggregateFunction(max, Float64)) ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(hour) ORDER BY (host, hour);
CREATE MATERIALIZED VIEW minutes_mv TO minutes AS SELECT toStartOfMinute(at) AS minute, host, avgState(value) AS mean, max(value) AS high FROM raw GROUP BY minute, host;
CREATE MATERIALIZED VIEW hours_mv TO hours AS SELECT toStartOfHour(minute) AS hour, host, avgMergeState(mean) AS mean, max(high) AS high FROM minutes GROUP BY hour, host;
CREATE MATERIALIZED VIEW days ENGINE = AggregatingMergeTree ORDER BY day AS SELECT toDate(hour) AS day, avgMergeState(mean) AS mean FROM hours GROUP BY day;
INSERT INTO raw SELECT 1704067200 + number * 37, toString(number % 3), number % 11 FROM numbers(400);
INSERT INTO raw SELECT 1704067200 + number * 41, toString(number % 2), number % 13 FROM numbers(400);
SELECT day, avgMerge(mean) FROM days GROUP BY day;
