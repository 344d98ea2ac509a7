//! Writes each change to the store at once, and holds on to whatever the store has not taken.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::store::{Contents, Store, new_key};
use super::{follow_address, is_ours};
use crate::app::{App, use_app, use_select};

/// One workspace that this tab has had open.
pub struct Slot {
    pub id: RefCell<String>,
    pub latest: RefCell<Contents>,
    /// What needs no saving: the stored version, or a link or example that has not been changed.
    safe: RefCell<Option<Contents>>,
    /// The key of the stored version.
    key: RefCell<Option<String>>,
    is_writing: Cell<bool>,
    pub failure: RefCell<Option<String>>,
}

/// Where a workspace comes from.
pub enum Origin {
    Store {
        id: String,
        key: String,
    },
    /// A link or the example, which is saved only once it has been changed.
    Address,
    /// An empty script, likewise.
    Blank,
    New,
}

#[derive(Clone, Default, PartialEq)]
pub enum Status {
    #[default]
    Unchanged,
    Saved,
    Failed(String),
}

/// Draws nothing. It saves whatever changes, and follows the address.
#[component]
pub fn Autosave() -> Html {
    let app = use_app();
    let watched = use_select(|state| {
        let workspace = &state.workspace;
        (state.document.clone(), state.frame.index, workspace.name.clone(), workspace.files.clone(), workspace.opened)
    });
    let saver = app.clone();
    use_effect_with(watched, move |_| save(&saver));
    use_effect_with((), move |()| {
        let (leaving, following) = (app.clone(), app);
        let listeners = web_sys::window().map(|window| {
            let options = EventListenerOptions::enable_prevent_default();
            [
                EventListener::new_with_options(&window, "beforeunload", options, move |event| {
                    if leaving.state().workspace.slots.iter().any(|slot| slot.is_at_risk()) {
                        event.prevent_default();
                    }
                }),
                EventListener::new(&window, "hashchange", move |_| follow_address(&following)),
            ]
        });
        move || drop(listeners)
    });
    Html::default()
}

/// Hands the workspace on show to its slot, and tries again for any that the store has refused.
pub fn save(app: &App) {
    let Some(store) = app.host().store() else { return };
    let (contents, slots) = (app.state().contents(), app.state().workspace.slots.clone());
    let Some(current) = slots.last() else { return };
    let old = current.latest.replace(contents);
    let latest = current.latest.borrow().saved.clone();
    if current.key.borrow().is_some() && (old.saved.step, old.saved.frame) != (latest.step, latest.frame) {
        store.set_place(&current.id.borrow(), latest.step, latest.frame);
    }
    for slot in slots.into_iter().filter(|slot| slot.is_at_risk() && !slot.is_writing.replace(true)) {
        spawn_local(slot.write_until_safe(app.clone(), store.clone()));
    }
}

impl Slot {
    pub fn new(contents: Contents, origin: Origin) -> Self {
        let safe = Some(contents.clone()).filter(|_| !matches!(origin, Origin::New));
        let (id, key) = if let Origin::Store { id, key } = origin { (id, Some(key)) } else { (new_key(), None) };
        Self {
            id: id.into(),
            latest: contents.into(),
            safe: safe.into(),
            key: key.into(),
            is_writing: Cell::new(false),
            failure: RefCell::default(),
        }
    }

    /// Whether closing the tab would lose anything.
    pub fn is_at_risk(&self) -> bool {
        self.safe.borrow().as_ref().is_none_or(|safe| safe.differ(&self.latest.borrow()))
    }

    pub fn key(&self) -> Option<String> {
        self.key.borrow().clone()
    }

    pub fn status(&self) -> Status {
        match self.failure.borrow().clone().filter(|_| self.is_at_risk()) {
            Some(reason) => Status::Failed(reason),
            None if self.key.borrow().is_some() => Status::Saved,
            None => Status::Unchanged,
        }
    }

    async fn write_until_safe(self: Rc<Self>, app: App, store: Store) {
        let (had_failed, was_stored) = (self.failure.take().is_some(), self.key.borrow().is_some());
        while self.is_at_risk() && self.failure.borrow().is_none() {
            self.failure.replace(self.write(&app, &store).await.err());
        }
        self.is_writing.set(false);
        if let Some(reason) = self.failure.borrow().clone().filter(|_| !had_failed) {
            app.tell(format!(
                "Your work is not being saved. {reason} It lasts until you close this tab: keep it with Save as .sql."
            ));
        }
        if self.is_on_show(&app) {
            // From now on a reload must bring back the work, and not the link that it began as.
            if !was_stored && self.key.borrow().is_some() && is_ours(&app.host().fragment()) {
                app.host().remember(&self.id.borrow(), false);
            }
            app.update(|state| state.workspace.status = self.status());
        }
    }

    async fn write(self: &Rc<Self>, app: &App, store: &Store) -> Result<(), String> {
        let (contents, id, key) = (self.latest.borrow().clone(), self.id.borrow().clone(), new_key());
        let stored = self.safe.borrow().as_ref().filter(|_| self.key.borrow().is_some()).map(|safe| safe.files.clone());
        let is_successor = store.write((&id, &key), &contents, self.key(), &stored.unwrap_or_default()).await?;
        store.set_place(&id, self.latest.borrow().saved.step, self.latest.borrow().saved.frame);
        self.key.replace(Some(key));
        self.safe.replace(Some(contents).filter(|_| is_successor));
        if !is_successor {
            self.become_copy(app);
        }
        Ok(())
    }

    /// Another tab has changed or deleted this workspace, so this tab's version goes on as one of its own.
    fn become_copy(self: &Rc<Self>, app: &App) {
        let name = self.latest.borrow().saved.name.clone();
        let copy = format!("{name} (copy)");
        self.id.replace(new_key());
        self.latest.borrow_mut().saved.name = copy.clone();
        app.tell(format!("Another tab changed or deleted “{name}”. Your changes here are saved as “{copy}”."));
        if self.is_on_show(app) {
            app.host().remember(&self.id.borrow(), false);
            app.update(|state| state.workspace.name = copy);
        }
    }

    fn is_on_show(self: &Rc<Self>, app: &App) -> bool {
        app.state().workspace.slots.last().is_some_and(|slot| Rc::ptr_eq(slot, self))
    }
}
