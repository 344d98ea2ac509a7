//! `GROUP BY`. Groups leave in the order in which they were first seen.

use super::dealing::{add_dealt, is_dealt};
use super::{Operator, Pieces, Pull, Runtime, Stream};
use crate::error::Result;
use crate::execute::steps::{AggregateCall, Aggregation};
use crate::expr::Expr;
use crate::types::{Block, Buffer, Column, DataType, GroupIndex, Grouping, States, Value, rows_where};

/// The input holds the keys, then the arguments of each call, or with `merges_states` its states. The output holds the keys, the results and the number
/// of the grouping set. `having` is over the output.
pub fn aggregate(
    input: Stream,
    aggregation: &Aggregation,
    calls: Vec<AggregateCall>,
    merges_states: bool,
    having: Option<Expr>,
    runtime: Runtime,
) -> Stream {
    let set = |keys: &Vec<usize>| {
        let starts_with_row = keys.is_empty() && aggregation.has_row_when_empty;
        GroupingSet {
            keys: keys.iter().map(|&key| (key, Vec::new())).collect(),
            index: GroupIndex::default(),
            is_grand_total: keys.is_empty() && aggregation.sets.len() > 1 && !starts_with_row,
            notices_one_group: keys.len() == aggregation.keys.len() && aggregation.notices_one_group(),
            has_key_of_one_byte: keys.len() == aggregation.keys.len() && aggregation.has_key_of_one_byte(),
            groups: starts_with_row.into(),
            states: calls.iter().map(|call| call.function.states(starts_with_row.into())).collect(),
        }
    };
    let sets: Vec<GroupingSet> = aggregation.sets.iter().map(set).collect();
    Box::new(Aggregate {
        input: Some(input),
        key_types: aggregation.keys.iter().map(|key| key.column.data_type().clone()).collect(),
        sets: sets.into_iter(),
        next_set: 0,
        calls,
        merges_states,
        having,
        with_totals: aggregation.with_totals,
        totals_ignore_having: aggregation.totals_ignore_having,
        totals: None,
        output: Pieces::default(),
        runtime,
    })
}

struct Aggregate {
    /// Dropped once it has been read.
    input: Option<Stream>,
    key_types: Vec<DataType>,
    sets: std::vec::IntoIter<GroupingSet>,
    next_set: usize,
    calls: Vec<AggregateCall>,
    merges_states: bool,
    having: Option<Expr>,
    with_totals: bool,
    totals_ignore_having: bool,
    totals: Option<Block>,
    output: Pieces,
    runtime: Runtime,
}

struct GroupingSet {
    /// The position of each key, and its value for each group, in pieces.
    keys: Vec<(usize, Vec<Column>)>,
    index: GroupIndex,
    /// The last row of `ROLLUP` or `CUBE`, which ClickHouse makes from groups and not from whole blocks.
    is_grand_total: bool,
    notices_one_group: bool,
    has_key_of_one_byte: bool,
    groups: usize,
    states: Vec<Box<dyn States>>,
}

/// All the keys of a block.
struct Keys {
    rows: usize,
    /// One for each row, or only those that differ.
    listed: Block,
    /// In the second case, which of those each row has.
    places: Option<Vec<u32>>,
}

impl Keys {
    /// Many grouping sets do better to look up each combination of keys once.
    fn new(all: Block, sets: usize) -> Self {
        let groups = (sets > 3).then(|| GroupIndex::default().insert(&all.columns, all.rows));
        match groups.filter(|groups| groups.first_rows.len() <= all.rows / 2) {
            Some(groups) => Self { rows: all.rows, listed: all.take(&groups.first_rows), places: Some(groups.ids) },
            None => Self { rows: all.rows, listed: all, places: None },
        }
    }
}

impl Operator for Aggregate {
    fn pull(&mut self) -> Result<Pull> {
        if let Some(input) = &mut self.input {
            if let Some(block) = next_block!(input) {
                let (keys, arguments) = block.columns.split_at(self.key_types.len());
                let keys = Keys::new(Block::new(keys.to_vec(), block.rows), self.sets.len());
                for set in self.sets.as_mut_slice() {
                    set.add(&keys, arguments, &self.calls, self.merges_states)?;
                }
                self.runtime.spend(block.rows.saturating_mul(self.sets.len() - 1));
                return Ok(Pull::Busy);
            }
            self.input = None;
        }
        if self.output.is_spent() {
            let Some(set) = self.sets.next() else { return Ok(Pull::Done) };
            self.output = Pieces::new(self.finish(set)?);
        }
        Ok(self.output.next(&self.runtime).into())
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        Ok(self.totals.clone())
    }
}

