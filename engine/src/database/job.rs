//! A statement that is running, and what it leaves.

use std::future::Future;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::execution::Execution;
use super::{Database, Event, Read};
use crate::error::Result;
use crate::formats::{Format, Output, Statistics};
use crate::runtime::{Environment, Progress, Work, run_to_end};
use crate::types::{Block, Schema};

/// Dropping it cancels the statement, and leaves nothing changed.
pub struct Job {
    work: Rc<Work>,
    task: Pin<Box<dyn Future<Output = Outcome>>>,
}

#[derive(Debug, Clone)]
pub struct Outcome {
    /// The state after the statement. A failed INSERT may have left parts in it, as it does in ClickHouse.
    pub database: Database,
    /// `None` for a statement that has no result.
    pub result: Result<Option<Rows>>,
    pub events: Vec<Event>,
    pub progress: Progress,
}

#[derive(Debug, Clone)]
pub struct Rows {
    pub schema: Schema,
    pub blocks: Vec<Block>,
    pub totals: Option<Block>,
    pub rows_before_limit: Option<u64>,
    /// The statement's FORMAT clause.
    pub format: Option<String>,
    /// What the statement ran in, whose time zone and settings shape the text of the values.
    pub environment: Environment,
}

impl Job {
    pub(super) fn new(database: Database, sql: &str, is_traced: bool) -> Self {
        let execution = Execution::new(database, is_traced);
        Self { work: execution.environment.work.clone(), task: Box::pin(execution.run(sql.to_owned())) }
    }

    /// Does a few milliseconds of work. Gives the outcome once, when there is no more to do.
    pub fn step(&mut self) -> Option<Outcome> {
        match self.task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => Some(outcome),
            Poll::Pending => None,
        }
    }

    pub fn finish(self) -> Outcome {
        run_to_end(self.task)
    }

    pub fn progress(&self) -> Progress {
        self.work.progress()
    }
}

impl Future for Job {
    type Output = Outcome;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Outcome> {
        self.task.as_mut().poll(context)
    }
}

impl Outcome {
    pub fn reads(&self) -> impl Iterator<Item = &Read> {
        self.events.iter().filter_map(|event| if let Event::Read(read) = event { Some(read) } else { None })
    }

    /// The result as text: empty if there is none. The engine has no clock, so the caller says how long it took.
    pub fn write(&self, default_format: &str, elapsed_seconds: f64) -> Result<Vec<u8>> {
        let Some(rows) = self.result.as_ref().map_err(Clone::clone)? else { return Ok(Vec::new()) };
        let Progress { rows_read, bytes_read, .. } = self.progress;
        let statistics =
            Statistics { elapsed_seconds, rows_read, bytes_read, rows_before_limit: rows.rows_before_limit };
        let output = Output { schema: &rows.schema, blocks: &rows.blocks, totals: rows.totals.as_ref(), statistics };
        Format::named(rows.format.as_deref().unwrap_or(default_format))?.write(&output, &rows.environment)
    }
}

impl Rows {
    pub fn count(&self) -> usize {
        self.blocks.iter().map(|block| block.rows).sum()
    }
}
