//! Follows a window's frames as rows enter and leave them, instead of reading each frame afresh.

use std::ops::Range;

use crate::error::Result;
use crate::runtime::memory;
use crate::types::{Column, ColumnBuilder, DataType, GroupIndex, SortKey, Value, sort};

/// What sorting or numbering a row takes, with room to spare.
const BYTES_PER_ROW: u64 = 48;

/// The frame in hand. Neither of its ends ever moves back.
#[derive(Default)]
struct Cursor(Range<usize>);

/// The rows of a frame in the order of their keys: a Fenwick tree that counts them by their place among all rows.
pub struct RankedFrame<'a> {
    keys: &'a [u64],
    order: Vec<u32>,
    counts: Vec<u32>,
    rows: usize,
}

impl Cursor {
    /// The rows that enter, with 1, and then those that leave, with -1.
    fn move_to(&mut self, frame: &Range<usize>) -> impl Iterator<Item = (usize, i32)> + use<> {
        let before = std::mem::replace(&mut self.0, frame.clone());
        (before.end..frame.end).map(|row| (row, 1)).chain((before.start..frame.start).map(|row| (row, -1)))
    }
}

impl RankedFrame<'_> {
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The key of this rank, counted from 0.
    pub fn key(&self, rank: usize) -> u64 {
        let (mut place, mut rest) = (0, rank as u32);
        for stride in (0..=self.counts.len().ilog2()).rev().map(|exponent| 1 << exponent) {
            if let Some(count) = self.counts.get(place + stride).filter(|&&count| count <= rest) {
                (place, rest) = (place + stride, rest - count);
            }
        }
        self.keys[self.order[place] as usize]
    }

    fn count(&mut self, place: usize, change: i32) {
        self.rows = self.rows.wrapping_add_signed(change as isize);
        let mut node = place + 1;
        while let Some(count) = self.counts.get_mut(node) {
            *count = count.wrapping_add_signed(change);
            node += 1 << node.trailing_zeros();
        }
    }
}

/// What `answer` gives for each frame. Rows whose key is `left_out` are in none.
pub fn by_rank(
    keys: &[u64],
    left_out: Option<u64>,
    frames: &[Range<usize>],
    result_type: &DataType,
    answer: &dyn Fn(&RankedFrame) -> Value,
) -> Result<Column> {
    memory::reserve(keys.len() as u64 * BYTES_PER_ROW)?;
    let order = sort(&[SortKey::ascending(keys.to_vec().into())], keys.len(), usize::MAX);
    let mut places = vec![0; keys.len()];
    order.iter().enumerate().for_each(|(place, &row)| places[row as usize] = place);
    let mut ranked = RankedFrame { keys, order, counts: vec![0; keys.len() + 1], rows: 0 };
    let (mut cursor, mut results) = (Cursor::default(), ColumnBuilder::new(result_type));
    for frame in frames {
        for (row, change) in cursor.move_to(frame).filter(|&(row, _)| Some(keys[row]) != left_out) {
            ranked.count(places[row], change);
        }
        results.push(&answer(&ranked));
        memory::reserve(0)?;
    }
    Ok(results.finish())
}

/// Whether frames only add a little to a long first one, so that a set kept from earlier frames does less work.
pub fn extend_a_long_frame(frames: &[Range<usize>]) -> bool {
    let (first, last) = (&frames[0], &frames[frames.len() - 1]);
    first.start == last.start && first.len() > 1024 + 4 * (last.end - first.end)
}

/// The number of distinct keys in each frame.
pub fn distinct_counts(keys: Column, frames: &[Range<usize>]) -> Result<Vec<u64>> {
    let rows = keys.len();
    memory::reserve(rows as u64 * BYTES_PER_ROW)?;
    let groups = GroupIndex::default().insert(&[keys], rows);
    let (mut cursor, mut held, mut distinct) = (Cursor::default(), vec![0; groups.first_rows.len()], 0);
    let count = |frame: &Range<usize>| {
        for (row, change) in cursor.move_to(frame) {
            let held = &mut held[groups.ids[row] as usize];
            distinct = distinct + u64::from(*held == 0) - u64::from(*held + change == 0);
            *held += change;
        }
        distinct
    };
    Ok(frames.iter().map(count).collect())
}
