-- A projection counts replaced rows until a merge rebuilds it.
CREATE TABLE seats (seat UInt8, zone String, price UInt32, PROJECTION by_zone (SELECT zone, sum(price) GROUP BY zone)) ENGINE = ReplacingMergeTree ORDER BY seat SETTINGS deduplicate_merge_projection_mode = 'rebuild';
INSERT INTO seats VALUES (1, 'stalls', 30), (2, 'stalls', 30), (3, 'circle', 45);
INSERT INTO seats VALUES (2, 'circle', 50);
-- expect: merges
SELECT zone, sum(price) FROM seats GROUP BY zone;

-- corrected
CREATE TABLE seats (seat UInt8, zone String, price UInt32, PROJECTION by_zone (SELECT zone, sum(price) GROUP BY zone)) ENGINE = ReplacingMergeTree ORDER BY seat SETTINGS deduplicate_merge_projection_mode = 'rebuild';
INSERT INTO seats VALUES (1, 'stalls', 30), (2, 'stalls', 30), (3, 'circle', 45);
INSERT INTO seats VALUES (2, 'circle', 50);
SELECT zone, sum(price) FROM seats FINAL GROUP BY zone;
