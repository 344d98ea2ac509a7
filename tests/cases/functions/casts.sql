-- Casts between numbers, dates and composite types, and the common type of several values.
SELECT
    toDate(65535) AS c1,
    toDate(65536) AS c2,
    toDate(-1) AS c3,
    toDate(1e10) AS c4,
    toDate(1704164645) AS c5,
    toDate(1.5) AS c6,
    toDate32(2932896) AS c7,
    toDate32(2932897) AS c8;
SELECT
    toDate32(-3000000) AS c1,
    toDate32(1e12) AS c2,
    toDateTime(-1) AS c3,
    toDateTime(5000000000) AS c4,
    toDateTime(1.9) AS c5,
    toDateTime(toDate('2149-01-01')) AS c6,
    toDate(toDate32('1960-01-01')) AS c7,
    toDateTime(toDateTime64('1960-01-01', 3)) AS c8;
SELECT
    toDateTime64(1e12, 3) AS c1,
    toDateTime64(-1000000000000, 3) AS c2,
    toDateTime64(1000000000000, 9) AS c3,
    toDateTime64(toDecimal64(1.234, 3), 2) AS c4,
    toUInt64(toDateTime64(1.5, 3)) AS c5,
    toFloat64(toDateTime64(1.5, 3)) AS c6,
    CAST(toDateTime(0, 'Asia/Tokyo') AS DateTime) AS c7,
    CAST(toDateTime(60000, 'Asia/Tokyo') AS Date) AS c8;
SELECT
    toDateTime64(toDateTime(0, 'Asia/Tokyo'), 3) AS c1,
    toDate(toDateTime(0, 'America/New_York')) AS c2,
    toDateTime(toDate(1), 'Asia/Tokyo') AS c3,
    toDateTime(0, 3) AS c4,
    toDate(toDateTime(60000), 'Asia/Tokyo') AS c5,
    toDate(1704164645, 'America/New_York') AS c6,
    toDate(5, 'America/New_York') AS c7,
    toDateTime(toDate('2018-11-04'), 'America/Sao_Paulo') AS c8;
SELECT
    toUnixTimestamp('2024-01-01', 'Asia/Tokyo') AS c1,
    toUnixTimestamp(toDate(1)) AS c2;
SELECT toDate(toDecimal32(1, 1));
SELECT toDateTime64(0);
SELECT toUnixTimestamp(toDateTime64(-1.5, 3));
SELECT
    toUInt8(300.5) AS c1,
    toUInt8(-1.5) AS c2,
    toInt8(200.0) AS c3,
    toUInt32(-1.5) AS c4,
    toUInt32(1e10) AS c5,
    toUInt64(-1.5) AS c6,
    toInt8(toDecimal32(-1.9, 1)) AS c7,
    toUInt128(toUUID('61f0c4045cb311e7907ba6006ad3dba0')) AS c8;
SELECT
    toIPv4(1) AS c1,
    toIPv6(toIPv4(1)) AS c2,
    toUInt128(toIPv6('::1')) AS c3,
    toBool(256) AS c4,
    toDecimal64(0.29, 2) AS c5,
    toFloat32(toDecimal64(0.1, 5)) AS c6,
    toDecimal256(toDecimal32(1.5, 1), 40) AS c7,
    toIntervalDay('1') AS c8;
SELECT
    CAST(INTERVAL 1 DAY AS IntervalHour) AS c1,
    toDecimalString(1.555, 2) AS c2,
    toDecimalString(toDecimal32(1.555, 3), 2) AS c3,
    toDecimalString(1, 2) AS c4;
SELECT toUInt8(nan);
SELECT toUInt8(toDecimal32(300, 1));
SELECT toIPv4(toIPv6('::1'));
SELECT toUInt8([1]);
SELECT toDecimal32(123456789, 2);
SELECT toDecimal32(nan, 2);
SELECT toDecimal32(toDecimal64(1e10, 1), 1);
SELECT toDecimal32(1, 10);
SELECT toUInt8(1, 2);
SELECT
    CAST(([1], [2]) AS Map(UInt8, UInt8)) AS c1,
    CAST([(1, 2)] AS Map(String, Int8)) AS c2,
    CAST(map(1, 2) AS Array(Tuple(UInt8, UInt8))) AS c3,
    CAST(toNullable(1) AS UInt8) AS c4,
    CAST([] AS Array(Array(Date))) AS c5,
    toString(toFixedString('a', 2)) AS c6,
    toUInt8(toFixedString('1', 2)) AS c7,
    CAST('a'::Enum('a' = 1) AS Enum('b' = 1)) AS c8;
SELECT
    CAST((1, 2)::Tuple(a UInt8, b UInt8) AS Tuple(b UInt8, c UInt8)) AS c1,
    CAST((1, 2)::Tuple(a UInt8, b UInt8) AS Tuple(x UInt8, y UInt8)) AS c2,
    toUInt8(toNullable('x')) AS c3,
    toString(NULL) AS c4,
    toUInt8(toLowCardinality('1')) AS c5,
    CAST(toLowCardinality('1') AS UInt8) AS c6;
