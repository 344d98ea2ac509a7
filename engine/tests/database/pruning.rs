//! Pruning never changes a result.

use proptest::prelude::*;
use proptest::sample::select;

use crate::{database_after, run};

const COLUMNS: &str = "(a Int8, b UInt16, f Float32, n Nullable(Int16), s String, d Date, t DateTime, m Decimal(9, 1), e Enum8('z' = 1, 'y' = 2))";
const ROWS: &str =
    "SELECT intHash32(number) % 9 - 4, number % 7 * 100, [-1.5, 0, 2, nan][number % 4 + 1], nullIf(number % 5, 4),
    ['', 'a', 'ab', 'abc', 'b'][intHash32(number + 1) % 5 + 1], toDate('2024-01-30') + number % 5,
    toDateTime('2024-01-31 22:00:00') + number % 6 * 3000, number % 8 / 2, ['z', 'y'][number % 2 + 1] FROM numbers";
const KEYS: &[&str] =
    &["a", "b", "f", "n", "s", "d", "t", "m", "e", "-a", "toStartOfHour(t)", "toDate(t)", "b % 3", "length(s)"];
const PARTITIONS: &[&str] = &["tuple()", "toYYYYMM(d)", "toDate(t)", "a % 2", "s", "(e, intDiv(b, 400))", "n"];

fn comparison() -> impl Strategy<Value = String> {
    let operands: Vec<(&[&str], &[&str])> = vec![
        (
            &["a", "-a", "a + 1", "abs(a)", "a * -2", "toUInt8(a)", "n", "f", "intDiv(a, 2)"],
            &["0", "-1", "2", "1.5", "300", "nan", "NULL"],
        ),
        (&["b", "toInt8(b)", "b - 200", "b % 3", "m"], &["0", "100", "250", "-1", "toDecimal32(1.55, 2)", "1"]),
        (&["s", "upper(s)"], &["''", "'a'", "'ab'", "'AB'", "toFixedString('a', 2)"]),
        (
            &["d", "t", "toDate(t)", "toStartOfHour(t)", "toStartOfMonth(d)"],
            &[
                "'2024-02-01'",
                "toDate('2024-01-31')",
                "toDateTime('2024-01-31 23:10:00')",
                "toDateTime64('2024-02-01 00:30:00.5', 1)",
            ],
        ),
        (&["toYYYYMM(d)", "toHour(t)", "toDayOfMonth(d)"], &["202401", "23", "1"]),
        (&["e", "toString(e)"], &["'y'", "'z'"]),
    ];
    let compared = select(operands).prop_flat_map(|(subjects, constants)| {
        (select(subjects), select(&["=", "!=", "<", "<=", ">", ">="][..]), select(constants), any::<bool>()).prop_map(
            |(subject, sign, constant, is_mirrored)| {
                if is_mirrored {
                    format!("{constant} {sign} {subject}")
                } else {
                    format!("{subject} {sign} {constant}")
                }
            },
        )
    });
    let others = &[
        "a IN (1, -2)",
        "a NOT IN (0, 1, 2)",
        "(a, b) IN ((1, 100), (0, 0))",
        "(a, b) NOT IN ((1, 100))",
        "n IN (1, 2)",
        "n NOT IN (1)",
        "s LIKE 'a%'",
        "s NOT LIKE 'ab%'",
        "s LIKE 'a_'",
        "s NOT LIKE 'a%c'",
        "startsWith(s, 'ab')",
        "empty(s)",
        "a",
        "n",
        "n IS NULL",
        "e IN ('y')",
    ];
    prop_oneof![4 => compared, 1 => select(&others[..]).prop_map(str::to_owned)]
}

fn condition() -> impl Strategy<Value = String> {
    comparison().prop_recursive(2, 4, 2, |inner| {
        let pair = (inner.clone(), select(&["AND", "OR"][..]), inner.clone())
            .prop_map(|(left, word, right)| format!("({left}) {word} ({right})"));
        prop_oneof![2 => pair, 1 => inner.prop_map(|inner| format!("NOT ({inner})"))]
    })
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn an_index_gives_what_a_full_scan_gives(
        key in proptest::sample::subsequence(KEYS, 1..4).prop_shuffle(),
        partition in select(PARTITIONS),
        (ranged, listed) in (select(KEYS), select(KEYS)),
        conditions in proptest::collection::vec(condition(), 25),
    ) {
        let mut database = database_after(&format!(
            "CREATE TABLE indexed {COLUMNS} ENGINE = ReplacingMergeTree PARTITION BY {partition} ORDER BY ({}) SETTINGS index_granularity = 2, allow_nullable_key = 1;
             ALTER TABLE indexed ADD INDEX ranged {ranged} TYPE minmax, ADD INDEX listed {listed} TYPE set(3) GRANULARITY 2;
             SET optimize_on_insert = 0;
             INSERT INTO indexed {ROWS}(40);
             INSERT INTO indexed {ROWS}(40, 20);
             CREATE TABLE scanned ENGINE = Memory AS SELECT * FROM indexed;
             CREATE TABLE scanned_final ENGINE = Memory AS SELECT * FROM indexed FINAL",
            key.join(", "),
        ));
        for condition in conditions {
            for (columns, indexed, scanned) in [("*", "indexed", "scanned"), ("count()", "indexed", "scanned"), ("*", "indexed FINAL", "scanned_final")] {
                let mut answer = |table| run(&mut database, &format!("SELECT {columns} FROM {table} WHERE {condition} ORDER BY ALL"));
                prop_assert_eq!(answer(indexed), answer(scanned), "{} FROM {} WHERE {}", columns, indexed, condition);
            }
        }
    }
}

#[test]
fn a_query_reports_the_rows_and_granules_that_it_read() {
    let database = database_after(
        "CREATE TABLE t (k UInt32) ORDER BY k SETTINGS index_granularity = 10; INSERT INTO t SELECT * FROM numbers(100)",
    );
    let read = |sql| {
        let outcome = database.start(sql).finish();
        let read = outcome.reads().next().unwrap();
        assert_eq!(outcome.progress.rows_read, read.rows_read());
        (read.granules_read(), read.rows_read())
    };
    assert_eq!(read("SELECT * FROM t"), (10, 100));
    assert_eq!(read("SELECT * FROM t WHERE k BETWEEN 15 AND 55"), (5, 50));
    assert_eq!(read("SELECT count() FROM t WHERE k BETWEEN 15 AND 55"), (2, 20));
    assert_eq!(read("SELECT count() FROM t"), (0, 0));
}
