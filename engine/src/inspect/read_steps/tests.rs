use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::inspect::words::number;
use crate::inspect::workspace::Workspace;

const SALES: &str = "
    CREATE TABLE sales (day UInt8, town UInt8) ENGINE = MergeTree PARTITION BY intDiv(day, 10) ORDER BY day SETTINGS index_granularity = 4;
    CREATE MATERIALIZED VIEW by_town ENGINE = MergeTree ORDER BY town SETTINGS index_granularity = 4 AS SELECT * FROM sales;
    INSERT INTO sales SELECT number % 30, number % 7 FROM numbers(84);";

fn step(workspace: &Workspace, stage: ReadStage, other: Option<String>) -> ReadStep {
    workspace.ask(ReadAt { stage, other, window: Window::default() })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_picture_agrees_with_what_was_read(low in 0..32_u8, span in 0..15_u8, counts in any::<bool>()) {
        let what = if counts { "count()" } else { "*" };
        let workspace = Workspace::running(&format!("{SALES} SELECT {what} FROM sales WHERE day BETWEEN {low} AND {};", low + span));
        let scan = step(&workspace, ReadStage::Granules, None).scans.remove(0);
        let rows_read = number(workspace.moment().outcome.progress.rows_read);
        prop_assert!(scan.tally.ends_with(&format!("· {rows_read} of 84 rows")), "{}", scan.tally);
        for part in &scan.parts {
            for row in workspace.ask(MarksOf { scan: scan.which.clone(), place: Some((part.name.clone(), 0)) }).granules.rows {
                let [from, to] = [0, 1].map(|cell| row.cells[cell].text.parse::<u8>().unwrap());
                prop_assert_eq!(row.cells[2].text != "skipped", from <= low + span && to >= low);
                prop_assert_eq!(row.cells[2].text == "read", part.read.iter().any(|range| range.contains(&(row.index as u32))));
            }
        }
    }
}

#[test]
fn the_same_filter_reads_less_of_a_copy_in_another_order() {
    let workspace = Workspace::running(&format!("{SALES} SELECT sum(day) FROM sales WHERE town = 3;"));
    let comparison = workspace.ask(Comparisons).remove(0);
    assert_eq!(comparison.label, "The same query on by_town");
    let scans = step(&workspace, ReadStage::Granules, Some(comparison.sql)).scans;
    assert!(
        scans[0].tally.ends_with("84 of 84 rows") && scans[0].reason.starts_with("Nothing in the filter"),
        "{:?}",
        scans[0]
    );
    assert_eq!(scans[1].tally, "1 of 1 part · 4 of 21 granules · 16 of 84 rows");
}

#[test]
fn a_skipped_partition_says_why() {
    let workspace = Workspace::running(&format!("{SALES} SELECT * FROM sales WHERE day = 15;"));
    let scan = step(&workspace, ReadStage::Partitions, None).scans.remove(0);
    let verdicts = Vec::from_iter(scan.parts.iter().map(|part| &*part.verdict));
    assert_eq!(verdicts, ["skipped: day is 0 to 9", "8 granules", "skipped: day is 20 to 29"]);
}

#[test]
fn final_and_merge_show_their_arithmetic_and_the_rows_of_the_result() {
    let tables =
        "CREATE TABLE t (k UInt8, n UInt64, mean AggregateFunction(avg, UInt8)) ENGINE = SummingMergeTree ORDER BY k;
        INSERT INTO t SELECT 1, 5, avgState(10); INSERT INTO t SELECT 1, 7, avgState(20);";
    let workspace = Workspace::running(&format!("{tables} SELECT k, n FROM t FINAL;"));
    let combined = step(&workspace, ReadStage::Final, None);
    assert_eq!(
        (&*combined.explanation.workings[0].calculation, &*combined.explanation.workings[0].result),
        ("5 + 7 =", "12")
    );
    assert_eq!(combined.passage.unwrap().threads, [(0, 0), (1, 0)]);

    let merged =
        step(&Workspace::running(&format!("{tables} SELECT avgMerge(mean) AS m FROM t;")), ReadStage::Result, None);
    assert_eq!(merged.stages.last().unwrap().1, "Merge states");
    assert_eq!(Vec::from_iter(merged.explanation.workings.iter().map(|working| &*working.result)), ["30", "2", "15"]);
}
