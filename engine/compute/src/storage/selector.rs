//! ClickHouse's choice of which parts to merge.
//!
//! A merge is worth its writing when the result is several times larger than the largest source. How many times
//! falls from `base` to 2 as the parts age or the partition fills. Of such runs of neighbours, the cheapest per part
//! removed wins.

use std::ops::Range;
use std::rc::Rc;

use super::{Part, TableSettings};

/// What merging one more part is taken to cost, whatever its size.
const FIXED_COST: f64 = 5.0 * 1024.0 * 1024.0;
/// Only the newest parts of a partition are considered.
const WINDOW: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Eagerness {
    /// What a server starts unasked.
    Background,
    /// What OPTIMIZE without FINAL picks.
    Optimize,
    /// The best run, whether or not it is worth merging.
    Always,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// Positions in the list of parts.
    pub parts: Range<usize>,
    /// How many times larger than its largest source the result counts as.
    pub growth: f64,
    /// The growth from which a server merges these parts unasked.
    pub growth_needed: f64,
    score: f64,
}

/// `parts` are a table's active parts, in order.
pub fn select_merge(parts: &[Rc<Part>], settings: &TableSettings, now: i64, eagerness: Eagerness) -> Option<Choice> {
    let mut best: Option<Choice> = None;
    let mut offset = 0;
    for partition in parts.chunk_by(|left, right| left.can_merge_with(right)) {
        if partition.len() > 1 {
            let candidates = Candidates {
                sizes: partition.iter().map(|part| part.size().on_disk as f64).collect(),
                ages: partition.iter().map(|part| (now - part.origin.written_at) as f64).collect(),
                settings,
                eagerness,
            };
            if let Some(choice) = candidates.best()
                && best.as_ref().is_none_or(|best| choice.score < best.score)
            {
                best = Some(Choice { parts: offset + choice.parts.start..offset + choice.parts.end, ..choice });
            }
        }
        offset += partition.len();
    }
    best
}

/// The parts of one partition.
struct Candidates<'a> {
    sizes: Vec<f64>,
    ages: Vec<f64>,
    settings: &'a TableSettings,
    eagerness: Eagerness,
}

impl Candidates<'_> {
    fn best(&self) -> Option<Choice> {
        let count = self.sizes.len();
        let mut best: Option<Choice> = None;
        for start in count.saturating_sub(WINDOW)..count {
            let (mut sum, mut largest, mut youngest) = (self.sizes[start], self.sizes[start], self.ages[start]);
            for last in start + 1..count.min(start.saturating_add(self.most_parts())) {
                (sum, largest, youngest) =
                    (sum + self.sizes[last], largest.max(self.sizes[last]), youngest.min(self.ages[last]));
                if self.eagerness != Eagerness::Always
                    && sum > self.settings.max_bytes_to_merge_at_max_space_in_pool as f64
                {
                    break;
                }
                let (parts, score) = self.trim_and_score(start..last + 1, sum);
                if best.as_ref().is_some_and(|best| score > best.score) {
                    continue;
                }
                let growth = (sum + (last + 1 - start) as f64 * FIXED_COST) / (largest + FIXED_COST);
                let growth_needed = self.growth_needed(self.settings.merge_selector_base, sum, youngest);
                let is_worth_it = match self.eagerness {
                    Eagerness::Background => growth >= growth_needed,
                    Eagerness::Optimize => growth >= self.growth_needed(1.0, sum, youngest),
                    Eagerness::Always => true,
                };
                if is_worth_it {
                    best = Some(Choice { parts, growth, growth_needed, score });
                }
            }
        }
        best
    }

    /// A partition close to its limit takes smaller merges, which end sooner.
    fn most_parts(&self) -> usize {
        let most = if self.settings.max_parts_to_merge_at_once == 0 {
            WINDOW as f64
        } else {
            self.settings.max_parts_to_merge_at_once as f64
        };
        let base = self.settings.merge_selector_base.min(most);
        let fullness = unit(self.sizes.len() as f64, base, self.settings.parts_to_throw_insert as f64);
        (base + (most - base) * (1.0 - fullness.powi(5))).max(2.0) as usize
    }

    fn growth_needed(&self, base: f64, sum: f64, youngest: f64) -> f64 {
        const HOUR: f64 = 3600.0;
        let size = unit(sum.ln_1p(), ((1_u64 << 20) as f64).ln_1p(), ((100_u64 << 30) as f64).ln_1p());
        let age = unit(youngest, 10.0, HOUR + size * (30.0 * 24.0 * HOUR - HOUR));
        let crowd = unit(self.sizes.len() as f64, 10.0, 50.0);
        base + (2.0 - base) * (age + crowd).min(1.0)
    }

    /// Leaves tiny parts at the right for a later merge, and favours a result as large as its left neighbour.
    fn trim_and_score(&self, mut parts: Range<usize>, untrimmed: f64) -> (Range<usize>, f64) {
        let mut sum = untrimmed;
        while parts.len() >= 3 && self.sizes[parts.end - 1] < 0.01 * untrimmed {
            parts.end -= 1;
            sum -= self.sizes[parts.end];
        }
        let mut score = (sum + parts.len() as f64 * FIXED_COST) / (parts.len() as f64 - 1.9);
        if let Some(&left) = parts.start.checked_sub(1).map(|left| &self.sizes[left])
            && left > 0.9 * sum
            && (sum / left).log2().abs() < 0.5
        {
            score *= 0.75 + 0.5 * (sum / left).log2().abs();
        }
        (parts, score)
    }
}

fn unit(value: f64, low: f64, high: f64) -> f64 {
    if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 1.0 }
}
