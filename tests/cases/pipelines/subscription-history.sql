-- Subscriptions: plan changes become validity ranges, and monthly recurring revenue is split into its movements.
CREATE TABLE plan_changes (account String, changed DateTime, plan LowCardinality(String), mrr_cents Int64, loaded DateTime DEFAULT changed) ENGINE = ReplacingMergeTree(loaded) ORDER BY (account, changed);
CREATE OR REPLACE VIEW plan_history AS
SELECT account, plan, mrr_cents, changed AS valid_from, leadInFrame(toNullable(changed)) OVER w AS valid_to, mrr_cents - lagInFrame(mrr_cents) OVER w AS delta
FROM plan_changes FINAL WINDOW w AS (PARTITION BY account ORDER BY changed ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);
INSERT INTO plan_changes (account, changed, plan, mrr_cents) VALUES ('acme', '2024-01-15', 'starter', 2900), ('acme', '2024-03-01', 'pro', 9000), ('bolt', '2024-02-10', 'pro', 9900), ('bolt', '2024-04-20', 'none', 0);
INSERT INTO plan_changes VALUES ('acme', '2024-03-01', 'pro', 9900, '2024-03-05');
SELECT * FROM plan_history ORDER BY account, valid_from;
WITH months AS (SELECT addMonths(toDate('2024-01-01'), number) AS month FROM numbers(5))
SELECT month, sumIf(mrr_cents, valid_from < month + INTERVAL 1 MONTH AND (valid_to IS NULL OR valid_to >= month + INTERVAL 1 MONTH)) / 100 AS mrr FROM months, plan_history GROUP BY month ORDER BY month;
SELECT formatDateTime(valid_from, '%Y-%m') AS month, sum(delta) FILTER (WHERE delta = mrr_cents) AS new, sum(delta) FILTER (WHERE delta > 0 AND delta < mrr_cents) AS expansion, sum(delta) FILTER (WHERE mrr_cents = 0) AS churn
FROM plan_history GROUP BY month ORDER BY month;
