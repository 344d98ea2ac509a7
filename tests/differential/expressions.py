"""Expressions and aggregates, from templates.

In a template, `<sort>` stands for an expression of that sort and `{a|b}` for one of the alternatives. No template can
throw on some rows and not on others: whether ClickHouse evaluates those rows is unspecified.
"""
from __future__ import annotations

import re
from random import Random

from datatypes import ENUM, Column, literal

UNIT = "{SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR}"
COMPARE = "{=|!=|<|<=|>|>=}"
ZONE = "'{UTC|Asia/Tokyo|America/Los_Angeles|Asia/Kathmandu}'"

TEMPLATES: dict[str, list[str]] = {
    "int": [
        "(<int> {+|-|*} <int>)", "(<int> {+|-|*} <int>)", "(<int> % {2|3|7|-5|1000})", "intDiv(<int>, {2|3|100})", "{abs|negate|bitNot|sign|bitCount}(<int>)",
        "{bitAnd|bitOr|bitXor|moduloOrZero|intDivOrZero}(<int>, <small>)", "bitShift{Left|Right}(<int>, {1|3})", "positiveModulo(<int>, 7)",
        "to{UInt8|Int8|UInt16|Int32|UInt32|Int64|UInt64}(<int>)", "toInt{32|64}(<small> * 1.5)", "to{Int32|UInt64|Int8}Or{Null|Zero}(<string>)",
        "{round|floor|ceil}(<small>, -1)", "{least|greatest}(<small>, <small>)", "accurateCastOrNull(<int>, '{UInt8|Int16}')",
        "{length|lengthUTF8|empty}(<string>)", "{position|positionCaseInsensitive|positionUTF8|countSubstrings}(<string>, '{a|b|,}')",
        "to{Year|Month|Quarter|DayOfMonth|DayOfWeek|DayOfYear|YYYYMM|YYYYMMDD|ISOWeek|ISOYear|Week|YearWeek}(<moment>)",
        "to{Hour|Minute|Second|UnixTimestamp|YYYYMMDDhhmmss}(<time>)", "{dateDiff|age}('{second|hour|day|week|month|year}', <moment>, <moment>)",
        "{length|arrayUniq}(<array>)", "<ints>[{1|2|-1|5}]", "array{Sum|Min|Max}(<plain_ints>)", "{indexOf|countEqual}(<ints>, <small>)",
        "array{Count|FirstIndex|First}(x -> x > {0|2}, <plain_ints>)", "arrayReduce('{sum|max|uniqExact|count}', <ints>)", "<map>['{a|b|z}']", "length(<map>)", "tupleElement(<pair>, 1)",
        "{cityHash64|sipHash64|xxHash64|murmurHash3_32|halfMD5}(<string>)", "{cityHash64|sipHash64|intHash32|intHash64}(<int>)",
        "JSON{ExtractInt|ExtractUInt|Length|Has}(ifNull(<string>, ''), '{a|d}')", "toInt8(<enum>)", "toUInt32(<ipv4>)", "bitmapCardinality(bitmapBuild(arrayMap(x -> toUInt32(x), <plain_ints>)))",
    ],
    "small": ["to{Int8|UInt8|Int16}(<int>)", "toInt32(<int> % 10)"],
    "wide": ["to{Int128|UInt128|Int256|UInt256}(<int>)", "(<wide> {+|-|*} <small>)"],
    "float": [
        "(<float> {+|-} <float>)", "(<float> * {2|0.5|3})", "(<small> / {2|4})", "toFloat{32|64}(<small>)", "abs(<float>)", "{least|greatest}(<float>, <float>)",
        "({round|floor|ceil|trunc|roundBankers}(<float>) + 0)", "toFloat64Or{Null|Zero}(<string>)", "JSONExtractFloat(ifNull(<string>, ''), 'd', 2)",
    ],
    "inexact": [
        "(<int> / <int>)", "(<float> / <float>)", "(<float> * <int>)", "round(<float> / 7, {1|3})", "round({sqrt|cbrt|sin|atan|log2}(abs(toFloat64(<float>)) + 1), 5)",
        "toFloat64(<decimal>)", "(<decimal> * <float>)", "arrayAvg(<plain_ints>)", "pow(<small>, 2)",
    ],
    "decimal": [
        "(<decimal> {+|-} <decimal>)", "(toDecimal128(<decimal>, 3) {*|+} <small>)", "(<decimal> / {3|7})", "toDecimal{64|128}(<small>, {0|2|5})",
        "{round|floor|ceil|trunc|roundBankers}(<decimal>, {0|1})", "{abs|negate}(<decimal>)", "{greatest|ifNull}(toDecimal128(<decimal>, 4), toDecimal128(<decimal>, 4))", "toDecimal64Or{Null|Zero}(<string>, 2)",
    ],
    "bool": [
        f"(<int> {COMPARE} <int>)", f"(<int> {COMPARE} {{0|1|2|3}})", f"(<float> {COMPARE} <number>)", f"(<decimal> {COMPARE} {{<decimal>|<small>}})", f"(<string> {COMPARE} <string>)",
        f"(<moment> {COMPARE} '{{2024-01-01|2024-02-29}}')", f"(<time> {COMPARE} <moment>)", f"(<pair> {COMPARE} <pair>)", "(<enum> {=|!=} '{new|paid}')", "(<uuid> = <uuid>)",
        "(<bool> {AND|OR} <bool>)", "(<bool> {AND|OR} <bool>)", "(NOT <bool>)", "xor(<bool>, <bool>)", "(<scalar> IS {|NOT }NULL)", "(<int> {|NOT }BETWEEN 1 AND {2|4})",
        "(<int> {|NOT }IN ({1, 2|0|3, -1, 300|2, NULL}))", "(<string> {|NOT }IN ('a', ''))", "((<small>, <string>) IN ((1, 'a'), (2, 'b')))",
        "(<string> {LIKE|NOT LIKE|ILIKE} '{a%|%b%|_|%\\\\%%|A_ c}')", "match(<string>, '{^a|\\\\d+|(?i)п|[a-c]$}')", "{startsWith|endsWith}(<string>, '{a|b|}')", "multiSearchAny(ifNull(<string>, ''), ['b', '4'])",
        "has(<ints>, <small>)", "has(<strings>, 'a')", "has{Any|All}(<ints>, [1, 2])", "{empty|notEmpty}(<array>)", "array{Exists|All}(x -> x > 1, <plain_ints>)", "mapContainsKey(<map>, 'a')",
        "isValidJSON(<string>)", "toBool(<small> > 0)",
    ],
    "string": [
        "toString(<any>)", "toString(<scalar>)", "assumeNotNull(ifNull(<string>, toNullable('none')))", "concat(<string>, {'-'|<string>|<int>})", "{lower|upper|lowerUTF8|upperUTF8|reverseUTF8|trimBoth|trimLeft|hex|base64Encode|encodeURLComponent}(<string>)",
        "{substringUTF8}(<string>, {1|2|-2}{|, 1|, 3})", "{leftUTF8|rightUTF8|repeat}(<string>, 2)", "{leftPadUTF8|rightPadUTF8}(<string>, 5, '*')", "replace{All|One}(<string>, '{a|,}', '{|xy}')",
        "replaceRegexp{All|One}(<string>, '([a-c])', '[\\\\1]')", "extract(<string>, '{\\\\d+|(\\\\w)b}')", "substringIndex(<string>, ',', {1|-1})",
        "{domain|domainWithoutWWW|path|protocol|queryString|topLevelDomain|cutQueryString|fragment}(<string>)", "extractURLParameter(<string>, '{q|r}')",
        "JSONExtract{String|Raw}(ifNull(<string>, ''), 'b'{|, 'c'})", "formatDateTime(<moment>, '{%Y-%m-%d|%H:%i:%S|%b %e, %a|%j %V %u|%F %T}')", "{monthName|toTypeName}(<moment>)", "toTypeName(<any>)",
        "arrayStringConcat(<strings>{|, '/'})", "<strings>[{1|-1}]", "tupleElement(<pair>, 2)", "{hex|bin}(<int>)", "formatReadable{Size|Quantity}(<int>)", "hex({MD5|SHA256}(<string>))",
        "transform(<small>, [1, 2], ['one', 'two'], 'many')", "CASE <small> WHEN 1 THEN <string> WHEN 2 THEN 'two' ELSE '' END", "format('{}:{}', <string>, <int>)",
    ],
    "date": [
        "toDate(<moment>)", "toDate32(<moment>)", "to{StartOfMonth|StartOfQuarter|StartOfYear|Monday|StartOfWeek|LastDayOfMonth}(<moment>)", "(<date> {+|-} {1|30})",
        "(<date> {+|-} INTERVAL {1|3} {DAY|WEEK|MONTH|YEAR})", "{add|subtract}{Days|Months|Years}(<date>, {1|13})", "toStartOfInterval(toDate(<date>), INTERVAL {1|2} {WEEK|MONTH})",
    ],
    "time": [
        "toDateTime(<moment>)", "toDateTime64(<moment>, {0|3})", f"toTimeZone(<time>, {ZONE})", f"toDateTime(<time>, {ZONE})", f"(<time> {{+|-}} INTERVAL {{1|5}} {UNIT})", "(<time> {+|-} {1|3600})",
        "toStartOf{Day|Hour|Minute|FiveMinutes|FifteenMinutes}(<time>)", "toStartOfInterval(<time>, INTERVAL {1|6|10} {SECOND|MINUTE|HOUR|DAY})", "dateTrunc('{minute|hour|day}', <time>)",
        "{add|subtract}{Seconds|Hours|Days|Months}(<time>, {1|25})", "parseDateTimeBestEffort(toString(toDateTime(<time>)))",
    ],
    "ints": [
        "[<small>, <small>]", "<plain_ints>", "array{Sort|ReverseSort|Reverse|Distinct|Compact|PopBack|PopFront|Enumerate|EnumerateUniq}(<ints>)", "arraySlice(<ints>, {1|2|-2}{|, 1})",
        "arrayMap(x -> x {+|*} <small>, <ints>)", "arrayFilter(x -> x {>|!=} <small>, <ints>)", "arrayConcat(<ints>, <ints>)", "arrayPush{Back|Front}(<ints>, 1)", "mapValues(<map>)",
        "array{CumSum|Difference}(<plain_ints>)", "arraySort(x -> -x, <plain_ints>)", "arraySort(arrayIntersect(<plain_ints>, <plain_ints>))", "arrayFlatten([<plain_ints>, [7]])", "arrayResize(<ints>, 2)",
    ],
    "plain_ints": ["arrayMap(x -> toInt16(ifNull(x, 0)), <ints>)", "range(toUInt8(ifNull(<int>, 0)) % 4)"],
    "strings": [
        "[<string>, 'z']", "splitBy{Char|String}(',', ifNull(<string>, ''))", "extractAll(ifNull(<string>, ''), '[a-z]+')", "mapKeys(<map>)", "arrayMap(x -> toString(x), <plain_ints>)",
        "array{Sort|Distinct|Reverse}(<strings>)", "arrayFilter(x -> x != '', <strings>)", "JSONExtractKeys(ifNull(<string>, ''))",
    ],
    "map": ["map('a', <small>, 'b', <small>)", "mapFilter((key, value) -> ifNull(value, 0) > 1, <map>)", "mapApply((key, value) -> (key, value + 1), <map>)", "mapSort(<map>)"],
    "pair": ["(<small>, <string>)"],
    "mixed": ["if(<bool>, <plain_ints>, 'none')", "[ifNull(<small>, 0), 'a']", "arrayZip(range(2), ['a', 'b'])", "toJSONString(<any>)"],
}  # fmt: skip

