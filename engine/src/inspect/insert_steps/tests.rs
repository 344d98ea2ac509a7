use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::inspect::passage::Side;
use crate::inspect::rows::Pen;
use crate::inspect::workspace::Workspace;

fn all_stages(workspace: &Workspace) -> Vec<(StageName, InsertStage)> {
    let at = |stage| workspace.ask(InsertAt { stage, window: Window::default() });
    workspace
        .ask(InsertStages { only_if_quick: false })
        .into_iter()
        .zip(0..)
        .map(|(name, stage)| (name, at(stage)))
        .collect()
}

fn outline(stages: &[(StageName, InsertStage)]) -> String {
    Vec::from_iter(stages.iter().map(|(name, _)| format!("{}.{}", name.place, name.kind.name()))).join(" ")
}

/// Only the last `columns` of each row, which leaves out its number and any computed keys.
fn rows(side: &Side, columns: usize) -> Vec<Vec<String>> {
    let rows = side.sections.iter().flat_map(|section| &section.rows);
    rows.map(|row| row.cells[row.cells.len() - columns..].iter().map(|cell| cell.text.clone()).collect()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 25, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_stage_starts_where_the_last_ended_and_the_last_is_what_was_written(
        sent in prop::collection::vec((0..4_u8, 0..3_u8, any::<bool>()), 1..12),
    ) {
        let engines = ["MergeTree", "SummingMergeTree(s)", "CoalescingMergeTree", "ReplacingMergeTree(v)", "CollapsingMergeTree(s)", "VersionedCollapsingMergeTree(s, v)"];
        let values = Vec::from_iter(sent.iter().map(|(k, v, s)| format!("({k}, {v}, {})", if *s { 1 } else { -1 }))).join(", ");
        for engine in engines {
            let workspace = Workspace::running(&format!(
                "CREATE TABLE t (k UInt8, v UInt8, s Int8) ENGINE = {engine} PARTITION BY k % 2 ORDER BY -k;
                 CREATE MATERIALIZED VIEW m ENGINE = {engine} ORDER BY k AS SELECT k, v, any(s) AS s FROM t WHERE v > 0 GROUP BY k, v;
                 INSERT INTO t VALUES {values};"
            ));
            let moment = workspace.moment();
            let (mut last, mut written) = (Vec::new(), Vec::new());
            for (name, stage) in all_stages(&workspace) {
                let passage = stage.passage.unwrap();
                let before = rows(&passage.before, 3);
                match name.kind {
                    StageKind::Filter => prop_assert_eq!(rows(passage.after.as_ref().unwrap(), 3).len(), sent.iter().filter(|row| row.1 > 0).count()),
                    StageKind::Group => prop_assert_eq!(passage.threads.len(), last.len()),
                    StageKind::Arrive if name.place == "t" => prop_assert_eq!(before.len(), sent.len()),
                    StageKind::Write if last.is_empty() => prop_assert!(stage.explanation.headline.starts_with("No row is left")),
                    _ => prop_assert_eq!(&before, &last, "{} {:?}", engine, name.kind),
                }
                if name.kind == StageKind::Write {
                    written.append(&mut last);
                }
                last = passage.after.map_or(before, |after| rows(&after, 3));
            }
            let environment = moment.database().environment();
            let stored = moment.outcome.events.iter().flat_map(|event| match event {
                crate::database::Event::Parts { made: Some(part), .. } => Pen(&environment).rows(part.layout.columns.stored(), &part.block(&environment).unwrap(), 0).unwrap(),
                _ => Vec::new(),
            });
            prop_assert_eq!(written, Vec::from_iter(stored.map(|row| Vec::from_iter(row.cells.into_iter().map(|cell| cell.text)))));
        }
    }
}

#[test]
fn a_cascade_stops_at_the_view_that_fails_and_says_what_stays() {
    let workspace = Workspace::running(
        "CREATE TABLE a (n UInt8) ENGINE = Null; CREATE TABLE b (n UInt8) ENGINE = MergeTree ORDER BY tuple();
         CREATE MATERIALIZED VIEW ab TO b AS SELECT n FROM a;
         CREATE MATERIALIZED VIEW bad ENGINE = MergeTree ORDER BY n AS SELECT intDiv(1, n) AS n FROM b;
         INSERT INTO a VALUES (0);",
    );
    let stages = all_stages(&workspace);
    assert_eq!(outline(&stages), "a.Arrive a.Write ab.Compute b.Arrive b.Write bad.Fail");
    let failure = &stages[5].1.explanation;
    assert!(failure.headline.contains("zero") && failure.note.contains("written to b stays"), "{failure:?}");
    let lights = |stage: usize| {
        Vec::from_iter(stages[stage].1.spotlight.cards.iter().flat_map(|card| &card.parts).map(|part| part.light))
    };
    assert_eq!([lights(3), lights(4), lights(5)], [vec![Light::Pending], vec![Light::Lit], vec![]]);
}

#[test]
fn a_duplicate_is_dropped_but_still_runs_the_view() {
    let workspace = Workspace::running(
        "CREATE TABLE t (n UInt8) ENGINE = MergeTree ORDER BY n SETTINGS non_replicated_deduplication_window = 9;
         CREATE MATERIALIZED VIEW v ENGINE = Memory AS SELECT n, count() AS c FROM t GROUP BY n HAVING c > 1;
         INSERT INTO t VALUES (1), (1), (2); INSERT INTO t VALUES (1), (1), (2);",
    );
    let stages = all_stages(&workspace);
    assert_eq!(outline(&stages), "t.Arrive t.Sort t.Write v.Group v.Arrive v.Write");
    assert!(stages[2].1.explanation.headline.contains("duplicate"));
    assert_eq!(
        stages[3].1.explanation.headline,
        "v groups 3 rows by n into 2 groups. After HAVING c > 1, it gives 1 row."
    );
}

#[test]
fn large_blocks_are_numbered_and_drawn_a_window_at_a_time() {
    let workspace = Workspace::running(
        "CREATE TABLE t (n UInt64) ENGINE = MergeTree ORDER BY -n;
         INSERT INTO t SELECT * FROM numbers(2500) SETTINGS max_block_size = 1000, min_insert_block_size_rows = 1;",
    );
    let blocks = Vec::from_iter(workspace.ask(InsertStages { only_if_quick: false }).iter().map(|name| name.block));
    assert_eq!(blocks, [0, 0, 0, 0, 1, 1, 1, 2, 2, 2]);
    let passage = workspace.ask(InsertAt { stage: 5, window: Window { first: 990, focus: None } }).passage.unwrap();
    let sorted = rows(&passage.after.unwrap(), 1).concat();
    assert_eq!((passage.paged_rows, sorted.len(), &*sorted[0], passage.threads[0]), (1000, 10, "1009", (9, 990)));
}

#[test]
fn populate_a_refresh_and_create_as_select_start_from_their_query() {
    let table = "CREATE TABLE t (n UInt8) ENGINE = MergeTree ORDER BY n; INSERT INTO t VALUES (1), (2);";
    for (create, place) in [
        ("MATERIALIZED VIEW v ENGINE = Memory POPULATE", "v"),
        ("MATERIALIZED VIEW v REFRESH EVERY 1 DAY ENGINE = Memory", "v"),
        ("OR REPLACE TABLE v ENGINE = Memory", "Query"),
    ] {
        let stages =
            all_stages(&Workspace::running(&format!("{table} CREATE {create} AS SELECT sum(n) AS total FROM t;")));
        assert_eq!(outline(&stages), format!("{place}.Select v.Arrive v.Write"));
        assert_eq!(stages[0].1.explanation.workings[0].calculation, "sum(1, 2) →");
    }
}
