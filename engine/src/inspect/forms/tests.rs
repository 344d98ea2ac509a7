use super::*;
use crate::inspect::export::ForClickHouse;
use crate::inspect::rows::{RowSource, RowsOf};
use crate::inspect::script::Document;
use crate::inspect::workspace::Workspace;

const SALES: &str = "
    CREATE TABLE sales (day DateTime, shop LowCardinality(Nullable(String)), total UInt8 DEFAULT 7) ORDER BY day;
    INSERT INTO sales VALUES ('2026-01-01 10:00:00', 'a', 10), ('2026-01-01 11:00:00', 'a', 30);";

fn id(name: &str) -> CardId {
    CardId { database: "default".into(), name: name.into(), sql: name.into() }
}

fn draft(script: &str, form: Form) -> Result<String, String> {
    Workspace::running(script).ask(form).sql
}

fn result(script: &str) -> Vec<String> {
    let rows = Workspace::running(script).ask(RowsOf { source: RowSource::Result, first: 0, count: 10 }).rows;
    rows.iter().map(|row| Vec::from_iter(row.cells.iter().map(|cell| &*cell.text)).join(" ")).collect()
}

fn rows(cells: &[&[&str]]) -> Form {
    let cells = cells.iter().map(|row| row.iter().map(|cell| cell.to_string()).collect()).collect();
    Form::Rows(NewRows { table: id("sales"), cells })
}

#[test]
fn every_engine_gives_a_table_that_takes_generated_rows() {
    for (engine, (name, _)) in TABLE_ENGINES.iter().enumerate() {
        let partition = Some(Grouping { column: "time".into(), period: Some(Period::Month) });
        let table = NewTable { engine, partition, version: Some("ms".into()), ..NewTable::default() };
        let create = draft("", Form::Table(table)).unwrap();
        let insert = draft(&create, Form::Generated { table: id("visits"), rows: 5 }).unwrap();
        assert_eq!(
            result(&format!("{create}{insert} SELECT engine FROM system.tables WHERE name = 'visits'")),
            [*name]
        );
    }
}

#[test]
fn a_type_cannot_smuggle_in_sql() {
    let column =
        ColumnDraft { name: "a".into(), data_type: "UInt8) ORDER BY a; DROP TABLE t; --".into(), in_key: true };
    let problem = draft("", Form::Table(NewTable { columns: vec![column], ..NewTable::default() })).unwrap_err();
    assert!(problem.contains("the type of a"), "{problem}");
}

#[test]
fn a_rollup_takes_in_old_and_new_rows_and_can_be_rolled_up_again() {
    let keys = vec![
        Grouping { column: "shop".into(), period: None },
        Grouping { column: "day".into(), period: Some(Period::Day) },
    ];
    let measures = (0..AGGREGATES.len()).map(|aggregate| Measure { aggregate, column: "total".into() }).collect();
    let first = draft(SALES, Form::View(NewView { keys, measures, ..NewView::new(id("sales")) })).unwrap();
    assert_eq!(result(&format!("{SALES}{first}")), ["a 2026-01-01 2 40 20 10 30 2 2 20 28"]);

    let measures = vec![Measure { aggregate: 1, column: "median_total".into() }];
    let script = format!("{SALES}{first}");
    let second = draft(&script, Form::View(NewView { measures, ..NewView::new(id("sales_rollup")) })).unwrap();
    let (definitions, read) = second.rsplit_once("\n\n").unwrap();
    assert_eq!(result(&format!("{script}{definitions} INSERT INTO sales VALUES (0, NULL, 200); {read}")), ["30"]);
}

#[test]
fn typed_cells_stay_values_and_empty_ones_take_their_default() {
    let insert = draft(SALES, rows(&[&["", "", ""], &["2027-01-01 00:00:00", "x'); DROP TABLE sales; --"]])).unwrap();
    let read = "SELECT shop, total FROM sales WHERE toYear(day) = 2027";
    assert_eq!(result(&format!("{SALES}{insert}{read}")), ["x'); DROP TABLE sales; -- 7"]);
}

#[test]
fn a_bad_cell_is_named_by_row_and_column() {
    assert_eq!(draft(SALES, rows(&[&[], &["", "a", "300"]])).unwrap_err(), "Row 2, total: 300 does not fit in UInt8");
    assert!(draft(SALES, rows(&[&["soon"]])).unwrap_err().starts_with("Row 1, day: "));
    assert!(draft(SALES, rows(&[&["", "a", "1", "extra"]])).unwrap_err().contains("more values"));
}

#[test]
fn pasted_cells_lose_their_header_and_keep_quoted_line_breaks() {
    assert_eq!(
        pasted_cells("Shop\tTOTAL\r\n\"a\nb\"\t1\r\n\r\nc\t\r\n", &["shop", "total"]),
        [["a\nb", "1"], ["c", ""]]
    );
}

#[test]
fn an_import_asks_then_writes_sql_that_runs_and_exports() {
    let mut workspace = Workspace::running(SALES);
    let document = |sql: &str| Document::new("", &format!("{SALES}\n{sql}"));
    workspace.set_file("it's.csv", Some("Day;Shop;Total\n01/02/2026;c;\n02/02/2026;d;5\n".into()));
    workspace.go(&document(""));
    let mut import = NewImport { file: "it's.csv".into(), rows_per_insert: Some(1), ..NewImport::default() };
    let setting = workspace.ask(import.clone()).doubt.unwrap();
    import.answers.push((setting, "DMY".into()));
    let new_table = workspace.ask(import.clone()).sql.unwrap();
    assert!(new_table.starts_with("CREATE TABLE it_s\n(\n  Day Date,\n  Shop String,\n  Total Nullable(Int64)\n)"));

    let existing = workspace.ask(NewImport { into: Some(id("sales")), ..import }).sql.unwrap();
    let script = document(&format!("{new_table}\n{existing}"));
    let totals = |workspace: &Workspace| {
        let sql = "SELECT _part, toDate(day), total FROM sales WHERE shop > 'a' ORDER BY day";
        String::from_utf8(workspace.moment().database().clone().query(sql, "CSV").unwrap()).unwrap().replace('"', "")
    };
    workspace.go(&script);
    assert_eq!(totals(&workspace), "all_2_2_0,2026-02-01,7\nall_3_3_0,2026-02-02,5\n");
    let export = workspace.ask(ForClickHouse).sql;
    assert!(export.contains("format_csv_delimiter = ';',\n  max_block_size = 1,"), "{export}");
    assert!(export.contains("Imported files are not included") && !export.contains("mergescope_file"));

    workspace.set_file("it's.csv", Some("Day;Shop;Total\n13/02/2026;e;1\n".into()));
    workspace.go(&script);
    assert_eq!(totals(&workspace), "all_2_2_0,2026-02-13,1\n");
}
