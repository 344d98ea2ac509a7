-- TTL on columns, on rows with WHERE, and with GROUP BY. The dates are far from any real or virtual clock.
CREATE TABLE c (k UInt8, d Date, v UInt8 TTL d + 1, w UInt8 DEFAULT 7 TTL d + 1) ENGINE = MergeTree ORDER BY k SETTINGS max_number_of_merges_with_ttl_in_pool = 0;
SYSTEM STOP TTL MERGES c;
INSERT INTO c VALUES (1, '2002-01-01', 1, 1), (2, '2098-01-01', 2, 2);
OPTIMIZE TABLE c FINAL;
SELECT _part, * FROM c;
SYSTEM START TTL MERGES c;
OPTIMIZE TABLE c FINAL;
SELECT _part, * FROM c;
ALTER TABLE c MODIFY TTL d + INTERVAL 1 DAY;
SELECT _part, * FROM c;
CREATE TABLE g (a UInt8, b UInt8, d Date, v UInt8, w UInt8) ENGINE = MergeTree ORDER BY (a, b) TTL d + 1 GROUP BY a SET v = sum(v) SETTINGS max_number_of_merges_with_ttl_in_pool = 0;
INSERT INTO g VALUES (1, 1, '2002-01-01', 1, 1), (1, 2, '2098-01-01', 2, 2), (1, 3, '2002-01-02', 4, 3), (1, 4, '2002-01-02', 8, 4), (2, 1, '2002-01-01', 16, 5);
OPTIMIZE TABLE g FINAL;
SELECT _part, * FROM g;
CREATE TABLE hourly (host String, t DateTime, top Float64, n UInt32) ENGINE = MergeTree ORDER BY (host, toStartOfDay(t), t)
TTL t + INTERVAL 1 DAY GROUP BY host, toStartOfDay(t) SET top = max(top), n = sum(n), t = min(toStartOfDay(t)) SETTINGS max_number_of_merges_with_ttl_in_pool = 0;
INSERT INTO hourly SELECT 'a', toDateTime('2002-01-01 20:00:00') + number * 7200, number, 1 FROM numbers(5);
OPTIMIZE TABLE hourly FINAL;
SELECT * FROM hourly;
CREATE TABLE w (k UInt8, t DateTime64(3)) ENGINE = ReplacingMergeTree ORDER BY k TTL t + INTERVAL 1 HOUR DELETE WHERE k > 1, t + INTERVAL 90 YEAR SETTINGS max_number_of_merges_with_ttl_in_pool = 0;
INSERT INTO w VALUES (1, '2002-01-01'), (2, '2002-01-01'), (3, '2098-01-01');
SELECT count() FROM w;
ALTER TABLE w MATERIALIZE TTL;
SELECT _part, k FROM w;
