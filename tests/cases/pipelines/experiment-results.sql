-- Experiments: users are bucketed by hash, and variance states give each variant's confidence interval.
CREATE TABLE exposures (experiment String, user_id String, revenue Float64, converted Bool, variant LowCardinality(String) MATERIALIZED if(sipHash64(concat(experiment, ':', user_id)) % 100 < 50, 'control', 'treatment')) ENGINE = MergeTree ORDER BY (experiment, user_id);
CREATE TABLE results ENGINE = AggregatingMergeTree ORDER BY (experiment, variant) EMPTY AS
SELECT experiment, variant, uniqExactState(user_id) AS users, avgState(revenue) AS mean, varSampState(revenue) AS variance, countIfState(converted) AS conversions FROM exposures GROUP BY experiment, variant;
CREATE MATERIALIZED VIEW results_mv TO results AS
SELECT experiment, variant, uniqExactState(user_id) AS users, avgState(revenue) AS mean, varSampState(revenue) AS variance, countIfState(converted) AS conversions FROM exposures GROUP BY experiment, variant;
INSERT INTO exposures SELECT 'checkout', format('u{}', toString(number)), if(number % 4 = 0, number % 50 + 0.5, 0) AS revenue, revenue > 0 FROM numbers(400);
INSERT INTO exposures SELECT 'checkout', format('u{}', toString(number)), if(number % 5 = 0, number % 30, 0) AS revenue, revenue > 0 FROM numbers(400, 200);
CREATE VIEW summary AS SELECT variant, uniqExactMerge(users) AS n, avgMerge(mean) AS m, varSampMerge(variance) AS v, countIfMerge(conversions) AS c FROM results WHERE experiment = {name:String} GROUP BY variant;
SELECT variant, n, c, round(m, 4), round(1.96 * sqrt(v / n), 4) AS margin FROM summary(name = 'checkout') ORDER BY variant;
SELECT round((t.m - c.m) / sqrt(t.v / t.n + c.v / c.n), 3) AS z, round(1 - erf(abs(z) / sqrt(2)), 3) AS p
FROM (SELECT * FROM summary(name = 'checkout') WHERE variant = 'treatment') AS t CROSS JOIN (SELECT * FROM summary(name = 'checkout') WHERE variant = 'control') AS c;
