-- JSON rows: missing and unknown keys, nulls and malformed rows.
CREATE TABLE t (a UInt8, b String DEFAULT 'D', c Nullable(Int32) DEFAULT 7, d Date DEFAULT '2020-01-01') ENGINE = MergeTree ORDER BY tuple();
INSERT INTO t FORMAT JSONEachRow
{"a":1,"z":[1]}, {"b":null,"c":null}
{"a":"2","b":5,"d":"2024-01-02"};
INSERT INTO t FORMAT JSONEachRow
[{"a":1},{"a":2}];
INSERT INTO t FORMAT JSONEachRow
{"a":"x"};
INSERT INTO t FORMAT JSONEachRow
{"a":1;
INSERT INTO t FORMAT JSONEachRow
{a:1};
INSERT INTO t FORMAT JSONEachRow
{"a":1,"a":2};
INSERT INTO t FORMAT JSONEachRow
{"a":1.5};
INSERT INTO t FORMAT JSONEachRow
5;
INSERT INTO t FORMAT JSONEachRow
{"A":1};
INSERT INTO t FORMAT JSONEachRow
{"a":1,};
INSERT INTO t FORMAT JSONEachRow
{"a":[1]};
INSERT INTO t FORMAT JSONEachRow
{"a":1} x;
INSERT INTO t FORMAT JSONCompactEachRow
[1,"a",null,"2024-01-02"], [2,null,1,null];
INSERT INTO t FORMAT JSONCompactEachRow
[1];
INSERT INTO t FORMAT JSONCompactEachRow
[1,"a",1,null,1];
SELECT * FROM t ORDER BY _part, _part_offset;
CREATE TABLE u (p Tuple(x UInt8, y String), r Array(String), m Map(String, UInt8), e Enum('a' = 1, 'b' = 2), t DateTime64(3), f Bool, n Decimal(9, 2)) ENGINE = MergeTree ORDER BY tuple();
INSERT INTO u FORMAT JSONEachRow {"p": {"x": 1, "y": "é\u00e9"}, "r": ["a"], "m": {"k": 1}, "e": "b", "t": "2024-01-02 03:04:05.678", "f": true, "n": 1.25} {"p": {"y": "x"}, "n": "2.5"};
INSERT INTO u (e, f) FORMAT JSONCompactEachRowWithNames ["f", "e"] [true, "a"];
SELECT * FROM u ORDER BY _part, _part_offset;
