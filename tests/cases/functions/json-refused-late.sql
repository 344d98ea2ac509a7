-- JSON functions type a LowCardinality(Nullable) document, and refuse it only if they have to run.
CREATE TABLE s (k UInt8, tag LowCardinality(String), n LowCardinality(Nullable(String))) ENGINE = Memory;
CREATE TABLE l (ref UInt8) ENGINE = Memory;
INSERT INTO s VALUES (1, '1', '1'), (2, 'x', NULL);
INSERT INTO l VALUES (1), (3);
SELECT isValidJSON(n) FROM s;
SELECT JSONExtractString(n, 'a') FROM s;
SELECT JSONHas(n, 'a') FROM s;
SELECT k FROM s WHERE isValidJSON(n) IS NULL;
SELECT isValidJSON(n) IS NULL FROM s;
SELECT k FROM s WHERE isValidJSON(n);
SELECT k FROM s WHERE JSONExtractString(n, 'a') = '';
SELECT toTypeName(isValidJSON(n)), toTypeName(JSONExtractString(n, 'a')) FROM s;
SELECT isValidJSON(n) FROM s WHERE 0;
SELECT isValidJSON(tag) FROM s RIGHT JOIN l ON k = ref SETTINGS join_use_nulls = 1;
SELECT k FROM s RIGHT JOIN l ON k = ref WHERE isValidJSON(tag) SETTINGS join_use_nulls = 1;
SELECT k FROM s RIGHT JOIN l ON k = ref WHERE isValidJSON(tag) IS NULL SETTINGS join_use_nulls = 1;
