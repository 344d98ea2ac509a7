//! How much a check may do, and the running of statements and queries against that.

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use crate::bail;
use crate::database::{Job, Outcome};
use crate::error::Result;
use crate::inspect::words;
use crate::query::{self, Catalog};
use crate::runtime::{Environment, Progress, Work};
use crate::sql::ast::Query;
use crate::types::{Block, Schema};

/// The limits of one check.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// Rows that it may read and write in all.
    pub rows: u64,
    /// Rows in one trial merge, which cannot pause.
    pub merge_rows: u64,
}

impl Budget {
    /// For the page, which checks again after every step.
    pub const INTERACTIVE: Self = Self { rows: 30_000_000, merge_rows: 200_000 };
    pub const THOROUGH: Self = Self { rows: 500_000_000, merge_rows: 20_000_000 };
}

/// What a statement counts as, in rows, however few it touches.
pub const STATEMENT_ROWS: usize = 2_000;
/// The most rows that are handled between two chances to pause.
pub const SLICE_ROWS: usize = 32_768;

pub struct Meter {
    pub budget: Budget,
    spent: Cell<u64>,
    work: Work,
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Self { budget, spent: Cell::new(0), work: Work::default() }
    }

    pub fn left(&self) -> u64 {
        self.budget.rows.saturating_sub(self.spent.get())
    }

    pub async fn spend(&self, rows: usize) -> Result<()> {
        self.charge(rows as u64)?;
        self.work.spend(rows).await
    }

    /// Gives the page a turn now and then, in work that is not counted.
    pub async fn pause(&self, rows: usize) -> Result<()> {
        self.work.spend(rows).await
    }

    /// Runs a statement. Its own failure is in the outcome.
    pub async fn run(&self, mut job: Job) -> Result<Outcome> {
        let mut charged = 0;
        let outcome = poll_fn(|_| {
            let (outcome, rows) = (job.step(), rows_of(job.progress()));
            match (self.charge(rows.saturating_sub(std::mem::replace(&mut charged, rows))), outcome) {
                (Err(error), _) => Poll::Ready(Err(error)),
                (Ok(()), outcome) => outcome.map_or(Poll::Pending, |outcome| Poll::Ready(Ok(outcome))),
            }
        })
        .await?;
        self.spend(STATEMENT_ROWS).await?;
        self.pause(charged as usize).await?;
        Ok(outcome)
    }

    pub async fn select(
        &self,
        query: &Query,
        catalog: Rc<dyn Catalog>,
        environment: &Environment,
    ) -> Result<(Schema, Vec<Block>)> {
        let environment = Environment { work: Rc::default(), ..environment.clone() };
        let mut plan = query::plan(query, catalog, &environment).await?;
        let mut blocks = Vec::new();
        while let Some(block) = plan.next().await? {
            self.spend(block.rows).await?;
            blocks.push(block);
        }
        self.spend(STATEMENT_ROWS + rows_of(environment.work.progress()) as usize).await?;
        Ok((plan.schema().clone(), blocks))
    }

    fn charge(&self, rows: u64) -> Result<()> {
        self.spent.update(|spent| spent.saturating_add(rows));
        if self.left() == 0 {
            bail!(TooManyRows, "The check stopped at its limit of {} rows of work", words::number(self.budget.rows));
        }
        Ok(())
    }
}

/// The blocks in order, cut so that none is longer than [`SLICE_ROWS`].
pub fn slices(blocks: &[Block]) -> impl Iterator<Item = Block> {
    blocks.iter().flat_map(|block| {
        (0..block.rows).step_by(SLICE_ROWS).map(|start| block.slice(start..block.rows.min(start + SLICE_ROWS)))
    })
}

pub fn row_count(blocks: &[Block]) -> usize {
    blocks.iter().map(|block| block.rows).sum()
}

fn rows_of(progress: Progress) -> u64 {
    progress.rows_read + progress.rows_written
}
