-- An omitted Date32 is 1900 unless a format fills it in; DESCRIBE breaks only named tuples over lines.
CREATE TABLE t (k UInt8, d Date32, a Tuple(Date32, UInt8), u Tuple(UInt8, Tuple(a UInt8, b Tuple(c UInt8))), w Array(Tuple(a UInt8))) ENGINE = MergeTree ORDER BY k;
INSERT INTO t (k) VALUES (1);
INSERT INTO t (k, d) VALUES (2, NULL), (3, DEFAULT);
INSERT INTO t (k, d) SELECT 4, NULL;
INSERT INTO t FORMAT JSONEachRow {"k":5};
ALTER TABLE t ADD COLUMN e Date32;
SELECT k, d, a, e FROM t ORDER BY k;
DESCRIBE t;
