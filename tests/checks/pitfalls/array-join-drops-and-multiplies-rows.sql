-- Two different arrayJoin calls multiply.
CREATE TABLE pizzas (id UInt8, toppings Array(String), prices Array(UInt8)) ENGINE = MergeTree ORDER BY id;
CREATE TABLE pairs (id UInt8, topping String, price UInt8) ENGINE = MergeTree ORDER BY id;
-- expect: advice multiplied-rows
CREATE MATERIALIZED VIEW pairs_mv TO pairs AS SELECT id, arrayJoin(toppings) AS topping, arrayJoin(prices) AS price FROM pizzas;
INSERT INTO pizzas VALUES (1, ['olive', 'leek'], [1, 2]), (2, [], []);

-- corrected
CREATE TABLE pizzas (id UInt8, toppings Array(String), prices Array(UInt8)) ENGINE = MergeTree ORDER BY id;
CREATE TABLE pairs (id UInt8, topping String, price UInt8) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW pairs_mv TO pairs AS SELECT id, topping, price FROM pizzas LEFT ARRAY JOIN toppings AS topping, prices AS price;
INSERT INTO pizzas VALUES (1, ['olive', 'leek'], [1, 2]), (2, [], []);
