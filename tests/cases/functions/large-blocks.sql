-- Blocks large enough for dictionaries and tables of small ranges, whose entries carry over from block to block.
SELECT
    sum(cityHash64(number, toString(concat('n', toString(number % 50))))) AS c1,
    sum(cityHash64(number, toString(toString(intDiv(number, 40))))) AS c2,
    sum(cityHash64(number, toString(toString(toInt8(number % 20 - 10))))) AS c3,
    sum(cityHash64(number, toString(lower(concat('A', toString(number % 7), 'B'))))) AS c4,
    sum(cityHash64(number, toString(toString(number % 9) = '3'))) AS c5,
    sum(cityHash64(number, toString(toUInt8(if(number % 3 = 0, '1', '2'))))) AS c6,
    sum(cityHash64(number, toString(toUInt8(['1', 'x', '3'][number % 2 * 2 + 1])))) AS c7,
    sum(cityHash64(number, toString(intDiv(10, [0, 5, 2][number % 2 + 2])))) AS c8
FROM numbers(3000) SETTINGS max_block_size = 700;
SELECT
    sum(cityHash64(number, toString(coalesce(toString(nullIf(number % 5, 1)), 'none')))) AS c1,
    sum(cityHash64(number, toString(ifNull(toUInt8OrNull(['1', 'x'][number % 2 + 1]), 9)))) AS c2,
    sum(cityHash64(number, toString(multiIf(number % 3 = 0, 'a', number % 3 = 1, toString(number % 10), toString(number))))) AS c3,
    sum(cityHash64(number, toString(CAST(toString(number % 11) AS LowCardinality(String)) LIKE '1%'))) AS c4,
    sum(cityHash64(number, toString(toYYYYMM(toDate('2023-12-01') + number % 90)))) AS c5,
    sum(cityHash64(number, toString(toStartOfWeek(toDateTime('2024-03-01', 'Europe/Berlin') + number * 2000)))) AS c6,
    sum(cityHash64(number, toString(toHour(toDateTime('2024-10-27', 'Europe/Berlin') + number * 7)))) AS c7,
    sum(cityHash64(number, toString(formatDateTime(toDate('2024-01-01') + intDiv(number, 100), '%d %b')))) AS c8
FROM numbers(3000) SETTINGS max_block_size = 700;
SELECT
    sum(cityHash64(number, toString(toString(toDate32('1969-12-20') + number % 30)))) AS c1,
    sum(cityHash64(number, toString(transform(number % 4, [1, 2], ['one', 'two'], toString(number % 6))))) AS c2,
    sum(cityHash64(number, toString(map('a', 1, 'b', 2)[['a', 'b', 'c'][number % 3 + 1]]))) AS c3,
    sum(cityHash64(number, toString(has(['a', 'c'], ['a', 'b', 'c'][number % 3 + 1])))) AS c4,
    sum(cityHash64(number, toString(splitByChar('1', toString(number % 30))))) AS c5,
    sum(cityHash64(number, toString((intHash32(number) % 1000, intDiv(intHash64(number), 1000), toInt32(intHash32(number)) % 7)))) AS c6
FROM numbers(3000) SETTINGS max_block_size = 700;
