-- Which expressions count as constants shows in subtotals, in GROUP BY ALL over no rows, and in outer joins.
CREATE TABLE t (k UInt8, fixed UInt8 ALIAS 7, next UInt8 ALIAS k + 1) ENGINE = MergeTree ORDER BY k;
INSERT INTO t VALUES (1), (2);
SELECT k IS NOT NULL AS g, count() FROM t GROUP BY ROLLUP(g);
SELECT k IS NOT NULL AS g, count() FROM t WHERE k = 0 GROUP BY ALL;
SELECT k OR 1 AS g, count() FROM t GROUP BY ROLLUP(g);
SELECT k OR 1 AS g, count() FROM t WHERE k = 0 GROUP BY ALL;
SELECT if(0, k, 4) AS g, count() FROM t GROUP BY ROLLUP(g);
SELECT if(0, k, 4) AS g, count() FROM t WHERE k = 0 GROUP BY ALL;
SELECT ifNull(3, k) AS g, count() FROM t GROUP BY ROLLUP(g);
SELECT ifNull(3, k) AS g, count() FROM t WHERE k = 0 GROUP BY ALL;
SELECT multiIf(0, k, 1, 3, 4) AS g, count() FROM t GROUP BY ROLLUP(g);
SELECT multiIf(0, k, 1, 3, 4) AS g, count() FROM t WHERE k = 0 GROUP BY ALL;
SELECT arrayAll(x -> x, [1]) AS g, count() FROM t GROUP BY ROLLUP(g);
SELECT arrayAll(x -> x, [1]) AS g, count() FROM t WHERE k = 0 GROUP BY ALL;
SELECT transform(1, [1], ['a'], 'b') AS g, count() FROM t GROUP BY ROLLUP(g);
SELECT transform(1, [1], ['a'], 'b') AS g, count() FROM t WHERE k = 0 GROUP BY ALL;
SELECT fixed + 1 AS g, count() FROM t GROUP BY ROLLUP(g);
SELECT fixed + 1 AS g, count() FROM t WHERE k = 0 GROUP BY ALL;
SELECT leftPad('7', 3, '0') AS g, count() FROM t GROUP BY g WITH TOTALS;
SELECT number, fixed, next FROM numbers(2) AS n LEFT JOIN t ON number = k;
SELECT number, fixed, next FROM t RIGHT JOIN numbers(2) AS n ON number = k SETTINGS join_use_nulls = 1;
-- ARRAY JOIN ends a block before the row that would fill it.
SELECT blockSize() AS size, count() FROM (SELECT number FROM numbers(20) ARRAY JOIN range(number % 4) AS x) GROUP BY size SETTINGS max_block_size = 20;
