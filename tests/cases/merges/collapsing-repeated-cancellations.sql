-- A merged part can hold two cancellations of one key, which later merges keep apart.
CREATE TABLE t (k UInt8, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY k;
INSERT INTO t VALUES (1, -1), (1, 1);
INSERT INTO t VALUES (1, -1);
INSERT INTO t VALUES (1, -1);
OPTIMIZE TABLE t FINAL;
SELECT * FROM t ORDER BY _part_offset;
OPTIMIZE TABLE t FINAL;
SELECT * FROM t ORDER BY _part_offset;
INSERT INTO t VALUES (1, 1);
SELECT * FROM t FINAL;
OPTIMIZE TABLE t FINAL;
SELECT * FROM t ORDER BY _part_offset;
