-- A made-up sample in the shape of uk_price_paid. These are not real sales.
CREATE TABLE uk_price_paid
(
  price UInt32,
  date Date,
  postcode LowCardinality(String),
  type Enum8('terraced' = 1, 'semi-detached' = 2, 'detached' = 3, 'flat' = 4, 'other' = 0),
  is_new UInt8,
  duration Enum8('freehold' = 1, 'leasehold' = 2, 'unknown' = 0),
  addr1 String,
  addr2 String,
  street LowCardinality(String),
  locality LowCardinality(String),
  town LowCardinality(String),
  district LowCardinality(String),
  county LowCardinality(String)
)
ENGINE = MergeTree
ORDER BY (postcode, addr1, addr2);

INSERT INTO uk_price_paid
WITH
  1 + intHash32(number) % 10 AS place,
  1 + intHash32(number + 1000000) % 5 AS kind,
  intHash32(number + 2000000) AS home,
  1 + home % 20 AS area
SELECT
  500 * ([700, 330, 260, 300, 420, 480, 230, 510, 440, 250][place] * [3, 4, 6, 2, 5][kind] / 5 + home % 300),
  toDate('2023-09-01') + intHash32(number + 3000000) % 153,
  concat(['SW', 'M', 'L', 'LS', 'BS', 'CB', 'HU', 'OX', 'YO', 'NE'][place], toString(area), ' ', toString(home % 9), 'XZ'),
  ['terraced', 'semi-detached', 'detached', 'flat', 'other'][kind],
  home % 13 = 0,
  if(kind = 4, 'leasehold', 'freehold'),
  toString(1 + home % 199),
  if(kind = 4, concat('FLAT ', toString(1 + home % 17)), ''),
  concat(['MILL', 'STATION', 'CHURCH', 'PARK', 'ORCHARD', 'BRIDGE', 'HILL'][1 + home % 7], [' ROAD', ' LANE', ' CLOSE'][1 + home % 3]),
  '',
  ['LONDON', 'MANCHESTER', 'LIVERPOOL', 'LEEDS', 'BRISTOL', 'CAMBRIDGE', 'HULL', 'OXFORD', 'YORK', 'NEWCASTLE'][place] AS town,
  concat(town, [' NORTH', ' EAST', ' SOUTH', ' WEST'][1 + area % 4]),
  concat('GREATER ', town)
FROM numbers(500000);
