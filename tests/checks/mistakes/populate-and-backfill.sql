-- POPULATE has already brought the old rows, in a copy that has no keys to merge by.
CREATE TABLE hits (page String, ms UInt32) ENGINE = MergeTree ORDER BY page;
INSERT INTO hits SELECT toString(number % 20), number FROM numbers(100);
-- expect: agreement
CREATE MATERIALIZED VIEW by_time ENGINE = MergeTree ORDER BY ms POPULATE AS SELECT page, ms FROM hits;
-- expect: parted double-backfill
INSERT INTO by_time SELECT page, ms FROM hits;