# These keep the sort of their arguments, written `<same>`.
CONDITIONALS = ["if(<bool>, <same>, <same>)", "multiIf(<bool>, <same>, <bool>, <same>, <same>)", "{coalesce|ifNull|nullIf}(<same>, <same>)", "{toNullable|materialize}(<same>)"]
HAS_COMMON_TYPE = {"small", "float", "decimal", "string", "date", "time"}
UNIONS = {
    "number": ["int", "int", "float"],
    "moment": ["date", "time"],
    "array": ["ints", "strings"],
    "key": ["int", "small", "string", "date", "time", "bool", "enum", "uuid", "decimal"],
    "scalar": ["int", "int", "wide", "float", "decimal", "bool", "string", "string", "fixed", "date", "time", "enum", "uuid", "ipv4", "ipv6"],
    "any": ["scalar", "scalar", "scalar", "scalar", "array", "map", "pair"],
    "shown": [*["any"] * 8, "int", "string", "time", "inexact", "mixed"],
}
# Where no column has a sort, these make it from a number that varies by row.
DERIVED = {
    "int": "{}", "small": "toInt8({})", "float": "({} / 4)", "decimal": "toDecimal64({} / 4, 2)", "string": "repeat('a,', {})", "bool": "({} > 2)",
    "date": "addDays(toDate('2024-02-26'), {})", "time": "addHours(toDateTime('2024-03-30 21:15:07'), {})", "ints": "range({})", "plain_ints": "range({})",
}  # fmt: skip
CONSTANT_TYPES = {
    "int": "Int32", "small": "Int8", "wide": "Int128", "float": "Float64", "decimal": "Decimal(18, 2)", "bool": "Bool", "string": "String", "fixed": "FixedString(3)",
    "date": "Date", "time": "DateTime", "enum": ENUM, "uuid": "UUID", "ipv4": "IPv4", "ipv6": "IPv6", "ints": "Array(Int16)", "plain_ints": "Array(UInt8)",
    "strings": "Array(String)", "map": "Map(String, UInt8)", "pair": "Tuple(UInt8, String)",
}  # fmt: skip


