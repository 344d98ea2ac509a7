-- Trading: ticks become one-minute candles with VWAP, read as five-minute candles with gaps filled.
CREATE TABLE trades (symbol LowCardinality(String), ts DateTime64(6, 'UTC'), price Decimal(18, 8), size Decimal(18, 8), side Enum8('buy' = 1, 'sell' = -1), trade_id UInt64)
ENGINE = MergeTree PARTITION BY toYYYYMMDD(ts) ORDER BY (symbol, ts, trade_id);
CREATE MATERIALIZED VIEW candles_1m ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(minute) ORDER BY (symbol, minute) AS
SELECT symbol, toStartOfInterval(ts, INTERVAL 1 minute) AS minute, argMinState(price, (ts, trade_id)) AS open, maxState(price) AS high, minState(price) AS low, argMaxState(price, (ts, trade_id)) AS close,
    sumState(size) AS volume, sumState(toFloat64(price) * toFloat64(size)) AS notional, sumIfState(size, side = 'buy') AS bought, countState() AS ticks
FROM trades GROUP BY symbol, minute;
INSERT INTO trades VALUES ('BTC-USD', '2024-04-02 13:30:00.000001', 65000.5, 0.25, 'buy', 1), ('BTC-USD', '2024-04-02 13:30:00.000001', 65001, 0.5, 'sell', 2), ('BTC-USD', '2024-04-02 13:33:41.5', 64950.25, 1, 'sell', 3);
INSERT INTO trades VALUES ('BTC-USD', '2024-04-02 13:46:02', 65100, 0.125, 'buy', 5), ('BTC-USD', '2024-04-02 13:34:59.999999', 64990, 2, 'buy', 4), ('ETH-USD', '2024-04-02 13:31:00', 3300, 10, 'buy', 1);
SELECT toStartOfFiveMinutes(minute) AS t, argMinMerge(open) AS o, maxMerge(high) AS h, minMerge(low) AS l, argMaxMerge(close) AS c, sumMerge(volume) AS v,
    round(sumMerge(notional) / toFloat64(v), 2) AS vwap, sumIfMerge(bought) / v AS buy_share
FROM candles_1m WHERE symbol = 'BTC-USD' GROUP BY t ORDER BY t WITH FILL STEP toIntervalMinute(5) INTERPOLATE (o AS c, h AS c, l AS c, c AS c);
SELECT minute, c, avg(c) OVER (ORDER BY minute ROWS 2 PRECEDING) AS sma FROM (SELECT minute, toFloat64(argMaxMerge(close)) AS c FROM candles_1m WHERE symbol LIKE 'BTC%' GROUP BY minute) ORDER BY minute;
DESCRIBE TABLE candles_1m;
