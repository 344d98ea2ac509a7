-- The cut-off is a number, beside a filter that both sides keep, and the backfill comes in two steps.
CREATE TABLE pay (id UInt32, amount Int32) ENGINE = MergeTree ORDER BY id;
INSERT INTO pay VALUES (1, 5), (2, -1), (3, 7);
CREATE MATERIALIZED VIEW income ENGINE = SummingMergeTree ORDER BY tuple() AS SELECT sum(amount) AS total FROM pay WHERE amount > 0 AND id > 3;
INSERT INTO pay VALUES (4, 1), (5, -3);
INSERT INTO income SELECT sum(amount) FROM pay WHERE amount > 0 AND id <= 1;
INSERT INTO income SELECT sum(amount) FROM pay WHERE amount > 0 AND id BETWEEN 2 AND 3;
