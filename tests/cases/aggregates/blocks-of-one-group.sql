-- A block whose rows all have one key is added as it is without GROUP BY, for some types of key.
CREATE TABLE s (tag String, amount UInt8, n UInt32) ENGINE = Memory;
INSERT INTO s (amount) VALUES (0), (5), (7);
SELECT argMin(amount, tag) FROM s GROUP BY toUInt8(n);
SELECT argMin(amount, tag) FROM s GROUP BY toDate(n);
SELECT argMin(amount, tag) FROM s GROUP BY n;
SELECT argMin(amount, tag) FROM s GROUP BY toFloat64(n);
SELECT argMin(amount, tag) FROM s GROUP BY toInt128(n);
SELECT argMin(amount, tag) FROM s GROUP BY toLowCardinality(toString(n));
SELECT argMin(amount, tag) FROM s GROUP BY toNullable(n);
SELECT argMin(amount, tag) FROM s GROUP BY 'a';
SELECT argMin(amount, tag) FROM s GROUP BY 'a', n;
SELECT argMin(amount, tag) FROM s GROUP BY materialize('a');
SELECT argMin(amount, tag) FROM s GROUP BY n WITH TOTALS;
SELECT sum(x), avg(x), sumIf(x, number > 0), sum(toNullable(x)), varPop(x), sumKahan(x), sum(toFloat32(x)), sumArray([x, x]) FROM (SELECT number, 1 / (number + 3) x, toUInt32(number > 1000) g FROM numbers(100)) GROUP BY g;
SELECT sum(x), avg(x) FROM (SELECT number, 1 / (number + 3) x, toUInt32(number > 50) g FROM numbers(100)) GROUP BY g;
