-- A row from before the cut-off that arrives after the backfill reaches neither. Rebuilding its partition mends that.
CREATE TABLE tolls (day Date, pence UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY day;
CREATE TABLE monthly (month Date, pence UInt64) ENGINE = SummingMergeTree PARTITION BY toYYYYMM(month) ORDER BY month;
INSERT INTO tolls VALUES ('2024-05-10', 100), ('2024-05-20', 200);
-- expect: agreement
CREATE MATERIALIZED VIEW monthly_mv TO monthly AS SELECT toStartOfMonth(day) AS month, sum(pence) AS pence FROM tolls WHERE day >= '2024-06-01' GROUP BY month;
INSERT INTO tolls VALUES ('2024-06-02', 50);
INSERT INTO monthly SELECT toStartOfMonth(day) AS month, sum(pence) FROM tolls WHERE day < '2024-06-01' GROUP BY month;
-- expect: parted late-row
INSERT INTO tolls VALUES ('2024-05-31', 7);

-- corrected
CREATE TABLE tolls (day Date, pence UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY day;
CREATE TABLE monthly (month Date, pence UInt64) ENGINE = SummingMergeTree PARTITION BY toYYYYMM(month) ORDER BY month;
INSERT INTO tolls VALUES ('2024-05-10', 100), ('2024-05-20', 200);
CREATE MATERIALIZED VIEW monthly_mv TO monthly AS SELECT toStartOfMonth(day) AS month, sum(pence) AS pence FROM tolls WHERE day >= '2024-06-01' GROUP BY month;
INSERT INTO tolls VALUES ('2024-06-02', 50);
INSERT INTO monthly SELECT toStartOfMonth(day) AS month, sum(pence) FROM tolls WHERE day < '2024-06-01' GROUP BY month;
INSERT INTO tolls VALUES ('2024-05-31', 7);
CREATE TABLE rebuilt AS monthly;
INSERT INTO rebuilt SELECT toStartOfMonth(day) AS month, sum(pence) FROM tolls WHERE toYYYYMM(day) = 202405 GROUP BY month;
ALTER TABLE monthly REPLACE PARTITION 202405 FROM rebuilt;
