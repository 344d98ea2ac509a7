-- The formats for people cut the middle out of the long names of expressions.
SELECT 1 + 1234567890123456789, 1 + 12345678901234567890, toStartOfDay(toDateTime(materialize(0))), 2 AS `a long alias with spaces in it, too` FORMAT Vertical;
SELECT 1 + 1234567890123456789, 1 + 12345678901234567890, repeat(materialize(materialize('x')), 27), toString(materialize(materialize(1))) FORMAT PrettyCompactNoEscapes;
