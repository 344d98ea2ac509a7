-- Rows chosen by the clock or by chance cannot be chosen again.
CREATE TABLE hits (at DateTime, n UInt32) ENGINE = MergeTree ORDER BY at;
-- expect: unchecked agreement
CREATE MATERIALIZED VIEW recent ENGINE = MergeTree ORDER BY at AS SELECT at, n FROM hits WHERE at > now() - INTERVAL 1 DAY;
-- expect: unchecked agreement, unchecked batching
CREATE MATERIALIZED VIEW sampled ENGINE = MergeTree ORDER BY at AS SELECT at, n FROM hits WHERE rand() % 2 = 0;
-- expect: unchecked agreement
CREATE MATERIALIZED VIEW waiting REFRESH EVERY 1 YEAR ENGINE = MergeTree ORDER BY at EMPTY AS SELECT at, n FROM hits;
INSERT INTO hits SELECT now() - number, number FROM numbers(100);
SET mergescope_clock = '2027-02-01 00:00:00';
