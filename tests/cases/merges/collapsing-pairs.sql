-- A cancellation and a state that an earlier merge left together: the next merge keeps the cancellation.
CREATE TABLE c (k UInt8, s Int8, v UInt8) ENGINE = CollapsingMergeTree(s) ORDER BY k;
INSERT INTO c VALUES (1, 1, 1), (2, 1, 1), (5, -1, 1);
INSERT INTO c VALUES (1, 1, 2);
INSERT INTO c SELECT intDiv(number, 2) + 1, if(number % 2, 1, -1), 3 + number % 2 FROM numbers(16);
INSERT INTO c VALUES (3, 1, 5), (4, -1, 5), (7, 1, 5), (8, -1, 5);
INSERT INTO c VALUES (7, -1, 6), (8, -1, 6);
SELECT * FROM c FINAL;
OPTIMIZE TABLE c FINAL;
SELECT * FROM c;
-- A part of level 0 promises nothing.
CREATE TABLE raw AS c;
INSERT INTO raw SETTINGS optimize_on_insert = 0 VALUES (1, -1, 1), (1, 1, 2);
INSERT INTO raw VALUES (1, 1, 3);
OPTIMIZE TABLE raw FINAL;
SELECT * FROM raw;
