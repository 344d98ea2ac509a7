//! The engine's end of the line.

use std::collections::VecDeque;
use std::task::{Context, Poll, Waker};

use js_sys::{Function, Uint8Array};
use mergescope_engine::inspect::workspace::Workspace;
use mergescope_engine::runtime::Task;
use wasm_bindgen::prelude::*;

use super::{Reply, Request, decode_start, encode};
use crate::bindings::now;

/// How long to work before listening for messages again.
const SLICE_MILLISECONDS: f64 = 8.0;
/// Questions get less, since a click may be waiting behind them.
const QUESTION_MILLISECONDS: f64 = 2.0;

#[wasm_bindgen]
pub struct Server {
    post: Function,
    workspace: Workspace,
    run: Option<u32>,
    incoming_file: Vec<u8>,
    questions: VecDeque<(u32, Task<'static, Vec<u8>>)>,
}

#[wasm_bindgen]
impl Server {
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "(message: Uint8Array) => void")] post: Function) -> Self {
        Self { post, workspace: Workspace::new(now), run: None, incoming_file: Vec::new(), questions: VecDeque::new() }
    }

    /// Takes a request. Call `work` next.
    pub fn receive(&mut self, message: &[u8]) {
        let (request, rest) = decode_start(message);
        match request {
            Request::Run { id, run } => {
                self.run = Some(id);
                self.workspace.start(run);
            }
            Request::Cancel => self.workspace.cancel(),
            // The newest question is the one that the user is waiting for.
            Request::Ask { id, question } => self.questions.push_front((id, question.answer(self.workspace.moment()))),
            Request::Forget { id } => self.questions.retain(|(other, _)| *other != id),
            Request::FilePiece { length } => {
                self.incoming_file.reserve_exact(length as usize - self.incoming_file.len());
                self.incoming_file.extend_from_slice(rest);
            }
            Request::AddFile(name) => self.set_file(&name, true),
            Request::RemoveFile(name) => self.set_file(&name, false),
        }
    }

    /// Works for a few milliseconds, and says whether there is more to do. Questions wait until `may_answer`, since
    /// their code is fetched after the first scene.
    pub fn work(&mut self, may_answer: bool) -> bool {
        self.continue_run(now() + SLICE_MILLISECONDS);
        let deadline = now() + QUESTION_MILLISECONDS;
        while may_answer && self.continue_question() && now() < deadline {}
        self.run.is_some() || (may_answer && !self.questions.is_empty())
    }

    /// Any run under way stops here, since the one that follows takes its place.
    fn set_file(&mut self, name: &str, exists: bool) {
        self.run = None;
        self.workspace.set_file(name, exists.then(|| std::mem::take(&mut self.incoming_file)));
    }

    fn continue_run(&mut self, deadline: f64) {
        let Some(id) = self.run else { return };
        let mut announced = None;
        while let Some(progress) = self.workspace.progress() {
            if announced.replace(progress.step) != Some(progress.step) {
                self.send(&Reply::Progress(progress));
            }
            if now() >= deadline {
                return;
            }
            self.workspace.work();
        }
        self.run = None;
        let scene = self.workspace.show();
        self.send(&Reply::Scene { id, scene });
    }

    /// Questions take turns, so that a slow one holds up no other.
    fn continue_question(&mut self) -> bool {
        let Some((id, mut task)) = self.questions.pop_front() else { return false };
        match task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(answer) => {
                self.send(&Reply::Answer { id, answer: answer.map_err(|error| error.message().to_owned()) });
            }
            Poll::Pending => self.questions.push_back((id, task)),
        }
        true
    }

    fn send(&self, reply: &Reply) {
        self.post.call1(&JsValue::NULL, &Uint8Array::from(&encode(reply)[..])).unwrap_throw();
    }
}
