-- FINAL sums a Nested map only over the members that the query reads.
CREATE TABLE s (k UInt8, v Int32, statsMap Nested(code UInt8, hits Int32, bytes Int32)) ENGINE = SummingMergeTree ORDER BY k;
INSERT INTO s VALUES (1, 1, [1, 2], [1, 1], [3, 4]);
INSERT INTO s VALUES (1, 1, [1, 3], [5, 1], [7, 8]);
SELECT * FROM s FINAL;
SELECT v, statsMap.hits FROM s FINAL;
SELECT statsMap.code FROM s FINAL;
SELECT statsMap.code, statsMap.bytes FROM s FINAL;
SELECT statsMap.hits, statsMap.bytes FROM s FINAL;
SELECT sumMap(statsMap.code, statsMap.hits) FROM s FINAL;
