-- Without a level, quantileMerge gives the median.
CREATE TABLE queue (lane String, seconds UInt32) ENGINE = MergeTree ORDER BY lane;
CREATE TABLE waits (lane String, p90 AggregateFunction(quantile(0.9), UInt32)) ENGINE = AggregatingMergeTree ORDER BY lane;
CREATE MATERIALIZED VIEW waits_mv TO waits AS SELECT lane, quantileState(0.9)(seconds) AS p90 FROM queue GROUP BY lane;
INSERT INTO queue VALUES ('a', 10), ('a', 20), ('a', 30), ('a', 40), ('a', 50);
INSERT INTO queue VALUES ('a', 600);
-- expect: advice quantile-level
SELECT quantileMerge(p90) FROM waits;

-- corrected
CREATE TABLE queue (lane String, seconds UInt32) ENGINE = MergeTree ORDER BY lane;
CREATE TABLE waits (lane String, p90 AggregateFunction(quantile(0.9), UInt32)) ENGINE = AggregatingMergeTree ORDER BY lane;
CREATE MATERIALIZED VIEW waits_mv TO waits AS SELECT lane, quantileState(0.9)(seconds) AS p90 FROM queue GROUP BY lane;
INSERT INTO queue VALUES ('a', 10), ('a', 20), ('a', 30), ('a', 40), ('a', 50);
INSERT INTO queue VALUES ('a', 600);
SELECT quantileMerge(0.9)(p90) FROM waits;
