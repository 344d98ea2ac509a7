-- Broken JSON becomes zeros and empty strings.
CREATE TABLE inbox (id UInt8, body String) ENGINE = Null;
CREATE TABLE parsed (id UInt8, hive String, bees Int64) ENGINE = MergeTree ORDER BY id;
-- expect: advice broken-json
CREATE MATERIALIZED VIEW parsed_mv TO parsed AS SELECT id, JSONExtractString(body, 'hive') AS hive, JSONExtractInt(body, 'bees') AS bees FROM inbox;
INSERT INTO inbox VALUES (1, '{"hive":"oak","bees":90}'), (4, '{"hive":"ash","bees":50');

-- corrected
CREATE TABLE inbox (id UInt8, body String) ENGINE = Null;
CREATE TABLE parsed (id UInt8, hive String, bees Int64) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW parsed_mv TO parsed AS SELECT id, JSONExtractString(body, 'hive') AS hive, JSONExtractInt(body, 'bees') AS bees FROM inbox WHERE isValidJSON(body);
INSERT INTO inbox VALUES (1, '{"hive":"oak","bees":90}'), (4, '{"hive":"ash","bees":50');
