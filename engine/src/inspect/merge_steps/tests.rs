use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::inspect::rows::{Change, RowSource, RowsOf, Tone};
use crate::inspect::workspace::Workspace;

const ENGINES: [&str; 9] = [
    "MergeTree",
    "SummingMergeTree",
    "SummingMergeTree(s)",
    "AggregatingMergeTree",
    "CoalescingMergeTree",
    "ReplacingMergeTree",
    "ReplacingMergeTree(v)",
    "CollapsingMergeTree(s)",
    "VersionedCollapsingMergeTree(s, v)",
];

fn is_current(row: &Row) -> bool {
    row.tone == Tone::Current
}

fn step(workspace: &Workspace, key: u32) -> MergeStep {
    workspace.ask(MergeAt { merge: WhichMerge::Done(0), seek: Seek::Key(key) })
}

/// The merge of up to three inserts of up to two rows, so that the rows of a key are all in view.
fn merged(engine: &str, inserts: &[Vec<(u8, u8, bool)>]) -> Workspace {
    let (state, value) = match engine {
        "SummingMergeTree(s)" => ("", ""),
        _ => (", mean AggregateFunction(avg, UInt8)", ", arrayReduce('avgState', [toUInt8(r.2)])"),
    };
    let mut script = format!(
        "CREATE TABLE t (k UInt8, v UInt8, s Int8{state}) ENGINE = {engine} ORDER BY k SETTINGS \
         allow_dimensions_outside_sorting_key = 1;"
    );
    for rows in inserts {
        let rows =
            Vec::from_iter(rows.iter().map(|(k, v, s)| format!("({k}, {}, {})", v * 100, if *s { 1 } else { -1 })));
        script += &format!(
            "INSERT INTO t SELECT r.1, r.2, r.3{value} FROM (SELECT arrayJoin([{}]) AS r) SETTINGS \
             optimize_on_insert = 0;",
            rows.join(", ")
        );
    }
    Workspace::running(&format!("{script} OPTIMIZE TABLE t FINAL;"))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_steps_add_up_to_the_part_that_was_written(
        inserts in prop::collection::vec(prop::collection::vec((0..3_u8, 0..3_u8, any::<bool>()), 1..=2), 1..=3),
    ) {
        for engine in ENGINES {
            let workspace = merged(engine, &inserts);
            let first = step(&workspace, 0);
            let (mut consumed, mut written) = (0, Vec::new());
            for step in (0..first.keys).map(|key| step(&workspace, key)) {
                // A step says so if what the rule gave for its key is not what the whole merge wrote.
                prop_assert!(!format!("{:?}", step.explanation).contains("TTL"), "{engine}");
                consumed += step.inputs.iter().flat_map(|part| &part.rows).filter(|row| is_current(row)).count();
                written.extend(step.output.rows.into_iter().filter(is_current).map(|row| row.cells));
            }
            written.iter_mut().flatten().for_each(|cell| cell.change = Change::None);
            let source = RowSource::Part { table: first.table, part: first.output.name };
            let part = workspace.ask(RowsOf { source, first: 0, count: 100 });
            prop_assert_eq!(written, Vec::from_iter(part.rows.into_iter().map(|row| row.cells)), "{}", engine);
            prop_assert_eq!(consumed, inserts.concat().len());
        }
    }
}

#[test]
fn an_expired_row_is_struck_out_and_not_written() {
    let workspace = Workspace::running(
        "CREATE TABLE t (day Date) ENGINE = MergeTree ORDER BY day TTL day + INTERVAL 1 DAY;
         INSERT INTO t VALUES ('2030-01-01'), ('2030-06-01');
         SET mergescope_clock = '2030-02-01 00:00:00';
         OPTIMIZE TABLE t FINAL;",
    );
    let expired = step(&workspace, 0);
    assert!(expired.explanation.headline.contains("expired"), "{:?}", expired.explanation);
    assert_eq!((expired.inputs[0].rows[0].cells[0].change, expired.output.total), (Change::Lost, 0));
    assert_eq!(step(&workspace, 1).output.total, 1);
}

#[test]
fn a_key_that_clickhouse_takes_in_two_steps_says_so() {
    let workspace = Workspace::running(
        "CREATE TABLE t (k UInt8, s Int8) ENGINE = CollapsingMergeTree(s) ORDER BY k;
         INSERT INTO t VALUES (1, -1), (1, 1), (2, 1);
         INSERT INTO t VALUES (1, -1);
         OPTIMIZE TABLE t FINAL;",
    );
    let headlines = [0, 1, 2].map(|key| step(&workspace, key).explanation.headline);
    assert!(headlines[0].ends_with("the others with the key 1 come next."), "{headlines:?}");
    assert!(headlines[1].starts_with("2 rows share the key 1") && headlines[2].starts_with("Only"), "{headlines:?}");
    assert_eq!(workspace.ask(MergeAt { merge: WhichMerge::Done(0), seek: Seek::Value("2".into()) }).key, 2);
}

#[test]
fn a_key_lights_the_source_rows_behind_it_wherever_they_are_now() {
    let workspace = Workspace::running(
        "CREATE TABLE orders (shop String, price UInt8) ENGINE = MergeTree ORDER BY price;
         CREATE MATERIALIZED VIEW totals ENGINE = SummingMergeTree ORDER BY shop
            AS SELECT shop, sum(price) AS price FROM orders GROUP BY shop;
         INSERT INTO orders VALUES ('north', 1), ('south', 2), ('north', 5);
         INSERT INTO orders VALUES ('west', 3), ('north', 4);
         OPTIMIZE TABLE orders FINAL;
         OPTIMIZE TABLE totals FINAL;",
    );
    let lit_in_orders = |key| {
        let spotlight = step(&workspace, key).spotlight;
        let parts = spotlight.cards.iter().filter(|light| light.card.name == "orders").flat_map(|light| &light.parts);
        Vec::from_iter(parts.map(|light| format!("{} {:?}", light.part, light.rows))).join("; ")
    };
    assert_eq!([0, 1, 2, 3].map(lit_in_orders), ["all_1_2_1 [0, 3, 4]", "all_1_2_1 [1]", "all_1_2_1 [2]", ""]);
}
