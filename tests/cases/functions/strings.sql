-- Strings: cutting, searching, regular expressions, splitting, encoding and readable numbers.
SELECT
    (length(s), lengthUTF8(s), empty(s), notEmpty(s), ascii(s)) AS c1,
    (lower(s), upper(s), lowerUTF8(s), upperUTF8(s), initcap(s), reverseUTF8(s)) AS c2,
    (substringUTF8(s, 2), substringUTF8(s, -2), substringUTF8(s, 2, -1), substringUTF8(s, -7, 3)) AS c3,
    (leftUTF8(s, 2), leftUTF8(s, -2), rightUTF8(s, 2), rightUTF8(s, -2), right(s, 0)) AS c4,
    (leftPadUTF8(s, 7, 'xy'), rightPadUTF8(s, 3), trim(s), ltrim(s), trimRight(s, 'c. ')) AS c5,
    (substringIndex(s, '.', 2), substringIndex(s, '.', -1), repeat(s, 2), replaceAll(s, '.', '--'), replaceOne(s, 'l', ''), translate(s, 'lo', 'L')) AS c6,
    (position(s, 'l'), position(s, 'l', 4), position(s, ''), positionUTF8(s, 'м'), positionCaseInsensitiveUTF8(s, 'ПР'), locate('b', s), countSubstrings(s, '.')) AS c7,
    (startsWith(s, 'a'), endsWith(s, 'lo'), hasToken(s, 'b'), multiSearchAny(s, ['ll', '22']), multiSearchAllPositions(s, ['b', 'a']), multiSearchFirstIndex(s, ['c', 'b']), editDistanceUTF8(s, 'hallo')) AS c8
FROM values('s String', '', 'hello', ' Привет, мир ', 'a.b.c', 'a1b22');
SELECT
    (s LIKE '', s LIKE '%', s LIKE 'h%o', s LIKE '%b%2', s LIKE 'a_b%', s NOT LIKE '%.%', s ILIKE '%пРИ%', s ILIKE 'H_LLO', s LIKE s) AS c1,
    (match(s, '^\\w+$'), match(s, '(?i)МИР'), match(s, '[\\d.]'), extract(s, '\\d+'), extractAll(s, '[a-z](\\d)'), countMatches(s, '\\d*'), multiMatchAny(s, ['^h', '2$'])) AS c2,
    (replaceRegexpAll(s, '(\\d+)', '<\\1>'), replaceRegexpOne(s, '[aeiou]', '\\0\\0'), replaceRegexpAll(s, '^\\s+|\\s+$', '')) AS c3,
    (splitByChar('.', s), splitByString(', ', s), splitByRegexp('\\d+', s), splitByWhitespace(s), splitByNonAlpha(s), alphaTokens(s), tokens(s), ngrams(s, 4), splitByChar('.', s, 2)) AS c4,
    (hex(s), unhex(hex(s)), base64Encode(s), base64Decode(base64Encode(s)), base64URLEncode(s), bin(left(s, 1))) AS c5,
    concat(s, '-', length(s), [1]) AS c6,
    concat_ws('/', s, 1) AS c7,
    format('{1} {0} {{}}', s, 2) AS c8
FROM values('s String', '', 'hello', ' Привет, мир ', 'a.b.c', 'a1b22');
SELECT
    concat() AS c1,
    concat([1], [300]) AS c2,
    concat((1, 2), (3, 4)) AS c3,
    concat('a', NULL) AS c4,
    empty(toFixedString('', 2)) AS c5,
    lower(toFixedString('A', 2)) AS c6,
    upperUTF8('straße') AS c7,
    substring('abc'::Enum('abc' = 1), 2) AS c8;
SELECT
    space(2) AS c1,
    startsWith([1, 2], [1]) AS c2,
    toValidUTF8('a\xff\xffb') AS c3,
    isValidUTF8('\xff') AS c4,
    appendTrailingCharIfAbsent('a', '/') AS c5,
    firstLine('a\r\nb') AS c6,
    basename('/a/b') AS c7,
    overlay('hello', 'XX', 2) AS c8;
