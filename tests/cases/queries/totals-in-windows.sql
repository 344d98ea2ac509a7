-- The row of totals is a partition of its own for window functions.
CREATE TABLE t (k UInt8, n Nullable(Int32), s String, v UInt32) ENGINE = MergeTree ORDER BY k;
INSERT INTO t VALUES (1, 1, 'a', 10), (1, NULL, 'b', 20), (2, 3, 'a', 30), (3, NULL, 'c', 5);
SELECT k, sum(v) AS sv, sum(sv) OVER () FROM t GROUP BY k WITH TOTALS;
SELECT k, sum(v) AS sv, row_number() OVER (ORDER BY k), sv / sum(sv) OVER () FROM t GROUP BY k WITH TOTALS ORDER BY k;
SELECT k, sum(v) AS sv, lagInFrame(toNullable(sv)) OVER (PARTITION BY k % 2 ORDER BY k), rank() OVER (ORDER BY sv) + 1 FROM t GROUP BY k WITH TOTALS ORDER BY k;
SELECT k, sum(v) AS sv FROM t GROUP BY k WITH TOTALS QUALIFY row_number() OVER (ORDER BY k) = 2;
SELECT *, sum(sv) OVER () FROM (SELECT k, sum(v) AS sv FROM t GROUP BY k WITH TOTALS);
