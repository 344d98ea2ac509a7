-- Metrics: raw samples cascade into one-minute and one-hour rollups, and a counter's rate is read with a window.
CREATE TABLE samples (metric LowCardinality(String), labels Map(LowCardinality(String), String), ts DateTime64(3) CODEC(DoubleDelta, ZSTD), value Float64 CODEC(Gorilla, ZSTD),
    fingerprint UInt64 MATERIALIZED cityHash64(metric, mapKeys(labels), mapValues(labels)))
ENGINE = MergeTree() PARTITION BY toDate(ts) ORDER BY (metric, fingerprint, ts) TTL toDateTime(ts) + INTERVAL 30 YEAR SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE samples_1m (metric LowCardinality(String), host String, bucket DateTime, low SimpleAggregateFunction(min, Float64), high SimpleAggregateFunction(max, Float64),
    mean AggregateFunction(avg, Float64), last AggregateFunction(argMax, Float64, DateTime64(3)), spread AggregateFunction(quantiles(0.5, 0.99), Float64))
ENGINE = AggregatingMergeTree() ORDER BY (metric, host, bucket);
CREATE TABLE samples_1h AS samples_1m;
CREATE MATERIALIZED VIEW to_1m TO samples_1m AS
SELECT metric, labels['host'] AS host, toStartOfMinute(ts) AS bucket, min(value) AS low, max(value) AS high, avgState(value) AS mean, argMaxState(value, ts) AS last, quantilesState(0.5, 0.99)(value) AS spread
FROM samples GROUP BY ALL;
CREATE MATERIALIZED VIEW to_1h TO samples_1h AS
SELECT metric, host, toStartOfHour(bucket) AS bucket, min(low) AS low, max(high) AS high, avgMergeState(mean) AS mean, argMaxMergeState(last) AS last, quantilesMergeState(0.5, 0.99)(spread) AS spread
FROM samples_1m GROUP BY metric, host, bucket;
INSERT INTO samples SELECT 'http_requests_total', map('host', 'web-' || toString(number % 2), 'job', 'api'), toDateTime64('2024-03-01 09:55:00', 3) + toIntervalSecond(intDiv(number, 2) * 15), intDiv(number, 2) * (3 + number % 2) FROM numbers(80);
INSERT INTO samples VALUES ('cpu', {'host': 'web-0'}, '2024-03-01 10:00:00.250', 0.5), ('cpu', {'host': 'web-0'}, '2024-03-01 10:20:00', 0.75);
SELECT metric, host, bucket, min(low), max(high), avgMerge(mean), argMaxMerge(last), quantilesMerge(0.5, 0.99)(spread) FROM samples_1h GROUP BY ALL ORDER BY metric, host, bucket;
SELECT bucket, (total - lagInFrame(total, 1, total) OVER (ORDER BY bucket ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)) / 60 AS rate
FROM (SELECT bucket, argMaxMerge(last) AS total FROM samples_1m WHERE host = 'web-1' GROUP BY bucket) ORDER BY bucket LIMIT 4;
SELECT count(DISTINCT fingerprint), toUnixTimestamp64Milli(max(ts)) FROM samples WHERE mapContains(labels, 'job');
