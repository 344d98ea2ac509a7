-- Warehouse: each change cancels the old row and writes the new one, and a view keeps stock per product by sign.
CREATE TABLE stock (warehouse LowCardinality(String), sku String, quantity Int32, unit_cost Decimal32(2), version UInt32, sign Int8) ENGINE = VersionedCollapsingMergeTree(sign, version) ORDER BY (warehouse, sku);
CREATE MATERIALIZED VIEW stock_by_sku ENGINE = SummingMergeTree ORDER BY sku AS SELECT sku, sum(quantity * sign) AS units, sum(toDecimal64(unit_cost, 2) * quantity * sign) AS worth FROM stock GROUP BY sku;
INSERT INTO stock VALUES ('AMS', 'bolt', 100, 0.12, 1, 1), ('AMS', 'nut', 40, 0.05, 1, 1), ('LYS', 'bolt', 30, 0.13, 1, 1);
INSERT INTO stock SELECT warehouse, sku, if(s = 1, quantity - 25, quantity), unit_cost, version + (s = 1), s FROM stock FINAL ARRAY JOIN [-1, 1] AS s WHERE (warehouse, sku) = ('AMS', 'bolt');
INSERT INTO stock VALUES ('AMS', 'nut', 40, 0.05, 1, -1);
SELECT warehouse, sku, sum(quantity * sign) AS units FROM stock GROUP BY warehouse, sku HAVING sum(sign) > 0 ORDER BY warehouse, sku;
SELECT * FROM stock_by_sku FINAL ORDER BY sku;
OPTIMIZE TABLE stock FINAL;
OPTIMIZE TABLE stock_by_sku FINAL;
SELECT _part, * FROM stock ORDER BY warehouse, sku;
SELECT * FROM stock_by_sku ORDER BY sku;
