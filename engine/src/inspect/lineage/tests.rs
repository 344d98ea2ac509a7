use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::inspect::insert_steps::{InsertAt, InsertStages};
use crate::inspect::passage::Window;
use crate::inspect::read_steps::{ReadAt, ReadStage};
use crate::inspect::rows::RowsOf;
use crate::inspect::scene::CardId;
use crate::inspect::scene::Scene;
use crate::inspect::script::Document;
use crate::inspect::workspace::Workspace;

fn part(workspace: &Workspace, table: &str, part: &str) -> RowSource {
    let id = crate::database::TableId::new("default", table);
    RowSource::Part { table: CardId::of(workspace.moment().database(), &id), part: part.into() }
}

fn cells(workspace: &Workspace, source: RowSource, row: u32) -> Row {
    workspace.ask(RowsOf { source, first: row.into(), count: 1 }).rows.remove(0)
}

/// The rows that a trace lights up in a table, each as its cells.
fn lit(workspace: &Workspace, trace: &Trace, table: &str) -> Vec<String> {
    let parts = trace.spotlight.cards.iter().filter(|light| light.card.name == table).flat_map(|light| &light.parts);
    let rows = parts
        .flat_map(|light| light.rows.iter().map(|&row| cells(workspace, part(workspace, table, &light.part), row)));
    rows.map(|row| Vec::from_iter(row.cells.into_iter().map(|cell| cell.text)).join(" ")).collect()
}

fn sentences(trace: &Trace) -> String {
    Vec::from_iter(trace.lanes.iter().flat_map(|lane| &lane.hops).map(|hop| hop.sentence.clone())).join("\n")
}

/// Runs both scripts, and traces a row as it was between them.
fn traced(before: &str, (table, name, row): (&str, &str, u64), after: &str) -> (Workspace, Trace) {
    let workspace = Workspace::running(&format!("{before}{after}"));
    let position = Document::new("", before).position();
    let source = if table.is_empty() { RowSource::Result } else { part(&workspace, table, name) };
    let trace = workspace.ask(TraceOf { position, source, row });
    (workspace, trace)
}

/// Each row of `source` has a bit of its own and each of `target` the sum of some, so a row's value names its sources.
fn script_of_bits(actions: &[(u8, Vec<(u8, bool)>)]) -> String {
    let mut script = "
        CREATE TABLE source (k UInt8, kept UInt8, bit UInt64, number UInt8) ENGINE = MergeTree PARTITION BY k % 2 ORDER BY k;
        CREATE TABLE target (k UInt8, bits UInt64, numbers SimpleAggregateFunction(groupUniqArrayArray, Array(UInt8))) ENGINE = SummingMergeTree ORDER BY k;
        CREATE MATERIALIZED VIEW view TO target AS
        SELECT k, sum(bit) AS bits, groupUniqArray(number) AS numbers FROM source WHERE kept GROUP BY k;"
        .to_owned();
    let (mut bits, mut inserts) = ((0..).map(|bit| 1_u64 << bit), 0);
    for (action, rows) in actions {
        script += &match action {
            0 => "OPTIMIZE TABLE target FINAL;".to_owned(),
            1 => "OPTIMIZE TABLE source FINAL;".to_owned(),
            2 => format!("ALTER TABLE source DELETE WHERE k = {};", rows[0].0),
            3 => format!("DELETE FROM source WHERE k = {};", rows[0].0),
            4 => format!("ALTER TABLE target DELETE WHERE k = {};", rows[0].0),
            _ => {
                inserts += 1;
                let rows = rows
                    .iter()
                    .zip(&mut bits)
                    .map(|((k, kept), bit)| format!("({k}, {}, {bit}, {inserts})", u8::from(*kept)));
                let small = "SETTINGS max_insert_block_size = 2, min_insert_block_size_rows = 1, min_insert_block_size_rows_for_materialized_views = 3";
                format!(
                    "INSERT INTO source {} VALUES {};",
                    if *action == 5 { small } else { "" },
                    Vec::from_iter(rows).join(", ")
                )
            }
        };
    }
    script
}

