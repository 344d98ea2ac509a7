-- Privacy: addresses are hashed on the way in, and a user's erasure must reach the rollup by hand.
CREATE TABLE activity (day Date, email String EPHEMERAL '', user_key FixedString(16) DEFAULT sipHash128(lower(trimBoth(email))), domain LowCardinality(String) DEFAULT splitByChar('@', lower(email))[-1], ip IPv4, action String)
ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY (user_key, day);
CREATE TABLE per_user (user_key FixedString(16), actions UInt64) ENGINE = SummingMergeTree ORDER BY user_key;
CREATE MATERIALIZED VIEW per_user_mv TO per_user AS SELECT user_key, count() AS actions FROM activity GROUP BY user_key;
INSERT INTO activity (day, email, ip, action) VALUES ('2024-01-05', ' Kim@Mail.example', '198.51.100.23', 'login'), ('2024-02-05', 'kim@mail.example', '198.51.100.24', 'export'), ('2024-02-06', 'lee@corp.example', '203.0.113.200', 'login');
DELETE FROM activity WHERE user_key = sipHash128('kim@mail.example');
SELECT (SELECT count() FROM activity) AS visible, (SELECT sum(rows) FROM system.parts WHERE table = 'activity' AND active) AS stored, (SELECT sum(actions) FROM per_user) AS rolled_up;
ALTER TABLE per_user DELETE WHERE user_key NOT IN (SELECT user_key FROM default.activity);
ALTER TABLE activity UPDATE ip = toIPv4(bitAnd(toUInt32(ip), 0xFFFFFF00)) IN PARTITION 202402 WHERE 1;
ALTER TABLE activity APPLY DELETED MASK;
SELECT day, lower(hex(user_key)), domain, ip, action FROM activity;
SELECT hex(user_key), actions FROM per_user;
SELECT table, command, is_done FROM system.mutations WHERE database = currentDatabase() AND table = 'activity' ORDER BY mutation_id;
