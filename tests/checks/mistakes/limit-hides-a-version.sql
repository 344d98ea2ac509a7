-- A LIMIT does not excuse reading versions that a merge would remove.
CREATE TABLE users (id UInt8, plan String) ENGINE = ReplacingMergeTree ORDER BY id;
INSERT INTO users VALUES (1, 'free');
INSERT INTO users VALUES (1, 'paid');
-- expect: merges
SELECT plan FROM users WHERE id = 1 LIMIT 1;
SELECT plan FROM users FINAL WHERE id = 1 LIMIT 1;
