-- Rows past their TTL are still read until a merge removes them.
CREATE TABLE passes (pass UInt32, issued Date) ENGINE = MergeTree ORDER BY pass TTL issued + INTERVAL 1 YEAR;
INSERT INTO passes VALUES (1, '2002-03-01'), (2, '2098-03-01');
INSERT INTO passes VALUES (3, '2002-07-01'), (4, '2098-07-01');
-- expect: merges
SELECT count() FROM passes;

-- corrected
CREATE TABLE passes (pass UInt32, issued Date) ENGINE = MergeTree ORDER BY pass TTL issued + INTERVAL 1 YEAR;
INSERT INTO passes VALUES (1, '2002-03-01'), (2, '2098-03-01');
INSERT INTO passes VALUES (3, '2002-07-01'), (4, '2098-07-01');
SELECT count() FROM passes WHERE issued + INTERVAL 1 YEAR > today();