SELECT
    tryBase64Decode('!') AS c1,
    char(65, 66) AS c2,
    encodeXMLComponent('<a&">') AS c3,
    arrayStringConcat([1, NULL, 2], '-') AS c4,
    arrayStringConcat([]) AS c5,
    splitByString('', 'abc') AS c6;
SELECT length(1);
SELECT lpad('abc', -1);
SELECT repeat('a', 2000000);
SELECT format('{} {}', 1);
SELECT base64Decode('!');
SELECT splitByChar('ab', 'x');
SELECT hasToken('a b', 'a b');
SELECT
    'a\nb' LIKE 'a_b' AS c1,
    'é' LIKE '_' AS c2,
    'a\\b' LIKE 'a\\b' AS c3,
    'a%' LIKE 'a\\%' AS c4,
    'a<b' LIKE '_<_' AS c5,
    'a'::Enum('a' = 1) LIKE 'a' AS c6,
    match('a\nb', 'a.b') AS c7,
    match('é', '\\w') AS c8;
SELECT
    match('a{', 'a{') AS c1,
    match('a[', '[[]') AS c2,
    match('-', '[\\w-]') AS c3,
    match('a.b', '\\Qa.\\E') AS c4,
    match('a b', '\\bb') AS c5,
    match('я', '\\p{Cyrillic}') AS c6,
    extractAll('a1b22', '\\d*') AS c7,
    extractGroups('a=1', '(\\w)=(\\d)') AS c8;
SELECT
    extractAllGroups('a=1,b=2', '(\\w)=(\\d)') AS c1,
    extractAllGroupsHorizontal('a=1,b=2', '(\\w)=(\\d)') AS c2,
    regexpExtract('100-200', '(\\d+)-(\\d+)', 2) AS c3,
    replaceRegexpAll('abc', 'x*', '-') AS c4,
    replaceRegexpAll('abc', 'b*', '-') AS c5,
    replaceRegexpAll('abc', '$', '-') AS c6,
    replaceRegexpAll('abc', '.*', '-') AS c7,
    regexpQuoteMeta('a.b-c:d/e') AS c8;
SELECT 'a' LIKE 'a\\';
SELECT 1 LIKE '1';
SELECT match('a', '(');
SELECT regexpExtract('a', '(a)', 2);
SELECT replaceRegexpAll('abc', 'b', '\\2');
SELECT
    hex(0) AS c1,
    hex(256) AS c2,
    hex(-1) AS c3,
    hex(1.5) AS c4,
    hex(toDecimal32(1, 1)) AS c5,
    hex(toDate(1)) AS c6,
    hex(toUUID('61f0c4045cb311e7907ba6006ad3dba0')) AS c7,
    hex(toIPv6('::1')) AS c8
FROM numbers(3);
SELECT
    hex(unhex('abc')) AS c1,
    bin(5) AS c2,
    unbin('1100001') AS c3,
    formatReadableSize(1023) AS c4,
    formatReadableSize(-123456789) AS c5,
    formatReadableDecimalSize(1234) AS c6,
    formatReadableQuantity(1234567) AS c7,
    formatReadableQuantity(5) AS c8
FROM numbers(3);
SELECT
    formatReadableSize(1152) AS c1,
    formatReadableQuantity(1125) AS c2,
    formatReadableSize(nan) AS c3,
    formatReadableTimeDelta(100000000) AS c4,
    formatReadableTimeDelta(0) AS c5,
    formatReadableTimeDelta(-61.5) AS c6,
    formatReadableTimeDelta(3661, 'minutes') AS c7,
    formatReadableTimeDelta(1.5, 'seconds', 'milliseconds') AS c8
FROM numbers(3);
SELECT
    bar(5.3, 0, 10, 10) AS c1,
    bar(number, 0, 2, 3) AS c2,
    visibleWidth('привет') AS c3
FROM numbers(3);
SELECT hex([1]) FROM numbers(3);
SELECT bar(1, 0, 10, 0) FROM numbers(3);
SELECT
    hasAnyTokens('a b', ['a', 'c']) AS c1,
    hasAllTokens('a b', 'b a') AS c2,
    hasAllTokens('a b', ['a', 'c']) AS c3,
    hasAllTokens('a b', '') AS c4;
