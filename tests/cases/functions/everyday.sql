-- Everyday expressions: SQL's own syntax, money, mixed branches, and what becomes of LowCardinality and SimpleAggregateFunction.
SELECT
    toDate('2024-01-31') + INTERVAL '1 month' AS c1,
    toStartOfInterval(toDateTime64('2024-01-02 03:04:05.678', 3, 'UTC'), INTERVAL 15 SECOND) AS c2,
    EXTRACT(YEAR FROM toDate(5)) AS c3,
    DATE '2024-01-01' AS c4,
    TIMESTAMP '2024-01-01 00:00:00' AS c5,
    trim(BOTH 'x' FROM 'xax') AS c6,
    trim(LEADING '0' FROM '007') AS c7,
    substring('hello' FROM 2 FOR 2) AS c8;
SELECT
    position('l' IN 'hello') AS c1,
    'a' || 1 AS c2,
    5 BETWEEN 1 AND 6 AS c3,
    5 DIV 2 AS c4,
    5 MOD 2 AS c5,
    'a' REGEXP 'a' AS c6,
    dateSub(MONTH, 1, toDate(100)) AS c7,
    date_diff(day, toDate(1), toDate(5)) AS c8;
SELECT
    timestamp_add(toDate(1), INTERVAL 1 DAY) AS c1,
    toDateTime('2024-01-01') - INTERVAL 90 MINUTE AS c2,
    1 IS DISTINCT FROM NULL AS c3,
    lower('A') IN ('a') AS c4,
    LOWER('A') AS c5,
    Round(1.5) AS c6,
    IF(1, 2, 3) AS c7,
    ceiling(1.2) AS c8;
SELECT
    ln(1) AS c1,
    power(2, 3) AS c2,
    isnull(1) AS c3,
    COALESCE(NULL, 1) AS c4;
SELECT toyear(toDate(1));
SELECT
    toDecimal64(10.5, 2) * 0.1 AS c1,
    toDecimal64(10.5, 2) / 3 AS c2,
    round(toDecimal64(10.555, 3) * toDecimal32(1.2, 1), 2) AS c3,
    toDecimal128(5, 2) > 4.99 AS c4,
    if(number = 1, toDecimal64(1, 2), 0) AS c5,
    if(number = 1, toDecimal128(1, 2), -1) AS c6,
    toDecimal64(5, 2) = 5 AS c7,
    -toDecimal64(1.5, 2) * number AS c8
FROM numbers(3);
SELECT
    toInt32(toDecimal64(1.99, 2)) AS c1,
    toString(toDecimal64(1.50, 2)) AS c2,
    toDecimal64(number, 2) / nullIf(toDecimal64(number, 2), 0) AS c3,
    100 * toDecimal128(1, 2) / toDecimal128(3, 2) AS c4,
    toDecimal64(1, 2) + NULL AS c5,
    floor(toDecimal32(1.5, 1)) AS c6,
    sign(toDecimal32(-1, 1)) * 2 AS c7,
    toDecimal64('1', 2) IN (1) AS c8
FROM numbers(3);
SELECT
    greatest(toDecimal64(1, 2), 0) AS c1,
    least(toDecimal128(1, 2), toDecimal64(0.5, 3)) AS c2,
    ifNull(toNullable(toDecimal64(1, 2)), 0) AS c3,
    coalesce(toNullable(toDecimal64(1, 2)), 0.0) AS c4,
    toDecimal64(0.1, 2) = 0.1 AS c5,
    toDecimal64(19.99, 2) AS c6,
    toDecimal32(toFloat32(19.99), 2) AS c7,
    toDecimal64(toFloat32(19.99), 2) AS c8
