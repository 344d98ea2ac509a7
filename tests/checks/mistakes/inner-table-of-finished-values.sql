-- The fixes work where the columns are not declared.
CREATE TABLE readings (sensor String, site String, value Float64) ENGINE = MergeTree ORDER BY sensor;
-- expect: advice finished-values, advice finished-values, advice finished-values, advice missing-key
CREATE MATERIALIZED VIEW stats ENGINE = SummingMergeTree PRIMARY KEY (sensor) AS
SELECT sensor, site, MAX(value) AS high, quantile(0.9)(value) AS p90, sum(value) / count() AS mean FROM readings GROUP BY ALL;
