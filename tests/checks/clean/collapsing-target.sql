-- States and their cancellations pass through in order.
CREATE TABLE log (id UInt32, stock UInt32, sign Int8) ENGINE = MergeTree ORDER BY (id, stock, sign);
CREATE MATERIALIZED VIEW stock ENGINE = CollapsingMergeTree(sign) ORDER BY id AS SELECT * FROM log;
INSERT INTO log VALUES (1, 9, 1), (2, 4, 1);
INSERT INTO log VALUES (1, 9, -1), (1, 3, 1), (2, 4, -1);
SELECT * FROM stock FINAL;
