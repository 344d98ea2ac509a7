//! Runs every recorded script, and compares each statement's answer with the one that ClickHouse gave.

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use mergescope_engine::database::Database;
use serde::Deserialize;

#[derive(Deserialize)]
struct Step {
    sql: String,
    #[serde(default)]
    out: String,
    #[serde(default)]
    ordered: bool,
    error: Option<u16>,
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    // The tutorials' SQL is other people's, so it lives beside the project and runs only where it is present.
    let files = [root.join("tests/cases"), root.join("../shared/cases/tutorials")]
        .into_iter()
        .flat_map(|folder| recordings(&folder));
    let trials = files.map(|file| {
        let area = file.parent().and_then(Path::file_name).unwrap().display();
        Trial::test(format!("{area}/{}", file.file_stem().unwrap().display()), move || check(&file))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn recordings(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else {
        return Vec::from_iter(path.extension().is_some_and(|extension| extension == "json").then(|| path.to_owned()));
    };
    let mut files: Vec<_> = entries.flat_map(|entry| recordings(&entry.unwrap().path())).collect();
    files.sort();
    files
}

fn check(file: &Path) -> Result<(), Failed> {
    let steps: Vec<Step> = serde_json::from_slice(&std::fs::read(file)?)?;
    let mut database = Database::default();
    let differences: Vec<String> = steps.iter().filter_map(|step| difference(&mut database, step)).collect();
    if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
}

fn difference(database: &mut Database, step: &Step) -> Option<String> {
    let answer =
        database.query(&step.sql, "TSVWithNamesAndTypes").map(|text| String::from_utf8_lossy(&text).into_owned());
    let lines = |text: &str| {
        let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
        if !step.ordered {
            lines.sort();
        }
        lines
    };
    let agrees = match (&answer, step.error) {
        (Ok(text), None) => lines(text) == lines(&step.out),
        (Err(error), Some(code)) => error.code().number() == code,
        _ => false,
    };
    let expected = step.error.map_or_else(|| step.out.clone(), |code| format!("error {code}\n"));
    let actual = answer.unwrap_or_else(|error| format!("{error}\n"));
    (!agrees).then(|| format!(">> {}\n-- ClickHouse:\n{expected}-- Mergescope:\n{actual}", step.sql))
}
