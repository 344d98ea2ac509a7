-- Comparisons, logic, conditionals and NULL.
SELECT
    1 = '1' AS c1,
    1 < '300' AS c2,
    toDate(1) = '1970-01-02' AS c3,
    toDateTime(86400) = '1970-01-02' AS c4,
    toDateTime(1) = '1970-01-01T00:00:01Z' AS c5,
    toDateTime(1) = 1 AS c6,
    toDateTime64(1.5, 3) = 1.5 AS c7,
    toDateTime64(1.5, 3) > 1 AS c8;
SELECT
    toDate(1) = toDateTime(54000, 'Asia/Tokyo') AS c1,
    'a'::Enum('a' = 1) = 'b' AS c2,
    'a'::Enum('a' = 1) != 'b' AS c3,
    'a'::Enum('a' = 1) = materialize('a') AS c4,
    'b'::Enum('b' = 1, 'a' = 2) < 'a' AS c5,
    toFixedString('a', 2) = 'a' AS c6,
    (1, 2) < (1, 3) AS c7,
    (1, NULL) = (1, 2) AS c8;
SELECT
    (1, NULL) = (2, 2) AS c1,
    (1, NULL) < (2, 2) AS c2,
    [1, NULL] = [1, NULL] AS c3,
    [1] < [1.5] AS c4,
    (1, toDate(1)) = (1, '1970-01-02') AS c5,
    toDecimal32(1.5, 1) = 1.5 AS c6,
    toDecimal32(1.5, 1) < toDecimal128(1.51, 2) AS c7,
    toDecimal64(1.5, 10) < 10000000000000 AS c8;
SELECT
    toUUID('61f0c4045cb311e7907ba6006ad3dba0') = '61f0c404-5cb3-11e7-907b-a6006ad3dba0' AS c1,
    true = 'true' AS c2,
    map(1, 2) = map(1, 2) AS c3,
    toIPv4(1) = toIPv6('::ffff:0.0.0.1') AS c4,
    NULL <=> NULL AS c5,
    1 <=> NULL AS c6,
    toFloat32(0.1) = 0.1 AS c7,
    nan = nan AS c8;
SELECT
    nan != nan AS c1,
    nan <= 1 AS c2,
    9007199254740993 > 9007199254740992.0 AS c3;
SELECT 1 = 'a';
SELECT 1 = '1.5';
SELECT 1 = materialize('1');
SELECT toDate(1) = '1970-01-02 00:00:00';
SELECT toDate(1) = 'x';
SELECT toDate(1) = 1;
SELECT 'a'::Enum('a' = 1) < 'b';
SELECT (1, 2) = (1, 2, 3);
SELECT [1] = ['a'];
SELECT toUUID('61f0c4045cb311e7907ba6006ad3dba0') = 1;
SELECT
    number > -1 AS c1,
    1 < number AS c2,
    number <= 1.5 AS c3,
    number != toInt8(number - 1) AS c4,
    toString(number) >= '1' AS c5,
    toLowCardinality(toString(number)) = '1' AS c6,
    nullIf(number, 1) = 2 AS c7,
    nullIf(number, 1) <=> nullIf(number, 1) AS c8
FROM numbers(3);
SELECT
    a AND b AS c1,
    a OR b AS c2,
    xor(a, b) AS c3,
    NOT a AS c4,
    a AND true AS c5,
    if(a, 'y', 'n') AS c6,
    if(a, b, 300) AS c7,
    multiIf(a, 'a', b, 'b', NULL) AS c8
FROM values('a Nullable(UInt8), b Nullable(UInt8)', (0, 0), (0, 2), (0, NULL), (2, 2), (2, NULL), (NULL, NULL), (NULL, 0));
SELECT
    coalesce(a, b, -1) AS c1,
    ifNull(a, b) AS c2,
    nullIf(a, b) AS c3,
    greatest(a, b) AS c4,
    least(a, b, 1) AS c5,
    isZeroOrNull(a) AS c6,
    assumeNotNull(a) AS c7,
    a IS NOT NULL AS c8
FROM values('a Nullable(UInt8), b Nullable(UInt8)', (0, 0), (0, 2), (0, NULL), (2, 2), (2, NULL), (NULL, NULL), (NULL, 0));
SELECT
    CASE a WHEN 0 THEN 'zero' WHEN 2 THEN 'two' END AS c1,
    CASE a WHEN b THEN 1 ELSE 0 END AS c2,
    transform(a, [0, 2], ['x', 'y'], 'z') AS c3,
    transform(assumeNotNull(b), [0], [300]) AS c4,
    firstNonDefault(a, b) AS c5,
    if(a, (1, 2), NULL) AS c6,
    if(a, [b], []) AS c7
FROM values('a Nullable(UInt8), b Nullable(UInt8)', (0, 0), (0, 2), (0, NULL), (2, 2), (2, NULL), (NULL, NULL), (NULL, 0));
SELECT
    or(number, 2.5) AS c1,
    if(number = 1, 'a', toString(number)) AS c2,
    if(number = 1, 1.5, 2) AS c3,
    if(number = 1, -1, toInt64(number)) AS c4,
    if(number = 1, toDate(1), toDateTime(1)) AS c5,
    if(number = 1, toLowCardinality('a'), 'b') AS c6,
    if(NULL, 1, 1000) AS c7,
    if(number = 0, 0, intDiv(4, number)) AS c8
FROM numbers(3);
SELECT
    CASE toLowCardinality(toString(number)) WHEN '0' THEN 'a' ELSE 'b' END AS c1,
    transform(toString(number), ['1', '1'], [5, 6], 0) AS c2,
    transform(number, [-1, 1], ['a', 'b'], 'c') AS c3,
    greatest(1, NULL) AS c4,
    greatest(nan, 1) AS c5,
    least(1, nan) AS c6,
    greatest('a', toString(number)) AS c7,
    greatest(toDate(1), toDateTime(1)) AS c8
FROM numbers(3);
SELECT
    coalesce(NULL, 1, 300) AS c1,
    coalesce() AS c2,
    ifNull(toNullable(number), -1) AS c3,
    ifNull(toLowCardinality(toNullable(toString(number))), 'a') AS c4,
    nullIf(toLowCardinality(toString(number)), '1') AS c5,
    toNullable(toLowCardinality('a')) AS c6,
    length(toLowCardinality('a')) AS c7,
    concat(toLowCardinality('a'), materialize('a')) AS c8
FROM numbers(3);
SELECT
    splitByChar(',', materialize(NULL::Nullable(String))) AS c1,
    throwIf(number = 3) AS c2,
    ignore(NULL) AS c3,
    sleep(0) AS c4,
    toTypeName(materialize(toLowCardinality('a'))) AS c5,
    isConstant(1) AS c6,
    defaultValueOfTypeName('Date32') AS c7,
    currentDatabase() AS c8
FROM numbers(3);
SELECT
    rowNumberInAllBlocks() AS c1,
    toTypeName((rand(), rand64(), randCanonical(), randConstant(), randUniform(1, 2), generateUUIDv4(), now(), now64(), today())) AS c2
FROM numbers(3);
SELECT not 'a' FROM numbers(3);
SELECT and(1) FROM numbers(3);
SELECT if(number, 1, 2) FROM numbers(3);
SELECT multiIf(1, 2) FROM numbers(3);
SELECT greatest(1, 'a') FROM numbers(3);
SELECT throwIf(number = 2, 'two') FROM numbers(3);
SELECT sleep(4) FROM numbers(3);
SELECT noSuchFunction(1) FROM numbers(3);
