//! What the Share, Embed and Export dialogs say.

use mergescope_engine::inspect::export::ForClickHouse;
use mergescope_engine::inspect::words::{list, shorten};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::snippet::{self, Kind};
use super::{download, save_script};
use crate::app::{App, use_answer, use_app, use_select};
use crate::panel::answered;
use crate::widgets::button;

/// Longer text is slow to lay out. Copy and Download take all of it.
const LONGEST_PREVIEW: usize = 20_000;

#[component]
pub fn Share() -> Html {
    let app = use_app();
    let (step, steps, _) = use_select(|state| (state.position(), state.step_count(), state.frame.index));
    let Some(link) = app.link() else { return too_large(&app) };
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <>
            <div class="field">
                <input type="text" readonly=true aria-label="Link" value={link.clone()} onfocus={select} />
                <CopyButton label="Copy link" text={link} />
            </div>
            <p>
                {format!("The link opens at step {step} of {steps}, as a workspace of the reader's own. ")}
                {"The whole script is inside the link, so anyone who has it can read it, and no server stores it."}
            </p>
            {reach_notes(&app)}
        </>
    }
}

#[component]
pub fn Embed() -> Html {
    let (app, kind) = (use_app(), use_state(|| Kind::Html));
    let saved = use_select(|state| state.saved());
    let tabs = Kind::ALL.map(|(choice, label)| {
        let setter = kind.setter();
        Html::from(button(label, Callback::from(move |_| setter.set(choice))).pressed(*kind == choice))
    });
    let text = snippet::write(*kind, &saved, &app.host().assets());
    html! {
        <>
            <div class="actions" role="group" aria-label="Kind of snippet">{for tabs}</div>
            <p>{kind.advice()}</p>
            if let Some(text) = text {
                {preview("Snippet", &text)}
                <div class="actions"><CopyButton label="Copy snippet" {text} /></div>
                {reach_notes(&app)}
            } else {
                {too_large(&app)}
            }
        </>
    }
}

#[component]
pub fn Export() -> Html {
    let (app, export) = (use_app(), use_answer(ForClickHouse));
    let body = answered(export.as_deref(), |export| {
        let sql = export.sql.clone();
        let save = app.on(move |app| download(app, " for ClickHouse.sql", sql.as_bytes()));
        html! {
            <>
                {preview("Exported script", &export.sql)}
                if !export.caveats.is_empty() {
                    <div class="refusal">
                        <strong>{"Where the server can differ"}</strong>
                        <ul class="caveats">for caveat in &export.caveats { <li>{caveat}</li> }</ul>
                    </div>
                }
                <div class="actions">
                    <CopyButton label="Copy script" text={export.sql.clone()} />
                    {button("Download", save)}
                </div>
            </>
        }
    });
    html! {
        <>
            <p>{"This script makes the same tables, parts and rows on an empty ClickHouse server, with the merges that you chose."}</p>
            if export.is_none() { <progress aria-label="Writing the script" /> }
            {body}
        </>
    }
}

#[derive(Properties, PartialEq)]
struct CopyProps {
    label: &'static str,
    text: String,
}

#[component]
fn CopyButton(CopyProps { label, text }: &CopyProps) -> Html {
    let (app, outcome) = (use_app(), use_state(|| None));
    let (setter, copied) = (outcome.setter(), text.clone());
    let copy = app.on(move |app| {
        let (setter, text, copying) = (setter.clone(), copied.clone(), app.host().copy(&copied));
        spawn_local(async move { setter.set(Some((text, JsFuture::from(copying).await.is_ok()))) });
    });
    let said = outcome.as_ref().filter(|(copied, _)| copied == text).map(|&(_, worked)| match worked {
        true => "Copied",
        false => "The browser refused: select the text and copy it",
    });
    html! { <>{button(*label, copy).primary(true)}<span class="copied" role="status">{said}</span></> }
}

fn preview(label: &'static str, text: &str) -> Html {
    html! { <pre class="preview" tabindex="0" role="group" aria-label={label}>{shorten(text, LONGEST_PREVIEW)}</pre> }
}

fn too_large(app: &App) -> Html {
    html! {
        <>
            <p>{"This script is too large for a link. Send it as a file, which opens at the same step."}</p>
            <div class="actions">{button("Save as .sql", app.on(save_script)).primary(true)}</div>
        </>
    }
}

/// What would keep the link or snippet from working for someone else.
fn reach_notes(app: &App) -> Html {
    let files: Vec<String> = app.state().workspace.files.iter().map(|file| file.name.clone()).collect();
    let assets = app.host().assets();
    let is_local = ["//localhost:", "//localhost/", "//127.0.0.1", "//[::1]"].iter().any(|host| assets.contains(host));
    html! {
        <>
            if !files.is_empty() {
                <p class="refusal">{format!("Imported files are not included: the reader needs {} too.", list(&files))}</p>
            }
            if is_local {
                <p class="aside">
                    {"This address works only on your computer. For others, put the files from "}
                    <code>{"mergescope copy FOLDER"}</code>
                    {" on any web host, and use that address."}
                </p>
            }
        </>
    }
}
