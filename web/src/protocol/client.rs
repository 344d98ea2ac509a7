//! The page's end of the line. It holds all that is needed to bring a new engine to where a dead one was.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use gloo_timers::callback::Timeout;
use mergescope_engine::inspect::scene::Scene;
use mergescope_engine::inspect::script::Document;
use mergescope_engine::inspect::workspace::{Crash, Run, RunProgress};
use wasm_bindgen::prelude::*;
use yew::Callback;

use super::{Answer, AnyQuestion, Askable, Reply, Request, decode, encode};
use crate::app::{Connection, Host};
use crate::keep::ImportedFile;

/// An engine that has not obeyed Cancel by then is replaced.
const CANCEL_PATIENCE_MILLISECONDS: u32 = 1500;
/// Crashes in a row, with no scene between them, after which another start is pointless.
const MAX_RESTARTS: u32 = 4;
/// A file passes through the page's memory, which never shrinks, in pieces of this size.
const FILE_PIECE_BYTES: u32 = 1 << 20;

pub enum Event {
    Progress(RunProgress),
    /// The end of the latest run.
    Scene {
        scene: Scene,
        cancelled: bool,
    },
    Trouble(String),
}

pub struct Client {
    me: Weak<Self>,
    host: Host,
    events: Callback<Event>,
    connection: RefCell<Option<Connection>>,
    last_id: Cell<u32>,
    document: RefCell<Document>,
    files: RefCell<Vec<ImportedFile>>,
    /// Those that the present engine has.
    sent_files: RefCell<Vec<ImportedFile>>,
    run: RefCell<Option<RunUnderWay>>,
    questions: RefCell<Vec<(u32, Recipient)>>,
    crashes: RefCell<Vec<Crash>>,
    restarts: Cell<u32>,
}

/// A question that is still being worked on. Dropping this withdraws it.
pub struct Pending {
    client: Weak<Client>,
    id: u32,
}

/// What the glue calls when the engine speaks or dies.
#[wasm_bindgen]
pub struct EngineListener(Weak<Client>);

type Recipient = Box<dyn FnOnce(Result<Vec<u8>, String>)>;

struct RunUnderWay {
    id: u32,
    step: Option<usize>,
    /// Set once the run has been cancelled.
    patience: Option<Timeout>,
    /// The page already shows this scene, and only the engine has to catch up.
    silent: bool,
}

impl Client {
    pub fn new(host: Host, events: Callback<Event>) -> Rc<Self> {
        let client = Rc::new_cyclic(|me| Self {
            me: me.clone(),
            host,
            events,
            connection: RefCell::default(),
            last_id: Cell::default(),
            document: RefCell::default(),
            files: RefCell::default(),
            sent_files: RefCell::default(),
            run: RefCell::default(),
            questions: RefCell::default(),
            crashes: RefCell::default(),
            restarts: Cell::default(),
        });
        client.connect();
        client
    }

    pub fn run(&self, document: &Document, files: Vec<ImportedFile>) {
        if self.connection.borrow().is_none() {
            self.restarts.set(0);
            self.connect();
        }
        self.document.replace(document.clone());
        self.files.replace(files);
        self.send_run(false);
    }

    pub fn cancel(&self) {
        let me = self.me.clone();
        if let Some(run) = self.run.borrow_mut().as_mut() {
            let give_up = move || me.upgrade().map_or((), |client| client.abandon_step());
            run.patience.get_or_insert_with(|| Timeout::new(CANCEL_PATIENCE_MILLISECONDS, give_up));
        }
        self.send(&Request::Cancel);
    }

    pub fn ask<Q: Askable>(&self, question: Q, then: impl FnOnce(Answer<Q>) + 'static) -> Pending {
        self.ask_any(question.into(), Box::new(|answer| then(answer.map(|bytes| decode(&bytes)))))
    }

    pub fn close(&self) {
        if let Some(connection) = self.connection.take() {
            connection.close();
        }
    }

    fn ask_any(&self, question: AnyQuestion, recipient: Recipient) -> Pending {
        let id = self.next_id();
        self.questions.borrow_mut().push((id, recipient));
        self.send(&Request::Ask { id, question });
        Pending { client: self.me.clone(), id }
    }

    fn connect(&self) {
        self.close();
        self.sent_files.take();
        self.connection.replace(Some(self.host.connect(EngineListener(self.me.clone()))));
    }

