-- Rollups and reports, on 400,000 taxi trips and their zones.
CREATE TABLE t (id UInt64, vendor LowCardinality(String), picked DateTime('UTC'), dropped DateTime('UTC'), riders Nullable(UInt8), origin UInt16, target UInt16, lon Float32, lat Float32, miles Float32, fare Decimal(9, 2), tip Decimal(9, 2), paid Enum8('cash' = 1, 'card' = 2, 'none' = 3), plate FixedString(7), driver String, extras Map(String, UInt32), stops Nested(zone UInt16, wait UInt32), note Nullable(String)) ENGINE = MergeTree PARTITION BY toYYYYMM(picked) ORDER BY (toDate(picked), origin, id);
INSERT INTO t SELECT number, ['yellow', 'green', 'black'][number % 3 + 1], toDateTime('2026-01-01', 'UTC') + number * 37 AS p, p + 120 + intHash32(number) % 3000, if(number % 13 = 0, NULL, 1 + number % 5), intHash32(number + 1) % 260, intHash32(number + 2) % 260, -74 + (intHash32(number + 3) % 1024) / 4096, 40.5 + (intHash32(number + 4) % 1024) / 2048, (intHash32(number + 5) % 800) / 32, 3 + (intHash32(number + 6) % 360) / 4, (intHash32(number + 7) % 40) / 4, 1 + number % 7 % 3, concat('T', toString(100000 + intHash32(number) % 9000)), concat('Driver ', hex(intHash32(intHash32(number) % 30000))), map('toll', number % 9, 'night', number % 2), arrayMap(i -> (number + i * 31) % 260, range(number % 4)), arrayMap(i -> (number * i) % 300, range(number % 4)), if(number % 10 = 0, concat('left a ', ['bag', 'phone', 'coat'][number % 3 + 1], ' in seat ', toString(number % 4)), NULL) FROM numbers(400000);
CREATE TABLE z ENGINE = MergeTree ORDER BY zone AS SELECT toUInt16(number) AS zone, concat('Zone ', toString(number)) AS name, ['Bronx', 'Brooklyn', 'Manhattan', 'Queens', 'Staten Island'][number % 5 + 1] AS borough FROM numbers(260);

-- by riders, year and distance
SELECT riders, toYear(picked) AS year, round(miles) AS distance, count() FROM t GROUP BY riders, year, distance ORDER BY year, count() DESC;

-- tips by length of trip
SELECT truncate(dateDiff('second', picked, dropped) / 60) AS minutes, sum(tip), sum(fare), count() FROM t WHERE minutes > 0 GROUP BY minutes;

-- flows between boroughs
SELECT a.borough, b.borough, count(), sum(fare) FROM t JOIN z AS a ON t.origin = a.zone JOIN z AS b ON t.target = b.zone GROUP BY ALL;

-- busiest pairs of zones
SELECT origin, target, count() AS c FROM t GROUP BY origin, target ORDER BY c DESC, origin, target LIMIT 20;

-- a grid of pickups
SELECT count(), max(c) FROM (SELECT floor(lon, 2) AS x, floor(lat, 2) AS y, count() AS c FROM t GROUP BY x, y);

-- inside a box
SELECT count(), sum(fare) FROM t WHERE lon BETWEEN -73.95 AND -73.85 AND lat BETWEEN 40.6 AND 40.8 AND paid != 'none';

-- earnings by plate
SELECT plate, sum(fare + tip) AS total, uniqExact(driver) FROM t GROUP BY plate ORDER BY total DESC, plate LIMIT 10;

-- drivers by week
SELECT toMonday(picked) AS week, vendor, uniqExact(driver), uniqExactIf(plate, paid = 'cash') FROM t GROUP BY week, vendor WITH TOTALS;

-- idle time of a driver
SELECT count(), sum(idle) FROM (SELECT picked - any(dropped) OVER (PARTITION BY driver ORDER BY picked ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING) AS idle FROM t) WHERE idle BETWEEN 0 AND 86400;

-- a median of the last 20,000
SELECT sum(m) FROM (SELECT quantileExact(miles) OVER (ORDER BY id ROWS 20000 PRECEDING) AS m FROM t WHERE id < 22000);

-- plates of the last week
SELECT sum(u) FROM (SELECT uniqExact(plate) OVER (ORDER BY picked RANGE 604800 PRECEDING) AS u FROM t WHERE id < 18000);