fn visible_rows(workspace: &Workspace, table: &str) -> Vec<(RowSource, Row)> {
    let (moment, id) = (workspace.moment(), crate::database::TableId::new("default", table));
    let parts = moment
        .database()
        .table(&id)
        .unwrap()
        .parts
        .active
        .iter()
        .map(|it| part(workspace, table, &it.name.to_string()));
    let rows = parts.flat_map(|source| {
        let rows = workspace.ask(RowsOf { source: source.clone(), first: 0, count: 100 }).rows;
        rows.into_iter().map(move |row| (source.clone(), row))
    });
    rows.filter(|(_, row)| row.tone != crate::inspect::rows::Tone::Lost).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_trace_lights_exactly_the_rows_whose_values_say_so(
        actions in prop::collection::vec((0..10_u8, prop::collection::vec((0..3_u8, prop::bool::weighted(0.8)), 1..=5)), 1..=10),
    ) {
        let workspace = Workspace::running(&script_of_bits(&actions));
        let position = workspace.moment().position;
        prop_assert_eq!(position, 3 + actions.len());
        let number = |text: &str| text.parse::<u64>().unwrap();
        let lit = |source: &RowSource, row: &Row, table, column| -> BTreeSet<u64> {
            let trace = workspace.ask(TraceOf { position, source: source.clone(), row: row.index });
            lit(&workspace, &trace, table).iter().map(|row| number(row.split(' ').nth(column).unwrap())).collect()
        };
        let (sources, targets) = (visible_rows(&workspace, "source"), visible_rows(&workspace, "target"));
        let all_bits: Vec<u64> = sources.iter().map(|(_, row)| number(&row.cells[2].text)).collect();
        let all_sums: Vec<u64> = targets.iter().map(|(_, row)| number(&row.cells[1].text)).collect();
        for ((part, row), sum) in targets.iter().zip(&all_sums) {
            prop_assert_eq!(lit(part, row, "source", 2), all_bits.iter().copied().filter(|bit| sum & bit != 0).collect());
            let inserts: BTreeSet<u32> = row.cells[2].text.trim_matches(['[', ']']).split(',').map(|text| number(text) as u32).collect();
            prop_assert_eq!(&row.inserts, &Vec::from_iter(inserts.into_iter().take(MOST_INSERTS)));
        }
        for ((part, row), bit) in sources.iter().zip(&all_bits) {
            prop_assert_eq!(lit(part, row, "target", 1), all_sums.iter().copied().filter(|sum| sum & bit != 0).collect());
            prop_assert_eq!(&row.inserts, &[number(&row.cells[3].text) as u32]);
        }
    }
}

#[test]
fn says_how_a_row_vanished() {
    let cases = [
        (
            "ReplacingMergeTree(v)",
            "INSERT INTO t VALUES (1, 9, 1, 0); OPTIMIZE TABLE t FINAL;",
            "replaced by a later version",
        ),
        ("CollapsingMergeTree(s)", "INSERT INTO t VALUES (1, 5, -1, 0); OPTIMIZE TABLE t FINAL;", "cancelled"),
        ("SummingMergeTree(s)", "INSERT INTO t VALUES (1, 5, -1, 0); OPTIMIZE TABLE t FINAL;", "summed to zero"),
        ("MergeTree", "ALTER TABLE t DELETE WHERE k = 1;", "WHERE k = 1 deleted 1 row"),
        ("MergeTree", "DELETE FROM t WHERE k = 1; OPTIMIZE TABLE t FINAL;", "hid 1 row"),
        ("MergeTree", "ALTER TABLE t DROP PARTITION tuple();", "removed 1 row, with the whole part"),
        ("MergeTree", "ALTER TABLE t MODIFY TTL d + INTERVAL 1 DAY WHERE k = 1;", "expired"),
        (
            "ReplacingMergeTree(v, k) SETTINGS allow_experimental_replacing_merge_with_cleanup = 1",
            "OPTIMIZE TABLE t FINAL CLEANUP;",
            "marked as deleted",
        ),
    ];
    for (engine, later, words) in cases {
        let (engine, settings) = engine.split_at(engine.find(" SETTINGS").unwrap_or(engine.len()));
        let before = format!(
            "CREATE TABLE t (k UInt8, v UInt8, s Int8, d Date) ENGINE = {engine} ORDER BY k + 0 {settings};
             CREATE MATERIALIZED VIEW copy ENGINE = MergeTree ORDER BY k AS SELECT k, v FROM t;
             INSERT INTO t VALUES (1, 5, 1, '2020-01-01'), (0, 6, 1, '2020-01-01');"
        );
        let (workspace, trace) =
            traced(&before, ("t", if engine == "MergeTree" { "all_1_1_0" } else { "all_1_1_1" }, 1), later);
        assert!(sentences(&trace).contains(words), "{later}\n{}", sentences(&trace));
        assert_eq!(
            (lit(&workspace, &trace, "t"), lit(&workspace, &trace, "copy")),
            (vec![], vec!["1 5".to_owned()]),
            "{later}"
        );
        assert!(trace.summary.starts_with("It has vanished from t, but stays in copy"), "{}", trace.summary);
    }
}

