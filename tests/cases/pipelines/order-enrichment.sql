-- Retail: a view looks customers up in a Join table and products in a plain one; late lookups are repaired by backfill.
CREATE TABLE customers (customer_id UInt32, segment String, country FixedString(2)) ENGINE = Join(ANY, LEFT, customer_id);
CREATE TABLE products (sku String, category String, updated DateTime) ENGINE = ReplacingMergeTree(updated) ORDER BY sku;
CREATE TABLE blocked (customer_id UInt32) ENGINE = Set;
CREATE TABLE order_lines (day Date, customer_id UInt32, sku String, quantity UInt16, price Decimal(10, 2)) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY (day, customer_id);
CREATE TABLE sales (day Date, segment String, category String, revenue Decimal(38, 2)) ENGINE = SummingMergeTree PARTITION BY toYYYYMM(day) ORDER BY (day, segment, category);
CREATE MATERIALIZED VIEW sales_mv TO sales AS
SELECT l.day AS day, joinGet('customers', 'segment', l.customer_id) AS segment, if(p.category = '', 'unknown', p.category) AS category, sum(l.quantity * l.price) AS revenue
FROM order_lines AS l LEFT JOIN (SELECT sku, argMax(category, updated) AS category FROM products GROUP BY sku) AS p USING (sku) WHERE l.customer_id NOT IN blocked GROUP BY day, segment, category;
INSERT INTO customers VALUES (1, 'retail', 'NL'), (2, 'trade', 'BE');
INSERT INTO blocked VALUES (9);
INSERT INTO products VALUES ('A', 'tools', '2024-01-01 00:00:00');
INSERT INTO order_lines VALUES ('2024-03-01', 1, 'A', 2, 9.99), ('2024-03-01', 2, 'B', 10, 1.5), ('2024-03-01', 9, 'A', 1, 9.99), ('2024-03-02', 3, 'A', 1, 9.99);
SELECT * FROM sales ORDER BY ALL;
INSERT INTO products VALUES ('B', 'paint', '2024-03-03 00:00:00');
CREATE TABLE sales_rebuild AS sales;
INSERT INTO sales_rebuild SELECT day, segment, category, sum(quantity * price) FROM order_lines ANY LEFT JOIN customers USING customer_id INNER JOIN products FINAL USING sku WHERE customer_id NOT IN blocked GROUP BY 1, 2, 3;
ALTER TABLE sales REPLACE PARTITION 202403 FROM sales_rebuild;
DROP TABLE sales_rebuild SYNC;
SELECT *, _part FROM sales ORDER BY day, segment;
