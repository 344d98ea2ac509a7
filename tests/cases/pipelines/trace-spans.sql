-- Tracing: spans with attribute maps and nested events, a trace-id lookup table and a service dependency graph.
CREATE TABLE IF NOT EXISTS spans (
    Timestamp DateTime64(9) CODEC(Delta(8), ZSTD(1)), TraceId String CODEC(ZSTD(1)), SpanId String, ParentSpanId String, ServiceName LowCardinality(String), SpanName LowCardinality(String),
    Attributes Map(LowCardinality(String), String) CODEC(ZSTD(1)), Duration UInt64, StatusCode LowCardinality(String),
    Events Nested (Timestamp DateTime64(9), Name LowCardinality(String)) CODEC(ZSTD(1)),
    INDEX idx_trace_id TraceId TYPE bloom_filter(0.001) GRANULARITY 1, INDEX idx_attr_key mapKeys(Attributes) TYPE bloom_filter(0.01) GRANULARITY 1, INDEX idx_duration Duration TYPE minmax GRANULARITY 1
) ENGINE = MergeTree() PARTITION BY toDate(Timestamp) ORDER BY (ServiceName, SpanName, toDateTime(Timestamp)) TTL toDateTime(Timestamp) + toIntervalDay(10000) SETTINGS index_granularity = 8192, ttl_only_drop_parts = 1;
CREATE TABLE trace_times (TraceId String, Start DateTime, End DateTime) ENGINE = MergeTree ORDER BY (TraceId, Start);
CREATE MATERIALIZED VIEW trace_times_mv TO trace_times AS SELECT TraceId, min(Timestamp) as Start, max(Timestamp) as End FROM spans WHERE TraceId != '' GROUP BY TraceId;
INSERT INTO spans FORMAT JSONEachRow
{"Timestamp": "2024-08-05 10:00:00.000000100", "TraceId": "t1", "SpanId": "a", "ServiceName": "gateway", "SpanName": "GET /cart", "Attributes": {"http.status_code": "500"}, "Duration": 95000000, "StatusCode": "Error"}
{"Timestamp": "2024-08-05 10:00:01.020000000", "TraceId": "t1", "SpanId": "b", "ParentSpanId": "a", "ServiceName": "cart", "SpanName": "load", "Duration": 61000000, "StatusCode": "Error", "Events.Timestamp": ["2024-08-05 10:00:01.07"], "Events.Name": ["exception"]}
{"Timestamp": "2024-08-05 10:00:02.5", "TraceId": "t1", "SpanId": "c", "ParentSpanId": "b", "ServiceName": "db", "SpanName": "SELECT", "Attributes": {"db.system": "postgresql"}, "Duration": 40000000, "StatusCode": "Ok"};
WITH 't1' AS id, (SELECT min(Start) FROM trace_times WHERE TraceId = id) AS first, (SELECT max(End) + 1 FROM trace_times WHERE TraceId = id) AS last
SELECT SpanId, Duration / 1e6 AS ms, toUInt16OrNull(Attributes['http.status_code']) AS status FROM spans WHERE TraceId = id AND Timestamp BETWEEN first AND last ORDER BY Timestamp;
SELECT p.ServiceName AS caller, c.ServiceName AS callee, count() AS calls, countIf(c.StatusCode = 'Error') AS errors FROM spans c INNER JOIN spans p ON c.TraceId = p.TraceId AND c.ParentSpanId = p.SpanId GROUP BY caller, callee ORDER BY caller;
SELECT SpanId, e.Name, dateDiff('millisecond', Timestamp, e.Timestamp) FROM spans ARRAY JOIN Events AS e;
SELECT DISTINCT arrayJoin(Attributes.keys) AS key FROM spans ORDER BY key;
