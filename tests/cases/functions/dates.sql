-- Dates and times: parts, rounding, arithmetic and patterns, across year ends and changes of the clock.
SELECT
    (toYear(d), toQuarter(d), toMonth(d), toDayOfMonth(d), toDayOfYear(d), toDaysInMonth(d)) AS c1,
    (toDayOfWeek(d), toDayOfWeek(d, 1), toDayOfWeek(d, 2), toDayOfWeek(d, 3)) AS c2,
    (toWeek(d), toWeek(d, 1), toWeek(d, 2), toWeek(d, 3), toWeek(d, 4), toWeek(d, 5), toWeek(d, 6), toWeek(d, 7), toWeek(d, 8), toWeek(d, 9)) AS c3,
    (toYearWeek(d), toYearWeek(d, 1), toYearWeek(d, 9), toISOYear(d), toISOWeek(d)) AS c4,
    (toYYYYMM(d), toYYYYMMDD(d), toYYYYMMDDhhmmss(d)) AS c5,
    (toRelativeYearNum(d), toRelativeQuarterNum(d), toRelativeMonthNum(d), toRelativeWeekNum(d), toRelativeDayNum(d), toRelativeHourNum(d), toDaysSinceYearZero(d)) AS c6,
    (toStartOfYear(d), toStartOfQuarter(d), toStartOfMonth(d), toMonday(d), toStartOfWeek(d), toStartOfWeek(d, 1), toStartOfISOYear(d)) AS c7,
    (toLastDayOfMonth(d), toLastDayOfWeek(d)) AS c8
FROM values('d Date', '1970-01-01', '2020-02-29', '2021-01-01', '2021-01-03', '2022-01-02', '2023-12-31', '2024-12-30', '2149-06-06');
SELECT
    toStartOfDay(d) AS c1,
    toStartOfInterval(d, INTERVAL 7 DAY) AS c2,
    toStartOfInterval(d, INTERVAL 3 WEEK) AS c3,
    toStartOfInterval(d, INTERVAL 7 MONTH) AS c4,
    toStartOfInterval(d, INTERVAL 3 QUARTER) AS c5,
    toStartOfInterval(d, INTERVAL 7 YEAR) AS c6,
    d + 1 AS c7,
    d - INTERVAL 1 YEAR AS c8
FROM values('d Date', '1970-01-01', '2020-02-29', '2021-01-01', '2021-01-03', '2022-01-02', '2023-12-31', '2024-12-30', '2149-06-06');
SELECT
    addMonths(d, 2) AS c1,
    d - toDate('2021-01-01') AS c2,
    toDate32(d) + INTERVAL 1 HOUR AS c3,
    dateDiff('week', toDate('2021-01-01'), d) AS c4,
    age('month', toDate('2021-01-02'), d) AS c5,
    dateName('weekday', d) AS c6,
    monthName(d) AS c7,
    formatDateTime(d, '%G-%V %j') AS c8
FROM values('d Date', '1970-01-01', '2020-02-29', '2021-01-01', '2021-01-03', '2022-01-02', '2023-12-31', '2024-12-30', '2149-06-06');
SELECT
    (toHour(t), toMinute(t), toSecond(t), timezoneOffset(t), toYYYYMMDDhhmmss(t), toDate(t)) AS c1,
    (toStartOfDay(t), toStartOfHour(t), toStartOfMinute(t), toStartOfFiveMinutes(t), toStartOfTenMinutes(t), toStartOfFifteenMinutes(t), timeSlot(t)) AS c2,
    toStartOfInterval(t, INTERVAL 5 HOUR) AS c3,
    toStartOfInterval(t, INTERVAL 7 MINUTE) AS c4,
    toStartOfInterval(t, INTERVAL 7 SECOND) AS c5,
    toStartOfInterval(t, INTERVAL 2 DAY) AS c6,
    toStartOfInterval(t, INTERVAL 1 MONTH) AS c7,
    toStartOfHour(t, 'Asia/Kolkata') AS c8
