-- A Nullable constant is looked for only in an array with which it has a type in common.
CREATE TABLE s (a Array(UInt64), i Int64, n Nullable(Int64), c Nullable(Int64) ALIAS toUInt32(4294967295), e Int64 ALIAS 5) ENGINE = MergeTree ORDER BY tuple();
INSERT INTO s (a) VALUES ([5]);
SELECT has(a, i % 10), has(a, n % 10) FROM s;
SELECT has(a, toNullable(toInt16(5))) FROM s;
SELECT has(a, toInt16(5)) FROM s;
SELECT has(a, e % 10) FROM s;
SELECT 1 FROM s WHERE has(a, toNullable(toInt16(5)));
SELECT 1 FROM s WHERE has(a, n % 10);
SELECT 1 FROM s WHERE has(a, e % 10);
SELECT indexOf(a, toNullable(toInt16(5))) FROM s;
SELECT countEqual(a, toNullable(toInt16(5))) FROM s;
SELECT has(a, toNullable(5)), has(a, NULL) FROM s;
SELECT has(a, CAST(NULL AS Nullable(Int16))) FROM s;
SELECT has([toUInt64(5)], toNullable(toInt16(5)));
SELECT has(CAST(a AS Array(Nullable(UInt64))), toNullable(toInt16(5))) FROM s;
