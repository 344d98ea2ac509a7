-- A grouped view into ReplacingMergeTree is sound when it keeps the newest of each block.
CREATE TABLE pings (van String, at DateTime, place String) ENGINE = MergeTree ORDER BY place;
CREATE MATERIALIZED VIEW positions ENGINE = ReplacingMergeTree(seen) ORDER BY van AS SELECT van, max(at) AS seen, argMax(place, at) AS place FROM pings GROUP BY van;
CREATE MATERIALIZED VIEW places ENGINE = ReplacingMergeTree ORDER BY place AS SELECT DISTINCT place FROM pings;
INSERT INTO pings VALUES ('v', 100, 'a'), ('v', 300, 'b');
INSERT INTO pings VALUES ('v', 200, 'a'), ('w', 100, 'c');
