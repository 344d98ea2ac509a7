-- An API gateway: tokens and cost per key, backfilled around a cut-off while the live view runs.
CREATE DATABASE gateway;
USE gateway;
CREATE TABLE calls (id String, api_key String, model LowCardinality(String), started DateTime64(3), finished Nullable(DateTime64(3)), usage Map(LowCardinality(String), UInt64), metadata String CODEC(ZSTD(3)),
    total_tokens UInt64 MATERIALIZED arraySum(mapValues(usage)), team String MATERIALIZED JSON_VALUE(metadata, '$.team')) ENGINE = MergeTree PARTITION BY toYYYYMM(started) PRIMARY KEY (api_key, toDate(started)) ORDER BY (api_key, toDate(started), id);
INSERT INTO calls VALUES ('c1', 'k1', 'small', '2024-08-30 10:00:00', '2024-08-30 10:00:00.850', {'input': 1200, 'output': 300}, '{"team": "search"}'), ('c2', 'k1', 'large', '2024-08-31 23:59:59.999', NULL, {'input': 50}, '{}');
CREATE TABLE daily (api_key String, day Date, model LowCardinality(String), calls SimpleAggregateFunction(sum, UInt64), usage AggregateFunction(sumMap, Map(String, UInt64)), latency AggregateFunction(avg, Nullable(Int64)), teams SimpleAggregateFunction(groupUniqArrayArray, Array(String)))
ENGINE = AggregatingMergeTree ORDER BY (api_key, day, model);
CREATE TABLE backfill AS calls ENGINE = Null;
CREATE MATERIALIZED VIEW daily_live TO daily AS SELECT api_key, toDate(started) AS day, model, count() AS calls, sumMapState(CAST(usage, 'Map(String, UInt64)')) AS usage, avgState(date_diff('ms', started, finished)) AS latency, groupUniqArrayIf(team, team != '') AS teams
FROM gateway.calls WHERE started >= '2024-09-01' GROUP BY api_key, day, model;
CREATE MATERIALIZED VIEW daily_backfill TO daily AS SELECT api_key, toDate(started) AS day, model, count() AS calls, sumMapState(CAST(usage, 'Map(String, UInt64)')) AS usage, avgState(date_diff('ms', started, finished)) AS latency, groupUniqArrayIf(team, team != '') AS teams
FROM backfill GROUP BY api_key, day, model;
INSERT INTO calls VALUES ('c3', 'k1', 'small', '2024-09-01 00:00:00', '2024-09-01 00:00:02', {'input': 700, 'output': 90, 'cached': 500}, '{"team": "support"}');
INSERT INTO backfill SELECT * FROM calls WHERE started < '2024-09-01' SETTINGS max_insert_threads = 4, min_insert_block_size_rows = 100000;
DROP VIEW daily_backfill;
SELECT model, sum(calls), sumMapMerge(usage) AS used, round((used['input'] * 0.15 + used['output'] * 0.6) / 1e6, 6) AS usd, avgMerge(latency), arraySort(groupUniqArrayArray(teams)) FROM daily GROUP BY model ORDER BY model;
SELECT formatReadableQuantity(sum(total_tokens)) FROM calls;
SHOW TABLES;