impl Aggregate {
    fn finish(&mut self, mut set: GroupingSet) -> Result<Block> {
        // The result can then use its memory.
        set.index = GroupIndex::default();
        let mut block = self.result(&set, self.next_set)?;
        self.next_set += 1;
        if let Some(having) = &self.having {
            let kept = rows_where(&having.evaluate(&block)?.truth());
            block = block.keep(&kept);
            if !self.totals_ignore_having {
                set.states.iter_mut().for_each(|states| *states = states.take(&kept));
            }
        }
        if std::mem::take(&mut self.with_totals) {
            for (states, call) in set.states.iter_mut().zip(&self.calls) {
                let mut total = call.function.states(1);
                total.merge(Grouping::All { group: 0, rows: states.rows() }, &**states)?;
                *states = total;
            }
            let total = GroupingSet { keys: Vec::new(), groups: 1, ..set };
            self.totals = Some(self.result(&total, self.next_set + self.sets.len())?);
        }
        Ok(block)
    }

    fn result(&self, set: &GroupingSet, number: usize) -> Result<Block> {
        let mut columns: Vec<Column> = self.key_types.iter().map(|key| Column::defaults(key, set.groups)).collect();
        for (position, pieces) in set.keys.iter().filter(|key| !key.1.is_empty()) {
            let key = Column::concat(pieces);
            let gains_nulls = self.key_types[*position].is_nullable() && key.slice(0..1).split_nulls().0.is_none();
            columns[*position] = if gains_nulls { Column::nullable(vec![0; set.groups], key) } else { key };
        }
        for states in &set.states {
            columns.push(states.finalize()?);
        }
        columns.push(Column::constant(&DataType::UInt64, &Value::UInt(number as u64), set.groups));
        Ok(Block::new(columns, set.groups))
    }
}

impl GroupingSet {
    /// The group of each row.
    fn find_groups(&mut self, keys: &Keys) -> Buffer<u32> {
        let own = keys.listed.project(&Vec::from_iter(self.keys.iter().map(|key| key.0)));
        let groups = self.index.insert(&own.columns, own.rows);
        if !groups.first_rows.is_empty() {
            self.keys.iter_mut().zip(own.keep(&groups.first_rows).columns).for_each(|(key, new)| key.1.push(new));
        }
        let ids = Buffer::from(groups.ids);
        keys.places.as_ref().map_or(ids.clone(), |places| ids.take(places))
    }

    fn add(
        &mut self,
        keys: &Keys,
        mut arguments: &[Column],
        calls: &[AggregateCall],
        merges_states: bool,
    ) -> Result<()> {
        let (groups, rows) = ((!self.keys.is_empty()).then(|| self.find_groups(keys)), keys.rows);
        self.groups = self.index.len().max(1);
        let one_group = vec![0; if self.is_grand_total { rows } else { 0 }];
        let whole = if self.is_grand_total { Grouping::Each(&one_group) } else { Grouping::All { group: 0, rows } };
        let grouping = groups.as_ref().map_or(whole, |groups| match groups.split_first() {
            Some((&group, rest)) if self.notices_one_group && rest.iter().all(|&other| other == group) => {
                Grouping::All { group, rows }
            }
            _ => Grouping::Each(groups),
        });
        for (states, call) in self.states.iter_mut().zip(calls) {
            let (own, rest) = arguments.split_at(if merges_states { 1 } else { call.arguments.len() });
            states.resize(self.groups);
            match grouping {
                _ if merges_states => states.merge(grouping, &*own[0].states()),
                Grouping::Each(groups) if self.has_key_of_one_byte && is_dealt(&*call.function) => {
                    add_dealt(&mut **states, &*call.function, groups, own)
                }
                _ => states.add(grouping, own),
            }?;
            arguments = rest;
        }
        Ok(())
    }
}
