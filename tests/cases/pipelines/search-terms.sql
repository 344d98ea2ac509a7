-- Search: queries in several languages are normalised and split into terms, with a rate of empty results.
CREATE TABLE searches (at DateTime, query String, results UInt32, clicked_rank Nullable(UInt8), INDEX grams lowerUTF8(query) TYPE ngrambf_v1(3, 256, 2, 0) GRANULARITY 1) ENGINE = MergeTree ORDER BY at;
CREATE TABLE terms (week Date, term String, searches UInt64, empty UInt64, reciprocal_rank Float64) ENGINE = SummingMergeTree ORDER BY (week, term);
CREATE MATERIALIZED VIEW terms_mv TO terms AS
SELECT toStartOfWeek(at, 1) AS week, arrayJoin(arrayDistinct(arrayFilter(t -> lengthUTF8(t) > 1 AND t NOT IN ('the', 'для'), splitByRegexp('[\\s,!?]+', lowerUTF8(query))))) AS term,
    count() AS searches, countIf(results = 0) AS empty, sum(ifNull(1 / clicked_rank, 0)) AS reciprocal_rank
FROM searches GROUP BY week, term;
INSERT INTO searches VALUES ('2024-04-01 09:00:00', 'The RED shoes, red!', 12, 1), ('2024-04-02 09:00:00', 'Чехол для ТЕЛЕФОНА', 0, NULL), ('2024-04-07 23:00:00', 'red 手机壳', 3, 4);
INSERT INTO searches VALUES ('2024-04-08 00:00:00', 'чехол red?', 7, 2), ('2024-04-09 10:00:00', 'shoes', 0, NULL);
SELECT week, term, sum(searches) AS n, sum(empty) / n AS empty_rate, sum(reciprocal_rank) / n AS mrr FROM terms GROUP BY week, term ORDER BY week, n DESC, term LIMIT 3 BY week;
SELECT term FROM terms WHERE week = '2024-04-08' INTERSECT SELECT term FROM terms WHERE week = '2024-04-01' AND empty > 0;
SELECT query, tokens(query), editDistance(lower(query), 'shoe') FROM searches WHERE query ILIKE '%SHOE%' OR multiSearchAnyCaseInsensitiveUTF8(query, ['телефон']) ORDER BY at;
