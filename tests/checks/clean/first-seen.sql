-- A view may look in its own target.
CREATE TABLE visits (visitor UInt8, day Date) ENGINE = MergeTree ORDER BY visitor;
CREATE TABLE firsts (visitor UInt8, day Date) ENGINE = MergeTree ORDER BY visitor;
CREATE MATERIALIZED VIEW firsts_mv TO firsts AS SELECT visitor, min(day) AS day FROM visits WHERE visitor NOT IN (SELECT visitor FROM firsts) GROUP BY visitor;
INSERT INTO visits VALUES (1, '2024-01-01'), (2, '2024-01-01');
INSERT INTO visits VALUES (1, '2024-01-02');
