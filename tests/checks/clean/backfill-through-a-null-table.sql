-- Old rows take a detour through a Null table and a second view.
CREATE TABLE hits (id UInt32, page String) ENGINE = MergeTree ORDER BY id;
INSERT INTO hits VALUES (1, '/'), (2, '/');
CREATE TABLE totals (page String, n UInt64) ENGINE = SummingMergeTree ORDER BY page;
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT page, count() AS n FROM hits GROUP BY page;
CREATE TABLE old_hits AS hits ENGINE = Null;
CREATE MATERIALIZED VIEW old_mv TO totals AS SELECT page, count() AS n FROM old_hits GROUP BY page;
INSERT INTO hits VALUES (3, '/');
INSERT INTO old_hits SELECT * FROM hits WHERE id < 3;
