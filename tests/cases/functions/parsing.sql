-- Reading values from text: CAST, toT, and the OrNull, OrZero and OrDefault forms.
SELECT
    toUInt8('+1') AS c1,
    toUInt8('300') AS c2,
    toUInt64('99999999999999999999999') AS c3,
    toInt256('-57896044618658097711785492504343953926634992332820282019728792003956564819968') AS c4;
SELECT toUInt8('');
SELECT toUInt8('a');
SELECT toUInt8('1a');
SELECT toUInt8(' 1');
SELECT toUInt8('-1');
SELECT toInt8('-');
SELECT toUInt8('1.5');
SELECT
    toUInt8OrNull(s) AS c1,
    toInt8OrZero(s) AS c2,
    toInt64OrNull(s) AS c3,
    toUInt64OrNull(s) AS c4,
    toInt128OrNull(s) AS c5,
    toFloat32OrNull(s) AS c6,
    toDecimal64OrNull(s, 2) AS c7,
    toUInt16OrDefault(s, 7::UInt16) AS c8
FROM values('s String', '1', '-1', '255', '256', '-128', '-129', '', 'x', '1.5', '1e2', '9223372036854775807', '9223372036854775808', '-9223372036854775808', '18446744073709551616', '007');
SELECT
    CAST(s AS Nullable(Int16)) AS c1,
    accurateCastOrNull(s, 'UInt8') AS c2
FROM values('s String', '1', '-1', '255', '256', '-128', '-129', '', 'x', '1.5', '1e2', '9223372036854775807', '9223372036854775808', '-9223372036854775808', '18446744073709551616', '007');
SELECT
    toFloat64('.5') AS c1,
    toFloat64('+1.') AS c2,
    toFloat64('Infinity') AS c3,
    toFloat64('-nan') AS c4,
    toFloat64('1e400') AS c5;
SELECT toFloat64('');
SELECT toFloat64('a');
SELECT toFloat64('1a');
SELECT toFloat64('1e');
SELECT toFloat64('.');
SELECT
    toDecimal32('1.239', 2) AS c1,
    toDecimal32('1e2', 2) AS c2,
    toDecimal32('-0.05', 2) AS c3,
    toDecimal128('12345678901234567890.123', 5) AS c4,
    toDecimal64('15e-3', 2) AS c5,
    CAST(materialize('1234') AS Decimal(3, 1)) AS c6;
SELECT toDecimal32('', 2);
SELECT toDecimal32('a', 2);
SELECT toDecimal32('123456789', 2);
SELECT
    toDate('2024-1-2') AS c1,
    toDate('20240102') AS c2,
    toDate('2024/01/02') AS c3,
    toDate('2024-01-02 03:04:05') AS c4,
    toDate('2024-02-31') AS c5,
    toDate('2024-13-01') AS c6,
    toDate('1960-01-01') AS c7,
    toDate('2200-01-01') AS c8;
SELECT
    toDate('0000-00-00') AS c1,
    toDate32('0001-01-01') AS c2,
    toDate32('2024-13-01') AS c3,
    toDate32OrZero('x') AS c4,
    toDateOrDefault('x') AS c5,
    toDate32OrDefault('x') AS c6;
SELECT toDate('');
SELECT toDate('x');
SELECT toDate('2024-01-02T03:04:05Z');
SELECT toDate('19000');
SELECT toDate('2024-01-02 03:04');
SELECT
    toDateTimeOrNull(s) AS c1,
    toDateTime64OrNull(s, 3) AS c2,
    parseDateTimeBestEffortUSOrZero(s) AS c3,
    toUnixTimestamp(parseDateTimeBestEffortOrNull(s, 'America/New_York')) AS c4
