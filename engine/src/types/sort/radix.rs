//! Sorts rows by one 32-bit word after another, keeping track of which still tie.

use std::ops::Range;

use super::Runs;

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

    /// Orders the rows that still tie by `word`.
    #[inline]
    pub fn refine(&mut self, word: impl Fn(usize) -> u32) {
        for tie in &self.ties {
            for item in &mut self.items[tie.start as usize..tie.end as usize] {
                let row = *item as u32;
                *item = u64::from(word(row as usize)) << 32 | u64::from(row);
            }
        }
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
        for tie in std::mem::take(&mut self.ties) {
            let (start, mut end) = (tie.start as usize, tie.end as usize);
            if (self.limit - start) < (end - start) / 8 {
                end = start + keep_smallest(&mut self.items[start..end], self.limit - start);
                self.items.truncate(end);
            }
            let items = &mut self.items[start..end];
            if items.len() < FEWEST_FOR_RADIX {
                items.sort_unstable();
            } else if !items.is_sorted() {
                radix_sort(items, &mut spare);
            }
            let mut at = start;
            for equal in items.chunk_by(|left, right| left >> 32 == right >> 32) {
                if equal.len() > 1 && at < self.limit {
                    self.ties.push(at as u32..(at + equal.len()) as u32);
                }
                at += equal.len();
            }
        }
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
    let varying = items.iter().fold(0, |varying, item| varying | (item ^ items[0])) >> 32;
    let lowest = varying.trailing_zeros();
    let bits = (64 - varying.leading_zeros()).saturating_sub(lowest).max(1);
    let passes = bits.div_ceil(MOST_DIGIT_BITS.min(items.len().ilog2()));
    let digit_bits = bits.div_ceil(passes);
    spare.resize(spare.len().max(items.len()), 0);
    let (mut from, mut to) = (&mut spare[..items.len()], items);
    for pass in 0..passes {
        (from, to) = (to, from);
        let shift = (32 + lowest + pass * digit_bits).min(63);
        // The second mask changes nothing, but shows the compiler that the digit is in bounds.
        let digit = |item: u64| (item >> shift) as usize & ((1 << digit_bits) - 1) & ((1 << MOST_DIGIT_BITS) - 1);
        let mut places = [0_u32; 1 << MOST_DIGIT_BITS];
        from.iter().for_each(|&item| places[digit(item)] += 1);
        let mut total = 0;
        places[..1 << digit_bits].iter_mut().for_each(|place| total += std::mem::replace(place, total));
        for &item in from.iter() {
            let place = &mut places[digit(item)];
            to[*place as usize] = item;
            *place += 1;
        }
    }
    if passes % 2 == 1 {
        from.copy_from_slice(to);
    }
}
