-- joinGet looks keys up in a table of the Join engine, also from a materialized view.
CREATE TABLE names (id UInt32, name String) ENGINE = Join(ANY, LEFT, id);
INSERT INTO names VALUES (1, 'one'), (1, 'again'), (2, 'two');
SELECT joinGet('names', 'name', toUInt32(number)) AS a, joinGetOrNull(names, 'name', toUInt32(number)) AS b, joinGet('names', 'name', nullIf(toUInt32(number), 1)) AS c FROM numbers(3);
SELECT joinGet('names', 'name', number) FROM numbers(2);
SELECT joinGet('names', 'nope', toUInt32(1));
SELECT joinGet('nope', 'name', toUInt32(1));
SELECT joinGet('names', 'name', toUInt32(1), 2);
CREATE TABLE events (id UInt32) ENGINE = Null;
CREATE MATERIALIZED VIEW named ENGINE = MergeTree ORDER BY id AS SELECT id, joinGet('names', 'name', id) AS name FROM events;
INSERT INTO events VALUES (2), (3);
SELECT * FROM named ORDER BY id;
