-- Ten parts of many small states, made from 400,000 rows.
CREATE TABLE sets ENGINE = AggregatingMergeTree ORDER BY k SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1 EMPTY AS SELECT intHash32(number) % 100000 AS k, initializeAggregation('uniqExactState', concat('user ', hex(intHash32(number)))) AS x, initializeAggregation('argMaxState', concat('https://example.com/', toString(number)), number) AS y FROM numbers(1);
INSERT INTO sets SELECT intHash32(number) % 100000 AS k, initializeAggregation('uniqExactState', concat('user ', hex(intHash32(number)))) AS x, initializeAggregation('argMaxState', concat('https://example.com/', toString(number)), number) AS y FROM numbers(400000) SETTINGS max_block_size = 40000, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0;
CREATE TABLE digests ENGINE = AggregatingMergeTree ORDER BY k SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1 EMPTY AS SELECT intHash32(number) % 9000 AS k, initializeAggregation('quantilesTDigestState(0.5)', intHash32(number + 1) % 1000000 / 64) AS x, initializeAggregation('groupArrayState', number) AS y FROM numbers(1);
INSERT INTO digests SELECT intHash32(number) % 9000 AS k, initializeAggregation('quantilesTDigestState(0.5)', intHash32(number + 1) % 1000000 / 64) AS x, initializeAggregation('groupArrayState', number) AS y FROM numbers(400000) SETTINGS max_block_size = 40000, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0;
CREATE TABLE maps ENGINE = AggregatingMergeTree ORDER BY k SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1 EMPTY AS SELECT intHash32(number) % 9000 AS k, initializeAggregation('sumMapState', map('k', number, 'j', number % 7)) AS x, initializeAggregation('groupUniqArrayState', number % 50) AS y FROM numbers(1);
INSERT INTO maps SELECT intHash32(number) % 9000 AS k, initializeAggregation('sumMapState', map('k', number, 'j', number % 7)) AS x, initializeAggregation('groupUniqArrayState', number % 50) AS y FROM numbers(400000) SETTINGS max_block_size = 40000, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0;
CREATE TABLE sketches ENGINE = AggregatingMergeTree ORDER BY k SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1 EMPTY AS SELECT intHash32(number) % 900 AS k, initializeAggregation('uniqCombinedState', intHash64(number)) AS x, initializeAggregation('groupBitmapState', intHash32(number + 1)) AS y FROM numbers(1);
INSERT INTO sketches SELECT intHash32(number) % 900 AS k, initializeAggregation('uniqCombinedState', intHash64(number)) AS x, initializeAggregation('groupBitmapState', intHash32(number + 1)) AS y FROM numbers(400000) SETTINGS max_block_size = 40000, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0;

-- FINAL on distinct strings and argMax
SELECT sum(finalizeAggregation(x)), max(finalizeAggregation(y)) FROM sets FINAL;

-- merge distinct strings and argMax
OPTIMIZE TABLE sets FINAL;

-- FINAL on t-digests and lists
SELECT sum(length(finalizeAggregation(x))), sum(arraySum(finalizeAggregation(y))) FROM digests FINAL;

-- merge t-digests and lists
OPTIMIZE TABLE digests FINAL;

-- FINAL on maps and distinct lists
SELECT sum(finalizeAggregation(x)['j']), sum(length(finalizeAggregation(y))) FROM maps FINAL;

-- merge maps and distinct lists
OPTIMIZE TABLE maps FINAL;

-- FINAL on sketches and bitmaps
SELECT sum(finalizeAggregation(x)) > 0, sum(finalizeAggregation(y)) FROM sketches FINAL;

-- merge sketches and bitmaps
OPTIMIZE TABLE sketches FINAL;