    fn send_files(&self) {
        let files = self.files.borrow();
        let sent = self.sent_files.replace(files.clone());
        for file in sent.iter().filter(|file| !files.contains(file)) {
            self.send(&Request::RemoveFile(file.name.clone()));
        }
        for ImportedFile { name, bytes, .. } in files.iter().filter(|file| !sent.contains(file)) {
            for start in (0..bytes.length()).step_by(FILE_PIECE_BYTES as usize) {
                let piece = bytes.subarray(start, start + FILE_PIECE_BYTES).to_vec();
                self.send_bytes([encode(&Request::FilePiece { length: bytes.length() }), piece].concat());
            }
            self.send(&Request::AddFile(name.clone()));
        }
    }

    fn send_run(&self, silent: bool) {
        self.send_files();
        let id = self.next_id();
        let run = Run::new(&self.document.borrow(), self.crashes.borrow().clone());
        self.run.replace(Some(RunUnderWay { id, step: None, patience: None, silent }));
        self.send(&Request::Run { id, run });
    }

    fn receive(&self, reply: Reply) {
        match reply {
            Reply::Progress(progress) => {
                if let Some(run) = self.run.borrow_mut().as_mut() {
                    run.step = Some(progress.step);
                }
                self.events.emit(Event::Progress(progress));
            }
            Reply::Scene { id, scene } => {
                let Some(run) = self.run.borrow_mut().take_if(|run| run.id == id) else { return };
                self.restarts.set(0);
                self.document.replace_with(|document| document.at(scene.position));
                if !run.silent {
                    self.events.emit(Event::Scene { scene, cancelled: run.patience.is_some() });
                }
            }
            Reply::Answer { id, answer } => {
                if let Some(recipient) = self.take_recipient(id) {
                    recipient(answer);
                }
            }
        }
    }

    /// Starts a new engine, and has it replay all but the step that the old one is stuck in.
    fn abandon_step(&self) {
        let Some(stuck) = self.run.take() else { return };
        self.document.replace_with(|document| document.at(stuck.step.unwrap_or_default()));
        self.restart("The work was cancelled", false);
        if let Some(run) = self.run.borrow_mut().as_mut() {
            run.patience = stuck.patience;
        }
    }

    fn recover(&self, reason: &str) {
        if self.restarts.replace(self.restarts.get() + 1) >= MAX_RESTARTS {
            self.close();
            return self
                .events
                .emit(Event::Trouble(format!("The engine keeps stopping: {reason}. Your script is intact.")));
        }
        let run = self.run.take().filter(|run| !run.silent);
        if let Some(run) = &run {
            let document = self.document.borrow();
            let culprit = run.step.or(document.position().checked_sub(1));
            self.crashes.borrow_mut().extend(culprit.and_then(|step| Crash::new(&document.script, step, reason)));
        }
        self.restart(&format!("The engine stopped while working this out, and was restarted: {reason}"), run.is_none());
    }

    fn restart(&self, excuse: &str, silent: bool) {
        self.connect();
        self.send_run(silent);
        for (_, recipient) in self.questions.take() {
            recipient(Err(excuse.to_owned()));
        }
    }

    fn take_recipient(&self, id: u32) -> Option<Recipient> {
        let mut questions = self.questions.borrow_mut();
        let index = questions.iter().position(|(other, _)| *other == id)?;
        Some(questions.swap_remove(index).1)
    }

    fn next_id(&self) -> u32 {
        self.last_id.update(|id| id.wrapping_add(1));
        self.last_id.get()
    }

    fn send(&self, request: &Request) {
        self.send_bytes(encode(request));
    }

    fn send_bytes(&self, message: Vec<u8>) {
        if let Some(connection) = &*self.connection.borrow() {
            connection.send(message);
        }
    }
}

#[wasm_bindgen]
impl EngineListener {
    pub fn receive(&self, message: &[u8]) {
        if let Some(client) = self.0.upgrade() {
            client.receive(decode(message));
        }
    }

    pub fn died(&self, reason: &str) {
        if let Some(client) = self.0.upgrade() {
            client.recover(reason);
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        if let Some(client) = self.client.upgrade()
            && client.take_recipient(self.id).is_some()
        {
            client.send(&Request::Forget { id: self.id });
        }
    }
}
