-- A column that cannot be NULL overwrites with its default when it is left out.
CREATE TABLE boats (hull UInt32, berth Nullable(UInt8), port String) ENGINE = CoalescingMergeTree ORDER BY hull;
INSERT INTO boats VALUES (1, 4, 'Wick');
-- expect: advice unfilled-column
INSERT INTO boats (hull, berth) VALUES (1, 6);
SELECT * FROM boats FINAL;

-- corrected
CREATE TABLE boats (hull UInt32, berth Nullable(UInt8), port Nullable(String)) ENGINE = CoalescingMergeTree ORDER BY hull;
INSERT INTO boats VALUES (1, 4, 'Wick');
INSERT INTO boats (hull, berth) VALUES (1, 6);
SELECT * FROM boats FINAL;
