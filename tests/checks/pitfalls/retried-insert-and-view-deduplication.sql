-- The source drops a retried block, but its view still runs.
CREATE TABLE pours (pour_id UInt32, tap String, ml UInt32) ENGINE = MergeTree ORDER BY pour_id SETTINGS non_replicated_deduplication_window = 50;
CREATE TABLE poured (tap String, ml UInt64) ENGINE = SummingMergeTree ORDER BY tap;
-- expect: agreement
CREATE MATERIALIZED VIEW poured_mv TO poured AS SELECT tap, sum(ml) AS ml FROM pours GROUP BY tap;
INSERT INTO pours VALUES (1, 'cider', 330);
-- expect: parted redelivery
INSERT INTO pours VALUES (1, 'cider', 330);
INSERT INTO pours VALUES (2, 'cider', 330);

-- corrected
CREATE TABLE pours (pour_id UInt32, tap String, ml UInt32) ENGINE = MergeTree ORDER BY pour_id SETTINGS non_replicated_deduplication_window = 50;
CREATE TABLE poured (tap String, ml UInt64) ENGINE = SummingMergeTree ORDER BY tap SETTINGS non_replicated_deduplication_window = 50;
CREATE MATERIALIZED VIEW poured_mv TO poured AS SELECT tap, sum(ml) AS ml FROM pours GROUP BY tap;
INSERT INTO pours VALUES (1, 'cider', 330);
INSERT INTO pours VALUES (1, 'cider', 330);
INSERT INTO pours VALUES (2, 'cider', 330);
