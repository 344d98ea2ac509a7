//! Sorts rows by one 32-bit word after another, keeping track of which still tie.

use std::ops::Range;

use super::Runs;
use crate::types::buffer::{in_ranges, in_slices};

/// Below this, comparing beats counting.
const FEWEST_FOR_RADIX: usize = 256;
const MOST_DIGIT_BITS: u32 = 11;

/// Puts the next word into some items, and gives the bits in which any of them differs from the given item's.
type Load<'a> = dyn Fn(&mut [u64], u64) -> u32 + 'a;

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
        self.sort_ties(&move |items, other| {
            let other = word(other as u32 as usize);
            items.iter_mut().fold(0, |varying, item| {
                let (row, word) = (*item as u32, word(*item as u32 as usize));
                *item = u64::from(word) << 32 | u64::from(row);
                varying | (word ^ other)
            })
        });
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

    fn sort_ties(&mut self, load: &Load) {
        let mut spare = Vec::new();
        in_slices(&std::mem::take(&mut self.ties), |ties| {
            for tie in ties {
                let items = &mut self.items[tie.start as usize..tie.end as usize];
                let (first, mut varying) = (items[0], 0);
                if items.len() < FEWEST_FOR_RADIX {
                    varying = load(items, first);
                } else {
                    in_ranges(items.len(), &mut |places| varying |= load(&mut items[places], first));
                }
                if varying == 0 { self.ties.push(tie.clone()) } else { self.sort_tie(tie, varying, &mut spare) }
            }
        });
        while self.ties.pop_if(|tie| tie.start as usize >= self.limit).is_some() {}
    }

    fn sort_tie(&mut self, tie: &Range<u32>, varying: u32, spare: &mut Vec<u64>) {
        let (start, mut end) = (tie.start as usize, tie.end as usize);
        if (self.limit - start) < (end - start) / 8 {
            end = start + keep_smallest(&mut self.items[start..end], self.limit - start);
            self.items.truncate(end);
        }
        let (items, ties, mut equal_from) = (&mut self.items[start..end], &mut self.ties, tie.start);
        if items.len() < FEWEST_FOR_RADIX {
            items.sort_unstable();
            equal_from = note_ties(items, tie.start, equal_from, ties);
        } else {
            radix_sort(items, varying, spare);
            in_ranges(items.len() - 1, &mut |Range { start, end }| {
                equal_from = note_ties(&items[start..=end], tie.start + start as u32, equal_from, ties);
            });
        }
        if end as u32 - equal_from > 1 {
            ties.push(equal_from..end as u32);
        }
    }
}

/// Adds the ties that end among `items`, which lie from `start`. `equal_from` is where the word of the first item
/// starts, and the result is where that of the last does.
fn note_ties(items: &[u64], start: u32, mut equal_from: u32, ties: &mut Vec<Range<u32>>) -> u32 {
    let known = ties.len();
    ties.resize(known + items.len() / 2 + 2, 0..0);
    let (room, mut found) = (&mut ties[known..], 0);
    // Writing always and advancing only on a tie leaves no branch to mispredict.
    for (pair, place) in items.windows(2).zip(start + 1..) {
        let differs = (pair[0] ^ pair[1]) >> 32 != 0;
        room[found] = equal_from..place;
        found += usize::from(differs & (place - equal_from > 1));
        equal_from = equal_from.max(place * u32::from(differs));
    }
    ties.truncate(known + found);
    equal_from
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

/// Stable, on the `varying` bits of the high half.
fn radix_sort(items: &mut [u64], varying: u32, spare: &mut Vec<u64>) {
    if items.is_sorted() {
        return;
    }
    let lowest = varying.trailing_zeros();
    let bits = 32 - varying.leading_zeros() - lowest;
    let passes = bits.div_ceil(MOST_DIGIT_BITS.min(items.len().ilog2()));
    let digit_bits = bits.div_ceil(passes);
    spare.resize(spare.len().max(items.len()), 0);
    let (mut from, mut to) = (&mut spare[..items.len()], items);
    for pass in 0..passes {
        (from, to) = (to, from);
        let shift = (32 + lowest + pass * digit_bits).min(63);
        let (mut places, mask) = ([0_u32; 1 << MOST_DIGIT_BITS], (1 << digit_bits) - 1);
        in_slices(from, |items| count_digits(items, shift, mask, &mut places));
        let mut total = 0;
        places[..=mask].iter_mut().for_each(|place| total += std::mem::replace(place, total));
        in_slices(from, |items| scatter(items, shift, mask, &mut places, to));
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
