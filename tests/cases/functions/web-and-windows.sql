-- Hopping windows, and the parts of addresses that access logs are grouped by.
SELECT hop(t, INTERVAL 5 MINUTE, INTERVAL 15 MINUTE) AS a, hopStart(t, INTERVAL 1 HOUR, INTERVAL 2 HOUR) AS b, hopEnd(t, INTERVAL 1 DAY, INTERVAL 3 DAY) AS c
FROM (SELECT toDateTime('2024-01-01 10:00:00') + number * 420 AS t FROM numbers(3));
SELECT hop(toDateTime(0), INTERVAL 2 HOUR, INTERVAL 1 HOUR);
SELECT hop(toDateTime(0), INTERVAL 1 MINUTE, INTERVAL 1 HOUR);
SELECT netloc(arrayJoin(['https://www.shop.co.uk/p?x=1', '', 'example.com/a', '//user:pw@host.example.org:80/p#f', 'http://foo.edu.cn?q', 'mailto:a@b.c'])) AS a;
SELECT IPv4NumToStringClassC(toUInt32(toIPv4('10.1.2.3'))), round(acosh(2), 9), round(asinh(2), 9), round(atanh(0.5), 9);
