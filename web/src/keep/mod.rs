//! Named workspaces. Opening one never touches another, and the full page saves each as it changes.

mod autosave;
mod menu;
mod store;

use std::rc::Rc;

use mergescope_engine::inspect::saved::Saved;
use mergescope_engine::inspect::script::Document;
use wasm_bindgen_futures::spawn_local;

pub use autosave::Autosave;
pub use menu::{WorkspaceMenu, open_script};
pub use store::{Contents, ImportedFile, Store};

use crate::app::{App, State};
use crate::bindings::starting_now;
use crate::panel::Panel;
use autosave::{Origin, Slot, Status};
use store::Entry;

/// The workspace on show, apart from its document.
#[derive(Default)]
pub struct Workspace {
    pub name: String,
    /// Replace this list to add a file. It is saved with the script.
    pub files: Rc<[ImportedFile]>,
    /// The document as it was opened.
    pub first: Document,
    /// Counts the workspaces that have been opened.
    pub opened: u32,
    /// The frame to go to once the document has run.
    pub wanted_frame: Option<u32>,
    status: Status,
    /// The one on show comes last, after any that the store has yet to take.
    slots: Vec<Rc<Slot>>,
}

impl App {
    /// Opens a script as a new workspace. The one on show stays as it is, under its name.
    ///
    /// A set-up that does not set the clock gets the real time.
    pub fn open_workspace(&self, saved: Saved) {
        self.open_contents(with_clock(saved), Origin::New);
    }

    /// Opens what the element was given. The full page prefers a link in its address, and then saved work.
    pub fn start_with(&self, first: Saved) {
        let Some(store) = self.host().store() else { return self.open_contents(with_clock(first), Origin::Address) };
        let app = self.clone();
        spawn_local(async move {
            if !open_addressed(&app, &store, true).await && app.state().workspace.slots.is_empty() {
                app.open_contents(with_clock(first), Origin::Address);
            }
        });
    }

    fn open_blank(&self) {
        self.open_contents(with_clock(Saved { name: "Untitled".into(), ..Saved::default() }), Origin::Blank);
    }

    fn open_contents(&self, contents: Contents, origin: Origin) {
        let keeps_link = matches!(origin, Origin::Address);
        self.open_slot(Rc::new(Slot::new(contents, origin)), keeps_link);
    }

    fn open_slot(&self, slot: Rc<Slot>, keeps_link: bool) {
        // What was typed while a slow store was being opened is a workspace too.
        if self.state().workspace.slots.is_empty() && !self.state().document.script.text().is_empty() {
            let typed = Rc::new(Slot::new(Contents::default(), Origin::New));
            self.update(|state| (state.workspace.name, state.workspace.slots) = ("Untitled".into(), vec![typed]));
        }
        autosave::save(self);
        let (Contents { saved, files }, has_store) = (slot.latest.borrow().clone(), self.host().store().is_some());
        let document = saved.document();
        if has_store {
            self.host().remember(&slot.id.borrow(), keeps_link);
        }
        self.update(|state| {
            let mut slots = std::mem::take(&mut state.workspace.slots);
            slots.retain(|other| has_store && other.is_at_risk() && !Rc::ptr_eq(other, &slot));
            let (status, opened) = (slot.status(), state.workspace.opened + 1);
            slots.push(slot);
            let (name, wanted_frame) = (saved.name.clone(), Some(saved.frame));
            state.workspace = Workspace { name, files, first: document.clone(), opened, wanted_frame, status, slots };
            // Its Undo would put the old workspace's script into this one.
            state.notice.take_if(|notice| notice.undo.is_some());
            (state.panel, state.selection, state.automatic) = (Panel::default(), None, Default::default());
        });
        self.open(document);
    }
}

impl State {
    pub fn saved(&self) -> Saved {
        Saved::new(&self.workspace.name, &self.document, self.workspace.wanted_frame.unwrap_or(self.frame.index))
    }

    fn contents(&self) -> Contents {
        Contents { saved: self.saved(), files: self.workspace.files.clone() }
    }
}

/// Whether the fragment opens a workspace. Other fragments are the host page's own.
fn is_ours(fragment: &str) -> bool {
    is_link(fragment) || crate::lessons::lesson_at(fragment).is_some()
}

fn is_link(fragment: &str) -> bool {
    matches!(fragment.as_bytes(), [b'v', b'0'..=b'9', ..])
}

fn follow_address(app: &App) {
    if let Some(store) = app.host().store() {
        let app = app.clone();
        spawn_local(async move { _ = open_addressed(&app, &store, false).await });
    }
}

/// Opens the link in the address, or else the workspace that this tab had there, or else, `or_latest`, the last one used.
async fn open_addressed(app: &App, store: &Store, or_latest: bool) -> bool {
    let fragment = app.host().fragment();
    match crate::lessons::lesson_at(&fragment) {
        Some(Ok(lesson)) => {
            app.open_contents(with_clock(lesson), Origin::Address);
            return true;
        }
        Some(Err(reason)) => app.tell(reason),
        None => {}
    }
    match is_link(&fragment).then(|| Saved::from_link(&fragment)) {
        Some(Ok(mut saved)) => {
            if saved.name.is_empty() {
                saved.name = "From a link".into();
            }
            // Whoever follows a link can see, change and cancel all that it runs.
            app.open_contents(with_clock(saved.with_setup_shown()), Origin::Address);
            return true;
        }
        Some(Err(reason)) => app.tell(format!("This link cannot be opened. {reason}")),
        None => {}
    }
    let (id, shown) =
        (app.host().remembered(), app.state().workspace.slots.last().map(|slot| slot.id.borrow().clone()));
    let entries = store.list().await.unwrap_or_else(|reason| {
        app.tell(format!("Saved workspaces cannot be read. {reason}"));
        Vec::new()
    });
    let entry = entries.iter().find(|entry| Some(entry.id()) == id).or(entries.first().filter(|_| or_latest));
    match entry.filter(|entry| Some(entry.id()) != shown) {
        Some(entry) => open_entry(app, store, entry).await,
        None => {
            shown.inspect(|id| app.host().remember(id, !is_ours(&fragment)));
            false
        }
    }
}

async fn open_entry(app: &App, store: &Store, entry: &Entry) -> bool {
    let contents = store.read(entry).await;
    let opened =
        contents.map(|contents| app.open_contents(contents, Origin::Store { id: entry.id(), key: entry.key() }));
    opened.map_err(|reason| app.tell(format!("“{}” cannot be opened. {reason}", entry.name()))).is_ok()
}

fn with_clock(saved: Saved) -> Contents {
    let setup = if saved.setup.contains("mergescope_clock") { saved.setup } else { starting_now(&saved.setup) };
    let document = Saved { setup, ..saved };
    // Through a document, which has one kind of line break and no more steps than there are.
    Contents { saved: Saved::new(&document.name, &document.document(), document.frame), files: Rc::default() }
}
