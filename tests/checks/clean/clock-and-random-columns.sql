-- Columns from the clock or from chance are left out, also as defaults, keys and versions.
CREATE TABLE hits (page String, n UInt32) ENGINE = MergeTree ORDER BY page;
CREATE TABLE audit (id UUID, page String, seen DateTime DEFAULT now()) ENGINE = MergeTree ORDER BY (seen, id);
CREATE MATERIALIZED VIEW audit_mv TO audit AS SELECT generateUUIDv4() AS id, page FROM hits;
CREATE MATERIALIZED VIEW by_arrival ENGINE = SummingMergeTree ORDER BY (day, page) AS SELECT today() AS day, page, sum(n) AS n FROM hits GROUP BY day, page;
CREATE MATERIALIZED VIEW latest ENGINE = ReplacingMergeTree(updated) ORDER BY page AS SELECT page, n, now() AS updated FROM hits;
INSERT INTO hits VALUES ('/', 2), ('/a', 1);
SET mergescope_clock = '2027-03-01 00:00:00';
INSERT INTO hits VALUES ('/', 1);
