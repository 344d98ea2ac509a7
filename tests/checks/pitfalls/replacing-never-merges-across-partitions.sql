-- Versions of a row in different partitions never meet.
-- expect: advice split-versions
CREATE TABLE permits (permit UInt32, state String, changed Date) ENGINE = ReplacingMergeTree(changed) PARTITION BY toYYYYMM(changed) ORDER BY permit;
INSERT INTO permits VALUES (11, 'asked', '2024-01-30'), (12, 'asked', '2024-01-05');
INSERT INTO permits VALUES (11, 'granted', '2024-02-02');
OPTIMIZE TABLE permits FINAL;
SELECT permit, state FROM permits;

-- corrected
CREATE TABLE permits (permit UInt32, state String, changed Date) ENGINE = ReplacingMergeTree(changed) PARTITION BY intDiv(permit, 1000) ORDER BY permit;
INSERT INTO permits VALUES (11, 'asked', '2024-01-30'), (12, 'asked', '2024-01-05');
INSERT INTO permits VALUES (11, 'granted', '2024-02-02');
OPTIMIZE TABLE permits FINAL;
SELECT permit, state FROM permits;
