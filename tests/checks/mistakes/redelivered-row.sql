-- A counting view on a Replacing table counts each delivery.
CREATE TABLE events (id UInt32, kind String) ENGINE = ReplacingMergeTree ORDER BY id;
-- expect: advice redelivery, agreement
CREATE MATERIALIZED VIEW per_kind ENGINE = SummingMergeTree ORDER BY kind AS SELECT kind, count() AS n FROM events GROUP BY kind;
INSERT INTO events VALUES (1, 'open'), (2, 'close');
-- expect: parted redelivery
INSERT INTO events VALUES (2, 'close');
INSERT INTO events VALUES (3, 'close');

-- corrected
CREATE TABLE events (id UInt32, kind String) ENGINE = ReplacingMergeTree ORDER BY id;
CREATE MATERIALIZED VIEW per_kind ENGINE = AggregatingMergeTree ORDER BY kind AS SELECT kind, uniqExactState(id) AS n FROM events GROUP BY kind;
INSERT INTO events VALUES (1, 'open'), (2, 'close');
INSERT INTO events VALUES (2, 'close');
INSERT INTO events VALUES (3, 'close');
