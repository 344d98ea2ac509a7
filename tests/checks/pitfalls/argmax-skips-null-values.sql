-- argMax skips NULLs, so a cleared field keeps its old value.
CREATE TABLE desks (desk UInt8, booked_by Nullable(String), rev UInt32) ENGINE = ReplacingMergeTree(rev) ORDER BY desk;
-- expect: agreement
CREATE MATERIALIZED VIEW latest ENGINE = AggregatingMergeTree ORDER BY desk AS SELECT desk, argMaxState(booked_by, rev) AS holder FROM desks GROUP BY desk;
INSERT INTO desks VALUES (1, 'sales', 1), (2, NULL, 1), (3, 'legal', 7);
-- expect: parted skipped-null
INSERT INTO desks VALUES (1, NULL, 2), (3, 'arrived late', 6);

-- corrected
CREATE TABLE desks (desk UInt8, booked_by Nullable(String), rev UInt32) ENGINE = ReplacingMergeTree(rev) ORDER BY desk;
CREATE MATERIALIZED VIEW latest ENGINE = AggregatingMergeTree ORDER BY desk AS SELECT desk, argMaxState(tuple(booked_by), rev) AS holder FROM desks GROUP BY desk;
INSERT INTO desks VALUES (1, 'sales', 1), (2, NULL, 1), (3, 'legal', 7);
INSERT INTO desks VALUES (1, NULL, 2), (3, 'arrived late', 6);
