-- CollapsingMergeTree cancels the wrong row when states arrive out of order.
CREATE TABLE baskets (basket UInt8, items UInt32, rev UInt8, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY basket;
INSERT INTO baskets VALUES (5, 2, 2, 1);
INSERT INTO baskets VALUES (5, 1, 1, 1);
INSERT INTO baskets VALUES (5, 1, 1, -1);
-- expect: merges
SELECT basket, sum(items * sign) AS total FROM baskets GROUP BY basket HAVING sum(sign) > 0;

-- corrected
CREATE TABLE baskets (basket UInt8, items UInt32, rev UInt8, sign Int8) ENGINE = VersionedCollapsingMergeTree(sign, rev) ORDER BY basket;
INSERT INTO baskets VALUES (5, 2, 2, 1);
INSERT INTO baskets VALUES (5, 1, 1, 1);
INSERT INTO baskets VALUES (5, 1, 1, -1);
SELECT basket, sum(items * sign) AS total FROM baskets GROUP BY basket HAVING sum(sign) > 0;
