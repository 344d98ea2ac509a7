-- Change capture: JSON envelopes from a queue become the current state of each order, with deletes as tombstones.
CREATE TABLE orders_queue (payload String) ENGINE = Null;
CREATE TABLE orders (id UInt64, status LowCardinality(String), total Decimal(12, 2), note Nullable(String), updated_at DateTime64(3, 'UTC'), _lsn UInt64, _deleted UInt8 DEFAULT 0)
ENGINE = ReplacingMergeTree(_lsn, _deleted) PRIMARY KEY id ORDER BY id SETTINGS allow_experimental_replacing_merge_with_cleanup = 1;
CREATE MATERIALIZED VIEW orders_mv TO orders AS
WITH JSONExtractString(payload, 'op') AS op, JSONExtractRaw(payload, if(op = 'd', 'before', 'after')) AS row
SELECT JSONExtractUInt(row, 'id') AS id, JSONExtractString(row, 'status') AS status, toDecimal64OrZero(JSONExtractString(row, 'total'), 2) AS total,
    JSONExtract(row, 'note', 'Nullable(String)') AS note, fromUnixTimestamp64Milli(JSONExtractInt(payload, 'ts_ms'), 'UTC') AS updated_at,
    JSONExtract(payload, 'source', 'lsn', 'UInt64') AS _lsn, op = 'd' AS _deleted
FROM orders_queue WHERE op IN ('c', 'r', 'u', 'd');
INSERT INTO orders_queue VALUES
('{"op":"r","ts_ms":1714000000123,"source":{"lsn":10},"after":{"id":1,"status":"new","total":"19.90","note":null}}'),
('{"op":"c","ts_ms":1714000001000,"source":{"lsn":11},"after":{"id":2,"status":"new","total":"5.00","note":"gift"}}'), ('{"op":"heartbeat"}');
INSERT INTO orders_queue VALUES ('{"op":"u","ts_ms":1714000900000,"source":{"lsn":14},"after":{"id":1,"status":"shipped","total":"19.90"}}'), ('{"op":"d","ts_ms":1714000950000,"source":{"lsn":15},"before":{"id":2}}');
INSERT INTO orders_queue VALUES ('{"op":"u","ts_ms":1714000500000,"source":{"lsn":12},"after":{"id":1,"status":"paid","total":"19.90"}}');
CREATE VIEW orders_current AS SELECT * EXCEPT (_lsn, _deleted) FROM orders FINAL;
SELECT * FROM orders_current ORDER BY id;
SELECT id, argMax(status, _lsn) FROM orders GROUP BY id HAVING NOT argMax(_deleted, _lsn) ORDER BY id;
SELECT id, status FROM orders ORDER BY id, _lsn DESC LIMIT 1 BY id;
SELECT count() FROM orders SETTINGS final = 1;
OPTIMIZE TABLE orders FINAL CLEANUP;
SELECT _part, * FROM orders ORDER BY id;
