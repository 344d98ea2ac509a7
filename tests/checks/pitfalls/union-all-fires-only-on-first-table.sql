-- Only the first table of a UNION sets the view off.
CREATE TABLE till (ticket UInt32) ENGINE = MergeTree ORDER BY ticket;
CREATE TABLE web (id UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE tickets (ticket UInt32, channel String) ENGINE = MergeTree ORDER BY ticket;
-- expect: advice union-branch, agreement
CREATE MATERIALIZED VIEW tickets_mv TO tickets AS SELECT ticket, 'till' AS channel FROM till UNION ALL SELECT id, 'web' FROM web;
-- expect: parted union-branch
INSERT INTO web VALUES (900);
INSERT INTO till VALUES (1), (2);

-- corrected
CREATE TABLE till (ticket UInt32) ENGINE = MergeTree ORDER BY ticket;
CREATE TABLE web (id UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE tickets (ticket UInt32, channel String) ENGINE = MergeTree ORDER BY ticket;
CREATE MATERIALIZED VIEW tickets_mv TO tickets AS SELECT ticket, 'till' AS channel FROM till;
CREATE MATERIALIZED VIEW web_mv TO tickets AS SELECT id AS ticket, 'web' AS channel FROM web;
INSERT INTO web VALUES (900);
INSERT INTO till VALUES (1), (2);
