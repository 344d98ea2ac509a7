-- Rollups and reports, on 500,000 sensor readings and their devices.
CREATE TABLE r (device UInt32, metric LowCardinality(String), at DateTime64(3, 'UTC'), value Float64, quality Enum8('good' = 1, 'stale' = 2, 'bad' = 3), site String, battery Nullable(UInt8), flags Array(UInt16), cost Decimal(12, 3)) ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY (metric, device, at);
INSERT INTO r SELECT intHash32(number) % 4000, ['temperature', 'humidity', 'pressure', 'co2', 'noise'][number % 5 + 1], toDateTime64('2026-03-01', 3, 'UTC') + toIntervalMillisecond(number * 15001), (intHash32(number + 7) % 40000) / 4, if(number % 37 = 0, 3, if(number % 11 = 0, 2, 1)), concat('eu/', toString(intHash32(number) % 4000 % 90), '/floor-', toString(number % 7)), if(number % 9 = 0, NULL, number % 101), range(number % 4), (number % 9000) / 8 FROM numbers(500000);
CREATE TABLE d ENGINE = ReplacingMergeTree(version) ORDER BY device AS SELECT toUInt32(number % 4000) AS device, number AS version, concat('model-', toString(number % 23)) AS model, toDate('2025-01-01') + number % 400 AS installed FROM numbers(12000);

-- five-minute buckets
SELECT count(), sum(a) > 0 FROM (SELECT metric, toStartOfInterval(at, INTERVAL 5 MINUTE) AS t, avg(value) AS a FROM r GROUP BY metric, t);

-- daily extremes
SELECT toDate(at) AS day, min(value), max(value), argMax(device, (value, at)) FROM r GROUP BY day;

-- the last reading of each device
SELECT device, argMax(value, at), max(at) FROM r GROUP BY device;

-- one device for a week
SELECT at, value FROM r WHERE metric = 'co2' AND device = 17 AND at < '2026-04-01' ORDER BY at;

-- a histogram by buckets
SELECT floor(value / 250) * 250 AS low, count(), bar(count(), 0, 20000, 20) FROM r GROUP BY low;

-- shares by quality
SELECT quality, count(), round(count() / sum(count()) OVER (), 4) FROM r GROUP BY quality;

-- percentiles by site
SELECT site, quantilesExact(0.5, 0.9, 0.99)(value) FROM r GROUP BY site;

-- rates between readings
SELECT countIf(step > 100) FROM (SELECT value - lagInFrame(value) OVER (PARTITION BY metric, device ORDER BY at) AS step FROM r);

-- gaps between readings
SELECT max(gap) FROM (SELECT dateDiff('second', lagInFrame(at, 1, at) OVER (PARTITION BY device ORDER BY at), at) AS gap FROM r);

-- outliers against the mean
SELECT count() FROM r JOIN (SELECT metric, avg(value) AS mean, stddevPop(value) AS spread FROM r GROUP BY metric) AS s USING metric WHERE abs(value - mean) > 1.5 * spread;

-- by model
SELECT model, count(), sum(cost), avg(battery) FROM r JOIN (SELECT * FROM d FINAL) AS d USING device GROUP BY model;

-- silent devices
SELECT count() FROM d FINAL WHERE device NOT IN (SELECT device FROM r WHERE at > '2026-05-26' AND quality = 'good');

-- parts of a path
SELECT splitByChar('/', site)[2] AS building, uniqExact(device) FROM r GROUP BY building;

-- hours of the week
SELECT toDayOfWeek(at), toHour(at, 'Europe/Berlin'), sum(value) FROM r GROUP BY 1, 2;

-- a pivot
SELECT device, sumIf(value, metric = 'temperature'), sumIf(value, metric = 'humidity'), maxIf(value, metric = 'co2'), countIf(quality != 'good') FROM r GROUP BY device;

-- flags counted
SELECT flag, count(), sum(value) FROM r LEFT ARRAY JOIN flags AS flag GROUP BY flag;

-- low batteries
SELECT device, min(battery) AS least FROM r WHERE battery IS NOT NULL GROUP BY device HAVING least < 1 ORDER BY device LIMIT 50;

-- the highest values
SELECT * FROM r ORDER BY -value, at LIMIT 100;

-- a page far down
SELECT device, at FROM r ORDER BY site, at LIMIT 20 OFFSET 250000;

-- distinct sites and metrics
SELECT DISTINCT site, metric FROM r;

-- grouping sets
SELECT metric, quality, sum(cost) FROM r GROUP BY GROUPING SETS ((metric), (quality), (metric, quality), ());

-- a series for each device
SELECT sum(arrayMax(arrayCumSum(v))) FROM (SELECT arrayMap(x -> x.2, arraySort(groupArray((at, value)))) AS v FROM r GROUP BY device);

-- correlation of two metrics
SELECT round(corr(a.v, b.v), 4) FROM (SELECT toStartOfMinute(at) AS t, avg(value) AS v FROM r WHERE metric = 'co2' GROUP BY t) AS a JOIN (SELECT toStartOfMinute(at) AS t, avg(value) AS v FROM r WHERE metric = 'noise' GROUP BY t) AS b USING t;

-- labels as text
SELECT max(concat(metric, '{device="', toString(device), '"} ', toString(value), ' ', toString(toUnixTimestamp64Milli(at)))) FROM r;

-- an hourly rollup
CREATE TABLE hourly ENGINE = AggregatingMergeTree ORDER BY (metric, site, hour) AS SELECT metric, site, toStartOfHour(at) AS hour, avgState(value) AS mean, maxSimpleState(value) AS top, uniqState(device) AS devices FROM r GROUP BY metric, site, hour;

-- a daily sum
CREATE TABLE daily ENGINE = SummingMergeTree PARTITION BY toYYYYMM(day) ORDER BY (device, day) AS SELECT device, toDate(at) AS day, cost, toUInt64(1) AS readings FROM r;

-- the latest by replacing
CREATE TABLE latest ENGINE = ReplacingMergeTree(at) ORDER BY (device, metric) AS SELECT * FROM r;

-- a table with a projection
CREATE TABLE projected (device UInt32, site String, value Float64, PROJECTION by_site (SELECT site, sum(value), count() GROUP BY site)) ENGINE = MergeTree ORDER BY device AS SELECT device, site, value FROM r;

-- a table with skip indexes
CREATE TABLE indexed (at DateTime64(3), device UInt32, value Float64, INDEX v value TYPE minmax GRANULARITY 1, INDEX d device TYPE set(100) GRANULARITY 2) ENGINE = MergeTree ORDER BY at AS SELECT at, device, value FROM r;

-- export a month
SELECT * FROM r WHERE toYYYYMM(at) = 202604;

-- a running total by site
SELECT max(total) FROM (SELECT sum(cost) OVER (PARTITION BY site ORDER BY at) AS total FROM r);

-- runs of bad readings
SELECT max(c) FROM (SELECT count() AS c FROM (SELECT device, quality, row_number() OVER (PARTITION BY device ORDER BY at) - row_number() OVER (PARTITION BY device, quality ORDER BY at) AS run FROM r) GROUP BY device, quality, run);
