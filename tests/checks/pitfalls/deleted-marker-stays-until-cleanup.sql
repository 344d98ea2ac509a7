-- Filtering on the marker without FINAL shows the row that it deleted, until a merge.
CREATE TABLE lockers (locker UInt8, holder String, rev UInt32, gone UInt8) ENGINE = ReplacingMergeTree(rev, gone) ORDER BY locker;
INSERT INTO lockers VALUES (1, 'red', 5, 0), (2, 'blue', 5, 0);
INSERT INTO lockers VALUES (1, 'red', 6, 1), (2, 'stale', 4, 0);
-- expect: merges
SELECT locker, holder FROM lockers WHERE gone = 0;

-- corrected
CREATE TABLE lockers (locker UInt8, holder String, rev UInt32, gone UInt8) ENGINE = ReplacingMergeTree(rev, gone) ORDER BY locker;
INSERT INTO lockers VALUES (1, 'red', 5, 0), (2, 'blue', 5, 0);
INSERT INTO lockers VALUES (1, 'red', 6, 1), (2, 'stale', 4, 0);
SELECT locker, holder FROM lockers FINAL;
