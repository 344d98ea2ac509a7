-- NULL keys, NULL sums, and columns that the tables work out themselves.
CREATE TABLE sales (shop LowCardinality(Nullable(String)), price Nullable(UInt32), tax UInt32 MATERIALIZED ifNull(price, 0) * 2, gross ALIAS price + tax) ENGINE = MergeTree ORDER BY tuple();
CREATE TABLE totals (shop Nullable(String), price Nullable(UInt64), gross Nullable(UInt64), label String MATERIALIZED ifNull(shop, '?')) ENGINE = SummingMergeTree ORDER BY shop SETTINGS allow_nullable_key = 1;
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT shop, sum(s.price) AS price, sum(s.gross) AS gross FROM sales AS s GROUP BY shop;
INSERT INTO sales VALUES (NULL, 1), ('a', NULL), ('b', 2);
INSERT INTO sales VALUES (NULL, 2), ('b', NULL);
