//! Runs a document, and keeps the database after each step so that going back costs nothing.

mod moment;
#[cfg(test)]
mod properties;
mod record;
#[cfg(test)]
pub(super) mod tests;

use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

pub use moment::Moment;
pub use record::Record;

use super::scene::Scene;
use super::script::{Document, Script};
use crate::database::{Database, Outcome};
use crate::error;
use crate::error::{Code, Error};
use crate::formats::file::{Files, files_named};
use crate::runtime::{Progress, memory};
use record::{Task, Watch};

/// Above this much memory in use, snapshots are dropped, to be rebuilt by replay if they are wanted again.
const MEMORY_BUDGET: u64 = memory::LIMIT / 3;

/// So many steps before the one that has just run keep their snapshots, however many parts those list.
const RECENT_SNAPSHOTS: usize = 16;

pub struct Workspace {
    /// Milliseconds from any fixed start. Only reports use it, never a result.
    stopwatch: fn() -> f64,
    budget: u64,
    script: Rc<Script>,
    files: Files,
    /// What each step must do, by position: the set-up comes first.
    tasks: Vec<Task>,
    /// What the tasks that have run left.
    records: Vec<Rc<Record>>,
    target: usize,
    running: Option<Running>,
    shown: Rc<Moment>,
}

crate::plain_data! {
    /// A document, and the steps in it that must not be tried again.
    pub struct Run {
        setup: String,
        script: String,
        position: usize,
        crashes: Vec<Crash>,
    }

    /// A step that killed an earlier engine.
    pub struct Crash {
        /// The script up to the end of the step: with any change to that, it deserves another try.
        history: String,
        reason: String,
    }

    #[derive(Copy, Default)]
    pub struct RunProgress {
        /// The index of the step under way.
        pub step: usize,
        pub work: Progress,
    }
}

struct Running {
    position: usize,
    started: f64,
    watch: Rc<Watch>,
    future: Pin<Box<dyn Future<Output = (Database, Outcome)>>>,
}

impl Workspace {
    pub fn new(stopwatch: fn() -> f64) -> Self {
        Self {
            stopwatch,
            budget: MEMORY_BUDGET,
            script: Rc::default(),
            files: Files::default(),
            tasks: Vec::new(),
            records: Vec::new(),
            target: 0,
            running: None,
            shown: Rc::default(),
        }
    }

    /// Heads for a document's position, keeping every step up to the first that has changed.
    pub fn start(&mut self, run: Run) {
        let script = Script::new(run.script);
        let tasks = Task::all(&run.setup, &script, &run.crashes);
        let unchanged = tasks.iter().zip(&self.tasks).take_while(|(new, old)| new == old).count();
        self.records.truncate(unchanged);
        (self.script, self.tasks) = (Rc::new(script), tasks);
        let blocked = (0..self.records.len()).find(|&position| self.stops_at(position));
        self.target = run.position.min(self.script.steps().len()).min(blocked.unwrap_or(usize::MAX));
        let next = self.next_position();
        self.running.take_if(|running| running.position >= unchanged || Some(running.position) != next);
    }

    /// Adds, replaces or, without bytes, removes a file. Call `start` next: the steps that name it run again.
    pub fn set_file(&mut self, name: &str, bytes: Option<Vec<u8>>) {
        match bytes {
            Some(bytes) => self.files.insert(name, bytes),
            None => self.files.remove(name),
        }
        let names_it = |sql: &String| files_named(sql).iter().any(|named| named == name);
        let first_reader = self.records.iter().position(|record| record.statements().iter().any(names_it));
        self.records.truncate(first_reader.unwrap_or(usize::MAX));
        self.running = None;
        for record in &self.records {
            if let Some(mut outcome) = record.outcome().map(Rc::unwrap_or_clone) {
                outcome.database.files = self.files.clone();
                record.keep(outcome);
            }
        }
    }

    /// Drops the step under way, and settles for the last one that is done.
    pub fn cancel(&mut self) {
        if let Some(position) = self.next_position().filter(|&position| position > 0) {
            (self.target, self.running) = (position - 1, None);
        }
    }

    /// What is being worked on, or nothing once the run has arrived.
    pub fn progress(&self) -> Option<RunProgress> {
        let work = self.running.as_ref().map(|running| running.watch.progress.get()).unwrap_or_default();
        self.next_position().map(|position| RunProgress { step: position.saturating_sub(1), work })
    }

