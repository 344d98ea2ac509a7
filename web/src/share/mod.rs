//! The ways out of a workspace: a link, a snippet, a script for a real server, and files.

mod dialogs;
mod snippet;

use mergescope_engine::inspect::download::ResultFile;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use crate::app::{App, State, use_app};
use crate::widgets::{Dialog, button};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Export,
    Embed,
    Share,
}

#[component]
pub fn ShareButtons() -> Html {
    let open = use_state(|| None);
    let setter = open.setter();
    let opener = |way: Way| {
        let setter = setter.clone();
        Callback::from(move |_| setter.set(Some(way)))
    };
    let dialog = open.map(|way| match way {
        Way::Export => ("Export for ClickHouse", html! { <dialogs::Export /> }),
        Way::Embed => ("Embed this step in a page", html! { <dialogs::Embed /> }),
        Way::Share => ("Share this step", html! { <dialogs::Share /> }),
    });
    html! {
        <>
            {button("Export for ClickHouse", opener(Way::Export))}
            {button("Embed", opener(Way::Embed))}
            {button("Share", opener(Way::Share))}
            if let Some((title, body)) = dialog {
                <Dialog {title} onclose={move |()| setter.set(None)}>{body}</Dialog>
            }
        </>
    }
}

/// Downloads of the current step's result.
#[component]
pub fn ResultButtons() -> Html {
    let app = use_app();
    let download = |label: &'static str, kind: ResultFile| {
        let onclick = app.on(move |app| {
            let (app, answer) = (app.clone(), app.answer(kind));
            spawn_local(async move {
                match answer.await {
                    Ok(bytes) => download(&app, &format!(" result.{}", label.to_lowercase()), &bytes),
                    Err(reason) => app.tell(format!("The result could not be written. {reason}")),
                }
            });
        });
        button(label, onclick).quiet().hint(format!("Download every row as {label}"))
    };
    html! { <div class="downloads">{download("CSV", ResultFile::Csv)}{download("JSON", ResultFile::Json)}</div> }
}

impl App {
    /// Opens the current step in the playground. Nothing if the workspace is too large for a link.
    pub fn link(&self) -> Option<String> {
        Some(self.host().playground().unwrap_or_default() + &self.state().saved().to_link()?)
    }
}

pub fn save_script(app: &App) {
    let file = app.state().saved().to_file();
    download(app, ".sql", file.as_bytes());
}

pub fn save_image(app: &App) {
    let (app, saving) = (app.clone(), app.host().save_picture(&file_name(&app.state(), ".png")));
    spawn_local(async move {
        if let Err(reason) = JsFuture::from(saving).await {
            app.tell(format!("The image could not be made. {}", reason.as_string().unwrap_or_default()));
        }
    });
}

fn download(app: &App, ending: &str, bytes: &[u8]) {
    let name = file_name(&app.state(), ending);
    app.host().download(&name, bytes);
}

/// The browser replaces what a file's name cannot hold.
fn file_name(state: &State, ending: &str) -> String {
    let name = state.workspace.name.chars().take(80).collect::<String>();
    format!("{}{ending}", if name.is_empty() { "Mergescope" } else { &name })
}
