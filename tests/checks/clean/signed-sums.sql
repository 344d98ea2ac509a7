-- Sums that take the sign follow a Collapsing source, also into a table that keeps zeros.
CREATE TABLE carts (id UInt32, shop String, total Int64, version UInt8, sign Int8) ENGINE = VersionedCollapsingMergeTree(sign, version) ORDER BY id;
CREATE MATERIALIZED VIEW summed ENGINE = SummingMergeTree ORDER BY shop AS SELECT shop, sum(sign) AS open, sum(total * sign) AS worth FROM carts GROUP BY shop;
CREATE MATERIALIZED VIEW kept ENGINE = AggregatingMergeTree ORDER BY shop AS SELECT shop, sumState(total * sign) AS worth FROM carts GROUP BY shop;
INSERT INTO carts VALUES (1, 'a', 10, 1, 1), (2, 'b', 5, 1, 1);
INSERT INTO carts VALUES (1, 'a', 10, 1, -1), (1, 'a', 12, 2, 1), (2, 'b', 5, 1, -1);
SELECT shop, sum(worth) FROM summed GROUP BY shop HAVING sum(open) > 0;
