-- A backfill that reuses the view's SELECT fills columns by position.
CREATE TABLE loans (branch String, books UInt32, fines UInt32) ENGINE = MergeTree ORDER BY branch;
CREATE TABLE totals (branch String, books UInt64, fines UInt64) ENGINE = SummingMergeTree ORDER BY branch;
INSERT INTO loans VALUES ('east', 3, 50), ('east', 4, 20);
-- expect: agreement
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT branch, sum(fines) AS fines, sum(books) AS books FROM loans GROUP BY branch;
INSERT INTO loans VALUES ('west', 1, 1);
-- expect: parted wrong-backfill
INSERT INTO totals SELECT branch, sum(fines) AS fines, sum(books) AS books FROM loans WHERE branch = 'east' GROUP BY branch;

-- corrected
CREATE TABLE loans (branch String, books UInt32, fines UInt32) ENGINE = MergeTree ORDER BY branch;
CREATE TABLE totals (branch String, books UInt64, fines UInt64) ENGINE = SummingMergeTree ORDER BY branch;
INSERT INTO loans VALUES ('east', 3, 50), ('east', 4, 20);
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT branch, sum(fines) AS fines, sum(books) AS books FROM loans GROUP BY branch;
INSERT INTO loans VALUES ('west', 1, 1);
INSERT INTO totals (branch, fines, books) SELECT branch, sum(fines) AS fines, sum(books) AS books FROM loans WHERE branch = 'east' GROUP BY branch;
