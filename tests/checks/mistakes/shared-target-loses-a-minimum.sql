-- A view that leaves out a minimum writes zero, which wins.
CREATE TABLE bids (lot UInt8, price UInt32) ENGINE = Null;
CREATE TABLE looks (lot UInt8) ENGINE = Null;
CREATE TABLE lots (lot UInt8, lowest SimpleAggregateFunction(min, UInt32), seen SimpleAggregateFunction(sum, UInt64)) ENGINE = AggregatingMergeTree ORDER BY lot;
CREATE MATERIALIZED VIEW bids_mv TO lots AS SELECT lot, min(price) AS lowest FROM bids GROUP BY lot;
-- expect: advice unfilled-column
CREATE MATERIALIZED VIEW looks_mv TO lots AS SELECT lot, count() AS seen FROM looks GROUP BY lot;
INSERT INTO bids VALUES (1, 50);
INSERT INTO looks VALUES (1);

-- corrected
CREATE TABLE bids (lot UInt8, price UInt32) ENGINE = Null;
CREATE TABLE looks (lot UInt8) ENGINE = Null;
CREATE TABLE lots (lot UInt8, lowest SimpleAggregateFunction(min, Nullable(UInt32)), seen SimpleAggregateFunction(sum, UInt64)) ENGINE = AggregatingMergeTree ORDER BY lot;
CREATE MATERIALIZED VIEW bids_mv TO lots AS SELECT lot, min(price) AS lowest FROM bids GROUP BY lot;
CREATE MATERIALIZED VIEW looks_mv TO lots AS SELECT lot, count() AS seen FROM looks GROUP BY lot;
INSERT INTO bids VALUES (1, 50);
INSERT INTO looks VALUES (1);
