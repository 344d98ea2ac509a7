//! A subquery that uses columns of the query around it. It is run once for each distinct value of those columns.

use super::{Operator, Pull, Runtime, Stream, split_own};
use crate::error::Result;
use crate::types::{Block, Column, DataType, GroupIndex, Groups, Value};

/// Starts the subquery for the values of one row.
pub type Starter = Box<dyn Fn(Vec<Value>) -> Result<Stream>>;

/// The last `outer` columns of the input give way to the subquery's result: its first value, or the type's default.
pub fn correlated(input: Stream, outer: usize, result_type: DataType, start: Starter, runtime: Runtime) -> Stream {
    let (index, results) = Default::default();
    Box::new(Correlated { input, outer, result_type, start, runtime, index, results, waiting: None, running: None })
}

struct Correlated {
    input: Stream,
    outer: usize,
    result_type: DataType,
    start: Starter,
    runtime: Runtime,
    index: GroupIndex,
    /// One for each key in `index` that has been run.
    results: Vec<Value>,
    waiting: Option<(Block, Vec<Column>, Groups)>,
    running: Option<Stream>,
}

impl Operator for Correlated {
    fn pull(&mut self) -> Result<Pull> {
        if let Some(subquery) = &mut self.running {
            let first = next_block!(subquery).map(|block| block.columns[0].value(0));
            self.results.push(first.unwrap_or_else(|| self.result_type.default_value()));
            self.running = None;
        }
        let Some((block, keys, groups)) = &mut self.waiting else {
            let Some(mut block) = next_block!(self.input) else { return Ok(Pull::Done) };
            let keys = split_own(&mut block, self.outer);
            let groups = self.index.insert(&keys, block.rows);
            self.waiting = Some((block, keys, groups));
            return Ok(Pull::Busy);
        };
        if let Some(&row) = groups.first_rows.get(groups.first_rows.len() - (self.index.len() - self.results.len())) {
            self.runtime.spend(1000);
            self.running = Some((self.start)(keys.iter().map(|key| key.value(row as usize)).collect())?);
            return Ok(Pull::Busy);
        }
        let results = groups.ids.iter().map(|&group| &self.results[group as usize]);
        block.columns.push(Column::from_values(&self.result_type, results));
        Ok(self.waiting.take().map_or(Pull::Done, |waiting| Pull::Block(waiting.0)))
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        let mut totals = super::totals_without_own(&mut self.input, self.outer)?;
        totals.iter_mut().for_each(|block| block.columns.push(Column::defaults(&self.result_type, block.rows)));
        Ok(totals)
    }
}
