-- A long OR of equal strings is one look-up, and others that resemble it are not.
CREATE TABLE t ENGINE = MergeTree ORDER BY n AS SELECT number AS n, if(n = 7, '', toString(n % 9)) AS s, toString(n) AS u, toLowCardinality(s) AS l, nullIf(s, '4') AS m, toFixedString(s, 2) AS f FROM numbers(12);
SELECT n, s = '1' OR s = '' OR s = '3' OR s = '3' OR s = '88' OR s = '8' AS found FROM t ORDER BY n;
SELECT n FROM t WHERE s = '1' OR s = '' OR s = '3' OR u = '11' OR s = '88' OR s = '8' ORDER BY n;
SELECT n FROM t WHERE s = '1' OR s = '' OR s = '3' OR s = u OR s = '88' OR s = '8' ORDER BY n;
SELECT n FROM t WHERE s = '1' OR s = '' OR s = '3' OR s > '5' OR s = '88' OR s = '8' ORDER BY n;
SELECT n FROM t WHERE toString(l) = '1' OR toString(l) = '' OR toString(l) = '3' OR toString(l) = '5' OR toString(l) = '88' OR toString(l) = '8' ORDER BY n;
SELECT n, m = '1' OR m = '' OR m = '3' OR m = '5' OR m = '88' OR m = '8' AS found FROM t ORDER BY n;
SELECT n FROM t WHERE f = '1' OR f = '' OR f = '3' OR f = '5' OR f = '88' OR f = '8' ORDER BY n;
SELECT n, arrayFilter(x -> x = '1' OR x = '' OR x = '3' OR x = '10' OR x = '88' OR x = '8', [s, u]) AS kept FROM t ORDER BY n;
SELECT count() FROM (SELECT materialize('3') AS c FROM t) WHERE c = '1' OR c = '' OR c = '3' OR c = '5' OR c = '88' OR c = '8';
