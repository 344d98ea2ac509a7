-- A call on an if with a constant condition takes its time zone from the first branch.
CREATE TABLE t (z DateTime('Asia/Kathmandu'), u DateTime, n Nullable(DateTime('Asia/Tokyo')), m DateTime64(3, 'Asia/Tokyo')) ENGINE = Memory;
INSERT INTO t VALUES (100000, 200000, 300000, 400000);
SELECT if(0, z, u), toStartOfDay(if(0, z, u)), toString(if(0, z, u)), toHour(if(0, z, u)), if(0, z, u) + 1, coalesce(if(0, z, u)), toTypeName(if(0, z, u)), [if(0, z, u)] FROM t;
SELECT max(if(0, z, u)) FROM t;
SELECT if(0, u, n), toStartOfDay(if(0, u, n)), toString(if(0, u, n)), toHour(if(0, u, n)), if(0, u, n) + 1, coalesce(if(0, u, n)), toTypeName(if(0, u, n)), [if(0, u, n)] FROM t;
SELECT max(if(0, u, n)) FROM t;
SELECT if(1, u, z), toStartOfDay(if(1, u, z)), toString(if(1, u, z)), toHour(if(1, u, z)), if(1, u, z) + 1, coalesce(if(1, u, z)), toTypeName(if(1, u, z)), [if(1, u, z)] FROM t;
SELECT max(if(1, u, z)) FROM t;
SELECT toStartOfInterval(if(0, z, u), INTERVAL 6 HOUR) FROM t;
