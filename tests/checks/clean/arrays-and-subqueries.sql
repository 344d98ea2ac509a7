-- Unfolded arrays, a WITH query and a UNION of the source with itself all work block by block.
CREATE TABLE transfers (sender String, receiver String, amount UInt32, tags Array(String)) ENGINE = MergeTree ORDER BY sender;
CREATE MATERIALIZED VIEW per_tag ENGINE = SummingMergeTree ORDER BY tag AS SELECT tag, count() AS n FROM transfers ARRAY JOIN tags AS tag GROUP BY tag;
CREATE MATERIALIZED VIEW balances ENGINE = SummingMergeTree ORDER BY account AS
WITH legs AS (SELECT sender AS account, -toInt64(amount) AS change FROM transfers UNION ALL SELECT receiver, toInt64(amount) FROM transfers)
SELECT account, sum(change) AS balance FROM legs GROUP BY account;
CREATE MATERIALIZED VIEW sent ENGINE = SummingMergeTree ORDER BY sender AS
SELECT * FROM (SELECT sender, sum(amount) / 100 AS pounds, count() - countIf(amount = 0) AS paid FROM transfers GROUP BY sender);
INSERT INTO transfers VALUES ('a', 'b', 5, ['x', 'y']), ('b', 'c', 5, []);
INSERT INTO transfers VALUES ('a', 'c', 1, ['x']);
