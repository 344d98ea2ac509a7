-- Without GROUP BY, a block that the filter empties still writes a zero.
CREATE TABLE bids (lot UInt8, price UInt32) ENGINE = MergeTree ORDER BY lot;
-- expect: agreement, batching
CREATE MATERIALIZED VIEW lowest ENGINE = AggregatingMergeTree ORDER BY tuple() AS SELECT minSimpleState(price) AS low FROM bids WHERE lot = 1;
INSERT INTO bids VALUES (1, 5);
-- expect: parted one-block
INSERT INTO bids VALUES (2, 7);
