//! A watched query: run again at every step, and compared with what it gave one step earlier.
//!
//! A comment in the script marks it, so that whatever carries the script carries its watches.

mod changes;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::Question;
use super::chart::Chart;
use super::read_steps::query_in;
use super::rows::RowWindow;
use super::script::{Edit, Script};
use super::workspace::Moment;
use crate::database::{Database, Rows};
use crate::error;
use crate::error::Result;

pub const WATCH: &str = "-- watch";

crate::plain_data! {
    pub struct Watched {
        /// The index of its step.
        pub step: usize,
        pub sql: String,
    }

    /// Asks what a query gives at the step on show.
    pub struct WatchOf {
        pub sql: String,
    }

    pub struct WatchResult {
        /// The first rows, those that changed before others. Rows that are gone follow, struck out.
        pub rows: RowWindow,
        /// What this step changed, in words. Empty if nothing.
        pub change: String,
        pub chart: Option<Chart>,
    }
}

impl Question for WatchOf {
    type Answer = WatchResult;

    async fn answer(&self, moment: &Moment) -> Result<WatchResult> {
        let now = run(moment.database(), &self.sql).await?;
        let before = match moment.position.checked_sub(1) {
            Some(before) => run(&moment.database_at(before).await, &self.sql).await.ok(),
            None => None,
        };
        let (rows, change) = changes::between(before.as_ref(), &now)?;
        Ok(WatchResult { rows, change, chart: Chart::of(&now) })
    }
}

impl Script {
    pub fn watches(&self) -> Vec<Watched> {
        let watched = (0..self.steps().len()).filter(|&step| self.watch_mark(step).is_some());
        let sql = |step: usize| self.text()[self.steps()[step].statements[0].range()].to_owned();
        watched.map(|step| Watched { step, sql: sql(step) }).collect()
    }

    /// The edit that makes a step watched if it is not, and not if it is.
    pub fn toggle_watch(&self, step: usize) -> Option<Edit> {
        let start = self.steps().get(step)?.range.start;
        let is_first_on_its_line = self.text()[..start].rsplit('\n').next().is_some_and(|line| line.trim().is_empty());
        Some(match self.watch_mark(step) {
            Some(range) => Edit { range, text: String::new() },
            None => Edit::insert(start, format!("{}{WATCH}\n", if is_first_on_its_line { "" } else { "\n" })),
        })
    }

    /// The mark's line, among the comments before a step.
    fn watch_mark(&self, step: usize) -> Option<Range<usize>> {
        let mut start = step.checked_sub(1).map_or(0, |previous| self.steps()[previous].range.end);
        let mut lines = self.text()[start..self.steps()[step].range.start].split_inclusive('\n');
        lines.find_map(|line| {
            start += line.len();
            line.trim().eq_ignore_ascii_case(WATCH).then(|| start - line.len()..start)
        })
    }
}

async fn run(database: &Database, sql: &str) -> Result<Rows> {
    crate::sql::parse_statement(sql)?;
    let only_queries = || error!(BadArguments, "Only a SELECT can be watched");
    query_in(sql).ok_or_else(only_queries)?;
    database.start(sql).await.result?.ok_or_else(only_queries)
}
