-- States must be merged, not finalized and added. The estimate's own error is no finding.
CREATE TABLE scans (hall String, ticket UInt64) ENGINE = Null;
CREATE TABLE visitors (hall String, rough AggregateFunction(uniq, UInt64)) ENGINE = AggregatingMergeTree ORDER BY hall;
CREATE MATERIALIZED VIEW visitors_mv TO visitors AS SELECT hall, uniqState(ticket) AS rough FROM scans GROUP BY hall;
INSERT INTO scans SELECT 'main', number FROM numbers(40000);
INSERT INTO scans SELECT 'main', number + 30000 FROM numbers(40000);
-- expect: merges
SELECT sum(finalizeAggregation(rough)) FROM visitors;

-- corrected
CREATE TABLE scans (hall String, ticket UInt64) ENGINE = Null;
CREATE TABLE visitors (hall String, rough AggregateFunction(uniq, UInt64)) ENGINE = AggregatingMergeTree ORDER BY hall;
CREATE MATERIALIZED VIEW visitors_mv TO visitors AS SELECT hall, uniqState(ticket) AS rough FROM scans GROUP BY hall;
INSERT INTO scans SELECT 'main', number FROM numbers(40000);
INSERT INTO scans SELECT 'main', number + 30000 FROM numbers(40000);
SELECT uniqMerge(rough) FROM visitors;
