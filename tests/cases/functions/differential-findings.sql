-- Result types that the differential tester found to be easy to get wrong.
CREATE TABLE t (b Nullable(Bool), z DateTime('Asia/Tokyo'), m Map(LowCardinality(String), UInt8), n Nullable(String), f Float64) ENGINE = Memory;
INSERT INTO t VALUES (true, 0, {'a': 1}, '{}', 1);
SELECT b OR b, b AND 1, b AND true, NOT b, xor(b, b) FROM t;
SELECT groupUniqArray(z), groupUniqArray(toNullable(z)), groupUniqArray(toDateTime64(z, 3)) FROM t;
SELECT mapSort(m), arrayJoin(m.keys) FROM t;
SELECT isValidJSON(n) FROM t;
SELECT quantilesExactIf(1)(f, 0), uniqCombinedIf(n, 0) FROM t;
SELECT 4 AS g, count() FROM t WHERE f = 0 GROUP BY GROUPING SETS (g, ());
