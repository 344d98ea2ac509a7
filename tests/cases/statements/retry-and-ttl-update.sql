-- A retry is recognised by the columns that were sent, and an UPDATE of a column that TTL reads applies the TTL.
CREATE TABLE sent (k UInt8, noise UInt64 DEFAULT rand64()) ENGINE = MergeTree ORDER BY k SETTINGS non_replicated_deduplication_window = 10;
INSERT INTO sent (k) VALUES (1);
INSERT INTO sent (k) VALUES (1);
SELECT count() FROM sent;
ALTER TABLE sent ADD COLUMN later UInt8 DEFAULT 4;
INSERT INTO sent (k) VALUES (1);
SELECT count() FROM sent;
CREATE TABLE t (k UInt8, d DateTime, v Int32, other Int32) ENGINE = MergeTree ORDER BY k TTL d + INTERVAL 1 DAY DELETE WHERE v > 2 SETTINGS max_number_of_merges_with_ttl_in_pool = 0;
INSERT INTO t VALUES (1, '2024-01-01', 0, 0), (2, '2024-01-01', 5, 0), (3, '2024-01-01', 2, 0);
ALTER TABLE t UPDATE v = v + 1 WHERE k = 9;
ALTER TABLE t UPDATE other = 1 WHERE k = 3;
SELECT * FROM t ORDER BY k;
ALTER TABLE t UPDATE v = v + 1 WHERE k = 3;
SELECT * FROM t ORDER BY k;
