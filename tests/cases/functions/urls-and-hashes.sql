-- URLs, IP addresses, UUIDs and hashes.
SELECT
    protocol(u) AS c1,
    domain(u) AS c2,
    domainWithoutWWW(u) AS c3,
    topLevelDomain(u) AS c4,
    port(u) AS c5,
    port(u, toUInt16(80)) AS c6,
    path(u) AS c7,
    pathFull(u) AS c8
FROM values('u String', 'https://www.a.b.co.uk:8080/x/y/?q=1&r&s=a%20b#f?g=2', 'https://u:p@ex.com/', 'www.ex.com/p?x', '//ex.com', '/a/b#c', 'localhost:80/a', 'http://1.2.3.4/', 'http://ex.com?q=/b', 'mailto:a@b.c', '');
SELECT
    queryString(u) AS c1,
    fragment(u) AS c2,
    queryStringAndFragment(u) AS c3,
    cutWWW(u) AS c4,
    cutQueryString(u) AS c5,
    cutFragment(u) AS c6,
    cutQueryStringAndFragment(u) AS c7,
    extractURLParameter(u, 'q') AS c8
FROM values('u String', 'https://www.a.b.co.uk:8080/x/y/?q=1&r&s=a%20b#f?g=2', 'https://u:p@ex.com/', 'www.ex.com/p?x', '//ex.com', '/a/b#c', 'localhost:80/a', 'http://1.2.3.4/', 'http://ex.com?q=/b', 'mailto:a@b.c', '');
SELECT
    extractURLParameters(u) AS c1,
    extractURLParameterNames(u) AS c2,
    cutURLParameter(u, 'q') AS c3,
    cutURLParameter(u, ['s', 'g']) AS c4,
    URLHierarchy(u) AS c5,
    URLPathHierarchy(u) AS c6,
    encodeURLComponent(u) AS c7,
    decodeURLComponent(u) AS c8
FROM values('u String', 'https://www.a.b.co.uk:8080/x/y/?q=1&r&s=a%20b#f?g=2', 'https://u:p@ex.com/', 'www.ex.com/p?x', '//ex.com', '/a/b#c', 'localhost:80/a', 'http://1.2.3.4/', 'http://ex.com?q=/b', 'mailto:a@b.c', '');
SELECT
    encodeURLFormComponent('a b+é') AS c1,
    decodeURLFormComponent('a+b%zz') AS c2,
    IPv4NumToString(16909060) AS c3,
    IPv4StringToNum('1.2.3.4') AS c4,
    IPv4StringToNumOrNull('x') AS c5,
    IPv6NumToString(IPv6StringToNum('1.2.3.4')) AS c6,
    IPv4ToIPv6(toIPv4(1)) AS c7,
    isIPv4String('1.2.3.4') AS c8;
SELECT
    isIPv6String('1.2.3.4') AS c1,
    isIPAddressInRange('1.2.3.4', '1.2.0.0/16') AS c2,
    isIPAddressInRange('::1', '1.2.0.0/16') AS c3,
    IPv4CIDRToRange(toIPv4('1.2.3.4'), 16) AS c4,
    IPv6CIDRToRange(toIPv6('1:2:3::4'), 32) AS c5,
    UUIDNumToString(UUIDStringToNum('61f0c404-5cb3-11e7-907b-a6006ad3dba0')) AS c6,
    UUIDv7ToDateTime(toUUID('018f05c9-4ab8-7b86-b64e-c9f03fbd45d1')) AS c7;
SELECT IPv4StringToNum('x');
SELECT isIPAddressInRange('x', '1.2.0.0/16');
SELECT
    intHash32(number) AS c1,
    intHash64(-1) AS c2,
    hex(MD5('a')) AS c3,
    hex(SHA1('a')) AS c4,
    hex(SHA224('a')) AS c5,
    hex(SHA256('a')) AS c6,
    CRC32('a') AS c7,
    jumpConsistentHash(number * 1000, 10) AS c8
FROM numbers(3);
SELECT
    cityHash64(toNullable(1)) AS c1
