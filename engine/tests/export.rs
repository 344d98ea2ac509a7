//! Each `tests/export/NAME.sql` must export as `NAME.exported.sql`, and must print here what that export printed on
//! real ClickHouse, which is `NAME.out`. After a change: `UPDATE=1 cargo test --test export; tests/export/record.py`.

use std::fs;
use std::path::Path;

use mergescope_engine::database::Database;
use mergescope_engine::inspect::Question;
use mergescope_engine::inspect::export::{Export, ForClickHouse};
use mergescope_engine::inspect::script::Document;
use mergescope_engine::inspect::workspace::{Run, Workspace};
use mergescope_engine::runtime::run_to_end;
use mergescope_engine::sql::split_script;

fn export(document: &Document) -> Export {
    let mut workspace = Workspace::new(|| 0.0);
    workspace.start(Run::new(document, Vec::new()));
    while workspace.progress().is_some() {
        workspace.work();
    }
    workspace.show();
    run_to_end(ForClickHouse.answer(&workspace.moment())).unwrap()
}

#[test]
fn exports_give_on_clickhouse_what_their_scripts_give_here() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/export")).unwrap();
    let is_script = |name: &str| name.ends_with(".sql") && !name.ends_with(".exported.sql");
    let scripts: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| is_script(path.to_str().unwrap())).collect();
    assert!(!scripts.is_empty());
    for path in scripts {
        let script = fs::read_to_string(&path).unwrap();
        let (exported, kept) = (export(&Document::new("", &script)).sql, path.with_extension("exported.sql"));
        if std::env::var_os("UPDATE").is_some() {
            fs::write(kept, exported).unwrap();
            continue;
        }
        assert_eq!(exported, fs::read_to_string(kept).unwrap(), "{path:?}");
        let mut database = Database::default();
        let answers = split_script(&script).into_iter().map(|span| database.query(&script[span.range()], "TSV"));
        let printed = String::from_utf8(answers.flatten().flatten().collect()).unwrap();
        assert_eq!(printed, fs::read_to_string(path.with_extension("out")).unwrap(), "{path:?}");
    }
}

#[test]
fn steps_too_large_to_run_here_are_exported_without_being_run() {
    let script = "CREATE TABLE t ENGINE = MergeTree ORDER BY number AS SELECT number FROM numbers(1000000000000);
        CREATE MATERIALIZED VIEW v ENGINE = MergeTree ORDER BY number POPULATE AS SELECT number FROM t;
        SYSTEM SCHEDULE MERGE v PARTS 'all_1_1_0', 'all_2_2_0'; SYSTEM SYNC MERGES v;";
    let Export { sql, caveats } = export(&Document::new("", script).at(0));
    assert_eq!(sql.matches("= 'Manual'").count(), 2, "{sql}");
    assert!(sql.contains("numbers(1000000000000)") && sql.contains("POPULATE") && !sql.contains("EMPTY"), "{sql}");
    assert!(sql.contains("SET max_execution_time = 60;\nSYSTEM SCHEDULE MERGE default.`.inner_id."), "{sql}");
    assert!(caveats[0].contains("have not run"));
}

#[test]
fn what_only_mergescope_lacks_is_left_for_the_server_and_the_set_up_comes_first() {
    let Export { sql, .. } = export(&Document::new("CREATE DATABASE d", "SELECT 1 FORMAT Parquet; CREATE USER u;"));
    assert!(sql.ends_with("CREATE DATABASE d;\n\nSELECT 1 FORMAT Parquet; CREATE USER u;\n"), "{sql}");
}
