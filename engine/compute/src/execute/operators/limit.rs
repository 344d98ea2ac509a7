//! `LIMIT`, `LIMIT BY` and `DISTINCT`.

use std::ops::Range;

use super::{Collector, Operator, Pieces, Pull, Runtime, Stream, split_own, totals_without_own, transform};
use crate::error::{Error, Result};
use crate::execute::steps::{Amount, Slice};
use crate::types::{Block, Column, GroupIndex};

/// The last `ties` columns of the input are the keys of `WITH TIES`.
pub fn limit(input: Stream, slice: Slice, ties: usize, runtime: Runtime) -> Stream {
    match slice.fixed() {
        Some(wanted) => Box::new(Limit { input, wanted, ties, seen: 0, last_key: None }),
        None => Box::new(RelativeLimit { input: Collector::new(input), slice, output: Pieces::default(), runtime }),
    }
}

/// The last `keys` columns of the input are the keys.
pub fn limit_by(input: Stream, keys: usize, slice: Slice) -> Result<Stream> {
    let wanted = slice.fixed().ok_or_else(|| Error::unsupported("a negative or fractional LIMIT BY"))?;
    let (mut index, mut seen) = (GroupIndex::default(), Vec::<u64>::new());
    Ok(transform(input, keys, move |block, keys| {
        let groups = index.insert(keys, block.rows);
        if wanted == (0..1) {
            return Ok(block.keep(&groups.first_rows));
        }
        seen.resize(index.len(), 0);
        let is_wanted = |&row: &u32| {
            let seen = &mut seen[groups.ids[row as usize] as usize];
            *seen += 1;
            wanted.contains(&(*seen - 1))
        };
        Ok(block.keep(&Vec::from_iter((0..block.rows as u32).filter(is_wanted))))
    }))
}

struct Limit {
    input: Stream,
    wanted: Range<u64>,
    ties: usize,
    seen: u64,
    /// The key of the last row within the limit, for as long as the rows after it tie with it.
    last_key: Option<Vec<u8>>,
}

impl Operator for Limit {
    fn pull(&mut self) -> Result<Pull> {
        if self.seen >= self.wanted.end && self.last_key.is_none() {
            return Ok(Pull::Done);
        }
        let Some(mut block) = next_block!(self.input) else { return Ok(Pull::Done) };
        let keys = split_own(&mut block, self.ties);
        let within = |row: u64| row.saturating_sub(self.seen).min(block.rows as u64) as usize;
        let (start, mut end) = (within(self.wanted.start), within(self.wanted.end));
        self.seen += block.rows as u64;
        if self.ties > 0 && start < end && self.seen >= self.wanted.end {
            self.last_key = Some(identity(&keys, end - 1));
        }
        while self.last_key.is_some() && end < block.rows {
            self.last_key.take_if(|last| *last != identity(&keys, end));
            end += usize::from(self.last_key.is_some());
        }
        Ok(block.slice(start..end).into())
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        totals_without_own(&mut self.input, self.ties)
    }
}

/// A limit that counts from the end, or is a fraction of all the rows.
struct RelativeLimit {
    input: Collector,
    slice: Slice,
    output: Pieces,
    runtime: Runtime,
}

impl Operator for RelativeLimit {
    fn pull(&mut self) -> Result<Pull> {
        if let Some(all) = next_block!(self.input) {
            let cut = |amount: Amount, rows: Range<usize>| {
                let count = match amount {
                    Amount::Rows(count) | Amount::LastRows(count) => count,
                    Amount::Fraction(fraction) => (all.rows as f64 * fraction).ceil() as u64,
                };
                let count = count.min(rows.len() as u64) as usize;
                match amount {
                    Amount::LastRows(_) => (rows.end - count..rows.end, rows.start..rows.end - count),
                    _ => (rows.start..rows.start + count, rows.start + count..rows.end),
                }
            };
            let (_, rest) = cut(self.slice.offset, 0..all.rows);
            self.output = Pieces::new(all.slice(cut(self.slice.limit, rest).0));
        }
        Ok(self.output.pull(&self.runtime))
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        self.input.input.totals()
    }
}

fn identity(keys: &[Column], row: usize) -> Vec<u8> {
    let mut identity = Vec::new();
    keys.iter().for_each(|key| key.write_identity(row, &mut identity));
    identity
}
