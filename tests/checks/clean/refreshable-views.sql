-- One lags behind its source, and one appends snapshots.
CREATE TABLE sales (shop String, price UInt32) ENGINE = MergeTree ORDER BY shop;
INSERT INTO sales VALUES ('a', 1), ('b', 2);
CREATE MATERIALIZED VIEW best REFRESH EVERY 1 HOUR ENGINE = MergeTree ORDER BY shop AS SELECT shop, avg(price) AS mean FROM sales GROUP BY shop ORDER BY mean DESC LIMIT 1;
CREATE TABLE history (at DateTime, total UInt64) ENGINE = MergeTree ORDER BY at;
CREATE MATERIALIZED VIEW history_mv REFRESH EVERY 1 HOUR APPEND TO history AS SELECT now() AS at, sum(price) AS total FROM sales;
INSERT INTO sales VALUES ('a', 9);
SET mergescope_clock = '2027-01-01 01:00:00';
INSERT INTO sales VALUES ('b', 90);
