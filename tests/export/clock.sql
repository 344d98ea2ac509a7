-- TTL, the removal of empty parts, and a refreshable view, as the clock moves.
SET mergescope_clock = '2024-01-10 00:00:00', optimize_on_insert = 1;
CREATE TABLE logs (day Date, n UInt8) ENGINE = MergeTree PARTITION BY n % 1 ORDER BY n TTL day + INTERVAL 1 DAY;
INSERT INTO logs VALUES ('2020-01-01', 1), ('2100-01-01', 2);
INSERT INTO logs VALUES ('2020-01-01', 3);
INSERT INTO logs VALUES ('2100-01-01', 4);
CREATE MATERIALIZED VIEW counts REFRESH EVERY 1 YEAR APPEND ENGINE = MergeTree ORDER BY n AS SELECT count() AS n FROM logs;
OPTIMIZE TABLE logs;
SYSTEM SCHEDULE MERGE logs PARTS '0_2_2_0';
SYSTEM SYNC MERGES logs;
SELECT name, rows FROM system.parts WHERE active AND table = 'logs' ORDER BY name;
SET mergescope_clock = '2025-02-01 00:00:00';
SYSTEM SCHEDULE MERGE logs PARTS '0_1_1_1', '0_3_3_0';
SYSTEM SYNC MERGES logs;
INSERT INTO logs VALUES ('2100-01-01', 5);
SYSTEM REFRESH VIEW counts;
SELECT name, rows FROM system.parts WHERE active AND table = 'logs' ORDER BY name;
SELECT _part, n FROM counts ORDER BY ALL;
