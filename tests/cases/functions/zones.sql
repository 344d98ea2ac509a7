-- The session's time zone applies wherever a type names none.
SELECT
    t AS c1,
    toString(t) AS c2,
    toHour(t) AS c3,
    toDate(t + 50000) AS c4,
    toUnixTimestamp(toStartOfDay(t)) AS c5,
    toUnixTimestamp(toDateTime(d)) AS c6,
    toUnixTimestamp(toDateTime(s)) AS c7,
    toUnixTimestamp(s) AS c8
FROM values('t DateTime, d Date, s String', (1704164645, 19724, '2024-07-01 00:30:00')) SETTINGS session_timezone = 'Asia/Tokyo';
SELECT
    formatDateTime(t, '%F %T %z') AS c1,
    t = '2024-01-02 12:04:05' AS c2,
    d < t AS c3,
    timezone() AS c4,
    timezoneOf(t) AS c5,
    parseDateTime(s) AS c6,
    toDateTime(s, 'UTC') AS c7,
    [t] AS c8
FROM values('t DateTime, d Date, s String', (1704164645, 19724, '2024-07-01 00:30:00')) SETTINGS session_timezone = 'Asia/Tokyo';
SELECT
    toYYYYMMDDhhmmss(t) AS c1
FROM values('t DateTime, d Date, s String', (1704164645, 19724, '2024-07-01 00:30:00')) SETTINGS session_timezone = 'Asia/Tokyo';
