-- JSON indents containers and repairs UTF-8.
SET output_format_write_statistics = 0;
SELECT (1, (2, 'a'))::Tuple(x UInt8, y Tuple(p UInt8, q String)) AS t, [(1, 2)]::Array(Tuple(a UInt8, b UInt8)) AS r, (1, 2) AS u, map('a', [1, 2], 'b', []) AS m, [[1], [], [2, 3]] AS n, map() AS e, [map(1, 1)] AS am, ['a', 'b'] AS s, []::Array(Array(UInt8)) AS z FORMAT JSON;
SELECT '\xFF\xFEa\xFF/' AS `a/`, nan, 18446744073709551615, 1.5::Decimal(9, 2), true FORMAT JSONCompact;