#[test]
fn follows_a_row_through_a_rename_a_detach_an_update_and_a_rollup() {
    let (workspace, trace) = traced(
        "CREATE TABLE t (k UInt8, d Date, v UInt64) ENGINE = MergeTree ORDER BY (k, d);
         INSERT INTO t VALUES (0, '2020-01-01', 7), (1, '2020-01-01', 1), (1, '2020-01-02', 2);",
        ("t", "all_1_1_0", 2),
        "ALTER TABLE t DETACH PARTITION tuple(); ALTER TABLE t ATTACH PARTITION tuple();
         ALTER TABLE t UPDATE v = 20 WHERE v = 2;
         ALTER TABLE t MODIFY TTL d + INTERVAL 1 DAY GROUP BY k SET v = sum(v);
         RENAME TABLE t TO u;",
    );
    assert_eq!(lit(&workspace, &trace, "u"), ["1 2020-01-01 21"]);
    assert!(sentences(&trace).contains("changed v"), "{}", sentences(&trace));
}

const TWO_TABLES: &str = "
    CREATE TABLE t (k UInt8, v UInt8, tags Array(UInt8)) ENGINE = MergeTree ORDER BY v;
    CREATE TABLE names (k UInt8, name String) ENGINE = SummingMergeTree ORDER BY k;
    CREATE VIEW small AS SELECT * FROM t WHERE v < 30;
    INSERT INTO names VALUES (1, 'one'); INSERT INTO names VALUES (1, 'uno'), (3, 'three');";
const ROWS: &str = "INSERT INTO t VALUES (2, 20, []), (1, 10, [7, 8]), (1, 30, [8]);";

#[test]
fn finds_the_rows_behind_any_shape_of_query() {
    // A query whose first row is traced, the values of `v` behind it, and the names.
    let cases = [
        ("SELECT v FROM t WHERE k = 2", "20", ""),
        ("SELECT * FROM (SELECT * FROM t) WHERE v = 30", "30", ""),
        ("SELECT DISTINCT k FROM t WHERE k = 1", "10 30", ""),
        ("SELECT sum(v) AS v FROM t GROUP BY k HAVING count() > 1", "10 30", ""),
        ("SELECT tag FROM t ARRAY JOIN tags AS tag WHERE tag = 8 GROUP BY ALL", "10 30", ""),
        ("WITH a AS (SELECT k, max(v) AS m FROM t GROUP BY k) SELECT sum(m) AS s FROM a WHERE k = 1", "10 30", ""),
        ("SELECT count() AS n FROM (SELECT v FROM t WHERE v = 10 UNION ALL SELECT v FROM t WHERE v = 20)", "10 20", ""),
        ("SELECT v, rand() AS r, sum(v) OVER () AS total FROM t ORDER BY v DESC LIMIT 1", "30", ""),
        ("SELECT v, name FROM t JOIN names AS n ON t.k = n.k WHERE v = 30 AND name = 'uno'", "30", "uno"),
        ("SELECT v, name FROM t LEFT JOIN names USING k WHERE k = 2", "20", ""),
        ("SELECT v, name FROM t JOIN names AS n FINAL USING k WHERE v = 10", "10", "one uno"),
    ];
    let column = |rows: Vec<String>| Vec::from_iter(rows.iter().map(|row| row.split(' ').nth(1).unwrap())).join(" ");
    for (query, values, names) in cases {
        let view = "CREATE MATERIALIZED VIEW out ENGINE = MergeTree ORDER BY tuple()";
        let ways = [
            (format!("{TWO_TABLES} {ROWS} {query};"), ""),
            (format!("{TWO_TABLES} {view} AS {query}; {ROWS}"), "out"),
            (format!("{TWO_TABLES} {ROWS} {view} POPULATE AS {query};"), "out"),
        ];
        for (script, table) in ways {
            let (workspace, trace) = traced(&script, (table, "all_1_1_0", 0), "");
            let found = (column(lit(&workspace, &trace, "t")), column(lit(&workspace, &trace, "names")));
            assert_eq!(found, (values.to_owned(), names.to_owned()), "{script}\n{}", sentences(&trace));
        }
    }
    let (workspace, trace) = traced(&format!("{TWO_TABLES} {ROWS} SELECT count() FROM small;"), ("", "", 0), "");
    assert_eq!(column(lit(&workspace, &trace, "t")), "10 20");
}

