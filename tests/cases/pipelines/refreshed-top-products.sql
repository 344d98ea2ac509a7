-- Dashboards: a refreshable view rebuilds a joined ranking, and another appends snapshots.
CREATE TABLE items (id UInt32, title String, tags Array(LowCardinality(String))) ENGINE = MergeTree ORDER BY id;
CREATE TABLE reviews (item_id UInt32, stars UInt8, written Date) ENGINE = MergeTree ORDER BY (item_id, written);
INSERT INTO items VALUES (1, 'Kettle', ['kitchen']), (2, 'Lamp', ['home', 'light']), (3, 'Mug', ['kitchen', 'gift']);
INSERT INTO reviews VALUES (1, 5, '2024-01-01'), (1, 4, '2024-01-03'), (2, 2, '2024-01-02');
CREATE MATERIALIZED VIEW top_items REFRESH EVERY 1 YEAR ENGINE = MergeTree ORDER BY tuple() EMPTY AS
SELECT i.title AS title, count(r.stars) AS reviews, round(avg(r.stars), 2) AS rating FROM items i LEFT JOIN reviews r ON r.item_id = i.id GROUP BY title SETTINGS join_use_nulls = 1;
CREATE TABLE snapshots (as_of Date, tag String, reviews UInt64) ENGINE = MergeTree ORDER BY (tag, as_of);
CREATE MATERIALIZED VIEW snapshots_mv REFRESH EVERY 1 YEAR APPEND TO snapshots EMPTY AS
SELECT (SELECT max(written) FROM reviews) AS as_of, arrayJoin(tags) AS tag, count() AS reviews FROM reviews JOIN items ON items.id = reviews.item_id GROUP BY tag;
SYSTEM REFRESH VIEW top_items;
SYSTEM WAIT VIEW top_items;
SYSTEM REFRESH VIEW snapshots_mv;
SYSTEM WAIT VIEW snapshots_mv;
INSERT INTO reviews VALUES (3, 5, '2024-02-01');
SELECT * FROM top_items ORDER BY rating DESC NULLS LAST;
SYSTEM REFRESH VIEW top_items;
SYSTEM WAIT VIEW top_items;
SYSTEM REFRESH VIEW snapshots_mv;
SYSTEM WAIT VIEW snapshots_mv;
SELECT * FROM top_items ORDER BY rating DESC NULLS LAST;
SELECT * FROM snapshots ORDER BY as_of, tag;
