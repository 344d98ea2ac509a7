-- Which queries a projection can answer.
CREATE TABLE p (k UInt8, s String, v UInt32, PROJECTION totals (SELECT s, k % 2 AS parity, sum(v), count(), uniqExact(k), quantileExact(0.5)(v) GROUP BY s, parity), PROJECTION by_name (SELECT s, k ORDER BY s)) ENGINE = MergeTree ORDER BY k SETTINGS index_granularity = 4;
INSERT INTO p SELECT number, toString(number % 5), number FROM numbers(50);
INSERT INTO p SELECT number, toString(number % 3), number FROM numbers(50);
SET force_optimize_projection = 1;
SELECT sum(v), count(), uniqExact(k) FROM p;
SELECT length(s) AS l, sum(v) / count(), quantileExact(0.5)(v) FROM p WHERE s > '1' GROUP BY l;
SELECT k % 2, sum(v) FROM (SELECT * FROM p WHERE s != '0') GROUP BY ROLLUP(k % 2);
SELECT sum(v) FROM p WHERE s = 'none';
SELECT k FROM p WHERE s = '4';
SELECT max(v) FROM p;
SELECT sum(v) FROM p WHERE k = 1;
SELECT v FROM p WHERE s = '4';
SET force_optimize_projection = 0;
SELECT s, max(v) FROM p GROUP BY s;
SELECT s, sum(v) FROM p GROUP BY s SETTINGS optimize_use_projections = 0;