#[test]
fn says_when_it_cannot_be_told() {
    let (workspace, trace) =
        traced(&format!("{TWO_TABLES} {ROWS} SELECT k FROM t INTERSECT SELECT 2;"), ("", "", 0), "");
    assert!(sentences(&trace).contains("cannot be told"), "{}", sentences(&trace));
    assert!(lit(&workspace, &trace, "t").is_empty());
}

#[test]
fn follows_a_row_into_a_later_backfill_and_says_which_view_left_it_out() {
    let (workspace, trace) = traced(
        &format!(
            "{TWO_TABLES} CREATE MATERIALIZED VIEW big ENGINE = MergeTree ORDER BY v AS SELECT v FROM t WHERE v > 25; {ROWS}"
        ),
        ("t", "all_1_1_0", 0),
        "CREATE TABLE sums ENGINE = MergeTree ORDER BY k AS SELECT k, sum(v) AS total FROM t GROUP BY k;",
    );
    assert!(sentences(&trace).contains("The view left out 1 row: WHERE v > 25."), "{}", sentences(&trace));
    assert_eq!(lit(&workspace, &trace, "sums"), ["1 40"]);
}

/// The notes of each stage of the step on show.
fn notes(workspace: &Workspace, scene: &Scene) -> Vec<String> {
    let window = Window::default();
    if scene.report.sends_rows {
        let stages = 0..workspace.ask(InsertStages { only_if_quick: false }).len() as u32;
        return stages.map(|stage| workspace.ask(InsertAt { stage, window }).explanation.note).collect();
    }
    let stages =
        [ReadStage::Granules, ReadStage::Final, ReadStage::Result].into_iter().filter(|_| scene.report.is_query);
    stages.map(|stage| workspace.ask(ReadAt { stage, other: None, window }).explanation.note).collect()
}

#[test]
fn the_recorded_pipelines_can_be_stepped_and_traced_throughout() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases/pipelines")).unwrap();
    let (mut traces, mut words) = (0, Vec::new());
    for file in files.map(|entry| entry.unwrap().path()).filter(|file| file.extension() == Some("sql".as_ref())) {
        let document = Document::new("", &std::fs::read_to_string(&file).unwrap());
        let (steps, mut workspace) = (document.script.steps().len(), Workspace::new(|| 0.0));
        let document = (0..steps).fold(document, |document, step| document.expecting_failure_of(step));
        for position in 1..=steps {
            let scene = workspace.go(&document.at(position));
            words.extend(notes(&workspace, &scene).into_iter().map(|note| format!("{file:?} {position}: {note}")));
            for card in scene.cards.iter().filter(|_| position == steps) {
                for part in card.table.iter().flat_map(|table| table.parts()).filter(|part| part.rows > 0).take(2) {
                    let source = RowSource::Part { table: card.id.clone(), part: part.name.clone() };
                    words.push(sentences(&workspace.ask(TraceOf { position, source, row: 0 })));
                    traces += 1;
                }
            }
        }
    }
    let is_a_stated_limit = |words: &str| words.contains("INTERSECT") || words.contains("read a projection");
    words.retain(|words| words.contains("cannot be told") && !is_a_stated_limit(words));
    assert!(traces > 50 && words.is_empty(), "{traces} traces: {words:#?}");
}
