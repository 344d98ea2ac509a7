-- A view on a rollup sees partial rows, so its peak is too low.
CREATE TABLE gate (slot UInt8, cars UInt32) ENGINE = MergeTree ORDER BY slot;
CREATE TABLE per_slot (slot UInt8, cars UInt64) ENGINE = SummingMergeTree ORDER BY slot;
CREATE TABLE peak (site String, busiest SimpleAggregateFunction(max, UInt64)) ENGINE = AggregatingMergeTree ORDER BY site;
CREATE MATERIALIZED VIEW per_slot_mv TO per_slot AS SELECT slot, sum(cars) AS cars FROM gate GROUP BY slot;
-- expect: agreement, batching
CREATE MATERIALIZED VIEW peak_mv TO peak AS SELECT 'north' AS site, max(cars) AS busiest FROM per_slot;
INSERT INTO gate VALUES (1, 6), (2, 9);
-- expect: parted partial-totals
INSERT INTO gate VALUES (1, 7);

-- corrected
CREATE TABLE gate (slot UInt8, cars UInt32) ENGINE = MergeTree ORDER BY slot;
CREATE TABLE per_slot (slot UInt8, cars UInt64) ENGINE = SummingMergeTree ORDER BY slot;
CREATE TABLE peak (site String, busiest SimpleAggregateFunction(max, UInt64)) ENGINE = AggregatingMergeTree ORDER BY site;
CREATE MATERIALIZED VIEW per_slot_mv TO per_slot AS SELECT slot, sum(cars) AS cars FROM gate GROUP BY slot;
CREATE MATERIALIZED VIEW peak_mv REFRESH EVERY 1 HOUR TO peak AS SELECT 'north' AS site, max(cars) AS busiest FROM per_slot FINAL;
INSERT INTO gate VALUES (1, 6), (2, 9);
INSERT INTO gate VALUES (1, 7);
SYSTEM REFRESH VIEW peak_mv;
