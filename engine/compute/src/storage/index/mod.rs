//! Decides which parts and granules a filter leaves to be read.

mod atom;
mod condition;
mod contradiction;
mod granules;
mod interval;
mod preimage;
mod tuples;

use std::ops::Range;

use super::{Key, Layout, Part};
use crate::expr::Expr;
use crate::runtime::Environment;
use atom::Points;
use condition::Condition;
pub use granules::Granules;
use interval::Interval;

/// The indexes, in the order in which they are applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepKind {
    /// Each part's range of the columns inside the partition key.
    MinMax,
    Partition,
    PrimaryKey,
}

#[derive(Debug, Clone, PartialEq)]
pub struct IndexStep {
    pub kind: StepKind,
    /// The elements of the key that the filter says something about.
    pub keys: Vec<String>,
    /// What it says, as EXPLAIN prints it.
    pub condition: String,
    /// Whether it asks for one stretch of the key, which ClickHouse finds by binary search.
    pub is_one_range: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PartSelection {
    /// The index that ruled out the whole part.
    pub skipped_by: Option<StepKind>,
    /// The granules to read, ascending.
    pub granules: Vec<Range<usize>>,
    /// Those of them in which every row matches, so that a count need not read them.
    pub matching_granules: Vec<usize>,
}

/// A filter, as each index of a table understands it.
pub struct Pruner<'a> {
    layout: &'a Layout,
    min_max: Condition,
    partition: Condition,
    primary: Condition,
}

impl<'a> Pruner<'a> {
    /// `filter` holds conditions that are all true of a wanted row.
    pub fn new(layout: &'a Layout, filter: &[Expr], is_final: bool, environment: &Environment) -> Self {
        // Under FINAL, a row that the filter rejects may still replace one that it accepts. Skipping it is safe only if
        // the two are bound to be skipped together.
        let key_decides_partition =
            layout.min_max_key.inputs().into_iter().all(|column| layout.sorting_key.has_column(column));
        let may_skip_parts = !is_final || key_decides_partition;
        let may_skip_partitions = may_skip_parts || environment.settings.do_not_merge_across_partitions_select_final;
        let on = |key: &Key, is_safe: bool| Condition::new(if is_safe { filter } else { &[] }, key, environment);
        Self {
            layout,
            min_max: on(&layout.min_max_key, may_skip_parts),
            partition: on(&layout.partition_key, may_skip_partitions),
            primary: on(&layout.primary_key, true),
        }
    }

    pub fn select(&self, part: &Part) -> PartSelection {
        let skipped =
            |step| PartSelection { skipped_by: Some(step), granules: Vec::new(), matching_granules: Vec::new() };
        let extremes =
            Vec::from_iter(part.min_max.iter().map(|(low, high)| Interval::closed(low.clone(), high.clone())));
        if part.rows == 0 || !self.min_max.check(&extremes, Points::MonotonicOnly).can_be_true {
            return skipped(StepKind::MinMax);
        }
        if !self
            .partition
            .check(&Vec::from_iter(part.partition.values.iter().cloned().map(Interval::point)), Points::AnyFunction)
            .can_be_true
        {
            return skipped(StepKind::Partition);
        }
        let (mut granules, mut matching_granules) = (Vec::<Range<usize>>::new(), Vec::new());
        // Where the marks say nothing of a column, the part's own range of it may.
        let bounds_of = |element: &Expr| {
            let position = self.layout.min_max_key.expressions.iter().position(|column| column == element);
            position.map_or(Interval::EVERYTHING, |position| extremes[position].clone())
        };
        let bounds = Vec::from_iter(self.layout.primary_key.expressions.iter().map(bounds_of));
        for (granule, verdict) in part.granules.check(&self.primary, &bounds, self.layout).into_iter().enumerate() {
            match granules.last_mut() {
                _ if !verdict.can_be_true => continue,
                Some(last) if last.end == granule => last.end += 1,
                _ => granules.push(granule..granule + 1),
            }
            if !verdict.can_be_false && self.primary.is_exact() {
                matching_granules.push(granule);
            }
        }
        if granules.is_empty() {
            skipped(StepKind::PrimaryKey)
        } else {
            PartSelection { skipped_by: None, granules, matching_granules }
        }
    }

    /// The indexes that the table has.
    pub fn steps(&self) -> Vec<IndexStep> {
        let steps = [
            (StepKind::MinMax, &self.min_max, &self.layout.min_max_key),
            (StepKind::Partition, &self.partition, &self.layout.partition_key),
            (StepKind::PrimaryKey, &self.primary, &self.layout.primary_key),
        ];
        let describe = |(kind, condition, key): (StepKind, &Condition, &Key)| IndexStep {
            kind,
            keys: condition.elements().into_iter().map(|element| key.names[element].clone()).collect(),
            condition: condition.describe(key),
            is_one_range: condition.is_one_range(),
        };
        steps.into_iter().filter(|(_, _, key)| !key.is_empty()).map(describe).collect()
    }
}
