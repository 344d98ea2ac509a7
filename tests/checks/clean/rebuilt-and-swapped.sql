-- After a mutation, a rebuilt table takes the target's place.
CREATE DATABASE shop;
CREATE TABLE shop.sales (item String, price UInt32) ENGINE = MergeTree ORDER BY item;
CREATE TABLE shop.takings (item String, total UInt64) ENGINE = SummingMergeTree ORDER BY item;
CREATE MATERIALIZED VIEW shop.takings_mv TO shop.takings AS SELECT item, sum(price) AS total FROM shop.sales GROUP BY item;
INSERT INTO shop.sales VALUES ('a', 1), ('b', 2);
ALTER TABLE shop.sales UPDATE price = 5 WHERE item = 'a';
CREATE TABLE shop.next AS shop.takings;
INSERT INTO shop.next SELECT item, sum(price) FROM shop.sales GROUP BY item;
EXCHANGE TABLES shop.next AND shop.takings;
INSERT INTO shop.sales VALUES ('a', 1);