FROM values('t DateTime(\'America/New_York\')', '2024-03-09 02:30:00', '2024-03-10 12:34:56', '2024-11-03 01:30:00', '2024-11-03 23:59:59', '2024-12-31 22:07:00');
SELECT
    toStartOfDay(t, 'UTC') AS c1,
    date_trunc('week', t) AS c2,
    date_trunc('hour', t, 'Asia/Tokyo') AS c3,
    t + INTERVAL 1 DAY AS c4,
    t + INTERVAL 24 HOUR AS c5,
    subtractMonths(t, 1) AS c6,
    t + 1 AS c7,
    t + INTERVAL 5 MILLISECOND AS c8
FROM values('t DateTime(\'America/New_York\')', '2024-03-09 02:30:00', '2024-03-10 12:34:56', '2024-11-03 01:30:00', '2024-11-03 23:59:59', '2024-12-31 22:07:00');
SELECT
    toTimeZone(t, 'Asia/Tokyo') AS c1,
    tumble(t, INTERVAL 1 HOUR) AS c2,
    tumbleEnd(t, INTERVAL 1 DAY) AS c3,
    dateDiff('day', t, toDateTime('2024-06-01 00:00:00')) AS c4,
    dateDiff('hour', t, toDateTime('2024-06-01 00:00:00')) AS c5,
    age('day', t, toDateTime('2024-06-01 12:00:00'), 'UTC') AS c6,
    formatDateTime(t, '%a|%b|%c|%C|%d|%D|%e|%f|%F|%g|%h|%H|%i|%I|%k|%l|%m|%M|%p|%Q|%r|%R|%s|%T|%u|%w|%W|%y|%z|%%') AS c7,
    toRelativeHourNum(t, 'Asia/Kolkata') AS c8
FROM values('t DateTime(\'America/New_York\')', '2024-03-09 02:30:00', '2024-03-10 12:34:56', '2024-11-03 01:30:00', '2024-11-03 23:59:59', '2024-12-31 22:07:00');
SELECT
    toTimeWithFixedDate(t) AS c1,
    timezoneOf(t) AS c2
FROM values('t DateTime(\'America/New_York\')', '2024-03-09 02:30:00', '2024-03-10 12:34:56', '2024-11-03 01:30:00', '2024-11-03 23:59:59', '2024-12-31 22:07:00');
SELECT
    (toYear(t), toHour(t), toSecond(t), toMillisecond(t), toMicrosecond(t)) AS c1,
    toStartOfMonth(t) AS c2,
    toStartOfHour(t) AS c3,
    toStartOfSecond(t) AS c4,
    toStartOfMillisecond(t) AS c5,
    toStartOfInterval(t, INTERVAL 1 MINUTE) AS c6,
    toStartOfInterval(t, INTERVAL 100 MILLISECOND) AS c7,
    toStartOfInterval(t, INTERVAL 1 DAY) AS c8
FROM values('t DateTime64(6)', '1960-05-05 01:02:03.456789', '2024-01-31 23:59:59.999999');
SELECT
    toStartOfInterval(t, INTERVAL 1 MONTH) AS c1,
    date_trunc('hour', t) AS c2,
    date_trunc('month', t) AS c3,
    date_trunc('millisecond', t) AS c4,
    addMonths(t, 1) AS c5,
    t + 1 AS c6,
    t - toDateTime(0) AS c7,
    toUnixTimestamp64Milli(t) AS c8
FROM values('t DateTime64(6)', '1960-05-05 01:02:03.456789', '2024-01-31 23:59:59.999999');
SELECT
    dateDiff('ms', t, toDateTime(0)) AS c1,
    age('year', t, toDateTime(0)) AS c2,
    formatDateTime(t, '%T.%f') AS c3,
    toDate32(t) AS c4
FROM values('t DateTime64(6)', '1960-05-05 01:02:03.456789', '2024-01-31 23:59:59.999999');
SELECT
    toDayOfWeek('2024-01-01') AS c1,
    toStartOfInterval(toDateTime(1000), INTERVAL 1 MINUTE, toDateTime(10)) AS c2,
    toStartOfInterval(toDateTime(10000000), INTERVAL 1 MONTH, toDateTime(100000)) AS c3,
    toStartOfInterval(toDate(100), INTERVAL 7 DAY, toDate(3)) AS c4,
    date_trunc('day', toDate(1)) AS c5,
    timeSlots(toDateTime(1000), toUInt32(3000)) AS c6,
    timeDiff(toDate(1), toDate(2)) AS c7,
    dateAdd(DAY, 1, toDate(1)) AS c8
