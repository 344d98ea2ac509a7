-- The insert fails, but what is silent is that the source keeps its rows.
CREATE TABLE rain (day Date, mm UInt32) ENGINE = MergeTree PARTITION BY toYear(day) ORDER BY day;
CREATE TABLE by_day (day Date, mm UInt64) ENGINE = SummingMergeTree PARTITION BY day ORDER BY day;
-- expect: agreement
CREATE MATERIALIZED VIEW by_day_mv TO by_day AS SELECT day, sum(mm) AS mm FROM rain GROUP BY day;
-- expect: error 252, parted failed-insert
INSERT INTO rain SELECT toDate('2023-01-01') + number, 1 FROM numbers(101);

-- corrected
CREATE TABLE rain (day Date, mm UInt32) ENGINE = MergeTree PARTITION BY toYear(day) ORDER BY day;
CREATE TABLE by_day (day Date, mm UInt64) ENGINE = SummingMergeTree PARTITION BY toYYYYMM(day) ORDER BY day;
CREATE MATERIALIZED VIEW by_day_mv TO by_day AS SELECT day, sum(mm) AS mm FROM rain GROUP BY day;
INSERT INTO rain SELECT toDate('2023-01-01') + number, 1 FROM numbers(101);
