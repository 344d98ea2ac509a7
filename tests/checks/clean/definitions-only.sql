-- A schema with no rows yet.
CREATE TABLE hits (at DateTime, page String, visitor UInt64) ENGINE = ReplicatedMergeTree('/tables/hits', 'one') ORDER BY at;
CREATE TABLE pages (page String, n SimpleAggregateFunction(sum, UInt64), first SimpleAggregateFunction(min, DateTime), visitors AggregateFunction(uniq, UInt64)) ENGINE = AggregatingMergeTree ORDER BY page;
CREATE MATERIALIZED VIEW pages_mv TO pages AS SELECT page, count() AS n, min(at) AS first, uniqState(visitor) AS visitors FROM hits GROUP BY page;
CREATE MATERIALIZED VIEW overall ENGINE = AggregatingMergeTree ORDER BY tuple() AS SELECT maxState(at) AS last, uniqState(visitor) AS visitors FROM hits;
