-- Advertising: impressions and clicks feed one Summing table through two views, each filling its own columns.
CREATE TABLE impressions (ts DateTime, campaign UInt32, placement String, cost_micros UInt64) ENGINE = MergeTree ORDER BY (campaign, ts);
CREATE TABLE clicks (ts DateTime, campaign UInt32, placement String, is_fraud Bool DEFAULT false) ENGINE = MergeTree ORDER BY (campaign, ts);
CREATE TABLE stats (day Date, campaign UInt32, placement LowCardinality(String), impressions UInt64, clicks UInt64, cost_micros UInt64,
    ctr Float64 ALIAS if(impressions = 0, 0, clicks / impressions) COMMENT 'Only right after FINAL') ENGINE = SummingMergeTree PARTITION BY toMonday(day) ORDER BY (campaign, day, placement) COMMENT 'Daily delivery';
CREATE MATERIALIZED VIEW stats_impressions TO stats AS SELECT toDate(ts) AS day, campaign, placement, count() AS impressions, sum(cost_micros) AS cost_micros FROM impressions GROUP BY day, campaign, placement ORDER BY day;
CREATE MATERIALIZED VIEW stats_clicks TO stats AS SELECT toDate(ts) AS day, campaign, placement, count() AS clicks FROM clicks WHERE NOT is_fraud GROUP BY day, campaign, placement ORDER BY day;
INSERT INTO impressions SELECT toDateTime('2024-06-09 12:00:00') + number * 300, 100 + number % 2, arrayElement(['feed', 'search', 'video'], number % 3 + 1), 1500 + number % 7 * 100 FROM numbers(300);
INSERT INTO clicks SELECT ts + 20, campaign, placement, cityHash64(ts) % 5 = 0 FROM impressions WHERE cityHash64(ts, placement) % 8 = 0;
SELECT campaign, placement, sum(impressions) AS shown, sum(clicks) AS clicked, round(clicked / shown * 100, 2) AS ctr_percent, sum(cost_micros) / 1000000 / nullIf(clicked, 0) AS cpc
FROM stats GROUP BY ROLLUP(campaign, placement) ORDER BY grouping(campaign), campaign, grouping(placement), placement;
SELECT day, placement, round(ctr, 3) FROM stats FINAL WHERE campaign = 100 ORDER BY ctr DESC, day, placement LIMIT 3;
SELECT partition, count() AS parts, sum(rows) FROM system.parts WHERE database = currentDatabase() AND table = 'stats' AND active GROUP BY partition ORDER BY partition;
SELECT name, default_kind, default_expression, comment FROM system.columns WHERE database = currentDatabase() AND table = 'stats' AND default_kind != '';
