//! What each engine does with rows that share a sorting key. "First" and "last" mean oldest part first, then the order
//! within the part.

mod aggregating;
mod coalescing;
mod collapsing;
mod fold;
mod replacing;
mod summing;
mod versioned_collapsing;

use super::{Columns, Purpose, TableSettings};
use crate::error::Result;
use crate::sql::{ToSql, ast};
use crate::types::{Block, DataType, Field, Runs};
use crate::{bail, error};

/// Numbers are positions of stored columns.
#[derive(Debug, Clone, PartialEq)]
pub enum Rule {
    /// MergeTree keeps every row.
    Plain,
    Summing(Vec<Role>),
    Aggregating(Vec<Role>),
    Coalescing(Vec<Role>),
    Replacing {
        version: Option<usize>,
        is_deleted: Option<usize>,
    },
    Collapsing {
        sign: usize,
    },
    VersionedCollapsing {
        sign: usize,
        version: usize,
    },
}

/// What becomes of one column when rows of one key meet.
#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// The first row's value stays, and the others are lost.
    First,
    Sum,
    /// An AggregateFunction or SimpleAggregateFunction column, merged by its function.
    Aggregate,
    /// A member of a Nested column whose name ends in `Map`: its `values` are summed by its `keys`.
    SumMap {
        keys: Vec<usize>,
        values: Vec<usize>,
    },
    LastNotNull,
    /// Goes with its row, which is kept or dropped whole.
    Carried,
    Version,
    Sign,
    IsDeleted,
}

/// What a rule did with one input row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Kept,
    /// Folded into one row with the others of its key.
    Folded,
    /// Another row of its key won.
    Replaced,
    /// It won, but is marked as deleted.
    Deleted,
    /// Dropped by a collapsing engine.
    Cancelled,
    /// Dropped because every summed column came to zero.
    AllZero,
}

impl Rule {
    pub const ENGINES: &[&str] = &[
        "MergeTree",
        "SummingMergeTree",
        "AggregatingMergeTree",
        "CoalescingMergeTree",
        "ReplacingMergeTree",
        "CollapsingMergeTree",
        "VersionedCollapsingMergeTree",
    ];

    /// `key_columns` are those that the sorting or partition key uses.
    pub fn new(
        engine: &ast::Engine,
        columns: &Columns,
        key_columns: &[usize],
        settings: &TableSettings,
    ) -> Result<Self> {
        let arguments = Arguments { engine, fields: columns.stored() };
        match engine.name.as_str() {
            "SummingMergeTree" => summing::rule(&arguments, key_columns, settings),
            "AggregatingMergeTree" => {
                arguments.expect(0, 0, "").and_then(|()| aggregating::rule(columns, key_columns, settings))
            }
            "CoalescingMergeTree" => coalescing::rule(&arguments, key_columns, settings),
            "ReplacingMergeTree" => replacing::rule(&arguments),
            "CollapsingMergeTree" => collapsing::rule(&arguments),
            "VersionedCollapsingMergeTree" => versioned_collapsing::rule(&arguments),
            _ => arguments.expect(0, 0, "").map(|()| Self::Plain),
        }
    }

    pub fn role(&self, column: usize) -> Role {
        match *self {
            Self::Summing(ref roles) | Self::Aggregating(ref roles) | Self::Coalescing(ref roles) => {
                roles[column].clone()
            }
            Self::Replacing { version, .. } if version == Some(column) => Role::Version,
            Self::Replacing { is_deleted, .. } if is_deleted == Some(column) => Role::IsDeleted,
            Self::VersionedCollapsing { version, .. } if version == column => Role::Version,
            Self::Collapsing { sign } | Self::VersionedCollapsing { sign, .. } if sign == column => Role::Sign,
            _ => Role::Carried,
        }
    }

    /// The version, sign and is_deleted columns: those that decide which rows stay.
    pub fn deciding_columns(&self) -> Vec<usize> {
        match *self {
            Self::Replacing { version, is_deleted } => version.into_iter().chain(is_deleted).collect(),
            Self::Collapsing { sign } => vec![sign],
            Self::VersionedCollapsing { sign, version } => vec![sign, version],
            _ => Vec::new(),
        }
    }

    /// The rows of `input` that stay or stand for their run, and the resulting rows.
    pub fn apply(&self, fields: &[Field], input: &Block, runs: &Runs, purpose: Purpose) -> Result<(Vec<u32>, Block)> {
        let kept = match *self {
            _ if purpose == Purpose::Sort => runs.order.clone(),
            Self::Plain => runs.order.clone(),
            Self::Summing(ref roles) => return summing::apply(roles, fields, input, runs, purpose),
            Self::Aggregating(ref roles) => return fold::fold(roles, &Role::First, fields, input, runs),
            Self::Coalescing(ref roles) => return fold::fold(roles, &Role::LastNotNull, fields, input, runs),
            Self::Replacing { version, is_deleted } => replacing::winners(version, is_deleted, input, runs, purpose)?,
            Self::Collapsing { sign } => collapsing::survivors(&input.columns[sign].numbers(), runs, purpose)?,
            Self::VersionedCollapsing { sign, .. } => {
                versioned_collapsing::survivors(&input.columns[sign].numbers(), runs)
            }
        };
        let block = if kept.is_sorted() { input.keep(&kept) } else { input.take(&kept) };
        Ok((kept, block))
    }