SELECT CAST(1 AS Array(UInt8));
SELECT CAST((1, 2) AS Tuple(UInt8));
SELECT CAST([1] AS Array(Array(UInt8)));
SELECT CAST(NULL AS UInt8);
SELECT CAST(materialize(NULL::Nullable(UInt8)) AS UInt8);
SELECT CAST([NULL, 1] AS Array(UInt8));
SELECT CAST('a'::Enum('a' = 1) AS Enum('a' = 2));
SELECT CAST(2 AS Enum('a' = 1));
SELECT CAST(1 AS Variant(UInt16, String));
SELECT
    accurateCast(2.0, 'UInt8') AS c1,
    accurateCastOrNull(-1, 'Date') AS c2,
    accurateCastOrNull(1e20, 'Decimal32(2)') AS c3,
    accurateCastOrNull(toDecimal32(1.5, 1), 'UInt8') AS c4,
    accurateCastOrDefault(300, 'UInt8', 5::UInt8) AS c5,
    toUInt8OrDefault(300) AS c6,
    reinterpretAsUInt16('abc') AS c7,
    reinterpretAsString(24930) AS c8;
SELECT
    reinterpretAsUInt64(1.5) AS c1,
    reinterpret(-1, 'UInt16') AS c2,
    reinterpretAsUUID('0123456789abcdef') AS c3;
SELECT accurateCast(300, 'UInt8');
SELECT accurateCast(1.5, 'UInt8');
SELECT accurateCast('300', 'UInt8');
SELECT accurateCast(0.1, 'Float32');
SELECT toUInt8OrNull(1);
SELECT toUInt8OrDefault('x', 300);
SELECT
    [toDate(1), toDateTime(1, 'Asia/Tokyo')] AS c1,
    [toDateTime(1), toDateTime(1, 'Asia/Tokyo')] AS c2,
    [toDateTime(1, 'Asia/Tokyo'), toDateTime64(1, 3)] AS c3,
    [toDate32(1), toDateTime(1)] AS c4,
    [toDecimal32(1, 2), toUInt32(1)] AS c5,
    [toDecimal32(1, 2), 1.5] AS c6,
    [1::Decimal(5, 2), 1::Decimal(4, 3)] AS c7,
    [toDecimal128(1, 30), toInt64(1)] AS c8;
SELECT
    [toFloat32(1), toInt16(1)] AS c1,
    [toFloat32(1), toInt32(1)] AS c2,
    [1.5, toInt64(1), NULL] AS c3,
    [toUInt64(1), -1] AS c4,
    [10000000000, -1] AS c5,
    [toInt128(1), toUInt128(1)] AS c6,
    array(true, 1) AS c7,
    array(2, true) AS c8;
SELECT
    [toLowCardinality('a'), 'b'] AS c1,
    [toLowCardinality('a')] AS c2,
    ['a'::Enum('a' = 1), 'b'] AS c3,
    ['a'::Enum('a' = 1), 2] AS c4,
    array([1], NULL) AS c5,
    [(1, 2), NULL] AS c6,
    array((1, 'a'), ('b', 2)) AS c7,
    [INTERVAL 1 DAY, INTERVAL 1 HOUR] AS c8;
SELECT
    array(1, 'a', 256) AS c1;
SELECT [INTERVAL 1 DAY, INTERVAL 1 MONTH];
SELECT
    if(number = 1, -1, number) + 1 AS c1,
    if(number = 1, -1, number) = 0 AS c2,
    toFloat64(if(number = 1, 1.5, number)) AS c3,
    round(if(number = 1, 1.55, number), 1) AS c4,
    toString(if(number = 1, 'a', 1)) AS c5,
    CAST(if(number = 0, NULL, if(number = 1, 'a', 1)) AS String) AS c6,
    isNull(multiIf(number = 0, NULL, number = 1, 'a', 1)) AS c7,
    variantType(if(number = 1, 'a', 1)) AS c8
FROM numbers(3);
SELECT
    variantElement(if(number = 1, 'a', 1), 'String') AS c1,
    toString(multiIf(number = 0, NULL, number = 1, 'a', 1)) AS c2
FROM numbers(3);
SELECT if(number = 1, 'a', 1) + 1 FROM numbers(3);
SELECT
    nullIf(number, 1) + if(number = 0, number, -1) AS c1,
    if(number = 0, if(number = 1, 'a', 1), 2.5) AS c2,
    if(number = 2, NULL, if(number = 1, 'a', 1)) AS c3,
    if(number = 2, 300, if(number = 1, 'a', 1)) AS c4,
    ifNull(multiIf(number = 0, NULL, number = 1, 'a', 1), 7) AS c5,
    toDecimal64(number * 1000 - 1500, 3) AS c6,
    toInt16(toDecimal64(number - 1.5, 2)) AS c7,
    toDecimal32(number / 3, 4) AS c8
FROM numbers(3);
SELECT
    toTypeName([CAST((1, 2) AS Tuple(a UInt8, b UInt8))]) AS c1,
    toTypeName(map(1, 2)) AS c2
FROM numbers(3);
