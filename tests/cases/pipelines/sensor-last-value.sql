-- Devices report only what changed: a Coalescing table keeps each one's latest picture, and a view raises alerts.
CREATE TABLE readings (device_id UUID, ts DateTime64(3), temperature Nullable(Float32), battery Nullable(UInt8), firmware LowCardinality(Nullable(String)), position Tuple(lat Float64, lon Float64)) ENGINE = MergeTree ORDER BY (device_id, ts);
CREATE TABLE device_state (device_id UUID, ts DateTime64(3), temperature Nullable(Float32), battery Nullable(UInt8), firmware Nullable(String)) ENGINE = CoalescingMergeTree ORDER BY device_id;
CREATE MATERIALIZED VIEW device_state_mv TO device_state AS SELECT * EXCEPT position FROM readings ORDER BY ts;
CREATE TABLE alerts (device_id UUID, ts DateTime, reason String) ENGINE = Log;
CREATE MATERIALIZED VIEW alerts_mv TO alerts AS
SELECT device_id, ts, reason FROM readings ARRAY JOIN arrayFilter(r -> r != '', [if(ifNull(temperature, 0) > 70, 'overheat', ''), if(ifNull(battery, 100) < 15, 'low battery', '')]) AS reason;
INSERT INTO readings VALUES ('00000000-0000-4000-8000-0000000000a1', '2024-01-15 06:00:00.120', 21.5, 90, '1.4.2', (52.52, 13.405)), ('00000000-0000-4000-8000-0000000000b2', '2024-01-15 06:00:01', NULL, 14, '1.10.0', (48.857, 2.352));
INSERT INTO readings (device_id, ts, temperature, position) VALUES ('00000000-0000-4000-8000-0000000000a1', '2024-01-15 06:05:00', 71.25, (52.521, 13.41));
INSERT INTO readings (device_id, ts, battery, temperature) VALUES ('00000000-0000-4000-8000-0000000000b2', '2024-01-15 06:09:00', 9, 80);
SELECT * FROM device_state FINAL ORDER BY arrayMap(x -> toUInt32(x), splitByChar('.', assumeNotNull(firmware))) DESC;
SELECT right(toString(device_id), 2) AS device, arraySort(groupArray(reason)), max(ts) FROM alerts GROUP BY device ORDER BY device;
SELECT device_id, avgOrNull(temperature), count(battery), argMax(position.lat, ts) FROM readings GROUP BY device_id ORDER BY toString(device_id);
