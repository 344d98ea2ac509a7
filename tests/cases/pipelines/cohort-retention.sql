-- Growth: daily active users as bitmaps, for retention by cohort.
CREATE TABLE logins (uid UInt32, at DateTime('Asia/Shanghai')) ENGINE = MergeTree ORDER BY at;
CREATE TABLE active (day Date, users AggregateFunction(groupBitmap, UInt32)) ENGINE = AggregatingMergeTree() ORDER BY day;
CREATE MATERIALIZED VIEW active_mv TO active AS SELECT toDate(at) AS day, groupBitmapState(uid) AS users FROM logins GROUP BY day;
INSERT INTO logins SELECT intHash32(number) % 60, toDateTime('2024-09-01 00:00:00', 'Asia/Shanghai') + number * 2400 FROM numbers(100);
INSERT INTO logins SELECT intHash32(number + 500) % 80, toDateTime('2024-09-02 12:00:00', 'Asia/Shanghai') + number * 2400 FROM numbers(100);
WITH (SELECT groupBitmapMergeState(users) FROM active WHERE day = '2024-09-01') AS cohort
SELECT day, day - toDate('2024-09-01') AS age, bitmapCardinality(seen) AS dau, bitmapAndCardinality(seen, cohort) AS retained, bitmapCardinality(bitmapAndnot(seen, cohort)) AS others
FROM (SELECT day, groupBitmapMergeState(users) AS seen FROM active GROUP BY day) ORDER BY day;
SELECT groupBitmapOr(users), groupBitmapMerge(users) FROM active;
SELECT sum(r[1]), sum(r[2]), sum(r[3]), sumForEach(r) FROM (SELECT retention(toDate(at) = '2024-09-01', toDate(at) = '2024-09-02', toDate(at) = '2024-09-04') AS r FROM logins GROUP BY uid);
SELECT day, groupBitmapMerge(users) OVER (ORDER BY day ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS three_day FROM active FINAL ORDER BY day;
