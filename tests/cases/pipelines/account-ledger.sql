-- Finance: postings give daily movements, running balances and month ends in a reporting currency.
CREATE TABLE "postings" ("entry" UInt64, "booked" Date32, "account" String, "currency" FixedString(3), "debit" DECIMAL(19, 4) NOT NULL DEFAULT 0, "credit" DECIMAL(19, 4) NOT NULL DEFAULT 0, "memo" VARCHAR(255) NULL, PRIMARY KEY ("account", "booked")) ENGINE = MergeTree;
CREATE TABLE fx (currency FixedString(3), day Date32, rate Decimal(12, 6)) ENGINE = Memory;
CREATE MATERIALIZED VIEW movements ENGINE = SummingMergeTree ORDER BY (account, currency, booked) POPULATE AS SELECT account, currency, booked, SUM(debit - credit) AS net FROM postings GROUP BY account, currency, booked;
INSERT INTO fx VALUES ('USD', '2024-01-01', 0.905), ('USD', '2024-02-01', 0.9245), ('EUR', '2024-01-01', 1);
INSERT INTO postings (entry, booked, account, currency, debit, credit, memo) VALUES (1, '2024-01-10', 'assets:bank', 'USD', 1200.10, 0, 'Invoice 7'), (1, '2024-01-10', 'income:sales', 'USD', 0, 1200.10, NULL),
    (2, '2024-01-31', 'expenses:rent', 'EUR', 800, DEFAULT, 'January'), (2, '2024-01-31', 'assets:bank', 'EUR', DEFAULT, 800, NULL), (3, '2024-02-02', 'assets:bank', 'USD', 99.99, 0, NULL), (3, '2024-02-02', 'income:sales', 'USD', 0, 99.99, NULL);
SELECT throwIf(SUM(debit) <> SUM(credit), 'Unbalanced entry') FROM postings GROUP BY entry;
SELECT account, currency, booked, net, SUM(net) OVER (PARTITION BY account, currency ORDER BY booked) AS balance FROM movements FINAL ORDER BY 1, 2, 3;
SELECT splitByChar(':', account)[1] AS class, EXTRACT(MONTH FROM booked) AS month, CAST(SUM(roundBankers(net * rate, 2)) AS Decimal(18, 2)) AS eur
FROM movements AS m ASOF JOIN fx ON m.currency = fx.currency AND m.booked >= fx.day GROUP BY class, month ORDER BY class, month;
SELECT entry, COALESCE(MAX(memo), '-') FROM postings GROUP BY entry ORDER BY entry OFFSET 1 ROWS FETCH FIRST 2 ROWS ONLY;
