//! Stable sorting by any columns.
//!
//! Each key column is turned into as few bits as keep its order. Rows are sorted by the first 32 of those bits, then
//! the rows that still tie by the next 32, and so on, so later columns cost nothing once the order is decided.

mod items;
mod radix;

pub use items::{first_where, sort_items};

use super::buffer::{in_ranges, in_slices};
use super::{ArrayColumn, Column, Native, Numbers, StringColumn};
use crate::{with_numbers, with_primitive};
use radix::Sorter;

#[derive(Debug, Clone)]
pub struct SortKey {
    pub column: Column,
    pub descending: bool,
    /// NULL, then NaN, before all values. Otherwise NaN, then NULL, come after them, even when descending.
    pub nulls_first: bool,
}

/// Rows in sorted order, cut into runs of equal keys.
#[derive(Debug, Clone)]
pub struct Runs {
    pub order: Vec<u32>,
    /// Where each run starts in `order`, and where the last one ends.
    pub bounds: Vec<u32>,
}

impl SortKey {
    pub fn ascending(column: Column) -> Self {
        Self { column, descending: false, nulls_first: false }
    }
}

impl Runs {
    /// A run for each of `count` groups, given the group of each row. Some may be empty.
    pub fn of_groups(groups: &[u32], count: usize) -> Self {
        let mut bounds = vec![0_u32; count + 1];
        in_slices(groups, |groups| groups.iter().for_each(|&group| bounds[group as usize + 1] += 1));
        (0..count).for_each(|group| bounds[group + 1] += bounds[group]);
        let (mut next, mut order, mut rows) = (bounds.clone(), vec![0; groups.len()], 0..);
        in_slices(groups, |groups| {
            for (&group, row) in groups.iter().zip(&mut rows) {
                order[next[group as usize] as usize] = row;
                next[group as usize] += 1;
            }
        });
        Self { order, bounds }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The rows of one run, in their original order.
    pub fn rows(&self, run: usize) -> &[u32] {
        &self.order[self.bounds[run] as usize..self.bounds[run + 1] as usize]
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.bounds.windows(2).map(|ends| &self.order[ends[0] as usize..ends[1] as usize])
    }

    /// For each original row, the number of its run. No run may be empty.
    pub fn run_of_each_row(&self) -> Vec<u32> {
        let (mut runs, mut run) = (vec![0; self.order.len()], 0);
        in_ranges(self.order.len(), &mut |places| {
            let (runs, bounds, mut current) = (&mut runs[..], &self.bounds[..], run);
            for (&row, place) in self.order[places.clone()].iter().zip(places) {
                // Counted, since a branch at the end of each short run would mostly be mispredicted.
                current += usize::from(place as u32 == bounds[current + 1]);
                runs[row as usize] = current as u32;
            }
            run = current;
        });
        runs
    }
}

/// The first `limit` rows in sorted order.
pub fn sort(keys: &[SortKey], rows: usize, limit: usize) -> Vec<u32> {
    // Under a low limit, most rows drop out sooner than their repeats could be found.
    let mut order = Packer::new(rows, limit, limit > rows / 16).sort(keys).order();
    order.truncate(limit);
    order
}

pub fn sort_into_runs(keys: &[SortKey], rows: usize) -> Runs {
    Packer::new(rows, usize::MAX, true).sort(keys).runs()
}

/// Collects the bits of the keys, and hands them to the sorter 32 at a time.
struct Packer {
    sorter: Sorter,
    pending: Vec<u32>,
    pending_bits: u32,
    /// Whether long strings may repeat, so that sorting only the distinct ones pays.
    expects_repeats: bool,
}

impl Packer {
    fn new(rows: usize, limit: usize, expects_repeats: bool) -> Self {
        Self { sorter: Sorter::new(rows, limit), pending: vec![0; rows], pending_bits: 0, expects_repeats }
    }

    fn sort(mut self, keys: &[SortKey]) -> Sorter {
        keys.iter().for_each(|key| self.add(&key.column, key));
        self.flush();
        self.sorter
    }

    fn add(&mut self, column: &Column, key: &SortKey) {
        if self.sorter.is_done() {
            return;
        }
        match column {
            Column::Constant(..) => {}
            Column::Dictionary(dictionary) if dictionary.values.len() <= dictionary.codes.len() => {
                let (ranks, count) = Self::ranks(&dictionary.values, key, false);
                self.add_bits(&dictionary.codes, bits_for(count as u64 - 1), |code| ranks[code as usize].into());
            }
            Column::Dictionary(_) => self.add(&column.plain(), key),
            Column::Numbers(numbers) => self.add_numbers(numbers, key),
            Column::Strings(strings) => self.add_strings(strings, key),
            Column::Tuple(elements, _) => elements.iter().for_each(|element| self.add(element, key)),
            Column::Nullable(nullable) => {
                let Some(a_null) = nullable.nulls.iter().position(|&null| null != 0) else {
                    return self.add(&nullable.values, key);
                };
                self.add_bits(&nullable.nulls, 1, |null| u64::from((null != 0) != key.nulls_first));
                // NULLs must tie, whatever lies beneath them.
                let rows =
                    nullable.nulls.iter().zip(0..).map(|(&null, row)| if null == 0 { row } else { a_null as u32 });
                self.add(&nullable.values.take(&Vec::from_iter(rows)), key);
            }
            Column::Array(array) => self.add_arrays(array, key),
            Column::States(_) => self.add_strings(&column.identities(), key),
        }
    }

