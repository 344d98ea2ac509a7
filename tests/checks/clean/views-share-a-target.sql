-- Each view fills its own columns, by leaving the others out or by writing zeros.
CREATE TABLE shown (day Date, ad UInt32) ENGINE = MergeTree ORDER BY day;
CREATE TABLE clicked (day Date, ad UInt32, cost Decimal(9, 2)) ENGINE = MergeTree ORDER BY day;
CREATE TABLE ads (day Date, ad UInt32, shows UInt32, clicks UInt64, spend Decimal(18, 2)) ENGINE = SummingMergeTree ORDER BY (day, ad);
CREATE MATERIALIZED VIEW shown_mv TO ads AS SELECT day, ad, count() AS shows, 0 AS clicks FROM shown GROUP BY day, ad;
CREATE MATERIALIZED VIEW clicked_mv TO ads AS SELECT day, ad, count() AS clicks, sum(cost) AS spend FROM clicked GROUP BY day, ad;
INSERT INTO shown VALUES ('2024-01-01', 1), ('2024-01-01', 1), ('2024-01-01', 2);
INSERT INTO clicked VALUES ('2024-01-01', 1, 0.25), ('2024-01-02', 1, 0.5);
SELECT ad, sum(clicks) / sum(shows) FROM ads GROUP BY ad;
