//! Every check on a script. The shape of the report is declared in `web/js/report.ts`.

use mergescope_engine::check::{Budget, History, Report};
use mergescope_engine::inspect::script::clock_sql;
use mergescope_engine::runtime::run_to_end;
use mergescope_engine::sql::split_script;
use wasm_bindgen::prelude::*;

use super::Engine;

/// The report as JSON, with its text and exit code. `clock` is in milliseconds since 1970, and `files` is a new
/// engine that has been given the files.
#[wasm_bindgen(js_name = checkScript)]
pub fn check_script(script: &str, file: &str, clock: f64, files: &Engine) -> String {
    let history = History::with_setup(&[clock_sql((clock / 1000.0) as i64)], script, &split_script(script));
    history.remember(0, &files.0);
    run_to_end(Report::of(&history, Budget::THOROUGH)).to_json(file, script)
}
