use super::*;
use crate::inspect::Question;
use crate::inspect::scene::StepKind;
use crate::inspect::script::Edit;
use crate::runtime::run_to_end;

const SCRIPT: &str = "
    CREATE TABLE t (k UInt8, v UInt32) ENGINE = SummingMergeTree ORDER BY k;
    CREATE MATERIALIZED VIEW totals ENGINE = AggregatingMergeTree ORDER BY k
        AS SELECT k, avgState(v) AS mean FROM t GROUP BY k;
    INSERT INTO t VALUES (1, 10), (2, 20);
    INSERT INTO t SELECT number, rand() FROM numbers(3);
    SYSTEM SCHEDULE MERGE totals PARTS 'all_1_1_1', 'all_2_2_1'; SYSTEM SYNC MERGES totals;
    ALTER TABLE t DELETE WHERE k = 2;
    OPTIMIZE TABLE t FINAL;
    SELECT * FROM t;";

impl Workspace {
    pub fn running(script: &str) -> Self {
        let mut workspace = Self::new(|| 0.0);
        workspace.go(&Document::new("", script));
        workspace
    }

    pub fn go(&mut self, document: &Document) -> Scene {
        self.start(Run::new(document, Vec::new()));
        self.finish()
    }

    pub fn ask<Q: Question>(&self, question: Q) -> Q::Answer {
        run_to_end(question.answer(&self.moment())).unwrap()
    }

    fn finish(&mut self) -> Scene {
        while self.progress().is_some() {
            self.work();
        }
        self.show()
    }
}

/// What does not depend on how much history is at hand.
fn contents(scene: &Scene) -> Vec<String> {
    let parts = scene.cards.iter().flat_map(|card| &card.table).flat_map(|table| table.parts());
    parts
        .map(|part| format!("{} {:?}", part.name, Vec::from_iter(part.first_rows.iter().map(|row| &row.cells))))
        .collect()
}

#[test]
fn going_back_shows_what_a_fresh_run_would_with_or_without_snapshots() {
    let document = Document::new("", SCRIPT);
    for budget in [MEMORY_BUDGET, 0] {
        let mut workspace = Workspace { budget, ..Workspace::new(|| 0.0) };
        assert_eq!(workspace.go(&document).position, 8);
        assert_eq!(workspace.records[3].outcome().is_none(), budget == 0);
        for position in [3, 7, 0, 8, 4, 5] {
            let fresh = Workspace::new(|| 0.0).go(&document.at(position));
            assert_eq!(contents(&workspace.go(&document.at(position))), contents(&fresh));
        }
    }
}

#[test]
fn steps_that_list_many_parts_share_snapshots() {
    let many = "CREATE TABLE t (k UInt32) PARTITION BY k % 2 ORDER BY k; INSERT INTO t SELECT number FROM numbers(2100)
        SETTINGS max_block_size = 1, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0;";
    let document = Document::new("", &format!("{many}{}", "INSERT INTO t VALUES (1);".repeat(34)));
    let mut workspace = Workspace::new(|| 0.0);
    workspace.go(&document);
    let kept = Vec::from_iter((2..=21).filter(|&position| workspace.records[position].outcome().is_some()));
    assert_eq!(kept, [2, 4, 8, 12, 16, 20, 21]);
    assert_eq!(contents(&workspace.go(&document.at(7))).len(), 2105);
}

#[test]
fn an_edit_replays_from_its_own_step_only() {
    let (document, mut workspace) = (Document::new("", SCRIPT), Workspace::running(SCRIPT));
    let old = workspace.records.clone();
    let scene = workspace.go(&document.edited(&Edit::insert(SCRIPT.find("10)").unwrap(), "9")));
    let reused: Vec<bool> = old.iter().zip(&workspace.records).map(|(old, new)| Rc::ptr_eq(old, new)).collect();
    assert_eq!((scene.position, &reused[..4]), (8, &[true, true, true, false][..]));
}

#[test]
fn a_run_stops_at_a_failure_unless_it_is_expected() {
    let (document, mut workspace) = (Document::new("", "SELECT 1; SELECT nope; SELECT 3;"), Workspace::new(|| 0.0));
    let scene = workspace.go(&document);
    assert_eq!((scene.position, scene.report.failure.as_ref().unwrap().place.clone()), (2, 17..21));
    assert_eq!(workspace.go(&document).position, 2);
    assert_eq!(workspace.go(&document.expecting_failure_of(1)).position, 3);
}

#[test]
fn cancel_settles_for_the_step_before() {
    let mut workspace = Workspace::new(|| 0.0);
    workspace
        .start(Run::new(&Document::new("", "SELECT 1; SELECT sum(number) FROM numbers(1000000000000);"), Vec::new()));
    (0..5).for_each(|_| workspace.work());
    assert_eq!(workspace.progress().unwrap().step, 1);
    workspace.cancel();
    assert_eq!((workspace.progress(), workspace.show().position), (None, 1));
}

#[test]
fn a_step_that_crashed_fails_without_being_run() {
    let (document, mut workspace) = (Document::new("", SCRIPT), Workspace::new(|| 0.0));
    workspace.start(Run::new(&document, Vec::from_iter(Crash::new(&document.script, 2, "a trap"))));
    let scene = workspace.finish();
    assert_eq!((scene.position, scene.steps[2].kind, contents(&scene).len()), (3, StepKind::Failed, 0));
}

#[test]
fn a_script_past_a_limit_fails_at_its_first_step() {
    for (script, limit) in
        [("SELECT 1;".repeat(100_001), "100,000"), (format!("SELECT 1; --{}", "-".repeat(32 << 20)), "32 MiB")]
    {
        let scene = Workspace::new(|| 0.0).go(&Document::new("", &script));
        assert_eq!(scene.position, 1);
        assert!(scene.report.failure.as_ref().unwrap().message.ends_with(limit));
    }
}

#[test]
fn rows_of_a_merged_part_know_their_inserts() {
    let scene = Workspace::new(|| 0.0).go(&Document::new("", SCRIPT).at(5));
    let part = scene.cards[1].table.as_ref().unwrap().parts().next().unwrap();
    assert_eq!(Vec::from_iter(part.first_rows.iter().map(|row| &row.inserts[..])), [&[2][..], &[1, 2], &[1, 2]]);
}

#[test]
fn each_sample_is_offered_where_it_is_missed_and_mends_the_run() {
    for table in ["uk_price_paid", "events_lab.logical_events"] {
        let (document, mut workspace) =
            (Document::new("", &format!("SELECT 1;\nSELECT * FROM {table} LIMIT 1")), Workspace::new(|| 0.0));
        let mut edit = workspace.go(&document).report.failure.as_ref().unwrap().fixes[0].edit.clone();
        edit.text = edit.text.replace("numbers(500000)", "numbers(500)");
        assert_eq!(workspace.go(&document.mended(&edit)).report.headline, "Result: 1 row");
    }
}

#[test]
fn the_rows_of_events_lab_arrive_after_the_views_that_wait_for_them() {
    let script = "CREATE MATERIALIZED VIEW events_lab.seen ORDER BY event_id AS SELECT * FROM events_lab.deliveries;
        SELECT * FROM events_lab.seen;";
    let (document, mut workspace) = (Document::new("", script), Workspace::new(|| 0.0));
    let edit = workspace.go(&document).report.failure.as_ref().unwrap().fixes[0].edit.clone();
    assert_eq!(workspace.go(&document.mended(&edit)).report.headline, "Result: 5 rows");
}
