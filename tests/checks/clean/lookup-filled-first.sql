-- Partners arrive before the rows that need them.
CREATE TABLE orders (id UInt32, customer UInt32, total UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE customers (id UInt32, country String) ENGINE = ReplacingMergeTree ORDER BY id;
CREATE MATERIALIZED VIEW by_country ENGINE = SummingMergeTree ORDER BY country AS
SELECT c.country AS country, sum(o.total) AS total FROM orders AS o JOIN (SELECT id, any(country) AS country FROM customers GROUP BY id) AS c ON o.customer = c.id GROUP BY country;
INSERT INTO customers VALUES (1, 'NZ');
INSERT INTO orders VALUES (1, 1, 10);
INSERT INTO customers VALUES (2, 'FI');
INSERT INTO orders VALUES (2, 2, 5), (3, 1, 5);
