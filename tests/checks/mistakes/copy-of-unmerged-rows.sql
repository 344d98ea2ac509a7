-- A snapshot taken without FINAL depends on how far merges had got when it was taken.
CREATE TABLE users (id UInt8, plan String) ENGINE = ReplacingMergeTree ORDER BY id;
CREATE TABLE snapshot (id UInt8, plan String) ENGINE = MergeTree ORDER BY id;
INSERT INTO users VALUES (1, 'free');
INSERT INTO users VALUES (1, 'paid');
INSERT INTO snapshot SELECT * FROM users;
OPTIMIZE TABLE users FINAL;
-- expect: merges
SELECT count() FROM snapshot;

-- corrected
CREATE TABLE users (id UInt8, plan String) ENGINE = ReplacingMergeTree ORDER BY id;
CREATE TABLE snapshot (id UInt8, plan String) ENGINE = MergeTree ORDER BY id;
INSERT INTO users VALUES (1, 'free');
INSERT INTO users VALUES (1, 'paid');
INSERT INTO snapshot SELECT * FROM users FINAL;
OPTIMIZE TABLE users FINAL;
SELECT count() FROM snapshot;