    /// Applies the rule to the rows of one key, and says what became of each.
    pub fn explain(&self, fields: &[Field], run: &Block, purpose: Purpose) -> Result<(Vec<Fate>, Block)> {
        let runs = Runs { order: (0..run.rows as u32).collect(), bounds: vec![0, run.rows as u32] };
        let (kept, block) = self.apply(fields, run, &runs, purpose)?;
        let mut fates = vec![self.fate_of_dropped(kept.is_empty()); run.rows];
        if fates.first() != Some(&Fate::Folded) || run.rows == 1 {
            kept.iter().for_each(|&row| fates[row as usize] = Fate::Kept);
        }
        if kept.is_empty() && matches!(self, Self::Replacing { .. }) {
            let (winner, _) = self.apply(fields, run, &runs, Purpose::Merge)?;
            winner.iter().for_each(|&row| fates[row as usize] = Fate::Deleted);
        }
        Ok((fates, block))
    }

    fn fate_of_dropped(&self, nothing_stays: bool) -> Fate {
        match self {
            Self::Summing(_) if nothing_stays => Fate::AllZero,
            Self::Summing(_) | Self::Aggregating(_) | Self::Coalescing(_) => Fate::Folded,
            Self::Collapsing { .. } | Self::VersionedCollapsing { .. } => Fate::Cancelled,
            Self::Plain | Self::Replacing { .. } => Fate::Replaced,
        }
    }
}

/// The brackets after an engine's name.
struct Arguments<'a> {
    engine: &'a ast::Engine,
    fields: &'a [Field],
}

impl Arguments<'_> {
    fn expect(&self, fewest: usize, most: usize, usage: &str) -> Result<()> {
        let name = &self.engine.name;
        if !(fewest..=most).contains(&self.engine.arguments.len()) {
            bail!(NumberOfArgumentsDoesntMatch, "Wrong number of arguments: write {name}({usage})");
        }
        Ok(())
    }

    /// The column that argument `index` names, if there are that many, provided that its type is as `wanted`.
    fn column(&self, index: usize, accepts: fn(&DataType) -> bool, wanted: &str) -> Result<Option<usize>> {
        let Some(argument) = self.engine.arguments.get(index) else { return Ok(None) };
        let column = self.position(argument)?;
        let Field { name, data_type } = &self.fields[column];
        if !accepts(data_type) {
            return Err(error!(BadTypeOfField, "{name} is of type {data_type}, but {wanted}").at(argument.span));
        }
        Ok(Some(column))
    }

    /// For each column, whether the engine's column list includes it. Without a list, all but the keys' are.
    fn listed(&self, key_columns: &[usize], may_list_keys: bool) -> Result<Vec<bool>> {
        self.expect(0, 1, "[(column, …)]")?;
        let Some(list) = self.engine.arguments.first() else {
            return Ok((0..self.fields.len()).map(|column| !key_columns.contains(&column)).collect());
        };
        let mut listed = vec![false; self.fields.len()];
        for element in list.tuple_elements() {
            let name = element.as_name();
            let members = (0..self.fields.len())
                .filter(|&column| name.is_some() && self.fields[column].nested_parent() == name.as_deref());
            let members: Vec<usize> = members.collect();
            for column in if members.is_empty() { vec![self.position(element)?] } else { members } {
                if key_columns.contains(&column) && !may_list_keys {
                    let name = &self.fields[column].name;
                    return Err(
                        error!(BadArguments, "{name} is part of a key, so merges cannot change it").at(element.span)
                    );
                }
                listed[column] = !key_columns.contains(&column);
            }
        }
        Ok(listed)
    }

    fn position(&self, argument: &ast::Expr) -> Result<usize> {
        let Some(name) = argument.as_name() else {
            return Err(error!(BadArguments, "{} takes column names, not {}", self.engine.name, argument.to_sql())
                .at(argument.span));
        };
        let position = self.fields.iter().position(|field| field.name == name);
        position.ok_or_else(|| error!(NoSuchColumnInTable, "The table has no column {name}").at(argument.span))
    }
}

fn holds_states(data_type: &DataType) -> bool {
    matches!(data_type, DataType::AggregateFunction(_) | DataType::SimpleAggregateFunction { .. })
}

fn can_be_version(data_type: &DataType) -> bool {
    !data_type.is_low_cardinality() && (data_type.is_integer() || data_type.is_float() || data_type.is_date_or_time())
}
