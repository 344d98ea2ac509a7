-- Outside its frame, a window function gives an Enum the number 0, which may have no name to print.
CREATE TABLE t (id UInt8, status Enum8('new' = 1, 'paid' = 2)) ENGINE = Memory;
INSERT INTO t VALUES (1, 'new'), (2, 'new'), (3, 'paid');
SELECT id, lagInFrame(status) OVER w != status AS changed, toInt8(nth_value(status, 2) OVER w) AS second FROM t WINDOW w AS (ORDER BY id);
SELECT lagInFrame(status) OVER (ORDER BY id) FROM t;
SELECT lagInFrame(status, 1, status) OVER (ORDER BY id) AS previous FROM t;
