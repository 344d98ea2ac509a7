//! Runs a script on the engine and prints each statement's answer: `cargo run --example sql -- [FILE]`.
//!
//! With `--json` it answers a program instead: each line in is a statement as a JSON string, and each line out is
//! `{"out": …}` or `{"error": …, "message": …}`. The line `null` starts an empty database.

use std::error::Error;
use std::io::{Write, stdin, stdout};

use mergescope_engine::database::Database;
use mergescope_engine::runtime::memory::CountingAllocator;
use mergescope_engine::sql::split_script;
use serde_json::json;

const FORMAT: &str = "TSVWithNamesAndTypes";

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("--json") => answer_lines(),
        Some(file) => run_script(&std::fs::read_to_string(file)?),
        None => run_script(&std::io::read_to_string(stdin())?),
    }
}

fn run_script(script: &str) -> Result<(), Box<dyn Error>> {
    let mut database = Database::default();
    for statement in split_script(script).into_iter().map(|span| &script[span.range()]) {
        println!(">> {:.160}", Vec::from_iter(statement.split_whitespace()).join(" "));
        match database.query(statement, FORMAT) {
            Ok(text) => stdout().write_all(&text)?,
            Err(error) => println!("{error}"),
        }
    }
    Ok(())
}

fn answer_lines() -> Result<(), Box<dyn Error>> {
    let mut database = Database::default();
    for line in stdin().lines() {
        let Some(statement) = serde_json::from_str::<Option<String>>(&line?)? else {
            database = Database::default();
            continue;
        };
        let answer = match database.query(&statement, FORMAT) {
            Ok(text) => json!({ "out": String::from_utf8_lossy(&text) }),
            Err(error) => json!({ "error": error.code().number(), "message": error.message() }),
        };
        println!("{answer}");
    }
    Ok(())
}
