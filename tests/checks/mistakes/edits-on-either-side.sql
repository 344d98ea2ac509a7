-- Each key is traced to its own statement.
CREATE TABLE sales (shop String, price UInt32) ENGINE = MergeTree PARTITION BY shop ORDER BY tuple();
CREATE TABLE takings (shop String, total UInt64) ENGINE = SummingMergeTree ORDER BY shop;
-- expect: agreement
CREATE MATERIALIZED VIEW takings_mv TO takings AS SELECT shop, sum(price) AS total FROM sales GROUP BY shop;
INSERT INTO sales VALUES ('a', 1), ('b', 2), ('c', 3);
-- expect: parted mutation
ALTER TABLE sales DROP PARTITION 'a';
-- expect: parted target-edited
INSERT INTO takings VALUES ('b', 10);
-- expect: parted not-triggered
DETACH TABLE takings_mv;
INSERT INTO sales VALUES ('c', 3);
ATTACH TABLE takings_mv;
