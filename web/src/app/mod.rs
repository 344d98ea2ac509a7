//! The page's state, and the few things that can be done to it. Features build their own actions from these.

mod hooks;
mod host;
mod root;
mod shell;
mod state;

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use gloo_timers::callback::{Interval, Timeout};
use mergescope_engine::inspect::scene::Scene;
use mergescope_engine::inspect::script::{Document, Edit};
use mergescope_engine::inspect::workspace::RunProgress;
use yew::Callback;
use yew::platform::pinned::oneshot;

pub use hooks::{use_answer, use_app, use_select};
pub use host::{Connection, Host, Page};
pub use state::{Frame, Notice, State};

use crate::panel::Panel;
use crate::protocol::{Answer, Askable, Client, Event, Pending};

/// The pause in typing after which an edit is replayed.
const TYPING_MILLISECONDS: u32 = 600;
/// How long a run takes before its progress is shown, and how often that is redrawn.
const PROGRESS_MILLISECONDS: u32 = 200;

/// A cheap handle to one element's state and engine.
#[derive(Clone)]
pub struct App(Rc<Shared>);

struct Shared {
    host: Host,
    client: Rc<Client>,
    state: RefCell<State>,
    subscribers: RefCell<Vec<Weak<hooks::Subscriber>>>,
    typing: Cell<Option<Timeout>>,
    /// The part of the script behind the scene on show.
    shown: RefCell<String>,
    /// The engine's latest word on the run. A timer draws it, since an engine that is stuck says nothing.
    progress: Cell<RunProgress>,
    progress_timer: Cell<Option<Interval>>,
}

impl App {
    fn new(host: Host) -> Self {
        Self(Rc::new_cyclic(|me: &Weak<Shared>| {
            let me = me.clone();
            let events = Callback::from(move |event| me.upgrade().map_or((), |shared| Self(shared).hear(event)));
            Shared {
                client: Client::new(host.clone(), events),
                host,
                state: RefCell::default(),
                subscribers: RefCell::default(),
                typing: Cell::default(),
                shown: RefCell::default(),
                progress: Cell::default(),
                progress_timer: Cell::default(),
            }
        }))
    }

    pub fn host(&self) -> &Host {
        &self.0.host
    }

