use super::*;
use crate::inspect::rows::Change;
use crate::inspect::script::Document;
use crate::inspect::workspace::Workspace;

const TABLE: &str = "CREATE TABLE t (k String, n UInt8) ENGINE = SummingMergeTree ORDER BY k;
    INSERT INTO t VALUES ('a', 1), ('b', 2); INSERT INTO t VALUES ('b', 3), ('c', 4);";

/// The change in words, and the rows with a star on each changed cell.
fn watch(script: &str, sql: &str) -> (String, Vec<String>) {
    let result = Workspace::running(script).ask(WatchOf { sql: sql.into() });
    let rows = result.rows.rows.iter().map(|row| {
        let cells = row
            .cells
            .iter()
            .map(|cell| format!("{}{}", cell.text, if cell.change == Change::Changed { "*" } else { "" }));
        Vec::from_iter(cells).join(" ").trim().to_owned()
    });
    (result.change, rows.collect())
}

#[test]
fn changed_cells_stand_out_with_what_they_were() {
    let (change, rows) = watch(TABLE, "SELECT k, sum(n) FROM t GROUP BY k ORDER BY k");
    assert_eq!(rows, ["a 1", "b 5* was 2", "c* 4* new"]);
    assert_eq!(change, "1 row changed and 1 row new");
}

#[test]
fn a_merge_changes_the_stored_rows_but_not_their_sum() {
    let script = format!("{TABLE} OPTIMIZE TABLE t FINAL;");
    assert_eq!(watch(&script, "SELECT sum(n) FROM t"), (String::new(), vec!["10".to_owned()]));
    assert_eq!(watch(&script, "SELECT count() FROM t").1, ["3* was 4"]);
    assert_eq!(watch(&script, "SELECT * FROM t ORDER BY ALL").1, ["a 1", "b* 5* new", "c 4", "b 2 gone", "b 3 gone"]);
}

#[test]
fn a_change_far_down_a_long_result_is_shown() {
    let script = "CREATE TABLE t ENGINE = MergeTree ORDER BY k AS SELECT number AS k, 0 AS n FROM numbers(500); ALTER TABLE t UPDATE n = 1 WHERE k = 400;";
    assert_eq!(watch(script, "SELECT * FROM t").1.last().unwrap(), "400 1* was 0");
}

#[test]
fn only_a_query_can_be_watched() {
    let moment = Workspace::running(TABLE).moment();
    assert!(crate::runtime::run_to_end(WatchOf { sql: "DROP TABLE t".into() }.answer(&moment)).is_err());
}

#[test]
fn the_mark_goes_in_and_out_of_the_script_without_moving_the_position() {
    let toggle = |document: &Document| document.edited(&document.script.toggle_watch(1).unwrap());
    let plain = Document::new("", "SELECT 1;\n-- the second\nSELECT 2; SELECT 3;").at(2);
    let watched = toggle(&plain);
    assert_eq!((watched.script.watches(), watched.position()), (vec![Watched { step: 1, sql: "SELECT 2".into() }], 2));
    assert_eq!(toggle(&watched), plain);
    assert_eq!(toggle(&Document::new("", "SELECT 1; SELECT 2;")).script.text(), "SELECT 1; \n-- watch\nSELECT 2;");
}