FROM values('s String', '2024-01-02', '2024-1-2 3:4:5', '2024-01-02T03:04:05Z', '2024-01-02 03:04:05+03:00', '2024-01-02 03:04:05.678', '2024-01-02 03:04', '1704164645', '1704164645.123', '1704164645123', '123', '1960-01-01 00:00:00', '2200-01-01 00:00:00', '2024-02-31 00:00:00', '2024-01-02 25:00:00', '2 Jan 2024', '20240102', '202401', '20240102030405', '02/01/2024', '01/13/2024', 'Jan 2, 2024 3:04 PM', 'Tue, 02 Jan 2024 03:04:05 GMT', '2024-01-02 03:04:05 MSK', '2024-01-02 03:04:05 EST', '2024-01-02 03', '2024-01-02 03:04:05 +0300', '2-1-24', '20240102T030405', 'January 2024', '', 'x', '2024-03-10 02:30:00', '2024-11-03 01:30:00');
SELECT
    toDateTime64('9999-12-31 23:59:59', 3) AS c1,
    parseDateTime64BestEffort('2024-01-02') AS c2,
    toDateTime(0, 'Fixed/UTC+03:00:00') AS c3,
    toDateTimeOrDefault('x', 'Asia/Tokyo') AS c4,
    parseDateTime64BestEffort('2024-01-02', 6, 'Asia/Tokyo') AS c5,
    toDateTime64('3000-07-01 12:00:00', 0, 'Europe/Berlin')::Int64 AS c6;
SELECT toDateTime('x');
SELECT toDateTime('2024-01-02 03:04:05,123');
SELECT toDateTime64('2400-01-01 00:00:00', 9);
SELECT parseDateTimeBestEffort('x');
SELECT toDateTime(0, 'Nope');
SELECT toDateTime(0, 'utc');
SELECT
    toUUID('61f0c4045cb311e7907ba6006ad3dba0') AS c1,
    toUUIDOrZero('x') AS c2,
    toIPv6('1.2.3.4') AS c3,
    toIPv6('::1.2.3.4') AS c4,
    toIPv6('2001:0db8:0:0:1:0:0:1') AS c5,
    toBool('Yes') AS c6,
    toBool('off') AS c7;
SELECT toUUID('x');
SELECT toUUID('61f0c404-5cb3-11e7-907b-a6006ad3dba0x');
SELECT toIPv4('x');
SELECT toIPv4('1.2.3.4x');
SELECT toIPv6('x');
SELECT toBool('x');
SELECT
    CAST('1' AS Enum('a' = 1)) AS c1,
    CAST('abc' AS Nullable(FixedString(2))) AS c2,
    CAST('[1, 2 ,]' AS Array(UInt8)) AS c3,
    CAST('[1,NULL]' AS Array(UInt8)) AS c4,
    CAST('1' AS Variant(UInt16, String)) AS c5;
SELECT CAST('x' AS Enum('a' = 1));
SELECT CAST('abc' AS FixedString(2));
SELECT CAST('1,2' AS Array(UInt8));
SELECT CAST('[1,x]' AS Array(UInt8));
SELECT CAST('[1]x' AS Array(UInt8));
SELECT CAST('[a]' AS Array(String));
SELECT CAST('(1,2,3)' AS Tuple(UInt8, UInt8));
SELECT CAST('{''a'':[(1,''2024-01-02'')]}' AS Map(String, Array(Tuple(UInt8, Date))));
SELECT
    toString((toDecimal32(1.5, 2), 'a\'\\\0\b\f\r"', true, tuple(1), toFloat32(1.1), 1e-7, 0.000001, 0.0000123, 1.5e21, 123456789012345678901.0, toFloat32(1e10), toFloat32(123456789), -0.0, 1e15 + 0.5, toFloat32(1.5e-6))) AS c1,
    toJSONString((1, toInt128(3), nan, 'a/b\x01é', toDecimal32(1.5, 2), map(1, 2), toDate(1), true, NULL)) AS c2,
    toJSONString(CAST((1, 2) AS Tuple(a UInt8, b UInt8))) AS c3,
    toString(toDateTime64(-1.5, 3)) AS c4,
    toString(toDateTime(0), 'Asia/Tokyo') AS c5;
