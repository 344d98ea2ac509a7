-- Cancelled rows count unless sums take the sign.
CREATE TABLE carts (id UInt32, shop String, total Int64, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY id;
-- expect: advice redelivery, agreement
CREATE MATERIALIZED VIEW per_shop ENGINE = SummingMergeTree ORDER BY shop AS SELECT shop, sum(total) AS open FROM carts GROUP BY shop;
INSERT INTO carts VALUES (1, 'a', 10, 1), (2, 'b', 5, 1);
-- expect: parted redelivery
INSERT INTO carts VALUES (1, 'a', 10, -1), (1, 'a', 12, 1), (2, 'b', 5, -1);

-- corrected
CREATE TABLE carts (id UInt32, shop String, total Int64, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY id;
CREATE MATERIALIZED VIEW per_shop ENGINE = SummingMergeTree ORDER BY shop AS SELECT shop, sum(total * sign) AS open FROM carts GROUP BY shop;
INSERT INTO carts VALUES (1, 'a', 10, 1), (2, 'b', 5, 1);
INSERT INTO carts VALUES (1, 'a', 10, -1), (1, 'a', 12, 1), (2, 'b', 5, -1);
