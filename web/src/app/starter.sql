CREATE TABLE orders
  (shop String, buyer UInt32, price UInt32)
ENGINE = MergeTree ORDER BY shop;

CREATE TABLE shop_stats (shop String,
  mean AggregateFunction(avg, UInt32),
  buyers AggregateFunction(uniqExact, UInt32))
ENGINE = AggregatingMergeTree ORDER BY shop;

CREATE MATERIALIZED VIEW shop_stats_mv
TO shop_stats AS SELECT shop,
  avgState(price) AS mean,
  uniqExactState(buyer) AS buyers
FROM orders GROUP BY shop;

INSERT INTO orders VALUES ('north', 7, 100),
  ('south', 7, 50), ('north', 9, 200);

INSERT INTO orders VALUES ('north', 7, 900),
  ('west', 4, 30);

INSERT INTO orders VALUES ('south', 2, 70);

-- watch
SELECT shop, avgMerge(mean) AS mean,
  uniqExactMerge(buyers) AS buyers
FROM shop_stats GROUP BY shop ORDER BY shop;
