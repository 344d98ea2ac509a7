//! Whatever is clicked and typed, the database is a function of the script and the position.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::inspect::saved::Saved;
use crate::inspect::script::{EXPECTED_TO_FAIL, Edit, merge_sql};

const TABLES: &str = "
    CREATE TABLE t (k UInt8, v UInt32 DEFAULT rand(), at DateTime DEFAULT now()) ENGINE = SummingMergeTree
        PARTITION BY k % 2 ORDER BY k TTL at + INTERVAL 1 YEAR;
    CREATE MATERIALIZED VIEW totals ENGINE = AggregatingMergeTree ORDER BY k
        AS SELECT k, avgState(intDiv(v, k)) AS mean, uniqState(v) AS values FROM t GROUP BY k;
    INSERT INTO t (k) VALUES (1), (2);
    INSERT INTO t (k) VALUES (1), (2), (3);";

const STATEMENTS: &[&str] = &[
    "INSERT INTO t (k) SELECT 1 + rand() % 5 FROM numbers(4);",
    "INSERT INTO t (k, v) VALUES (2, 20);",
    // The view divides by zero.
    "INSERT INTO t (k) VALUES (0);",
    "SELECT rand(), generateUUIDv4() FROM t;",
    "OPTIMIZE TABLE t FINAL;",
    "ALTER TABLE t UPDATE v = v + 1 WHERE k > 1;",
    "DELETE FROM t WHERE k = 1;",
    "ALTER TABLE t ADD COLUMN note String DEFAULT toString(v);",
    "ALTER TABLE t DROP PARTITION 0;",
    "SET mergescope_clock = '2029-01-01 00:00:00';",
    "SET optimize_on_insert = 0;",
    "DROP VIEW totals;",
];

#[derive(Debug, Clone)]
enum Action {
    Run(&'static str),
    MergeNext(Index),
    GoTo(Index),
    Retype(Index, &'static str),
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        4 => select(STATEMENTS).prop_map(Action::Run),
        2 => any::<Index>().prop_map(Action::MergeNext),
        1 => any::<Index>().prop_map(Action::GoTo),
        1 => (any::<Index>(), select(STATEMENTS)).prop_map(|(step, sql)| Action::Retype(step, sql)),
    ];
    proptest::collection::vec(action, 1..12)
}

/// The workspace and the document that these actions leave, each run as soon as it is taken.
fn live(actions: &[Action], keeps_snapshots: bool) -> (Workspace, Document) {
    let budget = if keeps_snapshots { MEMORY_BUDGET } else { 0 };
    let (mut workspace, mut document) = (Workspace { budget, ..Workspace::new(|| 0.0) }, Document::new("", TABLES));
    let mut scene = workspace.go(&document);
    for action in actions {
        let (steps, moment) = (document.script.steps(), workspace.moment());
        let click = |sql: &str| document.with_statements(scene.position, &format!("{EXPECTED_TO_FAIL}\n{sql}"));
        document = match action {
            Action::Run(sql) => click(sql),
            Action::MergeNext(_) if scene.cards.is_empty() => continue,
            Action::MergeNext(card) => {
                let table = &card.get(&scene.cards).id;
                let Some(proposal) = moment.database().propose_merge(&table.id()) else { continue };
                click(&merge_sql(table, &Vec::from_iter(proposal.plan.sources.iter().map(|it| it.name.to_string()))))
            }
            Action::GoTo(step) => document.at(step.index(steps.len()) + 1),
            Action::Retype(step, sql) => {
                document.edited(&Edit { range: step.get(&steps[1..]).range.clone(), text: (*sql).into() })
            }
        };
        scene = workspace.go(&document);
        document = document.at(scene.position);
    }
    (workspace, document)
}

/// Every stored row with its part, the bytes of states, the clock, a setting and the next random number.
fn contents(database: &Database) -> Vec<String> {
    let queries = [
        "SELECT _part, * FROM t",
        "SELECT _part, k, hex(mean), hex(values) FROM totals",
        "SELECT table, name, active, rows FROM system.parts",
        "SELECT now(), rand(), getSetting('optimize_on_insert')",
    ];
    let answer = |sql| database.clone().query(sql, "TSV").unwrap_or_else(|error| error.to_string().into_bytes());
    queries.map(|sql| String::from_utf8(answer(sql)).unwrap()).into()
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn replay_from_a_link_equals_live(actions in actions(), keeps_snapshots: bool) {
        let (workspace, document) = live(&actions, keeps_snapshots);
        let opened = Saved::from_link(&Saved::new("", &document, 0).to_link().unwrap()).unwrap().document();
        let (script, mut database) = (&opened.script, Database::default());
        for step in &script.steps()[..opened.position()] {
            _ = step.statements.iter().try_for_each(|sql| database.query(&script.text()[sql.range()], "TSV").map(drop));
        }
        prop_assert_eq!(contents(workspace.moment().database()), contents(&database));
    }

    #[test]
    fn back_then_forward_changes_nothing(actions in actions(), keeps_snapshots: bool, back: Index) {
        let (mut workspace, document) = live(&actions, keeps_snapshots);
        let seen = |workspace: &mut Workspace| {
            let Scene { cards, arrows, report, .. } = workspace.show();
            (cards, arrows, report, contents(workspace.moment().database()))
        };
        let (before, position) = (seen(&mut workspace), document.position());
        let earlier = back.index(position);
        for position in (earlier..position).rev().chain(earlier + 1..=position) {
            prop_assert_eq!(workspace.go(&document.at(position)).position, position);
        }
        prop_assert_eq!(seen(&mut workspace), before);
    }
}
