-- A view sees only later inserts.
CREATE TABLE hits (page String) ENGINE = MergeTree ORDER BY page;
INSERT INTO hits VALUES ('/'), ('/about');
-- expect: agreement, parted no-backfill
CREATE MATERIALIZED VIEW totals ENGINE = SummingMergeTree ORDER BY page AS SELECT page, count() AS n FROM hits GROUP BY page;
INSERT INTO hits VALUES ('/');

-- corrected
CREATE TABLE hits (page String) ENGINE = MergeTree ORDER BY page;
INSERT INTO hits VALUES ('/'), ('/about');
CREATE MATERIALIZED VIEW totals ENGINE = SummingMergeTree ORDER BY page POPULATE AS SELECT page, count() AS n FROM hits GROUP BY page;
INSERT INTO hits VALUES ('/');