    /// For event handlers. Components read through [`use_select`], so that they are redrawn.
    pub fn state(&self) -> Ref<'_, State> {
        self.0.state.borrow()
    }

    pub fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.0.state.borrow_mut());
        self.notify();
    }

    /// An event handler that ignores its event.
    pub fn on<E>(&self, action: impl Fn(&App) + 'static) -> Callback<E> {
        self.on_event(move |app, _| action(app))
    }

    pub fn on_event<E>(&self, action: impl Fn(&App, E) + 'static) -> Callback<E> {
        let app = self.clone();
        Callback::from(move |event| action(&app, event))
    }

    /// Makes this the document, and runs it. Every change to the database comes through here.
    pub fn open(&self, document: Document) {
        self.0.typing.take();
        let app = self.clone();
        let draw_progress = move || app.update(|state| state.progress = Some(app.0.progress.get()));
        self.0.progress_timer.set(Some(Interval::new(PROGRESS_MILLISECONDS, draw_progress)));
        self.0.progress.set(RunProgress { step: document.position().saturating_sub(1), ..RunProgress::default() });
        let files = self.state().files();
        self.0.client.run(&document, files);
        self.update(|state| (state.document, state.settled) = (document, false));
    }

    pub fn change(&self, change: impl FnOnce(&Document) -> Document) {
        let document = change(&self.state().document);
        if self.state().options.read_only && document.script != self.state().document.script {
            return self.tell("This figure is read-only. To change it, open it in the playground.".into());
        }
        self.open(document);
    }

    /// Like [`App::open`], with a notice that offers the present document back.
    pub fn open_undoably(&self, document: Document, text: &str) {
        let undo = Some(self.state().document.clone());
        self.open(document);
        self.update(|state| state.notice = Some(Notice { text: text.into(), undo }));
    }

    pub fn tell(&self, text: String) {
        self.update(|state| state.notice = Some(Notice { text, undo: None }));
    }

    /// Takes an edit at once, and replays it when the typing pauses.
    pub fn type_edit(&self, edit: &Edit) {
        self.update(|state| (state.document, state.settled) = (state.document.edited(edit), false));
        let app = self.clone();
        self.0.typing.set(Some(Timeout::new(TYPING_MILLISECONDS, move || app.change(Document::clone))));
    }

    pub fn go_to(&self, position: usize) {
        self.change(|document| document.at(position));
    }

    pub fn back(&self) {
        let position = self.state().position();
        self.go_to(position.saturating_sub(1));
    }

    pub fn forward(&self) {
        let position = self.state().position();
        self.go_to(position + 1);
    }

    /// Writes a click's SQL after the current step, and runs it. If the run is stuck at that step, the SQL goes before
    /// it, unless it left parts, which the click may be about.
    pub fn run_sql(&self, sql: &str) {
        let (position, is_stuck) = (self.state().position(), self.state().blocker().is_some());
        let left_parts = !self.state().scene.report.writes.is_empty();
        self.change(|document| match (is_stuck, position.checked_sub(1)) {
            (true, Some(failed)) if left_parts => document.expecting_failure_of(failed).with_statements(position, sql),
            (true, Some(failed)) => document.with_statements(failed, sql),
            _ => document.with_statements(position, sql),
        });
    }

    pub fn cancel(&self) {
        self.0.client.cancel();
    }

    pub fn show(&self, panel: Panel) {
        self.update(|state| (state.panel, state.frame) = (panel, Frame::default()));
    }

    /// Asks once. Components that draw an answer use [`use_answer`].
    pub fn ask<Q: Askable>(&self, question: Q, then: impl FnOnce(Answer<Q>) + 'static) -> Pending {
        self.0.client.ask(question, then)
    }

    /// Asks once, for a caller that waits. Dropping the future withdraws the question.
    pub fn answer<Q: Askable>(&self, question: Q) -> impl Future<Output = Answer<Q>> + use<Q> {
        let (sender, receiver) = oneshot::channel();
        let pending = self.ask(question, |answer| _ = sender.send(answer));
        async move {
            let answer = receiver.await.unwrap_or_else(|_| Err("The element was closed".into()));
            drop(pending);
            answer
        }
    }

    fn close(&self) {
        self.0.typing.take();
        self.0.progress_timer.take();
        self.0.client.close();
    }

    fn notify(&self) {
        let state = self.state();
        self.0
            .subscribers
            .borrow_mut()
            .retain(|subscriber| subscriber.upgrade().inspect(|it| it.check(&state)).is_some());
    }

    fn hear(&self, event: Event) {
        if !matches!(event, Event::Progress(_)) {
            self.0.progress_timer.take();
        }
        match event {
            Event::Progress(progress) => self.0.progress.set(progress),
            Event::Scene { scene, cancelled } => self.update(|state| self.take_scene(state, scene, cancelled)),
            Event::Trouble(text) => {
                self.update(|state| (state.notice, state.progress) = (Some(Notice { text, undo: None }), None));
            }
        }
    }

    fn take_scene(&self, state: &mut State, scene: Scene, cancelled: bool) {
        let typing = self.0.typing.take();
        state.settled = typing.is_none();
        self.0.typing.set(typing);
        if cancelled {
            state.document = state.document.at(scene.position);
            state.automatic.streaming = false;
        }
        let history = state.document.at(scene.position).text_to_run().to_owned();
        if self.0.shown.replace(history) != *self.0.shown.borrow() {
            (state.selection, state.frame) = (None, Frame::default());
            if scene.report.failure.is_some() || !state.panel.outlives_step() {
                state.panel = Panel::default();
            }
        }
        (state.scene, state.progress) = (Rc::new(state.options.narrow(scene)), None);
        state.revision += 1;
    }
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
