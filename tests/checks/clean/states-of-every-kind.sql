-- Exact states, sketches past their exact range, and lists in any order.
CREATE TABLE hits (page String, visitor UInt64, ms Float64, tags Array(String), at DateTime) ENGINE = MergeTree ORDER BY (page, visitor);
CREATE MATERIALIZED VIEW stats ENGINE = AggregatingMergeTree ORDER BY page AS
SELECT page, countState() AS n, avgState(ms) AS mean, uniqState(visitor) AS rough, uniqExactState(visitor) AS exact, quantilesState(0.5, 0.99)(ms) AS spread,
  quantileTDigestState(0.9)(ms) AS digest, topKState(3)(visitor) AS top, groupUniqArrayArrayState(tags) AS all_tags, argMaxState(visitor, at) AS last_visitor,
  anyState(ms) AS sample, varPopState(ms) AS variance, sumIfState(ms, ms > 10) AS slow, groupArrayState(3)(visitor) AS some
FROM hits GROUP BY page;
INSERT INTO hits SELECT toString(number % 2), intHash32(number) % 500, intHash32(number) % 997 / 7, [toString(number % 5)], 1700000000 + number % 100 FROM numbers(12000);
INSERT INTO hits SELECT toString(number % 3), intHash32(number) % 700, intHash32(number) % 991 / 3, [toString(number % 7)], 1700000000 + number % 90 FROM numbers(12000);
INSERT INTO hits VALUES ('0', 1, 1.5, [], 1700000099);
SELECT page, countMerge(n), avgMerge(mean), uniqMerge(rough), quantilesMerge(0.5, 0.99)(spread), topKMerge(3)(top), groupUniqArrayArrayMerge(all_tags), anyMerge(sample) FROM stats GROUP BY page;
SELECT page, finalizeAggregation(spread), finalizeAggregation(digest), finalizeAggregation(mean) FROM stats FINAL;
