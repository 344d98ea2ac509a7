-- Product analytics: a funnel state per user, with conversion between its steps.
CREATE TABLE events (user_id UInt64, event LowCardinality(String), time DateTime, properties String DEFAULT '{}') ENGINE = MergeTree ORDER BY (event, toDate(time), user_id);
CREATE TABLE funnel (user_id UInt64, steps AggregateFunction(windowFunnel(86400), DateTime, UInt8, UInt8, UInt8), plan SimpleAggregateFunction(max, String)) ENGINE = AggregatingMergeTree ORDER BY user_id;
CREATE MATERIALIZED VIEW funnel_mv TO funnel AS
SELECT user_id, windowFunnelState(86400)(time, toUInt8(event = 'visit'), toUInt8(event = 'signup'), toUInt8(event = 'purchase')) AS steps, max(simpleJSONExtractString(properties, 'plan')) AS plan FROM events GROUP BY user_id;
INSERT INTO events (user_id, event, time) SELECT number, 'visit', toDateTime('2024-07-01 08:00:00') + number * 60 FROM numbers(100);
INSERT INTO events (user_id, event, time) SELECT number, 'signup', toDateTime('2024-07-01 12:00:00') + number * 1500 FROM numbers(100) WHERE number % 3 = 0;
INSERT INTO events SELECT number, 'purchase', toDateTime('2024-07-01 20:00:00') + number * 900, '{"plan":"' || ['pro', 'team'][number % 2 + 1] || '"}' FROM numbers(100) WHERE number % 9 = 0;
WITH levels AS (SELECT user_id, windowFunnelMerge(86400)(steps) AS level FROM funnel GROUP BY user_id)
SELECT ['visit', 'signup', 'purchase'][step] AS name, count() AS users, round(users / max(users) OVER (), 3) AS conversion, bar(users, 0, 100, 10) AS chart
FROM levels ARRAY JOIN range(1, level + 1) AS step GROUP BY step ORDER BY step;
SELECT plan, count() FROM funnel FINAL GROUP BY plan ORDER BY plan;
SELECT level, count() FROM (SELECT windowFunnel(3600 * 24, 'strict_order')(time, event = 'visit', event = 'signup') AS level FROM events GROUP BY user_id) GROUP BY level ORDER BY level;
