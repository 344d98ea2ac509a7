-- When a result keeps SimpleAggregateFunction, LowCardinality, a time zone or Bool from an argument.
CREATE TABLE s (
    k UInt8, flag Bool, tag LowCardinality(String), tokyo DateTime('Asia/Tokyo'), plain DateTime,
    list SimpleAggregateFunction(groupArrayArray, Array(UInt8)), n SimpleAggregateFunction(sum, UInt64),
    maybe SimpleAggregateFunction(sum, Nullable(Float64)), name SimpleAggregateFunction(max, String)
) ENGINE = Memory;
INSERT INTO s (k, list, n) VALUES (1, [2, 1], 5);
SELECT arraySort(list), arraySlice(list, 1), arrayConcat(list, [1]), arrayResize(list, 1) FROM s;
SELECT arraySort(groupArray(n)), groupArray(n)[1], arrayPushBack(groupArray(n), 1) FROM s;
SELECT if(k, n, n), if(k, n, 0), if(k, NULL, n), if(k, maybe, maybe), if(k, maybe, 1.5), multiIf(k, name, k = 2, 'a', name) FROM s;
SELECT least(n, n), least(maybe, maybe), greatest(name, 'a'), round(maybe), ifNull(maybe, maybe), upperUTF8(name) FROM s;
SELECT if(0, tokyo, plain), if(0, plain, tokyo), if(0, flag, k), if(0, k, flag), if(0, maybe - maybe, maybe) FROM s;
SELECT multiIf(k, tokyo, k = 2, toDateTime64(tokyo, 3), toDateTime64(plain, 3)) FROM s;
SELECT domain(name), reverseUTF8(name), trimBoth(name), CASE k WHEN 1 THEN name ELSE '' END FROM s;
SELECT groupBitOr(n), groupArrayIf(n, toNullable(1)) FROM s;
SELECT if(arrayAll(x -> x, [0]), tokyo, plain), if(0, tokyo, toDateTime(0)) FROM s;
SELECT domain(toNullable(name)), if(k, toNullable(n), n), lower(toNullable(name)) FROM s;
SELECT arraySort(groupArray([name])) FROM s;
CREATE TABLE keyed (k Nullable(SimpleAggregateFunction(max, UInt8))) ENGINE = MergeTree ORDER BY k SETTINGS allow_nullable_key = 1;
SELECT xor(tag = 'a', 1), NOT (tag = 'a'), ifNull(5, k) + length(tag), arrayAll(x -> x, [1]) + length(tag) FROM s;
SELECT isValidJSON(toNullable(tag)) FROM s;
CREATE TABLE wide (a LowCardinality(Int128)) ENGINE = Memory;
CREATE TABLE ids (a LowCardinality(UUID), v Variant(String, UInt64)) ENGINE = Memory;
INSERT INTO ids (v) VALUES ('a'), (5);
SELECT v.String, v.UInt64 FROM ids;