FROM numbers(3);
SELECT
    toDecimal128(19.99, 2) AS c1,
    CAST(materialize(19.99) AS Decimal(10, 2)) AS c2,
    19.99::Decimal(10, 2) AS c3,
    toFloat32(toDecimal32(19.99, 2)) AS c4,
    toFloat64(toDecimal128('123456789.123456789', 9)) AS c5,
    toDecimal64(1.005, 3)::Decimal(5, 2) AS c6
FROM numbers(3);
SELECT
    if(number = 1, 'a'::Enum('a'=1, 'b'=2), 'b') AS c1,
    if(number = 1, true, false) AS c2,
    if(number = 1, 1, false) AS c3,
    if(number = 1, toFloat32(1), 0) AS c4,
    if(number = 1, toFloat32(1), 0.5) AS c5,
    if(number = 1, number, 0) AS c6,
    if(number = 1, number, -1) AS c7,
    if(number = 1, number/2, number) AS c8
FROM numbers(3);
SELECT
    if(number = 1, toDateTime(1, 'UTC'), toDateTime(2)) AS c1,
    if(number = 1, toDateTime(1), toDateTime(2, 'UTC')) AS c2,
    if(number = 1, toDateTime64(1, 3), toDateTime(2)) AS c3,
    if(number = 1, [], ['a']) AS c4,
    if(number = 1, map(), map('a', 1)) AS c5,
    if(number = 1, toUUID('61f0c4045cb311e7907ba6006ad3dba0'), NULL) AS c6,
    multiIf(number = 1, toLowCardinality('a'), toLowCardinality('b')) AS c7,
    if(number = 1, toIPv4(1), toIPv6('::1')) AS c8
FROM numbers(3);
SELECT
    if(true, number, 0) AS c1,
    coalesce(toNullable(true), false) AS c2,
    greatest(toDateTime(1), toDateTime64(2, 3)) AS c3,
    greatest(toDate(1), NULL) AS c4,
    greatest(number, 1) AS c5,
    greatest(toInt64(number) - 5, 0) AS c6,
    least(toUInt32(number), 0.5) AS c7,
    greatest(number, 1, 2) AS c8
FROM numbers(3);
SELECT
    CASE WHEN number = 1 THEN 1 END AS c1,
    CASE number WHEN 1 THEN 1.5 WHEN 2 THEN 2 ELSE NULL END AS c2,
    CASE 'a'::Enum('a'=1) WHEN 'a' THEN 1 ELSE 0 END AS c3,
    transform('a'::Enum('a'=1), ['a'], [5], 0) AS c4,
    transform(toDate(1), [toDate(1)], ['x'], 'y') AS c5,
    transform(1.5, [1.5], ['x'], 'y') AS c6,
    true AND number = 1 AS c7,
    toUInt8(number = 1) + true AS c8
FROM numbers(3);
SELECT
    (number = 1) * 2 AS c1,
    NOT (number = 1) AS c2,
    toBool(number) OR false AS c3,
    toString(true) AS c4,
    toBool('true') = 1 AS c5
FROM numbers(3);
SELECT greatest(number - 5, 0.5) FROM numbers(3);
SELECT least(number, 0.5) FROM numbers(3);
SELECT
    toString(toNullable(toLowCardinality('a'))) AS c1,
    toString(toLowCardinality(toString(number))) AS c2,
    toDate(toLowCardinality('2024-01-01')) AS c3,
    toLowCardinality(toString(number)) || 'x' AS c4,
    upper(toLowCardinality(toNullable(toString(number)))) AS c5,
    toLowCardinality(toString(number)) LIKE '1' AS c6,
    empty(toLowCardinality(toString(number))) AS c7,
    cityHash64(toLowCardinality(toString(number))) AS c8
FROM numbers(3);
SELECT
    (toLowCardinality(toString(number)), 1) AS c1,
    [toLowCardinality(toString(number))] AS c2,
    map(toLowCardinality(toString(number)), 1)['1'] AS c3,
    mapKeys(map(toLowCardinality(toString(number)), 1)) AS c4,
    map('a', toLowCardinality(toString(number)))['a'] AS c5,
    assumeNotNull(toLowCardinality(toNullable(toString(number)))) AS c6,
    isNotNull(toLowCardinality(toNullable(toString(number)))) AS c7,
    toUInt8OrZero(toLowCardinality(toString(number))) AS c8
