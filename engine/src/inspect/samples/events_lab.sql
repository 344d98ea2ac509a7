-- A made-up sample in the shape of events_lab. These are not real events.
CREATE DATABASE IF NOT EXISTS events_lab;

CREATE TABLE events_lab.deliveries
(
  event_id UInt32,
  event_name LowCardinality(String),
  lesson_id LowCardinality(String),
  browser_id String,
  occurred_at DateTime,
  received_at DateTime
)
ENGINE = MergeTree
ORDER BY (event_id, received_at);

CREATE TABLE events_lab.events AS events_lab.deliveries
ENGINE = ReplacingMergeTree(received_at)
ORDER BY event_id;

CREATE MATERIALIZED VIEW events_lab.deliveries_to_events TO events_lab.events AS
SELECT * FROM events_lab.deliveries;

CREATE VIEW events_lab.logical_events AS
SELECT * FROM events_lab.events FINAL;

INSERT INTO events_lab.deliveries VALUES
  (1, 'start', 'joins', 'a', '2026-10-01 08:05:00', '2026-10-01 08:05:02'),
  (2, 'finish', 'joins', 'a', '2026-10-01 08:31:00', '2026-10-01 08:31:01'),
  (3, 'start', 'joins', 'b', '2026-10-01 14:47:00', '2026-10-01 14:47:03'),
  (4, 'start', 'views', 'a', '2026-10-02 07:58:00', '2026-10-02 07:58:01');

-- Event 2 arrives a second time.
INSERT INTO events_lab.deliveries VALUES
  (2, 'finish', 'joins', 'a', '2026-10-01 08:31:00', '2026-10-02 08:00:00');
