//! Sorts rows by one 32-bit word after another, keeping track of which still tie.

use std::ops::Range;

use super::Runs;
use crate::types::buffer::in_slices;

/// Below this, comparing beats counting.
const FEWEST_FOR_RADIX: usize = 256;
const MOST_DIGIT_BITS: u32 = 11;

pub struct Sorter {
    /// The current word in the high half and the row in the low half, so that equal words keep their rows in order.
    items: Vec<u64>,
    /// The ranges of two or more items that no word so far tells apart.
    ties: Vec<Range<u32>>,
    /// Only this many rows from the start are wanted.
    limit: usize,
}

impl Sorter {
    pub fn new(rows: usize, limit: usize) -> Self {
        let ties = if rows > 1 && limit > 0 { vec![Range { start: 0, end: rows as u32 }] } else { Vec::new() };
        Self { items: (0..rows as u64).collect(), ties, limit }
    }

    pub fn is_done(&self) -> bool {
        self.ties.is_empty()
    }

    pub fn tied_rows(&self) -> usize {
        self.ties.iter().map(|tie| tie.len()).sum()
    }

    /// Orders the rows that still tie by `word`.
    #[inline]
    pub fn refine(&mut self, word: impl Fn(usize) -> u32) {
        let items = &mut self.items[..];
        in_slices(&self.ties, &mut |ties| {
            for tie in ties {
                for item in &mut items[tie.start as usize..tie.end as usize] {
                    let row = *item as u32;
                    *item = u64::from(word(row as usize)) << 32 | u64::from(row);
                }
            }
        });
        self.sort_ties();
    }

    pub fn order(&self) -> Vec<u32> {
        self.items.iter().map(|&item| item as u32).collect()
    }

    pub fn runs(&self) -> Runs {
        let mut bounds = Vec::new();
        let mut next = 0;
        for tie in &self.ties {
            bounds.extend(next..=tie.start);
            next = tie.end;
        }
        bounds.extend(next..=self.items.len() as u32);
        Runs { order: self.order(), bounds }
    }

    fn sort_ties(&mut self) {
        let mut spare = Vec::new();
        in_slices(&std::mem::take(&mut self.ties), &mut |ties| {
            ties.iter().for_each(|tie| self.sort_tie(tie, &mut spare))
        });
    }

    #[inline]
    fn sort_tie(&mut self, tie: &Range<u32>, spare: &mut Vec<u64>) {
        let (start, mut end) = (tie.start as usize, tie.end as usize);
        if (self.limit - start) < (end - start) / 8 {
            end = start + keep_smallest(&mut self.items[start..end], self.limit - start);
            self.items.truncate(end);
        }
        let items = &mut self.items[start..end];
        if items.len() >= FEWEST_FOR_RADIX {
            radix_sort(items, spare);
        } else if !items.is_sorted() {
            items.sort_unstable();
        }
        let (mut equal_from, mut at, mut word) = (start, start, items[0] >> 32);
        let (ties, limit) = (&mut self.ties, self.limit);
        let mut close = |from: usize, to: usize| {
            if to - from > 1 && from < limit {
                ties.push(from as u32..to as u32);
            }
        };
        let mut scan = |items: &[u64]| {
            for &item in items {
                if item >> 32 != word {
                    close(equal_from, at);
                    (equal_from, word) = (at, item >> 32);
                }
                at += 1;
            }
        };
        if items.len() >= FEWEST_FOR_RADIX {
            in_slices(items, &mut scan)
        } else {
            scan(items)
        }
        close(equal_from, end);
    }
}

/// Moves the `wanted` smallest items, and those that tie with them, to the front. Returns how many they are.
fn keep_smallest(items: &mut [u64], wanted: usize) -> usize {
    let mut words: Vec<u32> = items.iter().map(|item| (item >> 32) as u32).collect();
    let last = u64::from(*words.select_nth_unstable(wanted - 1).1);
    let mut kept = 0;
    for at in 0..items.len() {
        items[kept] = items[at];
        kept += usize::from(items[at] >> 32 <= last);
    }
    kept
}

/// Stable, on the bits of the high half that differ between items.
fn radix_sort(items: &mut [u64], spare: &mut Vec<u64>) {
    if items.is_sorted() {
        return;
    }
    let (first, mut varying) = (items[0], 0);
    in_slices(items, &mut |items| varying |= items.iter().fold(0, |varying, item| varying | (item ^ first)) >> 32);
    let lowest = varying.trailing_zeros();
    let bits = (64 - varying.leading_zeros()).saturating_sub(lowest).max(1);
    let passes = bits.div_ceil(MOST_DIGIT_BITS.min(items.len().ilog2()));
    let digit_bits = bits.div_ceil(passes);
    spare.resize(spare.len().max(items.len()), 0);
    let (mut from, mut to) = (&mut spare[..items.len()], items);
    for pass in 0..passes {
        (from, to) = (to, from);
        let shift = (32 + lowest + pass * digit_bits).min(63);
        let (mut places, mask) = ([0_u32; 1 << MOST_DIGIT_BITS], (1 << digit_bits) - 1);
        in_slices(from, &mut |items| count_digits(items, shift, mask, &mut places));
        let mut total = 0;
        places[..=mask].iter_mut().for_each(|place| total += std::mem::replace(place, total));
        in_slices(from, &mut |items| scatter(items, shift, mask, &mut places, to));
    }
    if passes % 2 == 1 {
        from.copy_from_slice(to);
    }
}

type Places = [u32; 1 << MOST_DIGIT_BITS];

/// The second mask changes nothing, but shows the compiler that the digit is in bounds.
#[inline(always)]
fn digit(item: u64, shift: u32, mask: usize) -> usize {
    (item >> shift) as usize & mask & ((1 << MOST_DIGIT_BITS) - 1)
}

fn count_digits(items: &[u64], shift: u32, mask: usize, counts: &mut Places) {
    for &item in items {
        counts[digit(item, shift, mask)] += 1;
    }
}

fn scatter(items: &[u64], shift: u32, mask: usize, places: &mut Places, to: &mut [u64]) {
    for &item in items {
        let place = &mut places[digit(item, shift, mask)];
        to[*place as usize] = item;
        *place += 1;
    }
}