    /// The place of each value among the distinct ones, and how many those are.
    fn ranks(values: &Column, key: &SortKey, expects_repeats: bool) -> (Vec<u32>, usize) {
        let key = SortKey { column: values.clone(), ..*key };
        let runs = Self::new(values.len(), usize::MAX, expects_repeats).sort(&[key]).runs();
        (runs.run_of_each_row(), runs.len())
    }

    /// Arrays sort by their first elements, then by their second, and so on. One that has ended is the least.
    fn add_arrays(&mut self, array: &ArrayColumn, key: &SortKey) {
        self.flush();
        let (ranks, ended) = (Self::ranks(&array.values, key, true).0, if key.descending { u32::MAX } else { 0 });
        for depth in 0..array.ranges().map(|range| range.len()).max().unwrap_or(0) {
            self.sorter.refine(|row| ranks[array.range(row)].get(depth).map_or(ended, |rank| rank + 1));
        }
    }

    fn add_numbers(&mut self, numbers: &Numbers, key: &SortKey) {
        let primitive = numbers.primitive();
        if primitive.is_float() {
            let nan = if key.nulls_first == key.descending { u64::MAX } else { 0 };
            return self.add_ordinals(&numbers.convert::<f64>(), key.descending, |float| {
                let bits = (float + 0.0).to_bits();
                if float.is_nan() { nan } else { bits ^ ((bits as i64 >> 63) as u64 | 1 << 63) }
            });
        }
        let sign = u64::from(primitive.is_signed()) << 63;
        with_primitive!(narrow_integer: primitive, T => {
            self.add_ordinals(&numbers.convert::<T>(), key.descending, |integer| integer.to_u64() ^ sign);
        }, else {
            let mut bytes = Vec::new();
            with_numbers!(numbers, values => values.iter().for_each(|value| value.write_le(&mut bytes)));
            let width = primitive.bytes() / 8;
            for word in (0..width).rev() {
                let flip = if word == width - 1 { sign } else { 0 };
                let words = bytes.as_chunks().0.iter().skip(word).step_by(width).map(|word| u64::from_le_bytes(*word) ^ flip);
                self.add_ordinals(&Vec::from_iter(words), key.descending, |word| word);
            }
        })
    }

    /// Strings sort as their bytes padded with zeros, then by length.
    fn add_strings(&mut self, strings: &StringColumn, key: &SortKey) {
        let longest = strings.longest();
        self.flush();
        if self.expects_repeats && longest > 8 && self.sorter.tied_rows() > strings.len() / 8 {
            return self.add(&Column::from(strings.clone()).encode(), key);
        }
        let flip = if key.descending { u32::MAX } else { 0 };
        let (offsets, bytes) = (strings.offsets(), strings.buffer());
        for depth in (strings.shared_prefix()..longest).step_by(4) {
            if self.sorter.is_done() {
                return;
            }
            self.sorter.refine(move |row| {
                let rest = bytes.get(offsets[row] as usize + depth..offsets[row + 1] as usize).unwrap_or_default();
                let padded = || (0..4).fold(0, |word, at| word << 8 | u32::from(rest.get(at).copied().unwrap_or(0)));
                rest.first_chunk().map_or_else(padded, |word| u32::from_be_bytes(*word)) ^ flip
            });
        }
        if memchr::memchr(0, strings.joined()).is_some() {
            self.sorter.refine(|row| strings.get(row).len() as u32 ^ flip);
        }
    }

    /// Adds each value's distance from the smallest, which often takes few bits.
    #[inline]
    fn add_ordinals<T: Copy>(&mut self, values: &[T], descending: bool, ordinal: impl Fn(T) -> u64) {
        let widen = |(low, high): (u64, u64), &value: &T| (low.min(ordinal(value)), high.max(ordinal(value)));
        let (mut low, mut high) = (u64::MAX, 0);
        in_slices(values, |values| (low, high) = values.iter().fold((low, high), widen));
        let (flip, start) = if descending { (u64::MAX, !high) } else { (0, low) };
        self.add_bits(values, bits_for(high.saturating_sub(low)), |value| (ordinal(value) ^ flip) - start);
    }

    #[inline]
    fn add_bits<T: Copy>(&mut self, values: &[T], mut bits: u32, ordinal: impl Fn(T) -> u64) {
        while bits > 0 && !self.sorter.is_done() {
            let taken = bits.min(32 - self.pending_bits);
            bits -= taken;
            let mask = u32::MAX >> (32 - taken);
            let (pending, ordinal) = (&mut self.pending[..], &ordinal);
            in_ranges(values.len(), &mut move |rows| {
                for (pending, &value) in pending[rows.clone()].iter_mut().zip(&values[rows]) {
                    *pending = pending.unbounded_shl(taken) | (ordinal(value) >> bits) as u32 & mask;
                }
            });
            self.pending_bits += taken;
            if self.pending_bits == 32 {
                self.flush();
            }
        }
    }

    fn flush(&mut self) {
        if self.pending_bits > 0 {
            let (pending, mask) = (&self.pending[..], u32::MAX >> (32 - std::mem::take(&mut self.pending_bits)));
            self.sorter.refine(move |row| pending[row] & mask);
        }
    }
}

fn bits_for(largest: u64) -> u32 {
    64 - largest.leading_zeros()
}
