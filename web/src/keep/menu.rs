//! The workspace's name in the toolbar, and the list of the others.

use std::rc::Rc;

use js_sys::{Date, Uint8Array};
use mergescope_engine::inspect::saved::Saved;
use mergescope_engine::inspect::script::MAX_SCRIPT_MIB;
use mergescope_engine::inspect::words::shorten;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::autosave::{Slot, Status};
use super::open_entry;
use super::store::Entry;
use crate::app::{App, use_app, use_select};
use crate::bindings::object;
use crate::share::{save_image, save_script};
use crate::widgets::{Dialog, Menu, button, close_around, dom};

const LONGEST_NAME_SHOWN: usize = 36;

#[component]
pub fn WorkspaceMenu() -> Html {
    let (app, picker, entries, renaming) = (use_app(), use_node_ref(), use_state(Vec::new), use_state(|| false));
    let (name, status) = use_select(|state| (state.workspace.name.clone(), state.workspace.status.clone()));
    let setter = entries.setter();
    let refresh = app.on(move |app| list_into(app, setter.clone()));
    let set_renaming = |on: bool| {
        let setter = renaming.setter();
        Callback::from(move |()| setter.set(on))
    };
    let input = picker.clone();
    let pick = Callback::from(move |_| input.cast::<HtmlElement>().map_or((), |input| input.click()));

    let slots = app.state().workspace.slots.clone();
    let unsaved = &slots[..slots.len().saturating_sub(1)];
    let unsaved: Vec<_> = unsaved.iter().filter(|slot| slot.is_at_risk()).collect();
    let is_open = |entry: &Entry| {
        slots.last().into_iter().chain(unsaved.iter().copied()).any(|slot| slot.key() == Some(entry.key()))
    };
    let others: Vec<&Entry> = entries.iter().filter(|entry| !is_open(entry)).collect();
    html! {
        <div class="workspace" role="group" aria-label="Workspace" onclick={refresh}>
            <Menu label={shorten(&name, LONGEST_NAME_SHOWN)}>
                {choice("New workspace", app.on(App::open_blank))}
                {choice("Open a .sql file or a lesson…", pick)}
                {choice("Save as .sql", app.on(save_script))}
                {choice("Save the stage as an image", app.on(save_image))}
                {choice("Rename…", set_renaming(true).reform(|_| ()))}
                if status == Status::Saved { {choice("Delete…", app.on(delete_current))} }
                if !others.is_empty() || !unsaved.is_empty() {
                    <h2>{"Other workspaces in this browser"}</h2>
                    <ul>
                        for slot in unsaved { {unsaved_view(&app, slot)} }
                        for entry in others { {entry_view(&app, entry)} }
                    </ul>
                }
            </Menu>
            {match status {
                Status::Unchanged => Html::default(),
                Status::Saved => html! { <span class="aside" title="Kept in this browser as you work">{"Saved"}</span> },
                Status::Failed(reason) => html! { <strong class="not-saved" title={reason}>{"Not saved"}</strong> },
            }}
            <input ref={picker} type="file" accept=".sql,.txt,.md" hidden=true onchange={app.on_event(open_file)} />
            if *renaming { {rename_dialog(&app, name, set_renaming(false))} }
        </div>
    }
}

fn choice(label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="choice" {onclick}>{label}</button> }
}

fn entry_view(app: &App, entry: &Entry) -> Html {
    let (opened, deleted) = (entry.clone(), entry.clone());
    let open = app.on(move |app| {
        let (app, entry) = (app.clone(), opened.clone());
        spawn_local(async move {
            if let Some(store) = app.host().store() {
                open_entry(&app, &store, &entry).await;
            }
        });
    });
    let style = object(&[("dateStyle", "medium".into()), ("timeStyle", "short".into())]);
    html! {
        <li>
            <button type="button" class="choice" onclick={open}>
                <strong>{shorten(&entry.name(), LONGEST_NAME_SHOWN)}</strong>
                <span>{String::from(Date::new(&entry.updated().into()).to_locale_string("en-GB", &style))}</span>
            </button>
            {button(format!("Delete {}", entry.name()), app.on(move |app| _ = delete(app, &deleted.name(), deleted.key())))
                .symbol("×")
                .quiet()}
        </li>
    }
}

fn unsaved_view(app: &App, slot: &Rc<Slot>) -> Html {
    let (name, slot) = (shorten(&slot.latest.borrow().saved.name, LONGEST_NAME_SHOWN), slot.clone());
    html! {
        <li>
            <button type="button" class="choice" onclick={app.on(move |app| app.open_slot(slot.clone(), false))}>
                <strong>{name}</strong>
                <span class="not-saved">{"Not saved: it is only in this tab"}</span>
            </button>
        </li>
    }
}

fn rename_dialog(app: &App, name: String, onclose: Callback<()>) -> Html {
    let onsubmit = app.on_event(move |app, event: SubmitEvent| {
        event.prevent_default();
        let input = dom::around(&event, "form").and_then(|form| dom::all(&form, "input").pop());
        let name = input.map(|input| input.unchecked_into::<HtmlInputElement>().value().trim().to_owned());
        if let Some(name) = name.filter(|name| !name.is_empty()) {
            app.update(|state| state.workspace.name = name);
        }
        close_around(&event);
    });
    html! {
        <Dialog title="Rename the workspace" {onclose}>
            <form class="field" {onsubmit}>
                <input type="text" aria-label="Name" maxlength="200" value={name} />
                <button class="button primary">{"Rename"}</button>
            </form>
        </Dialog>
    }
}

fn list_into(app: &App, entries: UseStateSetter<Vec<Entry>>) {
    if let Some(store) = app.host().store() {
        spawn_local(async move { entries.set(store.list().await.unwrap_or_default()) });
    }
}

fn delete_current(app: &App) {
    let (name, key) =
        (app.state().workspace.name.clone(), app.state().workspace.slots.last().and_then(|slot| slot.key()));
    if key.is_some_and(|key| delete(app, &name, key)) {
        app.open_blank();
    }
}

/// Says whether the user agreed.
fn delete(app: &App, name: &str, key: String) -> bool {
    let question = format!("Delete “{name}” from this browser? This cannot be undone.");
    let is_sure = web_sys::window().is_some_and(|window| window.confirm_with_message(&question) == Ok(true));
    if let Some(store) = app.host().store().filter(|_| is_sure) {
        let app = app.clone();
        spawn_local(async move {
            _ = store.remove(&key).await.map_err(|reason| app.tell(format!("It was not deleted. {reason}")));
        });
    }
    is_sure
}

fn open_file(app: &App, event: Event) {
    let input: HtmlInputElement = event.target_unchecked_into();
    let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
    // So that choosing the same file again is a change too.
    input.set_value("");
    open_script(app, file);
}

pub fn open_script(app: &App, file: File) {
    let app = app.clone();
    spawn_local(async move {
        match read_file(&file).await {
            Ok(saved) => app.open_workspace(saved),
            Err(reason) => app.tell(format!("{} cannot be opened. {reason}", file.name())),
        }
    });
}

async fn read_file(file: &File) -> Result<Saved, String> {
    if file.size() > (MAX_SCRIPT_MIB << 20) as f64 {
        return Err(format!("It is larger than the limit of {MAX_SCRIPT_MIB} MiB for a script."));
    }
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| "The browser could not read it.")?;
    Saved::from_file(&file.name(), &Uint8Array::new(&buffer).to_vec()).map_err(|reason| reason.to_string())
}
