-- A view's groups go to several partitions, whose parts a server numbers in another order.
CREATE TABLE hits (site UInt32) ENGINE = Null;
CREATE TABLE totals (site UInt32, n UInt64) ENGINE = SummingMergeTree PARTITION BY site ORDER BY site;
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT site, count() AS n FROM hits GROUP BY site;
INSERT INTO hits VALUES (5), (4), (3), (2), (1);
INSERT INTO hits VALUES (1), (2), (3), (4), (5);
SYSTEM SCHEDULE MERGE totals PARTS '5_1_1_1', '5_10_10_1';
SYSTEM SYNC MERGES totals;
SELECT partition, level, rows FROM system.parts WHERE active AND table = 'totals' ORDER BY ALL;
SELECT * FROM totals ORDER BY ALL;