FROM numbers(3);
SELECT intHash32(1.5) FROM numbers(3);
SELECT
    cityHash64(number) AS c1,
    cityHash64(repeat('abc', number * 30)) AS c2,
    cityHash64(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    cityHash64() AS c4,
    cityHash64([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    cityHash64([1, NULL]) AS c6
FROM numbers(3);
SELECT
    sipHash64(number) AS c1,
    sipHash64(repeat('abc', number * 30)) AS c2,
    sipHash64(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    sipHash64() AS c4,
    sipHash64([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    sipHash64([1, NULL]) AS c6
FROM numbers(3);
SELECT
    hex(sipHash128(number)) AS c1,
    hex(sipHash128(repeat('abc', number * 30))) AS c2,
    hex(sipHash128(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1'))) AS c3,
    hex(sipHash128()) AS c4,
    hex(sipHash128([1, 2], ('a', [[1]]), map(1, 2))) AS c5,
    hex(sipHash128([1, NULL])) AS c6
FROM numbers(3);
SELECT
    halfMD5(number) AS c1,
    halfMD5(repeat('abc', number * 30)) AS c2,
    halfMD5(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    halfMD5() AS c4,
    halfMD5([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    halfMD5([1, NULL]) AS c6
FROM numbers(3);
SELECT
    xxHash32(number) AS c1,
    xxHash32(repeat('abc', number * 30)) AS c2,
    xxHash32(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    xxHash32() AS c4,
    xxHash32([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    xxHash32([1, NULL]) AS c6
FROM numbers(3);
SELECT
    xxHash64(number) AS c1,
    xxHash64(repeat('abc', number * 30)) AS c2,
    xxHash64(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    xxHash64() AS c4,
    xxHash64([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    xxHash64([1, NULL]) AS c6
FROM numbers(3);
SELECT
    murmurHash2_32(number) AS c1,
    murmurHash2_32(repeat('abc', number * 30)) AS c2,
    murmurHash2_32(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    murmurHash2_32() AS c4,
    murmurHash2_32([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    murmurHash2_32([1, NULL]) AS c6
FROM numbers(3);
SELECT
    murmurHash2_64(number) AS c1,
    murmurHash2_64(repeat('abc', number * 30)) AS c2,
    murmurHash2_64(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    murmurHash2_64() AS c4,
    murmurHash2_64([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    murmurHash2_64([1, NULL]) AS c6
FROM numbers(3);
SELECT
    murmurHash3_32(number) AS c1,
    murmurHash3_32(repeat('abc', number * 30)) AS c2,
    murmurHash3_32(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    murmurHash3_32() AS c4,
    murmurHash3_32([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    murmurHash3_32([1, NULL]) AS c6
FROM numbers(3);
SELECT
    murmurHash3_64(number) AS c1,
    murmurHash3_64(repeat('abc', number * 30)) AS c2,
    murmurHash3_64(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    murmurHash3_64() AS c4,
    murmurHash3_64([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    murmurHash3_64([1, NULL]) AS c6
FROM numbers(3);
SELECT
    hex(murmurHash3_128(number)) AS c1,
    hex(murmurHash3_128(repeat('abc', number * 30))) AS c2,
    hex(murmurHash3_128(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1'))) AS c3,
    hex(murmurHash3_128()) AS c4,
    hex(murmurHash3_128([1, 2], ('a', [[1]]), map(1, 2))) AS c5,
    hex(murmurHash3_128([1, NULL])) AS c6
FROM numbers(3);
SELECT
    farmFingerprint64(number) AS c1,
    farmFingerprint64(repeat('abc', number * 30)) AS c2,
    farmFingerprint64(-1, 1.5, toDate(1), toDecimal32(1, 1), toUUID('61f0c4045cb311e7907ba6006ad3dba0'), toIPv4(1), toIPv6('::1')) AS c3,
    farmFingerprint64() AS c4,
    farmFingerprint64([1, 2], ('a', [[1]]), map(1, 2)) AS c5,
    farmFingerprint64([1, NULL]) AS c6
FROM numbers(3);
