//! One step: what it must do, and what is remembered of it.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use super::Crash;
use crate::database::{Database, Event, Outcome, TableId};
use crate::error;
use crate::error::Error;
use crate::inspect::lineage::Ledger;
use crate::inspect::report::Account;
use crate::inspect::scene::StepKind;
use crate::inspect::script::Script;
use crate::runtime::Progress;
use crate::sql::split_script;

/// A result above this size is worth dropping when memory is short.
const LARGE_RESULT_BYTES: u64 = 1 << 20;
/// A snapshot lists every active part. Those that are kept list at most this many for each step, so that history does
/// not grow with the square of a script's length.
const LISTED_PARTS_PER_STEP: usize = 1024;
/// A step that handles fewer rows and parts is quick to run again.
const FEW_ROWS: u64 = 10_000;
const FEW_PARTS: usize = 16;

#[derive(Clone, PartialEq)]
pub(super) struct Task {
    statements: Rc<[String]>,
    /// Why it is not to be run, if it has crashed an engine or the script is too large.
    refusal: Option<Error>,
}

/// How far a task has got.
#[derive(Default)]
pub(super) struct Watch {
    pub statements_started: Cell<u32>,
    pub progress: Cell<Progress>,
}

pub struct Record {
    task: Task,
    pub account: Account,
    pub error: Option<Error>,
    /// How many of its statements succeeded.
    pub succeeded: usize,
    /// How many statements the database has run, up to and with this step.
    pub statements_run: u32,
    /// The tables and views that it changed, ran or read.
    pub touched: Vec<TableId>,
    pub ledger: Ledger,
    pub milliseconds: f64,
    /// Whether it, or the steps before it, may hold memory that later steps do not share.
    pub(super) leaves_garbage: bool,
    /// Of steps like this one, one in so many keeps its snapshot.
    pub(super) snapshot_spacing: usize,
    outcome: RefCell<Option<Rc<Outcome>>>,
}

impl Task {
    /// The set-up's task, and then one for each step.
    pub fn all(setup: &str, script: &Script, crashes: &[Crash]) -> Vec<Self> {
        let statements =
            |text: &str, spans: &[error::Span]| spans.iter().map(|span| text[span.range()].to_owned()).collect();
        let too_large = script.check_size().err();
        let steps = script.steps().iter().map(|step| {
            let crash = crashes.iter().find(|crash| crash.history == script.text()[..step.range.end]);
            Self {
                statements: statements(script.text(), &step.statements),
                refusal: too_large.clone().or(crash.map(Crash::error)),
            }
        });
        [Self { statements: statements(setup, &split_script(setup)), refusal: None }].into_iter().chain(steps).collect()
    }

    /// Runs the statements up to the first that fails. The outcome is the last one's, with the events of them all.
    pub async fn run(&self, database: Database, watch: &Watch) -> Outcome {
        let mut outcome = Outcome { database, result: Ok(None), events: Vec::new(), progress: Progress::default() };
        if let Some(refusal) = &self.refusal {
            return Outcome { result: Err(refusal.clone()), ..outcome };
        }
        for sql in self.statements.iter() {
            watch.statements_started.update(|count| count + 1);
            let mut job = outcome.database.start(sql);
            let step = |_: &mut std::task::Context| {
                let done = job.step();
                watch.progress.set(job.progress());
                done.map_or(Poll::Pending, Poll::Ready)
            };
            let mut next = poll_fn(step).await;
            next.events.splice(0..0, outcome.events);
            outcome = next;
            if outcome.result.is_err() {
                break;
            }
        }
        outcome
    }
}

impl Record {
    pub(super) fn new(
        task: Task,
        watch: &Watch,
        previous: Option<&Record>,
        before: &Database,
        outcome: Outcome,
        milliseconds: f64,
    ) -> Self {
        let after = &outcome.database;
        let changed = after.tables().filter(|table| !before.table(&table.id).is_ok_and(|old| Rc::ptr_eq(old, table)));
        let touched =
            changed.map(|table| table.id.clone()).chain(outcome.reads().map(|read| read.table.clone())).collect();
        let (ledger, listed) =
            (Ledger::of(&outcome), after.tables().map(|table| table.parts.active.len()).sum::<usize>());
        let is_quick = ledger.cost + ledger.rows_written < FEW_ROWS && ledger.entries.len() < FEW_PARTS;
        let ran = watch.statements_started.get();
        let statements_run = previous.map_or(0, |record| record.statements_run) + ran;
        let error = outcome.result.as_ref().err().cloned();
        let account = Account::of(task.statements.first().map_or("", String::as_str), before, &outcome);
        Self {
            succeeded: ran.saturating_sub(error.is_some().into()) as usize,
            leaves_garbage: leaves_garbage(&account, &outcome),
            snapshot_spacing: if is_quick { listed.div_ceil(LISTED_PARTS_PER_STEP).next_power_of_two() } else { 1 },
            ledger,
            outcome: RefCell::new(Some(Rc::new(outcome))),
            task,
            account,
            error,
            statements_run,
            touched,
            milliseconds,
        }
    }

    pub fn statements(&self) -> &[String] {
        &self.task.statements
    }

    /// Nothing if it has been dropped to save memory.
    pub fn outcome(&self) -> Option<Rc<Outcome>> {
        self.outcome.borrow().clone()
    }

    /// Runs the step again on the database before it.
    pub async fn replay(&self, before: Database) -> Outcome {
        self.task.run(before, &Watch::default()).await
    }

    pub(super) fn keep(&self, outcome: Outcome) {
        self.outcome.replace(Some(Rc::new(outcome)));
    }

    /// Says whether there was a snapshot to drop.
    pub(super) fn forget(&self) -> bool {
        self.outcome.take().is_some()
    }
}

fn leaves_garbage(account: &Account, outcome: &Outcome) -> bool {
    let retires = |event: &Event| matches!(event, Event::Parts { retired, .. } if !retired.is_empty());
    match &outcome.result {
        Ok(Some(rows)) => rows.blocks.iter().map(|block| block.memory_bytes()).sum::<u64>() > LARGE_RESULT_BYTES,
        Ok(None) if account.summary.kind == StepKind::Change => true,
        _ => outcome.events.iter().any(retires),
    }
}
