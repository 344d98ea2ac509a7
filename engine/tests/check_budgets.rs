//! A check pauses as it goes, and one that runs out of its budget never passes.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use mergescope_engine::check::{Budget, History, Status, agreement, merges};
use mergescope_engine::database::TableId;
use mergescope_engine::runtime::run_to_end;

const SCRIPT: &str = "CREATE TABLE hits (k UInt64) ORDER BY k;
    CREATE TABLE totals (k UInt64, n UInt64) ENGINE = SummingMergeTree ORDER BY k;
    CREATE MATERIALIZED VIEW totals_mv TO totals AS SELECT k, count() AS n FROM hits GROUP BY k;
    INSERT INTO hits SELECT number FROM numbers(100000);
    INSERT INTO hits SELECT number FROM numbers(100000);";

#[test]
fn a_large_check_pauses_often() {
    let (history, target) = (History::new(SCRIPT), TableId::new("default", "totals"));
    // The first run leaves its snapshots in the history, so the second only checks.
    run_to_end(agreement(&history, 5, &target, Budget::THOROUGH));
    let (mut check, mut pauses) = (pin!(agreement(&history, 5, &target, Budget::THOROUGH)), 0);
    let verdict = loop {
        match check.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(verdict) => break verdict,
            Poll::Pending => pauses += 1,
        }
    };
    assert_eq!(verdict.status, Status::Passed);
    assert!(pauses >= 10, "only {pauses} pauses");
}

#[test]
fn a_spent_budget_is_no_pass() {
    let (history, target) = (History::new(SCRIPT), TableId::new("default", "totals"));
    let few_rows = Budget { rows: 100_000, ..Budget::THOROUGH };
    let small_merges = Budget { merge_rows: 1000, ..Budget::THOROUGH };
    let verdicts = [
        (run_to_end(merges(&history, 5, "SELECT sum(n) FROM totals", small_merges)).unwrap(), "stop at 1,000"),
        (run_to_end(agreement(&history, 5, &target, few_rows)), "limit of 100,000 rows"),
    ];
    for (verdict, reason) in verdicts {
        assert_eq!(verdict.status, Status::Unchecked);
        assert!(verdict.notes[0].contains(reason), "{:?}", verdict.notes);
    }
}
