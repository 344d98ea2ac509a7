-- Error tracking: events group into issues by a normalised message, with affected users and tag counts.
CREATE TABLE errors (project_id UInt64, event_id UUID, timestamp DateTime, message String, user Nullable(String), release LowCardinality(Nullable(String)), tags Nested(key String, value String),
    _tags_hash Array(UInt64) MATERIALIZED arrayMap((k, v) -> cityHash64(concat(k, '=', v)), tags.key, tags.value), retention_days UInt16 DEFAULT 90)
ENGINE = ReplacingMergeTree PARTITION BY (retention_days, toMonday(timestamp)) ORDER BY (project_id, toStartOfDay(timestamp), cityHash64(event_id)) SAMPLE BY cityHash64(event_id) SETTINGS min_bytes_for_wide_part = 1000000;
CREATE MATERIALIZED VIEW issues ENGINE = AggregatingMergeTree ORDER BY (project_id, fingerprint) AS
SELECT project_id, lower(hex(MD5(replaceRegexpAll(message, '0x[0-9a-f]+|\\d+', '?')))) AS fingerprint, anySimpleState(message) AS title, minSimpleState(timestamp) AS first_seen, countState() AS times_seen,
    uniqCombined64State(user) AS users, groupUniqArrayState(release) AS releases, topKState(3)(tags.value[indexOf(tags.key, 'browser')]) AS browsers
FROM errors GROUP BY project_id, fingerprint;
INSERT INTO errors (project_id, event_id, timestamp, message, user, release, tags.key, tags.value) VALUES
(1, '11111111-1111-4111-8111-111111111111', '2024-11-04 10:00:00', 'Timeout after 30 s', 'ann', '2.0', ['browser', 'os'], ['Firefox', 'Linux']),
(1, '22222222-2222-4222-8222-222222222222', '2024-11-04 11:00:00', 'Timeout after 45 s', NULL, '2.1', ['browser'], ['Firefox']),
(1, '33333333-3333-4333-8333-333333333333', '2024-11-11 09:00:00', 'Bad pointer 0x7ffe', 'bob', NULL, [], []);
INSERT INTO errors (project_id, event_id, timestamp, message, user, release, tags.key, tags.value) VALUES (1, '44444444-4444-4444-8444-444444444444', '2024-11-12 09:00:00', 'Timeout after 5 s', 'cy', '2.1', ['browser'], ['Safari']);
SELECT left(fingerprint, 8), min(first_seen), countMerge(times_seen) AS n, uniqCombined64Merge(users), arraySort(groupUniqArrayMerge(releases)), topKMerge(3)(browsers) FROM issues GROUP BY fingerprint ORDER BY n DESC;
SELECT count() FROM errors PREWHERE has(_tags_hash, cityHash64('browser=Firefox')) WHERE positionCaseInsensitive(message, 'TIMEOUT') != 0;
SELECT _partition_id, count() FROM errors GROUP BY _partition_id ORDER BY _partition_id;
