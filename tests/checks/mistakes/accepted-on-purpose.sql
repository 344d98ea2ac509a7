-- Marked statements are left out of the report, and the run goes on past a failure.
CREATE TABLE users (id UInt8, plan String) ENGINE = ReplacingMergeTree ORDER BY id;
-- mergescope: ignore (it is meant to count updates)
CREATE MATERIALIZED VIEW updates ENGINE = SummingMergeTree ORDER BY id AS SELECT id, count() AS n FROM users GROUP BY id;
INSERT INTO users VALUES (1, 'free');
INSERT INTO users VALUES (1, 'paid');
-- expected to fail
SELECT nothing FROM users;
-- expect: error 60
SELECT * FROM nowhere;
-- mergescope: ignore
SELECT count() FROM users;
-- expect: merges
SELECT count() FROM users;
SELECT _part, count() FROM users GROUP BY _part;
SELECT count() FROM system.parts WHERE active;