    /// Does a few milliseconds of work.
    pub fn work(&mut self) {
        let Some(position) = self.next_position() else { return };
        let mut running = self.running.take().unwrap_or_else(|| self.begin(position));
        let Poll::Ready((before, outcome)) = running.future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        else {
            self.running = Some(running);
            return;
        };
        // History must not decide a result, so a step that found no room gets all that there is.
        let wants_room = outcome.result.as_ref().is_err_and(|error| error.code() == Code::MemoryLimitExceeded);
        if wants_room && position > 0 && self.drop_snapshots(position - 1, 0) {
            return;
        }
        if let Some(record) = self.records.get(position) {
            record.keep(outcome);
        } else {
            let (task, elapsed) = (self.tasks[position].clone(), (self.stopwatch)() - running.started);
            self.records.push(Rc::new(Record::new(
                task,
                &running.watch,
                self.records.last().map(Rc::as_ref),
                &before,
                outcome,
                elapsed,
            )));
        }
        if self.stops_at(position) {
            self.target = position;
        }
        if let Some(passed) = position.checked_sub(RECENT_SNAPSHOTS)
            && !passed.is_multiple_of(self.records[passed].snapshot_spacing)
        {
            self.records[passed].forget();
        }
        self.drop_snapshots(position, self.budget);
    }

    /// Puts the step at which the run has arrived on show.
    pub fn show(&mut self) -> Scene {
        if let Some(outcome) = self.records.get(self.target).and_then(|record| record.outcome()) {
            self.shown = Rc::new(Moment::new(self.script.clone(), self.records.clone(), self.target, outcome));
        }
        Scene::of(&self.shown)
    }

    pub fn moment(&self) -> Rc<Moment> {
        self.shown.clone()
    }

    /// The position to work out next: the one after the last snapshot before the target.
    fn next_position(&self) -> Option<usize> {
        let known = &self.records[..self.records.len().min(self.target + 1)];
        let next = known.iter().rposition(|record| record.outcome().is_some()).map_or(0, |position| position + 1);
        (next <= self.target && next < self.tasks.len()).then_some(next)
    }

    fn begin(&self, position: usize) -> Running {
        let previous = position.checked_sub(1).and_then(|previous| self.records[previous].outcome());
        let before = previous.map_or_else(|| Database::with_files(self.files.clone()), |it| it.database.clone());
        let (task, watch) = (self.tasks[position].clone(), Rc::new(Watch::default()));
        let watched = watch.clone();
        let future = Box::pin(async move { (before.clone(), task.run(before, &watched).await) });
        Running { position, started: (self.stopwatch)(), watch, future }
    }

    fn stops_at(&self, position: usize) -> bool {
        let step = position.checked_sub(1).and_then(|index| self.script.steps().get(index));
        self.records[position].error.is_some() && !step.is_some_and(|step| step.expected_to_fail)
    }

    /// Drops snapshots, those ahead of `current` and then the oldest, until memory is within `budget`. Says whether it
    /// dropped any. Steps that only added parts share them all with `current`, so dropping those would free nothing.
    fn drop_snapshots(&self, current: usize, budget: u64) -> bool {
        if memory::used() < budget {
            return false;
        }
        let dropped_traces = self.records.iter().filter(|record| record.ledger.forget()).count() > 0;
        let last_useful = self.records[..=current].iter().rposition(|record| record.leaves_garbage).unwrap_or_default();
        let (ahead, behind) = (current + 1..self.records.len(), 1..current.min(last_useful + 1));
        let candidates = ahead.rev().chain(behind).take_while(|_| memory::used() >= budget);
        candidates.filter(|&position| self.records[position].forget()).count() > 0 || dropped_traces
    }
}

impl Run {
    pub fn new(document: &Document, crashes: Vec<Crash>) -> Self {
        let (setup, script) = (document.setup.to_string(), document.script.text().to_owned());
        Self { setup, script, position: document.position(), crashes }
    }
}

impl Crash {
    pub fn new(script: &Script, step: usize, reason: &str) -> Option<Self> {
        Some(Self {
            history: script.text()[..script.steps().get(step)?.range.end].to_owned(),
            reason: reason.to_owned(),
        })
    }

    fn error(&self) -> Error {
        if self.reason.contains(memory::EXHAUSTED) {
            return error!(MemoryLimitExceeded, "{}", memory::EXHAUSTED);
        }
        error!(LogicalError, "Mergescope crashed on this statement, and has replayed all before it: {}", self.reason)
    }
}
