-- How blocks are glued before a write, and when a part is wide.
CREATE TABLE s (k UInt8) ENGINE = MergeTree ORDER BY k;
INSERT INTO s SELECT 1 FROM (SELECT 1 FROM numbers(2) UNION ALL SELECT 1 FROM numbers(7) UNION ALL SELECT 1 FROM numbers(3)) SETTINGS min_insert_block_size_rows = 5;
SELECT rows FROM system.parts WHERE table = 's' ORDER BY rows;
CREATE TABLE w (k UInt32, s String) ENGINE = MergeTree ORDER BY k SETTINGS index_granularity = 100, min_bytes_for_wide_part = 5000;
INSERT INTO w SELECT number, 'abc' FROM numbers(310);
INSERT INTO w SELECT number, 'abc' FROM numbers(340);
SELECT name, part_type, marks FROM system.parts WHERE table = 'w' ORDER BY name;
CREATE TABLE v6 (i IPv6) ENGINE = MergeTree PARTITION BY i ORDER BY ();
INSERT INTO v6 VALUES ('2001:db8::1');
CREATE TABLE nested (a Array(UInt8), t Tuple(UInt8, String), d Nullable(Date)) ENGINE = MergeTree PARTITION BY (a, t) ORDER BY ();
INSERT INTO nested VALUES ([1, 2], (3, 'x'), NULL);
CREATE TABLE days (d Nullable(Date)) ENGINE = MergeTree PARTITION BY d ORDER BY () SETTINGS allow_nullable_key = 1;
INSERT INTO days VALUES ('2024-01-02');
SELECT table, name FROM system.parts WHERE table IN ('v6', 'nested', 'days') ORDER BY table;
CREATE TABLE empty (k UInt8) ENGINE = MergeTree ORDER BY k;
EXPLAIN ESTIMATE SELECT * FROM empty;
