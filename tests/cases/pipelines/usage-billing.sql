-- Billing: metered usage is summed per day, priced from a rate card by date, and invoiced with a total.
create table usage_events (event_id UUID, account_id UInt32, meter Enum8('api_calls' = 1, 'storage_gb' = 2, 'egress_gb' = 3), quantity Decimal64(4), occurred_at DateTime,
    constraint positive_quantity check quantity > 0) engine = MergeTree order by (account_id, occurred_at) settings non_replicated_deduplication_window = 1000;
create table usage_daily (account_id UInt32, meter Enum8('api_calls' = 1, 'storage_gb' = 2, 'egress_gb' = 3), day Date, quantity Decimal128(4), events UInt64)
engine = SummingMergeTree((quantity, events)) partition by toYYYYMM(day) order by (account_id, meter, day) settings non_replicated_deduplication_window = 1000;
create materialized view usage_daily_mv to usage_daily as select account_id, meter, toDate(occurred_at) day, sum(quantity) quantity, count() events from usage_events group by account_id, meter, day order by day;
create table rates (meter String, valid_from Date, unit_price Decimal(10, 6)) engine = TinyLog;
insert into rates values ('api_calls', '2024-01-01', 0.0004), ('api_calls', '2024-02-15', 0.00035), ('storage_gb', '2024-01-01', 0.023);
insert into usage_events settings insert_deduplication_token = 'batch-1' values ('6f1c1f0e-0000-4000-8000-000000000001', 7, 'api_calls', 125000, '2024-02-10 10:00:00'), ('6f1c1f0e-0000-4000-8000-000000000002', 7, 'storage_gb', 310.5, '2024-02-10 00:00:00');
insert into usage_events settings insert_deduplication_token = 'batch-1' values ('6f1c1f0e-0000-4000-8000-000000000001', 7, 'api_calls', 125000, '2024-02-10 10:00:00'), ('6f1c1f0e-0000-4000-8000-000000000002', 7, 'storage_gb', 310.5, '2024-02-10 00:00:00');
insert into usage_events values ('6f1c1f0e-0000-4000-8000-000000000003', 7, 'api_calls', 99999, '2024-02-20 10:00:00'), ('6f1c1f0e-0000-4000-8000-000000000004', 8, 'egress_gb', 1.25, '2024-02-21 10:00:00');
insert into usage_events values ('6f1c1f0e-0000-4000-8000-000000000005', 8, 'egress_gb', -1, '2024-02-21 10:00:00');
select account_id, u.meter, sum(quantity) as used, round(sum(quantity * unit_price), 2) as amount
from (select account_id, toString(meter) as meter, day, quantity from usage_daily final where day between '2024-02-01' and toLastDayOfMonth(toDate('2024-02-01'))) u
asof left join rates r on u.meter = r.meter and u.day >= r.valid_from
group by account_id, u.meter with totals order by account_id, u.meter;
select account_id, toDecimalString(sum(quantity), 2), sum(events) from usage_daily group by account_id order by account_id;
