-- Retention: old rows lose their payload, debug rows go, and the rest fold into one row a day.
CREATE TABLE service_log (service String, ts DateTime, level Enum8('debug' = 0, 'info' = 1, 'error' = 2), message String TTL ts + INTERVAL 7 DAY, hits UInt64 DEFAULT 1, slowest UInt32)
ENGINE = MergeTree ORDER BY (service, toStartOfDay(ts), ts)
TTL ts + INTERVAL 1 DAY DELETE WHERE level = 'debug', ts + INTERVAL 1 MONTH GROUP BY service, toStartOfDay(ts) SET hits = sum(hits), slowest = max(slowest), ts = min(ts), level = max(level)
SETTINGS merge_with_ttl_timeout = 3600;
SYSTEM STOP TTL MERGES service_log;
INSERT INTO service_log (service, ts, level, message, slowest) VALUES ('api', '2020-01-01 01:00:00', 'info', 'started', 10), ('api', '2020-01-01 02:00:00', 'debug', 'tick', 999), ('api', '2020-01-01 03:00:00', 'error', 'timeout', 500);
INSERT INTO service_log (service, ts, level, message, slowest) VALUES ('api', '2020-01-02 00:00:00', 'info', 'ok', 20), ('api', '2090-01-01 00:00:00', 'debug', 'kept', 1);
SELECT count(), sum(hits) FROM service_log;
SYSTEM START TTL MERGES service_log;
OPTIMIZE TABLE service_log FINAL;
SELECT * FROM service_log ORDER BY ts;
ALTER TABLE service_log MODIFY TTL ts + INTERVAL 2 YEAR;
SELECT * FROM service_log ORDER BY ts;
