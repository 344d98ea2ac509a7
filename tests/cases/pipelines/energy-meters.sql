-- Utilities: cumulative meter readings become consumption per local day and tariff, across a clock change.
CREATE TABLE meter_readings (meter UInt32, read_at DateTime('Europe/Berlin') CODEC(DoubleDelta), total_wh UInt64 CODEC(Delta, ZSTD)) ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(read_at) ORDER BY (meter, read_at);
CREATE TABLE meter_days (meter UInt32, day Date, first SimpleAggregateFunction(min, UInt64), last SimpleAggregateFunction(max, UInt64), hours AggregateFunction(uniqExact, UInt32), by_hour AggregateFunction(maxMap, Array(UInt8), Array(UInt64)))
ENGINE = AggregatingMergeTree ORDER BY (meter, day);
CREATE MATERIALIZED VIEW meter_days_mv TO meter_days AS
SELECT meter, toDate(read_at) AS day, min(total_wh) AS first, max(total_wh) AS last, uniqExactState(toRelativeHourNum(read_at)) AS hours, maxMapState([toHour(read_at)], [total_wh]) AS by_hour FROM meter_readings GROUP BY meter, day;
INSERT INTO meter_readings SELECT 1, toDateTime('2024-10-26 00:00:00', 'Europe/Berlin') + INTERVAL number * 30 MINUTE, 500000 + number * 180 + number % 4 * 20 FROM numbers(70);
INSERT INTO meter_readings SELECT 1, toDateTime('2024-10-26 00:00:00', 'Europe/Berlin') + INTERVAL number * 30 MINUTE, 500000 + number * 180 + number % 4 * 20 FROM numbers(60, 60);
SELECT day, uniqExactMerge(hours) AS hours, (max(last) - min(first)) / 1000 AS kwh, arraySlice(arrayDifference(maxMapMerge(by_hour).2), 2, 4) AS early_hours FROM meter_days GROUP BY day ORDER BY day;
SELECT if(toDayOfWeek(read_at) >= 6 OR toHour(read_at) NOT BETWEEN 6 AND 21, 'off-peak', 'peak') AS tariff, sum(used)
FROM (SELECT read_at, total_wh - any(total_wh) OVER (ORDER BY read_at ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) AS used FROM meter_readings FINAL) GROUP BY tariff ORDER BY tariff;
SELECT DISTINCT timeZoneOffset(read_at) / 3600 AS offset FROM meter_readings ORDER BY offset;
