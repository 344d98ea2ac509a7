-- Merges change which rows come first, and that is all.
CREATE TABLE plain (k UInt8, v String) ENGINE = MergeTree ORDER BY k;
CREATE TABLE keyed (k UInt8, v String) ENGINE = ReplacingMergeTree ORDER BY k;
INSERT INTO plain VALUES (3, 'c');
INSERT INTO plain VALUES (1, 'a');
INSERT INTO keyed VALUES (3, 'c');
INSERT INTO keyed VALUES (1, 'a'), (2, 'c');
SELECT * FROM plain LIMIT 1;
SELECT * FROM keyed;
SELECT * FROM keyed LIMIT 1;
SELECT * FROM keyed ORDER BY v DESC LIMIT 1;
SELECT any(v), groupArray(v), arrayStringConcat(groupArray(v)), argMax(k, v) FROM keyed;
SELECT k, rand() FROM keyed;
CREATE TABLE scores (player String, points UInt64) ENGINE = SummingMergeTree ORDER BY player;
INSERT INTO scores VALUES ('z', 3), ('m', 1);
INSERT INTO scores VALUES ('a', 3), ('m', 1);
SELECT player, row_number() OVER (ORDER BY sum(points) DESC) FROM scores GROUP BY player;
SELECT argMax(player, total) FROM (SELECT player, sum(points) AS total FROM scores GROUP BY player);
