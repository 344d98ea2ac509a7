-- A window function restarts with every insert.
CREATE TABLE odometer (van String, day UInt8, km Int64) ENGINE = MergeTree ORDER BY (van, day);
CREATE TABLE legs (van String, day UInt8, driven Int64) ENGINE = MergeTree ORDER BY (van, day);
-- expect: agreement, batching
CREATE MATERIALIZED VIEW legs_mv TO legs AS SELECT van, day, km - lagInFrame(km, 1, km) OVER (PARTITION BY van ORDER BY day) AS driven FROM odometer;
INSERT INTO odometer VALUES ('v1', 1, 1000), ('v1', 2, 1040), ('v1', 3, 1100);
-- expect: parted one-block
INSERT INTO odometer VALUES ('v1', 4, 1175);
SELECT * FROM legs;

-- corrected
CREATE TABLE odometer (van String, day UInt8, km Int64) ENGINE = MergeTree ORDER BY (van, day);
CREATE TABLE legs (van String, day UInt8, driven Int64) ENGINE = MergeTree ORDER BY (van, day);
CREATE VIEW legs_on_read AS SELECT van, day, km - lagInFrame(km, 1, km) OVER (PARTITION BY van ORDER BY day) AS driven FROM odometer;
INSERT INTO odometer VALUES ('v1', 1, 1000), ('v1', 2, 1040), ('v1', 3, 1100);
INSERT INTO odometer VALUES ('v1', 4, 1175);
SELECT * FROM legs_on_read;
