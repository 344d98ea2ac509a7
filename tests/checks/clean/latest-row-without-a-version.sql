-- The last insert wins, though the source stores its rows in another order.
CREATE TABLE changes (id UInt32, status String) ENGINE = MergeTree ORDER BY (id, status);
CREATE MATERIALIZED VIEW current ENGINE = ReplacingMergeTree ORDER BY id AS SELECT id, status FROM changes;
CREATE MATERIALIZED VIEW last ENGINE = AggregatingMergeTree ORDER BY id AS SELECT id, anyLastSimpleState(status) AS status FROM changes GROUP BY id;
INSERT INTO changes VALUES (1, 'sent'), (1, 'paid'), (2, 'open');
INSERT INTO changes VALUES (1, 'closed');
OPTIMIZE TABLE changes FINAL;
SELECT * FROM current FINAL;
