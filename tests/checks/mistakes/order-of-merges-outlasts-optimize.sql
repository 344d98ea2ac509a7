-- Whether the first two parts met first decides which note is kept.
CREATE TABLE shelf (item UInt8, note String, stock Int32) ENGINE = SummingMergeTree ORDER BY item;
INSERT INTO shelf VALUES (1, 'bought', 5);
INSERT INTO shelf VALUES (1, 'sold', -5);
INSERT INTO shelf VALUES (1, 'returned', 2);
OPTIMIZE TABLE shelf FINAL;
-- expect: merges
SELECT * FROM shelf;
SELECT item, stock FROM shelf;
