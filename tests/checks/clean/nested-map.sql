-- A Nested column whose name ends in Map is summed by key.
CREATE TABLE requests (site String, status UInt16) ENGINE = MergeTree ORDER BY site;
CREATE TABLE statuses (site String, statusMap Nested(code UInt16, n UInt64)) ENGINE = SummingMergeTree ORDER BY site;
CREATE MATERIALIZED VIEW statuses_mv TO statuses AS SELECT site, [status] AS `statusMap.code`, [toUInt64(1)] AS `statusMap.n` FROM requests;
CREATE MATERIALIZED VIEW mapped ENGINE = AggregatingMergeTree ORDER BY site AS SELECT site, sumMapState([status], [1]) AS counts FROM requests GROUP BY site;
INSERT INTO requests VALUES ('a', 404), ('a', 200);
INSERT INTO requests VALUES ('a', 200);
