//! What the element's glue (`web/js/mergescope.ts`) gives the page, and gets from it.

use js_sys::{Date, Promise};
use mergescope_engine::inspect::script::{Document, clock_sql};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use super::App;
use super::shell::{Shell, ShellProps};
use crate::protocol::EngineListener;
use crate::script::EditorListener;

const STARTER: &str = include_str!("starter.sql");

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method, getter)]
    fn script(this: &Host) -> String;

    /// Whether the element is the whole page, rather than a figure in one.
    #[wasm_bindgen(method, getter, js_name = fullPage)]
    pub fn full_page(this: &Host) -> bool;

    #[wasm_bindgen(method)]
    pub fn connect(this: &Host, listener: EngineListener) -> Connection;

    #[wasm_bindgen(method, js_name = openEditor)]
    pub fn open_editor(this: &Host, parent: &Element, listener: EditorListener) -> Promise;

    pub type Connection;

    #[wasm_bindgen(method)]
    pub fn send(this: &Connection, message: Vec<u8>);

    #[wasm_bindgen(method)]
    pub fn close(this: &Connection);
}

/// A mounted user interface, with its engine.
#[wasm_bindgen]
pub struct Page {
    app: App,
    view: AppHandle<Shell>,
}

#[wasm_bindgen]
impl Page {
    #[wasm_bindgen(constructor)]
    pub fn new(container: Element, host: Host) -> Self {
        let script = dedent(&host.script());
        let setup = clock_sql((Date::now() / 1000.0) as i64);
        let app = App::new(host);
        app.open(Document::new(&setup, if script.is_empty() { STARTER } else { &script }));
        Self { view: Renderer::with_root_and_props(container, ShellProps { app: app.clone() }).render(), app }
    }

    pub fn close(self) {
        self.view.destroy();
        self.app.close();
    }
}

/// Takes off the indentation that a script has from the HTML around it.
fn dedent(script: &str) -> String {
    let indents = script.lines().filter(|line| !line.trim().is_empty());
    let indent = indents.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or_default();
    let lines: Vec<&str> = script.lines().map(|line| line.get(indent..).unwrap_or_default()).collect();
    lines.join("\n").trim().to_owned()
}
