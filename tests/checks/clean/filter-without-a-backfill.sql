-- A view may want only recent rows.
CREATE TABLE hits (day Date) ENGINE = MergeTree ORDER BY day;
INSERT INTO hits VALUES ('2023-05-01');
CREATE MATERIALIZED VIEW this_year ENGINE = SummingMergeTree ORDER BY day AS SELECT day, count() AS n FROM hits WHERE day >= '2024-01-01' GROUP BY day;
INSERT INTO hits VALUES ('2023-06-01'), ('2024-06-01');
