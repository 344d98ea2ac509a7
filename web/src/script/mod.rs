//! The script: its editor and its Run buttons.

mod editor;
mod offsets;

use mergescope_engine::inspect::script::Document;
use yew::prelude::*;

pub use editor::EditorListener;

use crate::app::{App, use_app, use_select};
use crate::widgets::button;

#[component]
pub fn ScriptPane() -> Html {
    let app = use_app();
    let (can_run, has_text) = use_select(|state| (state.can_go_forward(), !state.document.script.text().is_empty()));
    html! {
        <section class="script" aria-label="Script and its controls">
            <div class="pane-head">
                <h2>{"Script"}</h2>
                {button("Clear", app.on(clear)).quiet().class("edits").enabled(has_text)}
                {button("Run next", app.on(App::forward)).enabled(can_run)}
                {button("Run all", app.on(|app| app.go_to(usize::MAX)))
                    .primary(can_run)
                    .hint("Ctrl+Enter or ⌘+Enter runs up to the cursor")}
            </div>
            <editor::EditorArea />
        </section>
    }
}

fn clear(app: &App) {
    let cleared = Document::new(&app.state().document.setup, "");
    app.open_undoably(cleared, "The script was cleared.");
}
