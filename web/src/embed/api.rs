//! The element's methods.

use js_sys::{Promise, Uint8Array};
use mergescope_engine::inspect::download::QueryText;
use mergescope_engine::inspect::export::ForClickHouse;
use mergescope_engine::inspect::saved::{Saved, with_last_semicolon};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::Options;
use crate::app::Page;
use crate::bindings::Thrown;

#[wasm_bindgen]
impl Page {
    /// The lists have commas or spaces between their names.
    pub fn configure(&self, tables: &str, panels: &str, read_only: bool) {
        let names =
            |list: &str| list.split([',', ' ', '\n']).filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let options = Options { read_only, tables: names(tables), panels: names(panels) };
        let needs_scene = self.app().state().revision > 0 && self.app().state().options.tables != options.tables;
        self.app().update(|state| state.options = options);
        if needs_scene {
            self.app().change(Clone::clone);
        }
    }

    pub fn load(&self, script: String, setup: String, step: u32) {
        self.app().open_workspace(Saved { name: "Untitled".into(), setup, script, step, frame: 0 });
    }

    pub fn script(&self) -> String {
        self.app().state().document.script.text().to_owned()
    }

    pub fn position(&self) -> usize {
        self.app().state().position()
    }

    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&self, step: usize) {
        self.app().go_to(step);
    }

    /// Read-only binds the reader, not the host page.
    pub fn run(&self, sql: &str) {
        let read_only = self.app().state().options.read_only;
        self.app().update(|state| state.options.read_only = false);
        self.app().run_sql(&with_last_semicolon(sql));
        self.app().update(|state| state.options.read_only = read_only);
    }

    pub fn reset(&self) {
        let first = self.app().state().workspace.first.clone();
        self.app().open(first);
    }

    pub fn link(&self) -> Option<String> {
        self.app().link()
    }

    pub fn query(&self, sql: String, format: String) -> Promise {
        let answer = self.app().answer(QueryText { sql, format });
        future_to_promise(async move {
            let bytes = answer.await.map_err(failure)?.map_err(|(code, message)| Thrown::new(code, &message))?;
            Ok(Uint8Array::from(&bytes[..]).into())
        })
    }

    #[wasm_bindgen(js_name = exportForClickHouse)]
    pub fn export_for_clickhouse(&self) -> Promise {
        let answer = self.app().answer(ForClickHouse);
        future_to_promise(async move { Ok(answer.await.map_err(failure)?.sql.into()) })
    }
}

fn failure(reason: String) -> JsValue {
    js_sys::Error::new(&reason).into()
}
