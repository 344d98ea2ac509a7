-- Blockchain: 256-bit transfers are decoded from hex logs and fan out into a debit and a credit.
CREATE TABLE logs (block UInt64, log_index UInt32, topics Array(String), data String) ENGINE = ReplacingMergeTree ORDER BY (block, log_index);
CREATE TABLE transfers (block UInt64, log_index UInt32, `from` FixedString(42), `to` FixedString(42), value UInt256) ENGINE = MergeTree ORDER BY (block, log_index);
CREATE MATERIALIZED VIEW decode TO transfers AS
SELECT block, log_index, concat('0x', substring(topics[2], 27)) AS `from`, concat('0x', substring(topics[3], 27)) AS `to`, reinterpretAsUInt256(reverse(unhex(substring(data, 3)))) AS value
FROM logs WHERE length(topics) = 3 AND startsWith(topics[1], '0xddf252ad');
CREATE TABLE balances (address FixedString(42), balance SimpleAggregateFunction(sum, Int256), last_block SimpleAggregateFunction(max, UInt64)) ENGINE = AggregatingMergeTree ORDER BY address;
CREATE MATERIALIZED VIEW balances_mv TO balances AS
SELECT leg.1 AS address, sum(leg.2) AS balance, max(block) AS last_block FROM transfers ARRAY JOIN [(`from`, -toInt256(value)), (`to`, toInt256(value))] AS leg GROUP BY address;
INSERT INTO logs VALUES (100, 0, ['0xddf252ad00', '0x' || repeat('0', 64), '0x' || repeat('0', 62) || 'a1'], '0x' || repeat('0', 46) || '3635c9adc5dea00000'), (100, 1, ['0x8c5be1e5'], '0x');
INSERT INTO logs VALUES (101, 0, ['0xddf252ad00', '0x' || repeat('0', 62) || 'a1', '0x' || repeat('0', 62) || 'b2'], '0x' || repeat('0', 48) || '0de0b6b3a7640001');
SELECT right(address, 4), sum(balance) AS wei, intDiv(wei, toInt256('1000000000000000000')) AS whole, max(last_block) FROM balances GROUP BY address HAVING wei > 0 ORDER BY wei DESC;
SELECT sum(balance) = 0 AS balanced FROM balances;
