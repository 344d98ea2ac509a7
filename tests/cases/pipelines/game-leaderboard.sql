-- Games: best scores per season, ranked with ties, with each player's recent matches.
CREATE TABLE matches (match_id UInt64, finished DateTime, mode Enum('solo', 'duo'), players Array(String), scores Array(UInt32)) ENGINE = MergeTree ORDER BY finished;
CREATE TABLE standings (season UInt16, player String, best SimpleAggregateFunction(max, UInt32), wins SimpleAggregateFunction(sum, UInt64), recent AggregateFunction(groupArrayLast(3), UInt32), top AggregateFunction(groupArraySorted(2), Int64))
ENGINE = AggregatingMergeTree PARTITION BY season ORDER BY player;
CREATE MATERIALIZED VIEW standings_mv TO standings AS
SELECT toYear(finished) * 10 + toQuarter(finished) AS season, player, max(score) AS best, countIf(score = arrayMax(scores)) AS wins, groupArrayLastState(3)(score) AS recent, groupArraySortedState(2)(-toInt64(score)) AS top
FROM matches ARRAY JOIN players AS player, scores AS score GROUP BY season, player;
INSERT INTO matches VALUES (1, '2024-04-01 20:00:00', 'solo', ['ana', 'bo', 'cy'], [120, 300, 90]), (2, '2024-04-02 20:00:00', 'duo', ['ana', 'bo'], [300, 10]);
INSERT INTO matches VALUES (3, '2024-05-01 20:00:00', 'solo', ['ana', 'cy', 'di'], [50, 250, 250]), (4, '2024-06-30 23:59:59', 'solo', ['ana'], [75]);
OPTIMIZE TABLE standings PARTITION 20242 FINAL;
SELECT rank() OVER w AS place, dense_rank() OVER w AS tier, player, best, wins, finalizeAggregation(recent) AS recent, arrayMap(x -> -x, finalizeAggregation(top)) AS top FROM standings WINDOW w AS (PARTITION BY season ORDER BY best DESC) ORDER BY place, player;
SELECT player FROM standings QUALIFY row_number() OVER (ORDER BY wins DESC, player) <= 2 ORDER BY player;
SELECT match_id, arraySort((p, s) -> -s, players, scores)[1] AS winner, mapFromArrays(players, scores) FROM matches ORDER BY match_id;
