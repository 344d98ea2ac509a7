//! What the element's glue (`web/js/element/host.ts`) gives the page, and gets from it.

use js_sys::Promise;
use mergescope_engine::inspect::saved::{Saved, Unreadable, with_last_semicolon};
use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::App;
use super::root::Root;
use crate::keep::Store;
use crate::protocol::EngineListener;
use crate::script::EditorListener;

const STARTER: &str = include_str!("starter.sql");

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method, getter)]
    fn script(this: &Host) -> String;

    #[wasm_bindgen(method, getter)]
    fn setups(this: &Host) -> Option<Vec<String>>;

    #[wasm_bindgen(method, getter)]
    fn step(this: &Host) -> Option<String>;

    #[wasm_bindgen(method, getter)]
    fn link(this: &Host) -> Option<String>;

    /// Whether the element is the whole page, rather than a figure in one.
    #[wasm_bindgen(method, getter, js_name = fullPage)]
    pub fn full_page(this: &Host) -> bool;

    #[wasm_bindgen(method)]
    pub fn connect(this: &Host, listener: EngineListener) -> Connection;

    #[wasm_bindgen(method, js_name = openEditor)]
    pub fn open_editor(this: &Host, parent: &Element, listener: EditorListener) -> Promise;

    /// Only the full page has one.
    #[wasm_bindgen(method, getter)]
    pub fn store(this: &Host) -> Option<Store>;

    /// A link to the playground, short of its fragment's contents.
    #[wasm_bindgen(method, getter)]
    pub fn playground(this: &Host) -> Option<String>;

    /// The address of the package's files.
    #[wasm_bindgen(method, getter)]
    pub fn assets(this: &Host) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn fragment(this: &Host) -> String;

    /// The workspace that this tab had open before a reload.
    #[wasm_bindgen(method, getter)]
    pub fn remembered(this: &Host) -> Option<String>;

    #[wasm_bindgen(method)]
    pub fn remember(this: &Host, workspace: &str, keeps_link: bool);

    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str) -> Promise;

    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, bytes: &[u8]);

    #[wasm_bindgen(method, js_name = savePicture)]
    pub fn save_picture(this: &Host, name: &str) -> Promise;

    #[wasm_bindgen(method)]
    pub fn changed(this: &Host, script: &str);

    #[wasm_bindgen(method)]
    pub fn arrived(this: &Host, status: JsValue);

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
    root: Root,
}

#[wasm_bindgen]
impl Page {
    #[wasm_bindgen(constructor)]
    pub fn new(container: Element, host: Host) -> Self {
        let (first, app) = (first_workspace(&host), App::new(host));
        if let Err(reason) = &first {
            app.tell(format!("This figure cannot be opened. {reason}"));
        }
        app.start_with(first.unwrap_or_default());
        Self { root: Root::open(&container, app.clone()), app }
    }

    pub fn close(self) {
        self.root.close();
        self.app.close();
    }
}

impl Page {
    pub(crate) fn app(&self) -> &App {
        &self.app
    }
}

fn first_workspace(host: &Host) -> Result<Saved, Unreadable> {
    let script = dedent(&host.script());
    // The line that marks a code block for the classic script is not for the reader.
    let script =
        script.strip_prefix("-- mergescope").and_then(|rest| rest.split_once('\n')).map_or(&*script, |it| it.1);
    let mut saved = match host.link() {
        Some(link) => Saved::from_link(&link)?,
        None => Saved::from_text("Example", if script.is_empty() { STARTER } else { script })?,
    };
    let setups = [host.setups().unwrap_or_default(), vec![saved.setup]].concat();
    saved.setup =
        Vec::from_iter(setups.iter().map(|setup| with_last_semicolon(&dedent(setup)))).join("\n").trim().to_owned();
    if let Some(step) = host.step().and_then(|step| step.trim().parse().ok()) {
        (saved.step, saved.frame) = (step, 0);
    }
    Ok(saved)
}

/// Takes off the indentation that a script has from the HTML around it.
fn dedent(script: &str) -> String {
    let indents = script.lines().filter(|line| !line.trim().is_empty());
    let indent = indents.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or_default();
    let lines: Vec<&str> = script.lines().map(|line| line.get(indent..).unwrap_or_default()).collect();
    lines.join("\n").trim().to_owned()
}
