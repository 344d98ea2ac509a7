-- A column of a key may gain or lose LowCardinality; one that the engine or an index names cannot be dropped.
CREATE TABLE t (k String, part String, inner String, v Int64, c UInt64, x UInt8, INDEX i x TYPE minmax GRANULARITY 1)
ENGINE = SummingMergeTree((v, c)) PARTITION BY part ORDER BY (k, length(inner));
INSERT INTO t VALUES ('a', 'p', 'i', 1, 1, 1);
ALTER TABLE t MODIFY COLUMN k LowCardinality(String);
INSERT INTO t VALUES ('a', 'p', 'i', 1, 1, 1);
SELECT * FROM t FINAL WHERE k = 'a';
SELECT _part FROM t;
ALTER TABLE t MODIFY COLUMN k String;
ALTER TABLE t MODIFY COLUMN part LowCardinality(String);
ALTER TABLE t MODIFY COLUMN inner LowCardinality(String);
ALTER TABLE t DROP COLUMN c;
ALTER TABLE t DROP COLUMN x;
