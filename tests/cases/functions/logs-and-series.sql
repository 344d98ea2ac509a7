-- Functions for logs and series: key-value pairs, JSON keys in any case, XML entities, changed dates and filled maps.
SELECT extractKeyValuePairs('a:1, b:"x, y";c:,d e:5 f:g:h,,"q k":3,a:9'), extractKeyValuePairs('a=1&b=2', '=', '&'), str_to_map('a=\'1 2\' b=2', '=', ' ', '\'');
SELECT text, extractKeyValuePairs(text) FROM (SELECT arrayStringConcat(arrayMap(at -> ['a', 'b', ':', ':', ',', '"', ' '][cityHash64(number, at) % 7 + 1], range(12))) AS text FROM numbers(150));
SELECT extractKeyValuePairs('a', 'ab');
SELECT extractKeyValuePairs('a', ',');
SELECT extractKeyValuePairs('a:1,b:2', '', '', '');
SELECT length(extractKeyValuePairs(repeat('a:1,', 1000)));
SELECT length(extractKeyValuePairs(repeat('a:1,', 1001)));
WITH '{"Ab": "1", "ab": "2", "É": 3, "N": {"X": [1.5, true]}}' AS j
SELECT JSONExtractStringCaseInsensitive(j, 'ab'), JSONExtractIntCaseInsensitive(j, 'é'), JSONExtractUIntCaseInsensitive(j, 'É'), JSONExtractFloatCaseInsensitive(j, 'n', 'x', 1),
    JSONExtractBoolCaseInsensitive(j, 'n', 'x', 2), JSONExtractRawCaseInsensitive(j, 'n'), JSONExtractArrayRawCaseInsensitive(j, 'n', 'x'), JSONExtractKeysCaseInsensitive(j, 'n'),
    JSONExtractCaseInsensitive(j, 'AB', 'UInt8'), JSONExtractKeysAndValuesCaseInsensitive(j, 'n', 'String'), JSONExtractKeysAndValuesRawCaseInsensitive(j, 'n');
SELECT decodeXMLComponent('&lt;&amp;amp;&#65;&#x42;&#X43;&nope;&quot;&apos;&gt;&#;&'), decodeXMLComponent('&#x110000;&#233;a&b&lt;'), encodeXMLComponent('<a&"\'>');
SELECT countMatchesCaseInsensitive('aAbÉ', 'a|é'), matchCaseInsensitive('Abc', '^aB'), notMatchCaseInsensitive('Abc', '^aB'), match('Abc', '^aB');
SELECT xxh3('a'), xxh3(repeat('ab', 200)), xxh3(1), xxh3('a', 2), xxh3([1, 2]), kafkaMurmurHash('abcde'), kafkaMurmurHash(1), kafkaMurmurHash('a', 'b');
SELECT hex(SHA384('a')), hex(SHA512('a')), hex(SHA512_256('a'));
SELECT arrayZipUnaligned([1], ['a', 'b']), arrayZipUnaligned([NULL, 1], emptyArrayString()), arrayZipUnaligned(range(number), [7]) FROM numbers(3);
SELECT arrayZipUnaligned([[1]], [1, 2]);
SELECT mapPopulateSeries([1, 3], [5, 6], 4), mapPopulateSeries(map(3, 1, -1, 2)), mapPopulateSeries([1, 3, 3], [5, 6, 7], 2), mapPopulateSeries([3], [1], 2), mapPopulateSeries(emptyArrayUInt8(), emptyArrayUInt8(), 3);
SELECT mapPopulateSeries([1, 1, 3], [5, 6, 7]), mapPopulateSeries([1, 1], [6, 5]), mapPopulateSeries(map(number, 1), 2) FROM numbers(4);
SELECT mapPopulateSeries([1], ['a']);
SELECT mapPopulateSeries([1], [1.5]);
SELECT mapPopulateSeries([1], [1], 300);
WITH toDate('2020-02-29') AS t SELECT n, changeMonth(t, n), changeDay(t, n), changeHour(t, n), changeMinute(t, n), changeSecond(t, n) FROM (SELECT arrayJoin([-1, 0, 2, 13, 24, 31, 59, 60]) AS n);
WITH toDate('2020-02-29') AS t SELECT n, changeYear(t, n) FROM (SELECT arrayJoin([-1, 1800, 1960, 2021, 2120, 2200, 2400, 20000]) AS n);
WITH toDate32('1950-01-31') AS t SELECT n, changeMonth(t, n), changeDay(t, n), changeHour(t, n), changeMinute(t, n), changeSecond(t, n) FROM (SELECT arrayJoin([-1, 0, 2, 13, 24, 31, 59, 60]) AS n);
WITH toDate32('1950-01-31') AS t SELECT n, changeYear(t, n) FROM (SELECT arrayJoin([-1, 1800, 1960, 2021, 2120, 2200, 2400, 20000]) AS n);
WITH toDateTime('2024-03-31 01:30:05', 'Europe/Berlin') AS t SELECT n, changeMonth(t, n), changeDay(t, n), changeHour(t, n), changeMinute(t, n), changeSecond(t, n) FROM (SELECT arrayJoin([-1, 0, 2, 13, 24, 31, 59, 60]) AS n);
WITH toDateTime('2024-03-31 01:30:05', 'Europe/Berlin') AS t SELECT n, changeYear(t, n) FROM (SELECT arrayJoin([-1, 1800, 1960, 2021, 2120, 2200, 2400, 20000]) AS n);
WITH toDateTime64('2020-02-01 01:02:03.456', 3, 'Asia/Tokyo') AS t SELECT n, changeMonth(t, n), changeDay(t, n), changeHour(t, n), changeMinute(t, n), changeSecond(t, n) FROM (SELECT arrayJoin([-1, 0, 2, 13, 24, 31, 59, 60]) AS n);
WITH toDateTime64('2020-02-01 01:02:03.456', 3, 'Asia/Tokyo') AS t SELECT n, changeYear(t, n) FROM (SELECT arrayJoin([-1, 1800, 1960, 2021, 2120, 2200, 2400, 20000]) AS n);
WITH materialize(toIPv4('1.2.3.4')) AS ip SELECT toIPv4(bitAnd(ip, 0xFFFFFF00)), bitOr(ip, ip), bitShiftRight(ip, 8), bitXor(1, ip), bitRotateLeft(ip, 1), bitAnd(toIPv6('1::5'), toIPv6('1::3')), bitShiftLeft(toIPv6('::1'), 1);
