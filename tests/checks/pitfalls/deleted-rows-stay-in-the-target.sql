-- A DELETE does not reach a view's target, while a TTL on the source alone is no mistake.
CREATE TABLE passes (pass UInt32, issued Date) ENGINE = MergeTree ORDER BY pass TTL issued + INTERVAL 1 YEAR;
CREATE TABLE per_year (year UInt16, n UInt64) ENGINE = SummingMergeTree ORDER BY year;
-- expect: agreement
CREATE MATERIALIZED VIEW per_year_mv TO per_year AS SELECT toYear(issued) AS year, count() AS n FROM passes GROUP BY year;
INSERT INTO passes VALUES (1, '2002-03-01'), (2, '2098-03-01'), (4, '2098-07-01');
OPTIMIZE TABLE passes FINAL;
-- expect: parted mutation
DELETE FROM passes WHERE pass = 2;

-- corrected
CREATE TABLE passes (pass UInt32, issued Date) ENGINE = MergeTree ORDER BY pass TTL issued + INTERVAL 1 YEAR;
CREATE TABLE per_year (year UInt16, n UInt64) ENGINE = SummingMergeTree ORDER BY year;
CREATE MATERIALIZED VIEW per_year_mv TO per_year AS SELECT toYear(issued) AS year, count() AS n FROM passes GROUP BY year;
INSERT INTO passes VALUES (1, '2002-03-01'), (2, '2098-03-01'), (4, '2098-07-01');
OPTIMIZE TABLE passes FINAL;
DELETE FROM passes WHERE pass = 2;
ALTER TABLE per_year DELETE WHERE year = 2098;
INSERT INTO per_year SELECT toYear(issued) AS year, count() FROM passes WHERE year = 2098 GROUP BY year;
