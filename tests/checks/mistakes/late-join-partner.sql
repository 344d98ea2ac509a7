-- The right side of a join does not set the view off.
CREATE TABLE orders (id UInt32, customer UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE customers (customer UInt32, country String) ENGINE = MergeTree ORDER BY customer;
-- expect: advice late-join-partner, agreement
CREATE MATERIALIZED VIEW enriched ENGINE = MergeTree ORDER BY id AS SELECT id, country FROM orders LEFT JOIN customers USING customer;
INSERT INTO orders VALUES (1, 7);
-- expect: parted late-join-partner
INSERT INTO customers VALUES (7, 'NZ');

-- corrected
CREATE TABLE orders (id UInt32, customer UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE customers (customer UInt32, country String) ENGINE = MergeTree ORDER BY customer;
CREATE MATERIALIZED VIEW enriched ENGINE = MergeTree ORDER BY id AS SELECT id, country FROM orders LEFT JOIN customers USING customer;
INSERT INTO customers VALUES (7, 'NZ');
INSERT INTO orders VALUES (1, 7);
