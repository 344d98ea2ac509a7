-- SAMPLE keeps the rows whose sampling key lies in a share of its range.
CREATE TABLE hits (site UInt32, user UInt64) ENGINE = MergeTree ORDER BY (site, intHash32(user)) SAMPLE BY intHash32(user) SETTINGS index_granularity = 16;
INSERT INTO hits SELECT number % 3, number % 397 FROM numbers(1000);
SELECT count() FROM hits SAMPLE 0.1;
SELECT count(), uniqExact(user) FROM hits SAMPLE 1 / 4 OFFSET 1 / 2 WHERE site = 1;
SELECT count() FROM hits SAMPLE 0.75 OFFSET 0.5;
SELECT count(), any(_sample_factor) FROM hits SAMPLE 1 / 3;
SELECT count() FROM hits SAMPLE 1;
SELECT count() FROM hits SAMPLE 0;
SELECT count() FROM hits SAMPLE 0.5 PREWHERE site = 2;
SELECT count() FROM hits SAMPLE 1 OFFSET 0.5;
EXPLAIN ESTIMATE SELECT * FROM hits SAMPLE 0.1 WHERE site = 1;
CREATE TABLE bytes (b UInt8, v UInt8) ENGINE = ReplacingMergeTree ORDER BY b SAMPLE BY b;
INSERT INTO bytes SELECT number, 1 FROM numbers(256);
INSERT INTO bytes SELECT number, 2 FROM numbers(256);
SELECT min(b), max(b), sum(v) FROM bytes FINAL SAMPLE 0.1 OFFSET 0.3;
CREATE TABLE plain (b UInt8) ENGINE = MergeTree ORDER BY b;
SELECT count() FROM plain SAMPLE 0.5;
