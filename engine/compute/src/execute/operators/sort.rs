//! `ORDER BY`. Rows that tie keep their order.

use super::{Operator, Pull, Runtime, Stream, concat, split_own, totals_without_own};
use crate::error::Result;
use crate::execute::steps::OrderKey;
use crate::runtime::memory;
use crate::types::{self, Block, Column, SortKey};

/// The last columns of the input are the keys. Under a limit, only the best rows so far are kept.
pub fn sort(input: Stream, keys: &[OrderKey], limit: Option<u64>, runtime: Runtime) -> Stream {
    let limit = limit.and_then(|limit| usize::try_from(limit).ok()).unwrap_or(usize::MAX);
    Box::new(Sort { input, keys: keys.to_vec(), limit, runtime, blocks: Vec::new(), rows: 0, sorted: None, given: 0 })
}

pub fn sort_keys(keys: &[OrderKey], columns: &[Column]) -> Vec<SortKey> {
    let key = |(key, column): (&OrderKey, &Column)| SortKey {
        column: column.clone(),
        descending: key.descending,
        nulls_first: key.nulls_first,
    };
    keys.iter().zip(columns).map(key).collect()
}

/// About what sorting takes for each row, besides the rows themselves.
pub const SORT_BYTES_PER_ROW: u64 = 32;

struct Sort {
    input: Stream,
    keys: Vec<OrderKey>,
    limit: usize,
    runtime: Runtime,
    blocks: Vec<Block>,
    rows: usize,
    sorted: Option<(Block, Vec<u32>)>,
    given: usize,
}

impl Operator for Sort {
    fn pull(&mut self) -> Result<Pull> {
        if let Some((block, order)) = &self.sorted {
            let rows = &order[self.given..];
            let rows = &rows[..rows.len().min(self.runtime.block_rows)];
            self.given += rows.len();
            self.runtime.spend(rows.len());
            return Ok(if rows.is_empty() { Pull::Done } else { Pull::Block(block.take(rows)) });
        }
        let Some(mut block) = next_block!(self.input) else {
            let mut all = concat(&std::mem::take(&mut self.blocks))?;
            if all.rows == 0 {
                return Ok(Pull::Done);
            }
            let order = self.order(&all)?;
            split_own(&mut all, self.keys.len());
            self.sorted = Some((all, order));
            return Ok(Pull::Busy);
        };
        if block.rows / 4 > self.limit {
            block = block.take(&self.order(&block)?);
        }
        self.rows = self.rows.saturating_add(block.rows);
        self.blocks.push(block);
        if self.rows / 4 > self.limit.max(1000) {
            let all = concat(&self.blocks)?;
            (self.blocks, self.rows) = (vec![all.take(&self.order(&all)?)], self.limit);
        }
        Ok(Pull::Busy)
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        totals_without_own(&mut self.input, self.keys.len())
    }
}

impl Sort {
    fn order(&self, block: &Block) -> Result<Vec<u32>> {
        memory::reserve(block.rows as u64 * SORT_BYTES_PER_ROW)?;
        let keys = sort_keys(&self.keys, &block.columns[block.columns.len() - self.keys.len()..]);
        Ok(types::sort(&keys, block.rows, self.limit.max(1)))
    }
}