class Expressions:
    def __init__(self, random: Random, columns: list[Column]) -> None:
        self.random, self.columns = random, columns

    def of(self, sort: str, depth: int = 2) -> str:
        random = self.random
        if sort in UNIONS:
            present = [choice for choice in UNIONS[sort] if choice in UNIONS or choice in TEMPLATES or self.named(choice)]
            weights = [4 if choice in UNIONS or choice in ("small", "bool") or self.named(choice) else 1 for choice in present]
            return self.of(random.choices(present, weights)[0], depth)
        must_compute = sort not in CONSTANT_TYPES or (sort in ("small", "plain_ints", "bool") and depth >= 0)
        if must_compute or (sort in TEMPLATES and depth > 0 and random.random() < 0.7):
            is_conditional = sort in HAS_COMMON_TYPE and depth > 0 and random.random() < 0.12
            return self.fill(random.choice(CONDITIONALS if is_conditional else TEMPLATES[sort]).replace("<same>", f"<{sort}>"), depth - 1)
        if (names := self.named(sort)) and random.random() < 0.9:
            return random.choice(names)
        sources = [column.name for column in self.columns if column.sort in UNIONS["scalar"]]
        if sources and sort in DERIVED and random.random() < 0.6:
            return DERIVED[sort].format(f"ifNull(length(toString({random.choice(sources)})) % 7, 0)")
        value = literal(random, CONSTANT_TYPES[sort])
        return value if sort in ("int", "small", "float", "string", "pair", "bool") else f"CAST({value} AS {CONSTANT_TYPES[sort]})"

    def fill(self, template: str, depth: int = 1) -> str:
        chosen = re.sub(r"\{([^{}]+)\}", lambda choice: self.random.choice(choice[1].split("|")), template)
        return re.sub(r"<([a-z_0-9]+)>", lambda hole: self.of(hole[1], depth), chosen)

    def named(self, sort: str) -> list[str]:
        return [column.name for column in self.columns if column.sort == sort]
