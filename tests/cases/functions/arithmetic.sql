-- Arithmetic, rounding, mathematics and bits.
SELECT
    a + a AS c1,
    a - c AS c2,
    b * d AS c3,
    c * c AS c4,
    e + 1 AS c5,
    e - f AS c6,
    f * 2 AS c7,
    1 - a AS c8
FROM values('a UInt8, b Int8, c UInt32, d Int32, e UInt64, f Int64, g Float32', (200, -7, 4000000000, -2000000000, 18446744073709551615, -9223372036854775807, 1.5), (3, 100, 7, 5, 10, 3, -0.1));
SELECT
    g + g AS c1,
    a / b AS c2,
    -a AS c3,
    -e AS c4,
    abs(b) AS c5,
    abs(f) AS c6,
    intDiv(a, b) AS c7,
    intDiv(c, d) AS c8
FROM values('a UInt8, b Int8, c UInt32, d Int32, e UInt64, f Int64, g Float32', (200, -7, 4000000000, -2000000000, 18446744073709551615, -9223372036854775807, 1.5), (3, 100, 7, 5, 10, 3, -0.1));
SELECT
    intDiv(e, 7) AS c1,
    intDiv(f, 7) AS c2,
    intDiv(d, c) AS c3,
    intDiv(c, 1000) AS c4,
    intDiv(d, 2) AS c5,
    a % b AS c6,
    c % d AS c7,
    d % c AS c8
FROM values('a UInt8, b Int8, c UInt32, d Int32, e UInt64, f Int64, g Float32', (200, -7, 4000000000, -2000000000, 18446744073709551615, -9223372036854775807, 1.5), (3, 100, 7, 5, 10, 3, -0.1));
SELECT
    e % f AS c1,
    f % 10 AS c2,
    e % 10 AS c3,
    c % 7 AS c4,
    g % 1 AS c5,
    pmod(d, 7) AS c6,
    pmod(b, -3) AS c7,
    toInt128(f) * f AS c8
FROM values('a UInt8, b Int8, c UInt32, d Int32, e UInt64, f Int64, g Float32', (200, -7, 4000000000, -2000000000, 18446744073709551615, -9223372036854775807, 1.5), (3, 100, 7, 5, 10, 3, -0.1));
SELECT
    toUInt256(e) * e AS c1,
    intDiv(toInt256(f), b) AS c2,
    toUInt128(e) % 1000 AS c3,
    gcd(a, d) AS c4,
    lcm(a, 6) AS c5,
    intDivOrZero(a, a - 3) AS c6,
    moduloOrNull(d, a - 3) AS c7,
    divideOrNull(g, a - 3) AS c8
FROM values('a UInt8, b Int8, c UInt32, d Int32, e UInt64, f Int64, g Float32', (200, -7, 4000000000, -2000000000, 18446744073709551615, -9223372036854775807, 1.5), (3, 100, 7, 5, 10, 3, -0.1));
SELECT
    intDiv(a, nullIf(a - 3, 0)) AS c1,
    greatest(a, b) AS c2,
    least(e, f) AS c3,
    greatest(g, 0) AS c4,
    bitAnd(b, c) AS c5,
    bitOr(a, d) AS c6,
    bitXor(e, 255) AS c7,
    bitNot(b) AS c8
FROM values('a UInt8, b Int8, c UInt32, d Int32, e UInt64, f Int64, g Float32', (200, -7, 4000000000, -2000000000, 18446744073709551615, -9223372036854775807, 1.5), (3, 100, 7, 5, 10, 3, -0.1));
SELECT
    bitShiftLeft(a, 1) AS c1,
    bitShiftRight(d, 3) AS c2,
    bitRotateLeft(a, 3) AS c3,
    bitCount(d) AS c4,
    bitTest(c, 2) AS c5,
    byteSwap(c) AS c6,
    sign(d) AS c7,
    round(d, -9) AS c8
FROM values('a UInt8, b Int8, c UInt32, d Int32, e UInt64, f Int64, g Float32', (200, -7, 4000000000, -2000000000, 18446744073709551615, -9223372036854775807, 1.5), (3, 100, 7, 5, 10, 3, -0.1));
SELECT
    round(a, -2) AS c1,
    floor(b, -1) AS c2,
    ceil(c, -3) AS c3,
    round(e, -1) AS c4,
    round(g) AS c5
FROM values('a UInt8, b Int8, c UInt32, d Int32, e UInt64, f Int64, g Float32', (200, -7, 4000000000, -2000000000, 18446744073709551615, -9223372036854775807, 1.5), (3, 100, 7, 5, 10, 3, -0.1));
SELECT
    intDiv(7.5, 2) AS c1,
    intDiv(7, 2.5) AS c2,
    intDivOrZero(toInt8(-128), -1) AS c3,
    7.5 % 0 AS c4,
    1 / 0 AS c5,
    true + true AS c6,
    toIPv4(1) + 1 AS c7,
    NULL + 1 AS c8;
