//! Importing a file: taking it from a drop, a paste or the picker, and previewing it.

mod preview;

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use js_sys::Uint8Array;
use mergescope_engine::formats::file::{LARGEST_FILE_MIB, files_named};
use mergescope_engine::inspect::forms::NewImport;
use mergescope_engine::inspect::script::Document;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ClipboardEvent, DataTransfer, File, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::app::{App, State, use_app, use_select};
use crate::keep::{ImportedFile, open_script};
use crate::widgets::{Dialog, button};

#[derive(Clone, Default, PartialEq)]
pub enum Import {
    #[default]
    Closed,
    Choosing,
    /// The engine has the file, but it is not the workspace's until it is imported.
    Previewing(ImportedFile, Box<NewImport>),
}

impl State {
    /// Those that the engine must have.
    pub fn files(&self) -> Vec<ImportedFile> {
        let previewed = if let Import::Previewing(file, _) = &self.import { Some(file) } else { None };
        self.workspace.files.iter().chain(previewed).cloned().collect()
    }
}

#[component]
pub fn ImportButton() -> Html {
    let (app, picker, import) = (use_app(), use_node_ref(), use_select(|state| state.import.clone()));
    use_effect_with(app.clone(), |app| {
        let listeners = ["dragover", "drop", "paste"].map(|kind| listen(app, kind));
        move || drop(listeners)
    });
    let input = picker.clone();
    let pick = Callback::from(move |_| input.cast::<HtmlElement>().map_or((), |input| input.click()));
    let picked = app.on_event(|app, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        input.files().and_then(|files| files.get(0)).into_iter().for_each(|file| take_file(app, file));
        // So that choosing the same file again is a change too.
        input.set_value("");
    });
    let dialog = match import {
        Import::Closed => None,
        Import::Choosing => Some((
            "Import a file".to_owned(),
            html! {
                <div class="drop-zone">
                    {button("Choose a file…", pick).primary(true)}
                    <p>{"or drop one here, or paste cells from a spreadsheet"}</p>
                    <p class="aside">{"CSV, TSV or JSON Lines, gzipped or not. It stays in this browser."}</p>
                    <input ref={picker} type="file" hidden=true onchange={picked} />
                </div>
            },
        )),
        Import::Previewing(file, form) => Some((
            format!("Import {}", file.name),
            html! { <><preview::ImportPreview key={file.name} form={*form} /></> },
        )),
    };
    html! {
        <>
            {button("Import file", app.on(|app| app.update(|state| state.import = Import::Choosing)))}
            if let Some((title, body)) = dialog {
                <Dialog {title} onclose={app.on(|app| go_on(app, Import::Closed))}>{body}</Dialog>
            }
        </>
    }
}

/// Before the editor hears of it, which would put a file's text into the script.
fn listen(app: &App, kind: &'static str) -> Option<EventListener> {
    let (app, options) = (app.clone(), EventListenerOptions { phase: EventListenerPhase::Capture, passive: false });
    let hear = move |event: &Event| {
        let data = match kind {
            "paste" => event.unchecked_ref::<ClipboardEvent>().clipboard_data(),
            _ => event.unchecked_ref::<DragEvent>().data_transfer(),
        };
        if data.is_some_and(|data| take_transfer(&app, kind, &data)) {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    web_sys::window().map(|window| EventListener::new_with_options(&window, kind, options, hear))
}

/// Says whether it is for an import.
fn take_transfer(app: &App, kind: &str, data: &DataTransfer) -> bool {
    let text = data.get_data("text/plain").unwrap_or_default();
    let is_choosing = app.state().import == Import::Choosing;
    // Cells copied from a spreadsheet come with a picture of themselves.
    let file = data.files().and_then(|files| files.get(0));
    let file = file.filter(|file| kind != "paste" || !file.type_().starts_with("image/"));
    match (kind, file) {
        ("dragover", _) => return data.types().includes(&"Files".into(), 0),
        (_, Some(file)) => take_file(app, file),
        ("paste", None) if is_choosing && !text.is_empty() => take_bytes(app, "pasted.txt", text.as_bytes().into()),
        _ => return false,
    }
    true
}

fn take_file(app: &App, file: File) {
    let (app, name) = (app.clone(), file.name());
    let refuse = |app: &App, name: &str, reason: &str| {
        go_on(app, Import::Closed);
        app.tell(format!("{name} cannot be imported. {reason}"));
    };
    if name.to_lowercase().ends_with(".sql") {
        go_on(&app, Import::Closed);
        return open_script(&app, file);
    } else if file.size() > (LARGEST_FILE_MIB << 20) as f64 {
        return refuse(&app, &name, &format!("It is larger than the limit of {LARGEST_FILE_MIB} MiB."));
    }
    spawn_local(async move {
        match JsFuture::from(file.array_buffer()).await {
            Ok(buffer) => take_bytes(&app, &name, Uint8Array::new(&buffer)),
            Err(_) => refuse(&app, &name, "The browser could not read it."),
        }
    });
}

fn take_bytes(app: &App, name: &str, bytes: Uint8Array) {
    let (files, document) = (app.state().workspace.files.clone(), app.state().document.clone());
    let is_free = |name: &String| files.iter().all(|file| file.name != *name);
    let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} {number}{extension}")));
    let file = ImportedFile::new(names.find(is_free).unwrap_or_default(), bytes);
    // A link or a .sql file brings a script without its files.
    if file.name == name
        && [&*document.setup, document.script.text()].iter().any(|sql| files_named(sql).contains(&file.name))
    {
        keep(app, file);
        go_on(app, Import::Closed);
        return app.tell(format!("The script reads {name}, and now has it."));
    }
    let form = NewImport { file: file.name.clone(), ..NewImport::default() };
    go_on(app, Import::Previewing(file, form.into()));
}

fn keep(app: &App, file: ImportedFile) {
    app.update(|State { workspace, .. }| workspace.files = workspace.files.iter().cloned().chain([file]).collect());
}

/// Runs the document again, which gives the engine the files that it now needs and no others.
fn go_on(app: &App, import: Import) {
    app.update(|state| (state.import, state.automatic.streaming) = (import, false));
    app.change(Document::clone);
}
