-- A row whose sums reach zero is there until a merge drops it.
CREATE TABLE shelf (item String, stock Int32) ENGINE = SummingMergeTree ORDER BY item;
INSERT INTO shelf VALUES ('nails', 6), ('rope', 2);
INSERT INTO shelf VALUES ('nails', -6);
-- expect: merges
SELECT item, sum(stock) FROM shelf GROUP BY item;

-- corrected
CREATE TABLE shelf (item String, stock SimpleAggregateFunction(sum, Int64)) ENGINE = AggregatingMergeTree ORDER BY item;
INSERT INTO shelf VALUES ('nails', 6), ('rope', 2);
INSERT INTO shelf VALUES ('nails', -6);
SELECT item, sum(stock) FROM shelf GROUP BY item;
