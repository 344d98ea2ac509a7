-- The first day of 1970, rounding past a type's end, ages across zones, and Decimals that `if` cannot choose between.
SELECT toStartOfDay(t), dateTrunc('day', t), toStartOfInterval(t, INTERVAL 1 DAY) FROM (SELECT toDateTime(number, 'Asia/Kolkata') AS t FROM numbers(1));
SELECT toDateTime(d, 'Asia/Tokyo'), toDateTime(d, 'America/New_York'), toDateTime64(d, 0, 'Asia/Tokyo') FROM (SELECT toDate(number) AS d FROM numbers(1));
SELECT ceil(toInt8(127), -1), round(toInt8(127), -1), floor(toInt8(-128), -1), ceil(toUInt8(251), -1), ceil(toInt8(5), -3);
WITH toDateTime('2024-03-30 21:15:07') AS a, toDateTime('2024-03-31 05:30:00', 'Asia/Tokyo') AS b
SELECT age('day', a, b), age('day', b, a), age('hour', a, b), age('month', a - INTERVAL 1 MONTH, b), age('week', a - INTERVAL 6 DAY, b);
SELECT monthName(toDate32('2024-01-01'));
CREATE TABLE d (c UInt8, tenths Decimal(9, 1), cents Decimal(18, 2), maybe Nullable(Decimal(9, 3))) ENGINE = Memory;
INSERT INTO d VALUES (1, 1, 2, 3);
SELECT if(c, tenths, cents) FROM d;
SELECT CASE WHEN c THEN tenths ELSE cents END FROM d;
SELECT ifNull(maybe, tenths) FROM d;
SELECT if(1, tenths, cents), multiIf(c, tenths, c = 2, tenths, cents), CASE c WHEN 1 THEN tenths ELSE cents END FROM d;