SELECT intDiv(1, 0);
SELECT intDiv(100, 0.1);
SELECT intDiv(toInt8(-128), -1);
SELECT 7 % 0;
SELECT toUInt128(1) + 1.5;
SELECT 'a' + 1;
SELECT plus(1);
SELECT gcd(0, 1);
SELECT
    toDecimal32(1.5, 2) + 1 AS c1,
    toDecimal32(1.5, 2) * toDecimal64(2, 3) AS c2,
    toDecimal64(1.5, 4) / toDecimal32(7, 3) AS c3,
    1 / toDecimal32(3, 2) AS c4,
    toDecimal32(7.51, 2) % 2 AS c5,
    intDiv(toDecimal64(7.5, 2), toDecimal32(0.2, 1)) AS c6,
    intDiv(toDecimal32(7.5, 2), 2.0) AS c7,
    -(1::Decimal(5, 2)) AS c8;
SELECT
    toDecimal32(1, 2) * 1.5 AS c1,
    toDecimal128(1.25, 2) - toDecimal32(3.125, 3) AS c2,
    toDecimal128(10, 2) / 3 AS c3,
    toDecimal256('1.5', 30) * toDecimal64(2.5, 10) AS c4,
    divideDecimal(toDecimal64(1, 2), toDecimal64(3, 4)) AS c5,
    multiplyDecimal(toDecimal64(1.5, 2), toDecimal64(3, 4), 1) AS c6,
    round(1.55::Decimal(5, 2), 1) AS c7,
    round(toDecimal128(-2.5, 3)) AS c8;
SELECT
    roundBankers(toDecimal32(2.5, 1)) AS c1,
    floor(toDecimal64(-1.01, 2), 1) AS c2,
    greatest(toDecimal32(1, 1), 2.5) AS c3,
    abs(toDecimal64(-1.5, 1)) AS c4;
SELECT toDecimal32(1.5, 2) / toDecimal64(7, 3);
SELECT toDecimal32(1, 2) / 0;
SELECT toDecimal32(1, 5) * toDecimal32(1, 5);
SELECT toDecimal32(9999999, 2) * 1000;
SELECT toDecimal32(1, 2) + 10000000000;
SELECT
    (1, 2) + (3, 4) AS c1,
    (1, 2) * 2 AS c2,
    (1, 2) * (3, 4) AS c3,
    -(1, 2) AS c4,
    [1, 2] + [3, 4] AS c5,
    [1, 2] / 2 AS c6,
    tupleDivide((1, 2), (4, 8)) AS c7;
SELECT [1, 2] + 1;
SELECT [1] + [1, 2];
SELECT
    round(2.5) AS c1,
    round(25, -1) AS c2,
    round(-25, -1) AS c3,
    round(255, -1) AS c4,
    round(toFloat32(1.255), 2) AS c5,
    round(1.5, 400) AS c6,
    round(1234.5678, -2) AS c7,
    round(1.555, number) AS c8
FROM numbers(3);
SELECT
    trunc(-1.5) AS c1,
    roundBankers(25, -1) AS c2,
    roundToExp2(-5) AS c3,
    roundToExp2(5.5) AS c4,
    roundToExp2(100) AS c5,
    roundDuration(100) AS c6,
    roundAge(number * 15) AS c7,
    roundDown(5, [1, 3, 300]) AS c8
FROM numbers(3);
SELECT
    sqrt(2) AS c1,
    round(exp(1), 12) AS c2,
    log(10) AS c3,
    log2(8) AS c4,
    log10(1000) AS c5,
    pow(2, 0.5) AS c6,
    exp10(2) AS c7,
    exp2(10) AS c8
FROM numbers(3);
SELECT
    cbrt(27) AS c1,
    sin(1) AS c2,
    atan2(1, 2) AS c3,
    tanh(1) AS c4,
    sigmoid(1) AS c5,
    erf(1) AS c6,
    pi() AS c7,
    degrees(1) AS c8
FROM numbers(3);
SELECT
    radians(1) AS c1,
    hypot(3, 4) AS c2,
    intExp2(64) AS c3,
    intExp10(3) AS c4,
    factorial(20) AS c5,
    isNaN(0 / 0) AS c6,
    isFinite(1 / 0) AS c7,
    ifNotFinite(1 / number, 0) AS c8
FROM numbers(3);
SELECT
    widthBucket(10.15, -8.6, 23, 18) AS c1,
    countDigits(toDecimal32(1, 2)) AS c2,
    clamp(number, 1, 1) AS c3,
    max2(1, -2) AS c4
FROM numbers(3);
SELECT round(1.5, 1.0) FROM numbers(3);
SELECT factorial(21) FROM numbers(3);
SELECT
    bitShiftLeft(1, 8) AS c1,
    bitShiftLeft(1, toUInt64(10)) AS c2,
    bitShiftRight(-8, 8) AS c3,
    bitTestAll(5, 0, 2) AS c4,
    bitTestAny(5, 1) AS c5,
    bitCount('a') AS c6,
    bitHammingDistance(1, 2) AS c7,
    bitmaskToArray(-128) AS c8;
SELECT
    bitmaskToList(50) AS c1,
    bitPositionsToArray(50) AS c2;
SELECT bitAnd(1.5, 1);
SELECT bitShiftLeft(1, -1);
SELECT bitTest(5, 8);