-- cars on the road
SELECT max(cars) FROM (SELECT sum(change) OVER (ORDER BY at, change) AS cars FROM t ARRAY JOIN [picked, dropped] AS at, [1, -1] AS change);

-- waits at stops
SELECT s.zone, count(), sum(s.wait), max(s.wait) FROM t ARRAY JOIN stops AS s GROUP BY s.zone;

-- numbered stops
SELECT n, count(), sum(zone) FROM t LEFT ARRAY JOIN stops.zone AS zone, arrayEnumerate(stops.zone) AS n GROUP BY n;

-- extras by vendor
SELECT vendor, sumMap(extras), maxMap(extras), avg(extras['toll']) FROM t GROUP BY vendor;

-- lost property
SELECT extract(note, 'a (\\w+)') AS item, count() FROM t WHERE note IS NOT NULL AND note LIKE '%seat 2' GROUP BY item;

-- drivers never paid in cash
SELECT count() FROM (SELECT DISTINCT driver FROM t WHERE driver NOT IN (SELECT driver FROM t WHERE paid = 'cash'));

-- above the zone's mean
SELECT count() FROM t JOIN (SELECT origin, avg(miles) AS mean FROM t GROUP BY origin) AS m USING origin WHERE miles > mean * 1.5;

-- return trips
SELECT count() FROM t AS a JOIN t AS b ON a.origin = b.target AND a.target = b.origin AND toDate(a.picked) = toDate(b.picked) WHERE a.id < b.id;

-- month on month
WITH m AS (SELECT toStartOfMonth(picked) AS month, origin, sum(fare) AS fare FROM t GROUP BY month, origin) SELECT now.month, countIf(now.fare > before.fare) FROM m AS now LEFT JOIN m AS before ON now.origin = before.origin AND now.month = addMonths(before.month, 1) GROUP BY now.month;

-- bands of fares
SELECT roundDown(toFloat64(fare), [0, 5, 10, 20, 40, 80]) AS band, bar(count(), 0, 200000, 20), quantilesExact(0.1, 0.5, 0.9)(tip) FROM t GROUP BY band;

-- a table's profile
SELECT * APPLY min, * APPLY max FROM (SELECT * EXCEPT (extras, `stops.zone`, `stops.wait`) FROM t);

-- distinct values of each column
SELECT * APPLY uniqExact FROM t;

-- a checksum of all columns
SELECT sum(cityHash64(id, vendor, picked, origin, fare, plate, driver, stops.zone)) FROM t;

-- the longest trips in full
SELECT * FROM t ORDER BY dropped - picked DESC, id LIMIT 100;

-- the first trip of each driver
SELECT count(), sum(fare) FROM (SELECT DISTINCT ON (driver) driver, fare FROM t ORDER BY driver, picked);

-- a receipt as text
SELECT sum(length(format('{} paid {} by {} on {}', driver, toString(fare), toString(paid), toString(toDate(picked))))) FROM t;

-- names of days and months
SELECT dateName('weekday', picked) AS day, monthName(picked) AS month, count() FROM t GROUP BY day, month;

-- a summing rollup
CREATE TABLE daily ENGINE = SummingMergeTree PARTITION BY toYYYYMM(day) ORDER BY (day, origin, target, paid) AS SELECT toDate(picked) AS day, origin, target, paid, toUInt64(1) AS trips, toDecimal64(fare, 2) AS fare FROM t;

-- states by driver
CREATE TABLE drivers ENGINE = AggregatingMergeTree ORDER BY (driver, month) AS SELECT driver, toStartOfMonth(picked) AS month, avgState(miles) AS miles, uniqState(target) AS targets, quantileState(0.9)(tip) AS tip, maxSimpleState(dropped) AS last, argMaxState(plate, picked) AS plate FROM t GROUP BY driver, month;

-- versions of a shift
CREATE TABLE shifts ENGINE = VersionedCollapsingMergeTree(sign, version) ORDER BY plate AS SELECT plate, toUInt32(intDiv(id, 20000)) AS version, toInt8(if(id % 2, 1, -1)) AS sign, fare FROM t;

-- a copy with every column
CREATE TABLE by_driver ENGINE = ReplacingMergeTree(dropped) ORDER BY (vendor, driver, toDate(picked)) AS SELECT * FROM t;
