//! What can be done with a whole script, without a database of one's own.

use js_sys::{Array, Date};
use mergescope_engine::formats::file;
use mergescope_engine::inspect::Question;
use mergescope_engine::inspect::export::ForClickHouse;
use mergescope_engine::inspect::saved::Saved;
use mergescope_engine::inspect::script::{Document, clock_sql};
use mergescope_engine::inspect::workspace::{Run, Workspace};
use mergescope_engine::runtime::run_to_end;
use wasm_bindgen::prelude::*;

use super::{Thrown, now, object};

/// A new workspace records its start: `setup`, after a statement that sets the clock to the real time.
pub fn starting_now(setup: &str) -> String {
    format!("{}\n{setup}", clock_sql((Date::now() / 1000.0) as i64)).trim_end().to_owned()
}

#[wasm_bindgen(js_name = splitScript)]
pub fn split_script(script: &str) -> Array {
    let script = Document::new("", script).script;
    let (text, statements) = (script.text(), Array::new());
    let (mut offset, mut place) = (0, (1, 1));
    for (index, step) in script.steps().iter().enumerate() {
        for range in step.statements.iter().map(|span| span.range()) {
            place = advance(place, &text[std::mem::replace(&mut offset, range.start)..range.start]);
            statements.push(&object(&[
                ("sql", text[range].into()),
                ("step", (index as u32 + 1).into()),
                ("line", place.0.into()),
                ("column", place.1.into()),
                ("expectedToFail", step.expected_to_fail.into()),
            ]));
        }
    }
    statements
}

#[wasm_bindgen(js_name = filesNamed)]
pub fn files_named(script: &str) -> Vec<String> {
    file::files_named(script)
}

#[wasm_bindgen(js_name = exportForClickHouse)]
pub fn export_for_clickhouse(script: &str) -> Result<String, Thrown> {
    let mut workspace = Workspace::new(now);
    workspace.start(Run::new(&Document::new(&starting_now(""), script), Vec::new()));
    while workspace.progress().is_some() {
        workspace.work();
    }
    workspace.show();
    Ok(run_to_end(ForClickHouse.answer(&workspace.moment()))?.sql)
}

#[wasm_bindgen(js_name = createLink)]
pub fn create_link(name: &str, setup: &str, script: &str, step: Option<usize>) -> Option<String> {
    Saved::new(name, &Document::new(&starting_now(setup), script).at(step.unwrap_or(usize::MAX)), 0).to_link()
}

/// The line and column at the end of `text`, given those at its start.
pub(super) fn advance(start: (u32, u32), text: &str) -> (u32, u32) {
    text.chars().fold(start, |(line, column), next| if next == '\n' { (line + 1, 1) } else { (line, column + 1) })
}
