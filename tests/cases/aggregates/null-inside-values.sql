-- NULL and NaN inside a tuple or an array: min and max place them one way within a block, and another between groups.
CREATE TABLE m (g UInt8, x Tuple(UInt8, Nullable(String)), a Array(Nullable(UInt8)), f Tuple(Float64)) ENGINE = Memory;
INSERT INTO m VALUES (1, (0, 'b'), [1], tuple(1)), (1, (0, NULL), [NULL], tuple(nan)), (2, (0, NULL), [NULL], tuple(nan)), (2, (0, 'b'), [1], tuple(1));
SELECT g, min(x), max(x), min(a), max(a), min(f), max(f), argMin(x, x) FROM m GROUP BY g;
SELECT min(x), max(x), min(a), max(a), min(f), max(f), argMin(x, x) FROM m;
SELECT min(x), max(x) FROM m GROUP BY ROLLUP(g);
SELECT a FROM m ORDER BY a DESC;
SELECT a FROM m ORDER BY a NULLS FIRST;
