-- Rows keep to a Decimal's declared digits, where a cast does not. A Map may come as a string.
CREATE TABLE t (d Decimal(5,2), m Map(String,UInt8), u Tuple(UInt8,String), a Array(UInt8)) ENGINE = Memory;
INSERT INTO t (d) VALUES (12345.6);
INSERT INTO t (d) VALUES (1234.6);
INSERT INTO t (d) VALUES (999.999);
INSERT INTO t (d) VALUES ('12345.6');
INSERT INTO t (d) VALUES (12345);
INSERT INTO t (d) VALUES (123456789012.5);
INSERT INTO t (d) FORMAT CSV 12345.6
;
INSERT INTO t (d) FORMAT JSONEachRow {"d":12345.6};
INSERT INTO t (m) VALUES ('{''a'':1}');
INSERT INTO t (u) VALUES ('(1,''x'')');
INSERT INTO t (a) VALUES ('[1,2]');
INSERT INTO t (d) VALUES (12345.6 - 12000);
INSERT INTO t (d) VALUES (0 + 12345.6);
INSERT INTO t (d) VALUES (-999.99), (1e2), (0.001);
CREATE TABLE n (a Array(Nullable(Decimal(3, 1)))) ENGINE = Memory;
INSERT INTO n VALUES ([123.4]);
INSERT INTO n VALUES ([12.3, NULL]);
SELECT * FROM n;
SELECT * FROM t;
SELECT CAST('12345.6' AS Decimal(5,2));
SELECT CAST(12345.6 AS Decimal(5,2));
SELECT s, toDecimal64OrZero(s, 2), toDecimal128OrNull(s, 4), CAST(s AS Nullable(Decimal(9, 3))), toFloat64OrNull(s), toDateTime64OrNull(concat('170000000', s), 3, 'UTC') FROM (SELECT arrayJoin(['10.0.0.1', '1.2.3', '1.2.', '1..2', '..1', '..', '1.2.3.4e1', '-1.5.5', '1.5.5x', '1e1.5', '1.2.3e']) AS s) ORDER BY s;
SELECT toDecimal64('12.34.56', 3), JSONExtract('"1.2.3"', 'Decimal(9, 3)');
INSERT INTO t (d) VALUES (1.2.3);
INSERT INTO t (d) FORMAT CSV 4..5
;
SELECT d FROM t ORDER BY d;
