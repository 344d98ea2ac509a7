-- A new dimension is never filled in for old rows.
CREATE TABLE cups (shop String, size String, n UInt32) ENGINE = MergeTree ORDER BY shop;
CREATE TABLE sold (shop String, n UInt64) ENGINE = SummingMergeTree ORDER BY shop;
-- expect: agreement
CREATE MATERIALIZED VIEW sold_mv TO sold AS SELECT shop, sum(n) AS n FROM cups GROUP BY shop;
INSERT INTO cups VALUES ('quay', 'small', 1), ('quay', 'large', 2);
ALTER TABLE sold ADD COLUMN size String AFTER shop, MODIFY ORDER BY (shop, size);
-- expect: parted redefined
ALTER TABLE sold_mv MODIFY QUERY SELECT shop, size, sum(n) AS n FROM cups GROUP BY shop, size;
INSERT INTO cups VALUES ('quay', 'small', 100);

-- corrected
CREATE TABLE cups (shop String, size String, n UInt32) ENGINE = MergeTree ORDER BY shop;
CREATE TABLE sold (shop String, n UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW sold_mv TO sold AS SELECT shop, sum(n) AS n FROM cups GROUP BY shop;
INSERT INTO cups VALUES ('quay', 'small', 1), ('quay', 'large', 2);
ALTER TABLE sold ADD COLUMN size String AFTER shop, MODIFY ORDER BY (shop, size);
ALTER TABLE sold_mv MODIFY QUERY SELECT shop, size, sum(n) AS n FROM cups GROUP BY shop, size;
INSERT INTO cups VALUES ('quay', 'small', 100);
TRUNCATE TABLE sold;
INSERT INTO sold SELECT shop, size, sum(n) FROM cups GROUP BY shop, size;
