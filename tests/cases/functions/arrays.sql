-- Arrays, lambdas, maps and tuples.
SELECT
    (a[1], a[i], a[-2], arrayElementOrNull(a, i), ['x', 'y'][i]) AS c1,
    (length(a), empty(a), has(a, 1), has(a, i), has([1, 2], i), indexOf(a, 1), indexOf([0, 2], i), countEqual(a, 0)) AS c2,
    (hasAll(a, [1, 2]), hasAny(a, [5, 7]), hasSubstr(a, [1, 2])) AS c3,
    (arraySlice(a, 2), arraySlice(a, i, 2), arraySlice(a, -5, 3), arraySlice(a, 1, -1)) AS c4,
    (reverse(a), arrayPopBack(a), arrayPopFront(a), arrayPushBack(a, i), arrayPushFront(a, NULL), arrayConcat(a, [i], a)) AS c5,
    (arrayResize(a, 2), arrayResize(a, -3, i), arrayRotateLeft(a, i), arrayShiftRight(a, i), emptyArrayToSingle(a)) AS c6,
    (arrayUniq(a), arrayDistinct(a), arrayCompact(a), arrayEnumerate(a), arrayEnumerateUniq(a), arrayEnumerateDense(a)) AS c7,
    (arrayIntersect(a, [1, 7, 3]), arrayExcept(a, a), arrayRemove(a, 1), arrayZip(a, a), arrayFlatten([[a], [a]])) AS c8
FROM values('a Array(Int16), i Int8', ([], 1), ([3, 1, 2, 1], 2), ([5], -1), ([-4, 0, 0, 7], 0));
SELECT
    (arraySum(a), arrayAvg(a), arrayProduct(x -> abs(x), a), arrayMin(a), arrayMax(a), arrayCumSum(a), arrayCumSumNonNegative(a), arrayDifference(a)) AS c1,
    (arraySort(a), arrayReverseSort(a), arraySort(x -> abs(x - 2), a), arraySum(x -> x * i, a), arrayMax(x -> -x, a)) AS c2,
    (arrayMap(x -> x + i, a), arrayMap((x, y) -> x * y, a, a), arrayFilter(x -> x > i, a), arrayMap(x -> arrayMap(y -> x + y, a), a)) AS c3,
    (arrayCount(x -> x > 0, a), arrayExists(x -> x = i, a), arrayAll(x -> x > 0, a), arrayFirst(x -> x < 3, a), arrayLast(x -> x < 3, a), arrayFirstOrNull(x -> x > 4, a), arrayFirstIndex(x -> x = 1, a), arrayLastIndex(x -> x = 1, a)) AS c4,
    (arrayFill(x -> x > 1, a), arrayReverseFill(x -> x > 1, a), arraySplit(x -> x = 1, a), arrayReverseSplit(x -> x = 1, a)) AS c5,
    arrayFold((total, x) -> total * 2 + x + i, a, toInt64(1)) AS c6,
    (range(i + 1), range(i, 4, 2), arrayWithConstant(i + 1, 'x'), [i, NULL, 300]) AS c7,
    (dotProduct(a, a), L2Norm(a), L1Distance(a, reverse(a)), cosineDistance(a, reverse(a))) AS c8
FROM values('a Array(Int16), i Int8', ([], 1), ([3, 1, 2, 1], 2), ([5], -1), ([-4, 0, 0, 7], 0));
SELECT
    [1, NULL][3] AS c1,
    [1, 2][toNullable(1)] AS c2,
    [1, 2][NULL] AS c3,
    ['a'][toLowCardinality(number)] AS c4,
    has([1, NULL], NULL) AS c5,
    has([1], NULL) AS c6,
    has([], 1) AS c7,
    has(['a'::Enum('a' = 1)], 'a') AS c8
FROM numbers(3);
SELECT
    has([(1, 'a')], (1, 'a')) AS c1,
    has([nan], nan) AS c2,
    range(5, 1, -2) AS c3,
    arraySlice([1, 2, 3], 2, NULL) AS c4,
    arrayUniq([1, 1, NULL]) AS c5,
    arrayDistinct([1, 1, NULL]) AS c6,
    arrayIntersect([1, NULL], [NULL, 1]) AS c7,
    arrayShingles([1, 2, 3], 2) AS c8
