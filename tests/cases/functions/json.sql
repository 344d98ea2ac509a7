-- JSON held in strings.
SELECT
    JSONExtractString(j, 'a') AS c1,
    JSONExtractInt(j, 'a') AS c2,
    JSONExtractUInt(j, 1) AS c3,
    JSONExtractFloat(j, 'a') AS c4,
    JSONExtractBool(j, 'a') AS c5,
    JSONExtractRaw(j, 'a') AS c6,
    JSONHas(j, 'a') AS c7,
    isValidJSON(j) AS c8
FROM values('j String', '{"a":1}', '{"a":-1}', '{"a":1.9}', '{"a":"12"}', '{"a":"1.9"}', '{"a":"x\\/\\u00e9"}', '{"a":true}', '{"a":null}', '{"a":[1, "x", null]}', '{"a":{"b": [1.50, 1e2], "c":2}}', '{"a":300,"a":2}', '{"b":1}', '{"a":1', '', '[5]');
SELECT
    JSONLength(j, 'a') AS c1,
    JSONType(j, 'a') AS c2,
    JSONKey(j, -1) AS c3,
    JSONExtractKeys(j, 'a') AS c4,
    JSONExtractArrayRaw(j, 'a') AS c5,
    JSONExtractKeysAndValues(j, 'UInt8') AS c6,
    JSONExtractKeysAndValuesRaw(j) AS c7,
    JSONExtract(j, 'a', 'Nullable(UInt8)') AS c8
FROM values('j String', '{"a":1}', '{"a":-1}', '{"a":1.9}', '{"a":"12"}', '{"a":"1.9"}', '{"a":"x\\/\\u00e9"}', '{"a":true}', '{"a":null}', '{"a":[1, "x", null]}', '{"a":{"b": [1.50, 1e2], "c":2}}', '{"a":300,"a":2}', '{"b":1}', '{"a":1', '', '[5]');
SELECT
    JSONExtract(j, 'a', 'Nullable(String)') AS c1,
    JSONExtract(j, 'a', 'Array(Nullable(Int8))') AS c2,
    JSONExtract(j, 'a', 'Decimal32(2)') AS c3,
    JSONExtract(j, 'Tuple(a String, b UInt8)') AS c4,
    JSONExtract(j, 'Map(String, String)') AS c5,
    JSONExtractFloat(j, 'a', 'b', -1) AS c6,
    JSON_VALUE(j, '$.a') AS c7,
    JSON_QUERY(j, '$.a[*]') AS c8
FROM values('j String', '{"a":1}', '{"a":-1}', '{"a":1.9}', '{"a":"12"}', '{"a":"1.9"}', '{"a":"x\\/\\u00e9"}', '{"a":true}', '{"a":null}', '{"a":[1, "x", null]}', '{"a":{"b": [1.50, 1e2], "c":2}}', '{"a":300,"a":2}', '{"b":1}', '{"a":1', '', '[5]');
SELECT
    JSON_QUERY(j, '$.a') AS c1,
    JSON_EXISTS(j, '$.a.b[1]') AS c2,
    simpleJSONHas(j, 'a') AS c3,
    simpleJSONExtractInt(j, 'a') AS c4,
    simpleJSONExtractFloat(j, 'a') AS c5,
    simpleJSONExtractBool(j, 'a') AS c6,
    simpleJSONExtractString(j, 'a') AS c7,
    simpleJSONExtractRaw(j, 'a') AS c8
FROM values('j String', '{"a":1}', '{"a":-1}', '{"a":1.9}', '{"a":"12"}', '{"a":"1.9"}', '{"a":"x\\/\\u00e9"}', '{"a":true}', '{"a":null}', '{"a":[1, "x", null]}', '{"a":{"b": [1.50, 1e2], "c":2}}', '{"a":300,"a":2}', '{"b":1}', '{"a":1', '', '[5]');
SELECT
    JSONExtract('"2024-01-02T03:04:05Z"', 'DateTime') AS c1,
    JSONExtract('1704164645', 'DateTime') AS c2,
    JSONExtract('1704164645.5', 'DateTime64(3)') AS c3,
    JSONExtract('19000', 'Date') AS c4,
    JSONExtract('"a"', 'LowCardinality(String)') AS c5,
    JSONExtract('{"b":1,"a":2}', 'Tuple(UInt8, UInt8, UInt8)') AS c6,
    JSONExtractString(toNullable('x'), 'a') AS c7,
    JSONExtractString(materialize(NULL::Nullable(String)), 'a') AS c8;
SELECT
    JSONArrayLength('[1]') AS c1,
    JSONArrayLength('1') AS c2,
    JSONExtractInt('{"a":9007199254740993}', 'a') AS c3;
SELECT JSONExtract('"x"', 'Enum(\'a\' = 1)');
SELECT JSONExtractInt(1, 'a');
