//! Decides which parts and granules a filter leaves to be read.

mod atom;
mod condition;
mod granules;
mod interval;
mod preimage;
mod simplify;
mod skip;
mod tuples;

use std::ops::Range;

use super::{Key, Layout, Part};
use crate::expr::Expr;
use crate::runtime::Environment;
use crate::types::{Block, Column};
use atom::Points;
use condition::Condition;
pub use granules::Granules;
use interval::Interval;
use skip::SkipFilter;
pub use skip::{BuiltIndexes, SkipIndex};

/// The indexes, in the order in which they are applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepKind {
    /// Each part's range of the columns inside the partition key.
    MinMax,
    Partition,
    PrimaryKey,
    Skip,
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
    /// For a skip index: its name, and its type and granularity.
    pub skip_index: Option<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PartSelection {
    /// The index that ruled out the whole part.
    pub skipped_by: Option<StepKind>,
    /// The granules to read, ascending.
    pub granules: Vec<Range<usize>>,
    /// Those of them in which every row matches, so that a count need not read them.
    pub matching_granules: Vec<usize>,
    /// How many granules the primary index left, and then each skip index.
    pub granules_left: Vec<usize>,
}

/// A filter, as each index of a table understands it.
pub struct Pruner<'a> {
    layout: &'a Layout,
    min_max: Condition,
    partition: Condition,
    primary: Condition,
    /// The filter over the partition key, if that alone decides it.
    on_partition: Option<Vec<Expr>>,
    skips: Vec<SkipFilter<'a>>,
    /// Something by which ClickHouse might skip more granules than the engine does.
    pub unused_index: Option<String>,
    environment: &'a Environment,
}

impl IndexStep {
    fn new(kind: StepKind, condition: &Condition, key: &Key) -> Self {
        Self {
            kind,
            keys: condition.elements().into_iter().map(|element| key.names[element].clone()).collect(),
            condition: condition.describe(key),
            is_one_range: condition.is_one_range(),
            skip_index: None,
        }
    }
}

impl<'a> Pruner<'a> {
    /// `filter` holds conditions that are all true of a wanted row.
    pub fn new(layout: &'a Layout, filter: &[Expr], is_final: bool, environment: &'a Environment) -> Self {
        // Under FINAL, a row that the filter rejects may still replace one that it accepts. Skipping it is safe only if
        // the two are bound to be skipped together.
        let key_decides_partition =
            layout.min_max_key.inputs().into_iter().all(|column| layout.sorting_key.has_column(column));
        let may_skip_parts = !is_final || key_decides_partition;
        let may_skip_partitions = may_skip_parts || environment.settings.do_not_merge_across_partitions_select_final;
        let filter_if = |is_safe: bool| if is_safe { filter } else { &[] };
        let on_partition = |expr: &Expr| {
            layout.partition_key.restate(&expr.replace(&mut |inner| preimage::of_comparison(inner, environment)))
        };
        let may_skip = !layout.skip_indexes.is_empty() && !filter.is_empty() && environment.settings.use_skip_indexes;
        let (skips, unused_index) =
            if may_skip { skip::filters(layout, filter, is_final, environment) } else { Default::default() };
        Self {
            layout,
            on_partition: filter.iter().map(on_partition).collect(),
            skips,
            unused_index,
            environment,
            min_max: Condition::on_ranges(filter_if(may_skip_parts), &layout.min_max_key, environment),
            partition: Condition::new(filter_if(may_skip_partitions), &layout.partition_key, environment),
            primary: Condition::on_ranges(filter, &layout.primary_key, environment),
        }
    }

    pub fn select(&self, part: &Part) -> PartSelection {
        let skipped = |step| PartSelection { skipped_by: Some(step), ..Default::default() };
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
        let is_matched_whole = self.matches_whole(part);
        for (granule, verdict) in part.granules.check(&self.primary, &bounds, self.layout).into_iter().enumerate() {
            if !verdict.can_be_true {
                continue;
            }
            push_granule(&mut granules, granule);
            if is_matched_whole || !verdict.can_be_false && self.primary.is_exact() {
                matching_granules.push(granule);
            }
        }
        if granules.is_empty() {
            return skipped(StepKind::PrimaryKey);
        }
        let count = |granules: &[Range<usize>]| granules.iter().map(Range::len).sum();
        let mut granules_left = vec![count(&granules)];
        for skip in &self.skips {
            granules = skip.narrow(part, &granules, self.environment);
            granules_left.push(count(&granules));
        }
        let skipped_by = granules.is_empty().then_some(StepKind::Skip);
        PartSelection { skipped_by, granules, matching_granules, granules_left }
    }

    fn matches_whole(&self, part: &Part) -> bool {
        let holds = |condition: &Expr| {
            let elements = self.layout.partition_key.expressions.iter().zip(&part.partition.values);
            let key = elements.map(|(element, value)| Column::from_values(element.data_type(), [value])).collect();
            condition.evaluate(&Block::new(key, 1)).is_ok_and(|truths| truths.truth()[0] != 0)
        };
        self.on_partition.as_ref().is_some_and(|conditions| conditions.iter().all(holds))
    }

    /// The keys that the table has, and the skip indexes that the filter can use.
    pub fn steps(&self) -> Vec<IndexStep> {
        let steps = [
            (StepKind::MinMax, &self.min_max, &self.layout.min_max_key),
            (StepKind::Partition, &self.partition, &self.layout.partition_key),
            (StepKind::PrimaryKey, &self.primary, &self.layout.primary_key),
        ];
        let of_keys = steps.into_iter().filter(|(_, _, key)| !key.is_empty());
        let of_keys = of_keys.map(|(kind, condition, key)| IndexStep::new(kind, condition, key));
        of_keys.chain(self.skips.iter().map(SkipFilter::step)).collect()
    }
}

fn push_granule(ranges: &mut Vec<Range<usize>>, granule: usize) {
    match ranges.last_mut() {
        Some(last) if last.end == granule => last.end += 1,
        _ => ranges.push(granule..granule + 1),
    }
}
