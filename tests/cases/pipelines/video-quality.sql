-- Streaming: player heartbeats give watch time, weighted bitrate and start-up percentiles for any mix of dimensions.
CREATE TABLE heartbeats (ts DateTime, view_id UInt64, cdn LowCardinality(String), device LowCardinality(String), played_ms UInt32, stalled_ms UInt32, bitrate UInt32, startup_ms Nullable(UInt16)) ENGINE = Null;
CREATE TABLE quality (hour DateTime, cdn LowCardinality(String), device LowCardinality(String), views AggregateFunction(uniqHLL12, UInt64), played SimpleAggregateFunction(sum, UInt64), stalled SimpleAggregateFunction(sum, UInt64),
    bitrate AggregateFunction(avgWeighted, UInt32, UInt32), startup AggregateFunction(quantileTDigest(0.9), Nullable(UInt16))) ENGINE = AggregatingMergeTree ORDER BY (hour, cdn, device);
CREATE MATERIALIZED VIEW quality_mv TO quality AS
SELECT date_trunc('hour', ts) AS hour, cdn, device, uniqHLL12State(view_id) AS views, sum(played_ms) AS played, sum(stalled_ms) AS stalled, avgWeightedState(bitrate, played_ms) AS bitrate, quantileTDigestState(0.9)(startup_ms) AS startup
FROM heartbeats GROUP BY hour, cdn, device;
INSERT INTO heartbeats SELECT toDateTime('2024-12-01 19:50:00') + number * 10, number % 12, ['north', 'south'][number % 2 + 1], ['tv', 'phone', 'web'][number % 3 + 1], 10000 - number % 5 * 250, number % 5 * 250, 1000 * (1 + number % 6), if(number < 12, 400 + number * 90, NULL) FROM numbers(120);
SELECT cdn, device, uniqHLL12Merge(views) AS views, round(sum(stalled) / (sum(played) + sum(stalled)), 4) AS stall_ratio, round(avgWeightedMerge(bitrate)) AS kbps, quantileTDigestMerge(0.9)(startup) AS p90
FROM quality GROUP BY GROUPING SETS ((cdn), (device), ()) ORDER BY cdn, device;
SELECT hour, sum(played) / 3.6e6 AS hours FROM quality GROUP BY hour ORDER BY hour WITH FILL FROM toDateTime('2024-12-01 18:00:00') TO toDateTime('2024-12-01 22:00:00') STEP 3600;