FROM numbers(3);
SELECT
    arraySum([toDecimal32(1.5, 1)]) AS c1,
    arrayMin(['b', 'a']) AS c2,
    arrayMax([1, NULL]) AS c3,
    arrayMax([1, nan]) AS c4,
    arrayDifference([toDate(1), toDate(5)]) AS c5,
    arrayCount([1, 0]) AS c6,
    arrayAll(x -> x > 0, [1, NULL]) AS c7,
    arrayMap(x -> x + 1, []) AS c8
FROM numbers(3);
SELECT
    arrayMap((x, y) -> y, [(1, 2)]) AS c1,
    arrayMap(x -> 1, [5, 6]) AS c2,
    arrayReverseSort([1, nan, NULL, 2]) AS c3
FROM numbers(3);
SELECT [1][1.5] FROM numbers(3);
SELECT has(['a'], 1) FROM numbers(3);
SELECT range(-1) FROM numbers(3);
SELECT range(1, 5, 0) FROM numbers(3);
SELECT range(10000000000) FROM numbers(3);
SELECT arrayWithConstant(-1, 1) FROM numbers(3);
SELECT arrayConcat([1], ['a']) FROM numbers(3);
SELECT arrayZip([1], []) FROM numbers(3);
SELECT arraySum([]) FROM numbers(3);
SELECT arrayCount(x -> x, [300]) FROM numbers(3);
SELECT arrayMap([1]) FROM numbers(3);
SELECT arrayMap((x, y) -> x, [1], []) FROM numbers(3);
SELECT arrayMap((x, y) -> x, [1]) FROM numbers(3);
SELECT arrayMap(x -> x, 1) FROM numbers(3);
SELECT arrayFold((a, x) -> a + x, [1, 2], 0) FROM numbers(3);
SELECT
    (m[k], m['b'], map('a', 5)[k], mapContains(m, k), mapContainsValue(m, 2), length(m)) AS c1,
    (mapKeys(m), mapValues(m), mapEntries(m), mapSort(m), mapReverseSort((k, v) -> v, m)) AS c2,
    (mapFilter((k, v) -> v > 1, m), mapApply((k, v) -> (upper(k), v * 2), m), mapExists((k, v) -> v = 1, m), mapAll((k, v) -> v > 1, m)) AS c3,
    (mapConcat(m, map(k, 300)), mapUpdate(m, map('b', 9)), mapAdd(m, map(k, 1)), mapContainsKeyLike(m, 'a%'), mapExtractKeyLike(m, 'a%')) AS c4,
    mapFromArrays(mapValues(m), mapKeys(m)) AS c5,
    map(k, 1, 'x', NULL) AS c6
FROM values('m Map(String, UInt8), k String', (map(), 'a'), (map('b', 2, 'a', 1), 'a'), (map('ab', 3), 'z'));
SELECT
    map() AS c1,
    map(1, 1)[300] AS c2,
    mapAdd(([1], [2]), ([1], [3])) AS c3,
    tuple() AS c4,
    tupleElement((1, 2), -1) AS c5,
    tupleElement((1, 2), 3, 9) AS c6,
    [(1, 2)].2 AS c7,
    tupleElement(toNullable((1, 2)), 1) AS c8;
SELECT
    tupleElement((1, 2)::Tuple(a UInt8, b UInt8), 'b') AS c1,
    tupleNames((1, 2)) AS c2,
    tupleToNameValuePairs((1, 2)) AS c3,
    tupleConcat((1, 2), tuple('a')) AS c4,
    reverse((1, 'a')) AS c5;
SELECT map(1);
SELECT map(NULL, 1);
SELECT map('a', 1)[1];
SELECT mapFromArrays([1], []);
SELECT mapApply((k, v) -> k, map(1, 2));
SELECT tupleElement((1, 2), 3);
SELECT tupleElement((1, 2), 'a');
SELECT
    arraySort(arrayUnion([1, 2, 3], [9, 2, 300])) AS c1,
    arraySort(arraySymmetricDifference([1, 2, 3], [9, 2, 8])) AS c2,
    mapRemove(map(1, 2, 3, 4), number) AS c3,
    arrayStringConcat([[1], [2]]) AS c4
FROM numbers(3);
SELECT runningDifference(number) FROM numbers(3);
