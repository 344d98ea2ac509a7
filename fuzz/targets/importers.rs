//! A format and columns on the first line, then rows. They are imported as a file, and read as an insert's own rows.
#![no_main]

use libfuzzer_sys::fuzz_target;
use mergescope_engine::database::Database;
use mergescope_engine::formats::file::DOUBTS;
use mergescope_engine::inspect::Question;
use mergescope_engine::inspect::forms::NewImport;
use mergescope_engine::inspect::workspace::Workspace;
use mergescope_engine::runtime::run_to_end;
use mergescope_engine::sql::quote_string;
use mergescope_fuzz::{assert_underlines_text, run, split_heading};

fuzz_target!(|input: &[u8]| {
    let Some((heading, rows)) = split_heading(input) else { return };
    let Some((format, columns)) = heading.split_once(' ') else { return };
    import(rows);

    let mut database = Database::default();
    database.files.insert("f", if rows.len().is_multiple_of(8) { lengthened(rows) } else { rows.to_vec() });
    _ = database.query(&format!("SELECT * FROM file('f', {}, {})", quote_string(format), quote_string(columns)), "TSV");
    if database.query(&format!("CREATE TABLE t ({columns}) ENGINE = Null"), "TSV").is_ok() {
        let insert = format!("INSERT INTO t FORMAT {format}\n{}", String::from_utf8_lossy(rows));
        _ = database.query(&insert, "TSV").inspect_err(|error| assert_underlines_text(error, &insert));
    }
});

/// As the page does it: a preview, an answer to each of its doubts, and the SQL that it writes.
fn import(file: &[u8]) {
    let mut workspace = Workspace::new(|| 0.0);
    workspace.set_file("f", Some(file.to_vec()));
    run(&mut workspace, "");
    let mut form = NewImport { file: "f".into(), ..NewImport::default() };
    while let Ok(preview) = run_to_end(form.answer(&workspace.moment())) {
        let Some(doubt) = DOUBTS.iter().find(|doubt| preview.doubt.as_deref() == Some(doubt.setting)) else {
            return run(&mut workspace, &preview.sql.unwrap_or_default());
        };
        assert!(form.answers.iter().all(|(setting, _)| setting != doubt.setting), "a settled doubt is raised again");
        form.answers.push((doubt.setting.into(), doubt.answers[file.len() % 2].0.into()));
    }
}

/// With so many empty lines after the second that only the start is surveyed before reading.
fn lengthened(file: &[u8]) -> Vec<u8> {
    let (start, rest) = file.split_at(file.split_inclusive(|&byte| byte == b'\n').take(2).map(<[u8]>::len).sum());
    [start, &[b'\n'; 70_000], rest].concat()
}
