//! Merge next: what is proposed, and whether a server would have started it.

use mergescope_engine::database::{Database, MergeOptions, MergeReason, TableId};

use crate::{database_after, error_code, run};

fn table() -> TableId {
    TableId::new("default", "t")
}

fn with_parts(count: usize) -> Database {
    let inserts: String =
        (0..count).map(|row| format!("INSERT INTO t VALUES ({row}, '{}');", "x".repeat(row))).collect();
    database_after(&format!("CREATE TABLE t (k UInt8, s String) ORDER BY k; {inserts}"))
}

fn is_due(database: &Database) -> bool {
    matches!(database.propose_merge(&table()).unwrap().reason, MergeReason::Due { .. })
}

#[test]
fn any_two_parts_get_a_proposal_but_a_server_waits_for_six() {
    assert!(with_parts(1).propose_merge(&table()).is_none());
    assert_eq!([2, 5, 6].map(|count| is_due(&with_parts(count))), [false, false, true]);
}

#[test]
fn old_parts_merge_in_smaller_numbers() {
    let mut database = with_parts(3);
    assert!(!is_due(&database));
    run(&mut database, "SET mergescope_clock = '2027-01-01 02:00:00'");
    assert!(is_due(&database));
}

#[test]
fn a_proposal_changes_nothing_until_its_sql_runs() {
    let mut database = with_parts(3);
    let plan = database.propose_merge(&table()).unwrap().plan;
    assert_eq!(database.preview_merge(&plan, &MergeOptions::default()).unwrap().output.rows, 3);
    assert_eq!(run(&mut database, "SELECT uniqExact(_part) FROM t"), "3\n");
    let script = database.merge_sql(&plan).join(";");
    assert_eq!(run(&mut database, &format!("{script}; SELECT DISTINCT _part FROM t")), format!("{}\n", plan.result));
    assert_eq!(error_code(&mut database, &script[..script.find(';').unwrap()]), 232);
}

#[test]
fn only_neighbours_merge() {
    let error = with_parts(3).plan_merge(&table(), &["all_1_1_0", "all_3_3_0"]).unwrap_err();
    assert!(error.message().contains("without all_2_2_0"), "{error}");
}
