-- Web analytics: page views roll up into sessions with entry and exit pages, bounces and referrer domains.
CREATE DATABASE IF NOT EXISTS analytics;
CREATE TABLE analytics.page_views
(
    `site_id` UInt32 CODEC(T64, LZ4),
    `timestamp` DateTime('UTC') CODEC(Delta(4), ZSTD(1)),
    `session_id` UInt64,
    `url` String CODEC(ZSTD(3)),
    `referrer` String CODEC(ZSTD(3)),
    `country_code` LowCardinality(FixedString(2)),
    `pathname` String MATERIALIZED path(url),
    `utm_source` LowCardinality(String) DEFAULT extractURLParameter(url, 'utm_source'),
    INDEX idx_url url TYPE tokenbf_v1(10240, 3, 0) GRANULARITY 4
)
ENGINE = MergeTree
PARTITION BY toYYYYMM(timestamp)
ORDER BY (site_id, toDate(timestamp), intHash32(session_id), timestamp)
SAMPLE BY intHash32(session_id)
SETTINGS index_granularity = 8192;
CREATE TABLE analytics.sessions
(
    site_id UInt32,
    session_id UInt64,
    started SimpleAggregateFunction(min, DateTime('UTC')),
    ended SimpleAggregateFunction(max, DateTime('UTC')),
    views SimpleAggregateFunction(sum, UInt64),
    entry_page AggregateFunction(argMin, String, DateTime('UTC')),
    exit_page AggregateFunction(argMax, String, DateTime('UTC')),
    source AggregateFunction(argMin, String, DateTime('UTC'))
)
ENGINE = AggregatingMergeTree ORDER BY (site_id, session_id);
CREATE MATERIALIZED VIEW analytics.sessions_mv TO analytics.sessions AS
SELECT site_id, session_id, min(timestamp) AS started, max(timestamp) AS ended, count() AS views,
    argMinState(pathname, timestamp) AS entry_page, argMaxState(pathname, timestamp) AS exit_page,
    argMinState(CAST(coalesce(nullIf(utm_source, ''), nullIf(domainWithoutWWW(referrer), ''), 'Direct') AS String), timestamp) AS source
FROM analytics.page_views GROUP BY site_id, session_id;
INSERT INTO analytics.page_views (site_id, timestamp, session_id, url, referrer, country_code) VALUES
    (1, '2024-05-31 23:58:00', 11, 'https://shop.example/?utm_source=newsletter', '', 'DE'),
    (1, '2024-05-31 23:59:10', 11, 'https://shop.example/pricing', 'https://shop.example/', 'DE'),
    (1, '2024-05-31 10:00:00', 12, 'https://shop.example/blog/a#top', 'https://www.search.example/q?x=1', 'US');
INSERT INTO analytics.page_views (site_id, timestamp, session_id, url, referrer, country_code) VALUES
    (1, '2024-06-01 00:03:00', 11, 'https://shop.example/signup', '', 'DE'), (1, '2024-06-01 08:00:00', 13, 'https://shop.example/', '', 'FR');
SELECT source, count() AS visits, round(100 * countIf(n = 1) / count(), 1) AS bounce_rate, toUInt32(avg(duration)) AS seconds, groupUniqArray(exit_page) AS exits
FROM (
    SELECT session_id, argMinMerge(source) AS source, argMaxMerge(exit_page) AS exit_page, sum(views) AS n, dateDiff('second', min(started), max(ended)) AS duration
    FROM analytics.sessions WHERE site_id = 1 GROUP BY session_id
)
GROUP BY source ORDER BY visits DESC, source;
SELECT country_code, uniq(session_id) FROM analytics.page_views WHERE hasToken(url, 'shop') GROUP BY 1 ORDER BY 1;
SHOW CREATE TABLE analytics.sessions_mv;
