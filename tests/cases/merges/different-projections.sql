-- Parts that hold different projections do not merge, and an empty part holds none.
CREATE TABLE p (k UInt8, v UInt8) ENGINE = MergeTree ORDER BY k;
INSERT INTO p VALUES (1, 1);
ALTER TABLE p ADD PROJECTION q (SELECT v, count() GROUP BY v);
INSERT INTO p VALUES (2, 1);
INSERT INTO p VALUES (3, 1);
OPTIMIZE TABLE p FINAL;
OPTIMIZE TABLE p FINAL SETTINGS optimize_throw_if_noop = 1;
SELECT _part FROM p;
ALTER TABLE p MATERIALIZE PROJECTION q;
OPTIMIZE TABLE p FINAL;
SELECT _part FROM p;
INSERT INTO p SETTINGS optimize_on_insert = 0 VALUES (4, 1);
ALTER TABLE p DELETE WHERE k < 4;
SELECT parent_name FROM system.projection_parts WHERE table = 'p' AND active;
