//! Checks every script in `tests/checks`, and expects exactly what its `-- expect:` lines say, so nothing if it has none.
//!
//! Such a line belongs to the statement after it, and lists any of `advice CAUSE`, `parted CAUSE`, `agreement`,
//! `batching`, `merges`, `unchecked CHECK` and `error CODE`. What follows a line `-- corrected` is a second script.
//! Every counter-example is replayed and every fix is applied, for these scripts and for the recorded cases too.

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};
use mergescope_engine::check::{Budget, Check, History, Place, Report, Scenario, Status, Verdict};
use mergescope_engine::database::Database;
use mergescope_engine::runtime::run_to_end;
use mergescope_engine::sql::split_script;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests");
    let folders = [("checks", true), ("cases/pitfalls", false), ("cases/pipelines", false), ("cases/merges", false)];
    let trials = folders.into_iter().flat_map(|(folder, is_judged)| {
        let root = root.clone();
        scripts(&root.join(folder)).into_iter().map(move |file| {
            Trial::test(file.strip_prefix(&root).unwrap().with_extension("").display().to_string(), move || {
                std::fs::read_to_string(&file)?.split("\n-- corrected").for_each(|script| check(script, is_judged));
                Ok(())
            })
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn scripts(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else {
        return Vec::from_iter(path.extension().is_some_and(|extension| extension == "sql").then(|| path.to_owned()));
    };
    entries.flat_map(|entry| scripts(&entry.unwrap().path())).collect()
}

fn report(script: &str) -> Report {
    run_to_end(Report::of(&History::new(script), Budget::THOROUGH))
}

fn check(script: &str, is_judged: bool) {
    let found = report(script);
    if is_judged {
        assert!(!found.verdicts.is_empty() || !found.advice.is_empty(), "nothing was checked");
        assert_eq!(said(script, &found), expected(script), "\n{}", found.to_text("script", script));
    }
    for verdict in found.verdicts.iter().filter(|verdict| verdict.status == Status::Found) {
        if verdict.check == Check::Agreement {
            assert!(verdict.differences.as_ref().unwrap().rows.iter().any(|row| row.expected != row.actual));
        } else {
            let [first, second] = &verdict.example[..] else { panic!("{} has no example", verdict.subject) };
            assert_ne!(replay(script, verdict, first), replay(script, verdict, second));
        }
    }
    for (advice, fix) in found.advice.iter().filter_map(|advice| Some((advice, advice.fix.as_ref()?))) {
        let fixed = fix.apply(script);
        let after = report(&fixed);
        let text = after.to_text("fixed", &fixed);
        assert!(after.failures.len() <= found.failures.len(), "{} breaks the script:\n{fixed}\n{text}", fix.title);
        let count = |report: &Report| report.advice.iter().filter(|other| other.sentence == advice.sentence).count();
        assert!(count(&after) < count(&found), "{} does not help:\n{fixed}\n{text}", fix.title);
    }
}

fn statement_at(script: &str, offset: usize) -> usize {
    split_script(script).partition_point(|span| span.end as usize <= offset)
}

fn expected(script: &str) -> Vec<(usize, String)> {
    let mut entries = Vec::new();
    for (offset, mark) in script.match_indices("-- expect: ") {
        let list = script[offset + mark.len()..].lines().next().unwrap();
        entries.extend(list.split(", ").map(|entry| (statement_at(script, offset), entry.to_owned())));
    }
    entries.sort();
    entries
}

fn said(script: &str, report: &Report) -> Vec<(usize, String)> {
    let mut entries = Vec::new();
    let mut add = |place: &Place, text: String| entries.push((statement_at(script, place.bytes.start), text));
    report.failures.iter().for_each(|failure| add(&failure.place, format!("error {}", failure.code)));
    report.advice.iter().for_each(|advice| add(&advice.place, format!("advice {}", advice.cause.name())));
    for verdict in report.verdicts.iter().filter(|verdict| verdict.status != Status::Passed) {
        let prefix = if verdict.status == Status::Unchecked { "unchecked " } else { "" };
        add(verdict.place.as_ref().unwrap(), format!("{prefix}{}", verdict.check.name()));
        for parting in &verdict.partings {
            add(parting.place.as_ref().unwrap(), format!("parted {}", parting.cause.name()));
        }
    }
    entries.sort();
    entries
}

/// Runs a scenario from nothing but its SQL, and returns the answer once it is seen to be the one claimed.
fn replay(script: &str, verdict: &Verdict, scenario: &Scenario) -> Vec<String> {
    let statements = split_script(script);
    let end = match verdict.check {
        Check::Merges => statement_at(script, verdict.place.as_ref().unwrap().bytes.start),
        _ => statements.len(),
    };
    let mut database = Database::default();
    for position in 0..=end {
        for addition in scenario.additions.iter().filter(|addition| addition.after == position) {
            for span in split_script(&addition.sql) {
                database.query(&addition.sql[span.range()], "TSV").unwrap();
            }
        }
        if let Some(span) = statements[..end].get(position) {
            database.query(&script[span.range()], "TSV").ok();
        }
    }
    let rows = database.start(&scenario.query).finish().result.unwrap().unwrap();
    let mut lines: Vec<String> = Vec::new();
    for block in &rows.blocks {
        lines.extend((0..block.rows).map(|row| {
            let cells =
                block.columns.iter().zip(&rows.schema).map(|(column, field)| cell(column.value(row), &field.data_type));
            Vec::from_iter(cells).join("\t")
        }));
    }
    assert_eq!(lines.len(), scenario.answer.count, "{scenario:?}");
    for row in &scenario.answer.rows {
        assert!(lines.contains(&row.join("\t")), "{scenario:?} gave {lines:?}");
    }
    lines.sort();
    lines
}

fn cell(value: mergescope_engine::types::Value, data_type: &mergescope_engine::types::DataType) -> String {
    use mergescope_engine::types::text::{Style, to_text};
    use mergescope_engine::types::{DataType, Value};
    match (&value, data_type) {
        (Value::State(state), DataType::AggregateFunction(function)) => {
            cell(state.finalize().unwrap().value(0), &function.result_type())
        }
        (Value::Null, _) => "NULL".to_owned(),
        (Value::Bytes(bytes), _) if bytes.is_empty() => "''".to_owned(),
        _ => mergescope_engine::inspect::words::shorten(&to_text(&value, data_type, Style::Plain), 60),
    }
}