FROM numbers(3);
SELECT
    greatest(toLowCardinality(toString(number)), '1') AS c1,
    transform(toLowCardinality(toString(number)), ['1'], ['a'], 'b') AS c2,
    arrayConcat([toLowCardinality('a')], [toLowCardinality('b')]) AS c3,
    arrayDistinct([toLowCardinality('a')]) AS c4,
    arraySlice([toLowCardinality('a')], 1) AS c5,
    arrayPushBack([toLowCardinality('a')], 'b') AS c6,
    arrayZip([toLowCardinality('a')]) AS c7,
    mapFromArrays([toLowCardinality('a')], [1]) AS c8
FROM numbers(3);
SELECT
    mapFilter((k, v)->1, map(toLowCardinality('a'), 1)) AS c1,
    mapConcat(map(toLowCardinality('a'), 1), map(toLowCardinality('b'), 1)) AS c2,
    mapUpdate(map(toLowCardinality('a'), 1), map(toLowCardinality('b'), 1)) AS c3,
    mapApply((k, v)->(k, v), map(toLowCardinality('a'), 1)) AS c4,
    mapSort(map(toLowCardinality('a'), 1)) AS c5,
    NOT toLowCardinality(number = 1) AS c6,
    toTypeName(toLowCardinality('a')) AS c7,
    toLowCardinality(toString(number)) = toLowCardinality('1') AS c8
FROM numbers(3);
SELECT
    domain(toLowCardinality(toString(number))) AS c1,
    toFixedString(toLowCardinality(toString(number)), 2) AS c2,
    throwIf(toLowCardinality(number = 9)) AS c3,
    toJSONString(toLowCardinality(toString(number))) AS c4
FROM numbers(3);
SELECT
    -(1::SimpleAggregateFunction(max, Int8)) AS c1,
    round(1.5::SimpleAggregateFunction(max, Float64)) AS c2,
    greatest(1::SimpleAggregateFunction(max, UInt8), 2) AS c3,
    toString(1::SimpleAggregateFunction(max, UInt8)) AS c4,
    toDateTime(5)::SimpleAggregateFunction(max, DateTime) + 1 AS c5,
    toDateTime(5)::SimpleAggregateFunction(max, DateTime) + INTERVAL 1 DAY AS c6,
    toStartOfHour(toDateTime(5)::SimpleAggregateFunction(max, DateTime)) AS c7,
    ifNull(1::SimpleAggregateFunction(max, Nullable(UInt8)), 0) AS c8;
SELECT
    coalesce(1::SimpleAggregateFunction(max, UInt8), 0) AS c1,
    nullIf(1::SimpleAggregateFunction(max, UInt8), 0) AS c2,
    arraySort([1]::SimpleAggregateFunction(groupArrayArray, Array(UInt8))) AS c3,
    arrayDistinct([1]::SimpleAggregateFunction(groupArrayArray, Array(UInt8))) AS c4,
    lower('a'::SimpleAggregateFunction(any, String)) AS c5,
    abs(1::SimpleAggregateFunction(max, Int8)) AS c6,
    toUInt8(1::SimpleAggregateFunction(max, UInt8)) AS c7,
    assumeNotNull(1::SimpleAggregateFunction(max, UInt8)) AS c8;
SELECT
    round(toDecimal64(1.5, 1)::SimpleAggregateFunction(max, Decimal64(1))) AS c1,
    toDecimal64(1.5, 1)::SimpleAggregateFunction(max, Decimal64(1)) * 2 AS c2,
    toNullable(1::SimpleAggregateFunction(max, UInt8)) AS c3;
