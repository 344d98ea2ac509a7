-- Logs: raw access lines are parsed by a view, and a second view counts statuses per minute in a map.
CREATE TABLE raw_lines (line String) ENGINE = Null;
CREATE TABLE access_log (ts DateTime, client IPv4, method LowCardinality(String), path String, status UInt16, bytes UInt64, seconds Float32, INDEX by_status status TYPE set(0) GRANULARITY 1) ENGINE = MergeTree ORDER BY (toStartOfHour(ts), path, ts);
CREATE MATERIALIZED VIEW parse_lines TO access_log AS
WITH extractGroups(line, '^(\\S+) - \\S+ \\[([^\\]]+)\\] "(\\w+) (\\S+) [^"]*" (\\d{3}) (\\d+|-) ([\\d.]+)') AS g
SELECT parseDateTimeBestEffortOrZero(replaceOne(g[2], ':', ' ')) AS ts, toIPv4OrDefault(g[1]) AS client, g[3] AS method, replaceRegexpAll(cutQueryString(g[4]), '/\\d+', '/:id') AS path,
    toUInt16OrZero(g[5]) AS status, toUInt64OrZero(g[6]) AS bytes, toFloat32OrZero(g[7]) AS seconds
FROM raw_lines WHERE notEmpty(g);
CREATE TABLE per_minute (minute DateTime, path String, statuses SimpleAggregateFunction(sumMap, Map(UInt16, UInt64)), latency AggregateFunction(quantilesTiming(0.5, 0.95), UInt32)) ENGINE = AggregatingMergeTree ORDER BY (path, minute);
CREATE MATERIALIZED VIEW per_minute_mv TO per_minute AS SELECT toStartOfMinute(ts) AS minute, path, sumMap(map(status, toUInt64(1))) AS statuses, quantilesTimingState(0.5, 0.95)(toUInt32(seconds * 1000)) AS latency FROM access_log GROUP BY minute, path;
INSERT INTO raw_lines VALUES ('10.1.2.3 - - [10/Oct/2024:13:55:36 +0200] "GET /users/42?tab=a HTTP/1.1" 200 2326 0.125'), ('203.0.113.9 - bob [10/Oct/2024:13:55:50 +0200] "GET /users/7 HTTP/2.0" 404 - 0.5'), ('garbage');
INSERT INTO raw_lines VALUES ('10.1.2.4 - - [10/Oct/2024:11:55:59 +0000] "POST /users/9 HTTP/1.1" 200 1048576 2.25');
SELECT *, isIPAddressInRange(toString(client), '10.0.0.0/8') AS internal, formatReadableSize(bytes) FROM access_log ORDER BY ts;
SELECT minute, path, sumMap(statuses) AS s, s[404] / arraySum(mapValues(s)) AS missing, quantilesTimingMerge(0.5, 0.95)(latency) FROM per_minute GROUP BY minute, path;