FROM numbers(3);
SELECT
    '2024-01-01' + INTERVAL 1 DAY AS c1,
    INTERVAL 1 DAY + toDate(1) AS c2,
    1 + toDate(1) AS c3,
    toDate(5) % 2 AS c4,
    INTERVAL 1 DAY + INTERVAL 1 DAY AS c5,
    toDate(1) + (INTERVAL 1 DAY + INTERVAL 1 HOUR) AS c6,
    toDate('2024-01-01') + number AS c7,
    toDateTime('2024-01-01 00:00:00') - toIntervalMinute(number) AS c8
FROM numbers(3);
SELECT
    makeDate(2024, 2, 31) AS c1,
    makeDate(2024, 60) AS c2,
    makeDate(2024, 13, 1) AS c3,
    makeDate32(1960, 1, 1) AS c4,
    makeDateTime(2024, 1, 2, 3, 4, 5, 'Asia/Tokyo') AS c5,
    makeDateTime64(2024, 1, 2, 3, 4, 5, 678, 6) AS c6,
    YYYYMMDDToDate(20240102) AS c7,
    YYYYMMDDhhmmssToDateTime(20240102030405) AS c8
FROM numbers(3);
SELECT
    fromUnixTimestamp(1) AS c1,
    fromUnixTimestamp(1, '%F %T', 'Asia/Tokyo') AS c2,
    fromUnixTimestamp64Milli(1500, 'UTC') AS c3,
    fromDaysSinceYearZero(739569) AS c4,
    toUTCTimestamp(toDateTime(100000), 'Asia/Tokyo') AS c5,
    parseDateTime('2024-01-02 03:04:05') AS c6,
    parseDateTime('02/Jan/2024:03:04:05 +0100', '%d/%b/%Y:%H:%i:%s %z') AS c7,
    parseDateTime('2024-01-02 11:00 PM', '%F %r', 'Asia/Tokyo') AS c8
FROM numbers(3);
SELECT
    parseDateTimeOrNull('x', '%F') AS c1,
    parseDateTime64('2024-01-02 03:04:05.123456') AS c2,
    timezone() AS c3
FROM numbers(3);
SELECT toYear('2024-01-01') FROM numbers(3);
SELECT toHour(toDate(1)) FROM numbers(3);
SELECT toStartOfHour(toDate(1)) FROM numbers(3);
SELECT toStartOfSecond(toDateTime(1)) FROM numbers(3);
SELECT toStartOfInterval(toDateTime(1), INTERVAL 0 DAY) FROM numbers(3);
SELECT toStartOfInterval(toDateTime(1), INTERVAL 1 MINUTE, toDateTime(10)) FROM numbers(3);
SELECT date_trunc('days', toDate(1)) FROM numbers(3);
SELECT dateDiff('x', toDate(1), toDate(2)) FROM numbers(3);
SELECT 1 - toDate(1) FROM numbers(3);
SELECT toDate(1) * 2 FROM numbers(3);
SELECT toDate(1) + INTERVAL 1 MILLISECOND FROM numbers(3);
SELECT formatDateTime(toDate(1), '%q') FROM numbers(3);
SELECT parseDateTime('2024-02-31', '%F') FROM numbers(3);
SELECT
    formatDateTimeInJodaSyntax(toDateTime64('2024-01-02 15:04:05.678', 3), 'yyyy-MM-dd''T''HH:mm:ss.SSS yy y MMM MMMM M E EEEE a h D w e x S SSSSS ''''') AS c1,
    fromUnixTimestampInJodaSyntax(100000, 'd/M/yyyy', 'Asia/Tokyo') AS c2,
    parseDateTimeInJodaSyntax('2024-1-2T3 +0100', 'yyyy-MM-dd''T''HH Z') AS c3,
    parseDateTimeInJodaSyntax('20240102', 'yyyyMMdd') AS c4,
    parseDateTimeInJodaSyntaxOrNull('2024-13-02 03:04:05') AS c5,
    parseDateTime64InJodaSyntax('2024-01-02 03:04:05.12', 'yyyy-MM-dd HH:mm:ss.SSS') AS c6,
    toDateTime(toDateTime64(-1.5, 3)) AS c7;
