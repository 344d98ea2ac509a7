-- Sums of floats round differently in each order, and may cancel to almost nothing.
CREATE TABLE flows (pipe UInt8, fine Float64, coarse Float32) ENGINE = MergeTree ORDER BY fine;
CREATE TABLE totals (pipe UInt8, fine Float64, coarse Float32) ENGINE = SummingMergeTree ORDER BY pipe;
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT pipe, sum(fine) AS fine, sum(coarse) AS coarse FROM flows GROUP BY pipe;
INSERT INTO flows SELECT number % 3, sin(number) * 1000, number / 7 FROM numbers(3000);
INSERT INTO flows VALUES (9, 0.1, 0.1), (9, 0.2, 0.2);
INSERT INTO flows VALUES (9, -0.3, 0.7), (1, 0.7, 0.7);
SELECT pipe, sum(fine), sum(coarse) FROM totals GROUP BY pipe;
