-- What the index makes of tuples in a set, of year and month numbers, and of comparisons that contradict each other.
CREATE TABLE t (k UInt32, tag String) ENGINE = MergeTree PARTITION BY tag ORDER BY (k, tag) SETTINGS index_granularity = 2;
INSERT INTO t SELECT number % 4, ['a', 'b', 'c'][number % 3 + 1] FROM numbers(24);
EXPLAIN ESTIMATE SELECT * FROM t WHERE (k, tag) IN ((1, 'a'), (2, 'b'));
EXPLAIN ESTIMATE SELECT * FROM t WHERE (tag, k + 1) IN (('a', 1), ('b', 2));
EXPLAIN ESTIMATE SELECT * FROM t WHERE (tag, k) IN (('a', 0), ('b', 1));
EXPLAIN ESTIMATE SELECT * FROM t WHERE (k, tag) NOT IN ((0, 'a'), (1, 'a'), (2, 'b'));
SELECT count() FROM t WHERE (k, tag) NOT IN ((0, 'a'), (1, 'a'), (2, 'b'));
SELECT trim(explain) FROM (EXPLAIN indexes = 1 SELECT * FROM t WHERE (k, tag) IN ((1, 'a'), (2, 'b'))) WHERE explain LIKE '%Condition%';

CREATE TABLE days (ts DateTime('Asia/Tokyo')) ENGINE = MergeTree ORDER BY toDate(ts) SETTINGS index_granularity = 4;
INSERT INTO days SELECT toDateTime('2023-12-20', 'Asia/Tokyo') + number * 86400 FROM numbers(60);
EXPLAIN ESTIMATE SELECT * FROM days WHERE toYYYYMM(ts) > 202401;
EXPLAIN ESTIMATE SELECT * FROM days WHERE toYear(ts) != 2024;
EXPLAIN ESTIMATE SELECT * FROM days WHERE 20240105 = toYYYYMMDD(ts);
SELECT count() FROM days WHERE toYYYYMM(ts) = 202401;

CREATE TABLE i (k UInt64, v UInt8, f Int64) ENGINE = MergeTree ORDER BY (v, k);
INSERT INTO i VALUES (0, 0, 0), (5, 5, 5);
EXPLAIN ESTIMATE SELECT * FROM i WHERE k = 1.5;
EXPLAIN ESTIMATE SELECT * FROM i WHERE k <= -1 AND v < 9;
EXPLAIN ESTIMATE SELECT * FROM i WHERE f = 1.5;
EXPLAIN ESTIMATE SELECT * FROM i WHERE f < 1 AND f > 2;
EXPLAIN ESTIMATE SELECT * FROM i WHERE f = 1 AND f != 1;
EXPLAIN ESTIMATE SELECT * FROM i WHERE f < 1 AND f > 0;
EXPLAIN ESTIMATE SELECT * FROM i WHERE f > 1.5 AND f < 2;
EXPLAIN ESTIMATE SELECT * FROM i WHERE (f = 1.5 AND v < 9) OR v = 200;
EXPLAIN ESTIMATE SELECT * FROM i WHERE NOT (f >= 1) AND f > 2;

CREATE TABLE ends (k UInt32, tag String) ENGINE = MergeTree ORDER BY (k, tag);
INSERT INTO ends VALUES (0, 'a'), (2, 'b');
INSERT INTO ends VALUES (4, 'a'), (5, 'b');
EXPLAIN ESTIMATE SELECT * FROM ends WHERE k != 1 AND k IN (1, 3);
EXPLAIN ESTIMATE SELECT * FROM ends WHERE k NOT IN (4, 5);
EXPLAIN ESTIMATE SELECT * FROM ends WHERE k + 1 = 2;
EXPLAIN ESTIMATE SELECT * FROM ends WHERE k + 1 = 1 AND tag > 'c' AND k != 0;
EXPLAIN ESTIMATE SELECT * FROM i WHERE v != 0 AND v <= 0;
