-- Versions and deletions pass to a copy in another order, and to the latest state per key.
CREATE TABLE accounts (id UInt32, region String, balance Int64, version UInt32, gone UInt8) ENGINE = ReplacingMergeTree(version, gone) ORDER BY id;
CREATE MATERIALIZED VIEW by_region ENGINE = ReplacingMergeTree(version, gone) ORDER BY (region, id) AS SELECT * FROM accounts;
INSERT INTO accounts VALUES (1, 'eu', 10, 1, 0), (2, 'us', 20, 1, 0);
INSERT INTO accounts VALUES (1, 'eu', 15, 3, 0), (2, 'us', 0, 2, 1);
INSERT INTO accounts VALUES (1, 'eu', 12, 2, 0);
SELECT region, sum(balance) FROM by_region FINAL GROUP BY region;
SELECT id, argMax(balance, version) FROM accounts GROUP BY id HAVING argMax(gone, version) = 0;
SELECT * FROM accounts ORDER BY id, version DESC LIMIT 1 BY id;
