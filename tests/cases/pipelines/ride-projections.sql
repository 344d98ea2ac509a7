-- Mobility: trips loaded from CSV, with projections for a second sort order and a daily summary.
CREATE TABLE trips (trip_id UInt32, pickup DateTime('America/New_York'), dropoff DateTime('America/New_York'), zone LowCardinality(String), driver UInt32, fare Decimal(8, 2), tip Nullable(Decimal(8, 2)), payment Enum8('card' = 1, 'cash' = 2),
    PROJECTION by_driver (SELECT * ORDER BY driver)) ENGINE = MergeTree PARTITION BY toYYYYMM(pickup) ORDER BY (zone, pickup) SETTINGS index_granularity = 2;
INSERT INTO trips FORMAT CSVWithNames
trip_id,pickup,dropoff,zone,driver,fare,tip,payment
1,2024-03-10 01:45:00,2024-03-10 03:05:00,"Harlem, East",17,24.50,5,card
2,2024-03-10 09:00:00,2024-03-10 09:12:30,Midtown,4,11.00,,cash
3,2024-03-11 18:20:00,2024-03-11 19:01:00,Midtown,17,48.75,9.75,card
4,2024-03-16 23:50:00,2024-03-17 00:10:00,Airport,9,70,0,card;
ALTER TABLE trips ADD PROJECTION daily (SELECT toDate(pickup), zone, count(), sum(fare), avg(dropoff - pickup) GROUP BY toDate(pickup), zone);
ALTER TABLE trips MATERIALIZE PROJECTION daily;
SELECT toDate(pickup) AS day, count(), sum(fare), avg(dropoff - pickup) FROM trips GROUP BY day ORDER BY day SETTINGS force_optimize_projection = 1;
SELECT trip_id, formatReadableTimeDelta(dropoff - pickup), round(tip / fare * 100) FROM trips WHERE driver = 17 ORDER BY trip_id;
SELECT dateName('weekday', pickup) AS weekday, CASE WHEN toHour(pickup) BETWEEN 7 AND 19 THEN 'day' ELSE 'night' END AS shift, count() FROM trips GROUP BY weekday, shift ORDER BY weekday, shift;
SELECT name, parent_name, rows FROM system.projection_parts WHERE table = 'trips' AND active ORDER BY name;
