-- Two views each know some of a row's columns.
CREATE TABLE logins (id UInt8, device String) ENGINE = MergeTree ORDER BY (id, device);
CREATE TABLE moves (id UInt8, town String) ENGINE = MergeTree ORDER BY id;
CREATE TABLE profiles (id UInt8, device Nullable(String), town Nullable(String)) ENGINE = CoalescingMergeTree ORDER BY id;
CREATE MATERIALIZED VIEW logins_mv TO profiles AS SELECT id, device FROM logins;
CREATE MATERIALIZED VIEW moves_mv TO profiles AS SELECT id, town FROM moves;
INSERT INTO logins VALUES (1, 'phone'), (1, 'laptop');
INSERT INTO moves VALUES (1, 'Wick'), (2, 'Looe');
SELECT * FROM profiles FINAL;
