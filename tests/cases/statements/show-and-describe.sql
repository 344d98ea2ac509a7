-- SHOW CREATE, DESCRIBE and the catalog's system tables.
CREATE DATABASE shop COMMENT 'the shop';
CREATE TABLE shop.orders (
  id BIGINT UNSIGNED, at DateTime('UTC') CODEC(Delta, ZSTD), kind Enum('a', 'b') DEFAULT 'a' COMMENT 'its kind', note TEXT NULL,
  twice MATERIALIZED id * 2, day Date ALIAS toDate(at), raw String EPHEMERAL, n Nested(k String, v UInt8), pair Tuple(a UInt8, b String),
  price Decimal32(2) CODEC(T64, LZ4HC), old UInt8 TTL at + INTERVAL 1 DAY,
  INDEX by_note note TYPE bloom_filter(0.01) GRANULARITY 4, INDEX by_price price TYPE minmax, CONSTRAINT positive CHECK id > 0,
  PROJECTION by_kind (SELECT kind, count() GROUP BY kind)
) ENGINE = MergeTree() PARTITION BY toYYYYMM(at) PRIMARY KEY id ORDER BY (id, at) TTL at + INTERVAL 100 YEAR SETTINGS old_parts_lifetime = 10 COMMENT 'all orders';
SHOW CREATE TABLE shop.orders;
DESCRIBE shop.orders;
USE shop;
CREATE TABLE totals (kind String, n UInt64) ENGINE = SummingMergeTree(n) PRIMARY KEY kind SETTINGS index_granularity = 4;
SHOW CREATE totals;
CREATE TABLE plain (x UInt8) ORDER BY ();
SHOW CREATE plain;
CREATE TABLE copy AS totals;
SHOW CREATE copy;
CREATE TABLE other AS totals ENGINE = ReplacingMergeTree;
SHOW CREATE other;
CREATE TABLE rekeyed AS totals ORDER BY n;
CREATE TABLE kept ENGINE = Memory AS SELECT 1 AS a, toLowCardinality('x') AS b;
SHOW CREATE kept;
CREATE VIEW recent AS WITH mine AS (SELECT id FROM orders) SELECT id FROM mine WHERE id IN (SELECT x FROM plain);
SHOW CREATE recent;
CREATE VIEW by_kind AS SELECT id FROM orders WHERE kind = {kind:String};
SHOW CREATE by_kind;
CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT kind, count() AS n FROM orders GROUP BY kind;
SHOW CREATE totals_mv;
DESCRIBE totals_mv;
SHOW TABLES;
SHOW TABLES FROM shop LIKE '%t%' LIMIT 2;
SHOW DATABASES LIKE 'sh%';
SHOW CREATE DATABASE shop;
SHOW COLUMNS FROM totals;
EXISTS TABLE totals;
EXISTS VIEW totals;
EXISTS DATABASE nope;
DESCRIBE (SELECT 1 AS a, 'x');
DESCRIBE numbers(1);
INSERT INTO totals VALUES ('a', 1);
SELECT name, engine, engine_full, partition_key, sorting_key, primary_key, total_rows, dependencies_table, as_select, comment, is_temporary, parts, active_parts FROM system.tables WHERE database = 'shop' ORDER BY name;
SELECT create_table_query FROM system.tables WHERE name = 'totals_mv';
SELECT name, type, position, default_kind, default_expression, comment, is_in_partition_key, is_in_sorting_key, is_in_primary_key, compression_codec FROM system.columns WHERE table = 'orders' ORDER BY position;
SELECT name, engine, comment FROM system.databases WHERE name = 'shop';
CREATE MATERIALIZED VIEW inner_mv ENGINE = SummingMergeTree ORDER BY kind POPULATE AS SELECT kind, count() AS n FROM orders GROUP BY kind;
SHOW CREATE inner_mv;
SELECT name LIKE '.inner_id.%-%', engine FROM system.tables WHERE database = 'shop' AND name LIKE '%inner%' ORDER BY name;
CREATE TEMPORARY TABLE scratch (x UInt8);
SHOW CREATE TEMPORARY TABLE scratch;
SHOW TEMPORARY TABLES;
SHOW CREATE nope;
SHOW CREATE VIEW totals;
DESCRIBE nope;
SHOW TABLES FROM nope;
