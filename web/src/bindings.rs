//! The database behind `pkg/engine.js`.

use js_sys::Reflect;
use mergescope_engine::database::Database;
use mergescope_engine::error::Error;
use mergescope_engine::inspect::script::clock_sql;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Milliseconds from a fixed start.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

#[wasm_bindgen]
pub struct Engine(Database);

#[wasm_bindgen]
impl Engine {
    /// `clock` is where the virtual clock starts, in milliseconds since 1970.
    #[wasm_bindgen(constructor)]
    pub fn new(clock: Option<f64>) -> Self {
        let mut engine = Self(Database::default());
        clock.inspect(|clock| engine.replay(&clock_sql((clock / 1000.0) as i64)));
        engine
    }

    pub fn query(&mut self, sql: &str, format: &str) -> Result<Vec<u8>, JsValue> {
        let started = now();
        let outcome = self.0.start(sql).finish();
        self.0 = outcome.database.clone();
        outcome.write(format, (now() - started) / 1000.0).map_err(|error| to_js(&error))
    }

    /// Runs a statement for its effect alone, whether or not it fails.
    pub fn replay(&mut self, sql: &str) {
        self.0 = self.0.start(sql).finish().database;
    }
}

fn to_js(error: &Error) -> JsValue {
    let thrown = js_sys::Error::new(&error.to_string());
    _ = Reflect::set(&thrown, &"code".into(), &error.code().number().into());
    thrown.into()
}
