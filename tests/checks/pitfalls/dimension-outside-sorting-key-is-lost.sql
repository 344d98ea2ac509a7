-- A grouped column that the sorting key lacks keeps one value per key.
CREATE TABLE rides (day Date, dock String, minutes UInt32) ENGINE = MergeTree ORDER BY day;
CREATE TABLE daily (day Date, dock String, minutes UInt64) ENGINE = SummingMergeTree ORDER BY day;
-- expect: advice missing-key, agreement
CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT day, dock, sum(minutes) AS minutes FROM rides GROUP BY day, dock;
INSERT INTO rides VALUES ('2024-04-02', 'harbour', 12), ('2024-04-02', 'harbour', 8);
-- expect: parted missing-key
INSERT INTO rides VALUES ('2024-04-02', 'museum', 35);
-- expect: merges
SELECT dock, sum(minutes) FROM daily GROUP BY dock;

-- corrected
CREATE TABLE rides (day Date, dock String, minutes UInt32) ENGINE = MergeTree ORDER BY day;
CREATE TABLE daily (day Date, dock String, minutes UInt64) ENGINE = SummingMergeTree ORDER BY (day, dock);
CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT day, dock, sum(minutes) AS minutes FROM rides GROUP BY day, dock;
INSERT INTO rides VALUES ('2024-04-02', 'harbour', 12), ('2024-04-02', 'harbour', 8);
INSERT INTO rides VALUES ('2024-04-02', 'museum', 35);
SELECT dock, sum(minutes) FROM daily GROUP BY dock;
