-- A column that the view does not name gets its default.
CREATE TABLE loans (branch String, books UInt32, fines UInt32) ENGINE = MergeTree ORDER BY branch;
-- expect: advice unfilled-column
CREATE TABLE totals (branch String, books UInt64, fines UInt64, origin String DEFAULT 'view') ENGINE = SummingMergeTree ORDER BY branch;
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT branch, sum(fines) AS fines FROM loans GROUP BY branch;
INSERT INTO loans VALUES ('east', 3, 50), ('east', 4, 20);

-- corrected
CREATE TABLE loans (branch String, books UInt32, fines UInt32) ENGINE = MergeTree ORDER BY branch;
CREATE TABLE totals (branch String, books UInt64, fines UInt64, origin String DEFAULT 'view') ENGINE = SummingMergeTree ORDER BY branch;
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT branch, sum(fines) AS fines, sum(books) AS books FROM loans GROUP BY branch;
INSERT INTO loans VALUES ('east', 3, 50), ('east', 4, 20);
