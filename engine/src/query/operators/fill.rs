//! `ORDER BY … WITH FILL`: adds rows for the values that a sorted key skips.

use std::ops::Range;

use super::{Collector, Operator, Pieces, Pull, Runtime, Stream};
use crate::error::Result;
use crate::expr::{Expr, gather};
use crate::query::steps::{Fill, FillKey};
use crate::runtime::memory;
use crate::types::{Block, Column, ColumnBuilder, DataType, NO_GROUP, Value};

/// No more rows are made than `limit` lets through.
pub fn fill(input: Stream, fill: &Fill, limit: Option<u64>, runtime: Runtime) -> Stream {
    let limit = limit.unwrap_or(u64::MAX);
    Box::new(FillOperator { input: Collector::new(input), fill: fill.clone(), limit, output: None, runtime })
}

struct FillOperator {
    input: Collector,
    fill: Fill,
    limit: u64,
    output: Option<Pieces>,
    runtime: Runtime,
}

/// Lays out the result, one filled key inside another.
struct Filler<'a> {
    fill: &'a Fill,
    block: &'a Block,
    limit: u64,
    /// For each row of the result, its row in `block` or [`NO_GROUP`].
    sources: Vec<u32>,
    /// For each row of the result, a row in `block` that has its prefix.
    prefix_sources: Vec<u32>,
    prefix_source: u32,
    /// The keys of the row being made, and those of all the rows made so far.
    current: Vec<Value>,
    made: Vec<ColumnBuilder>,
}

impl Operator for FillOperator {
    fn pull(&mut self) -> Result<Pull> {
        if self.output.is_none() {
            let none =
                || Block::new(self.fill.columns.iter().map(|own| Column::empty(own.column.data_type())).collect(), 0);
            let block = next_block!(self.input).unwrap_or_else(none);
            self.output = Some(Pieces::new(Filler::new(&self.fill, &block, self.limit).run()?));
        }
        Ok(self.output.as_mut().map_or(Pull::Done, |output| output.pull(&self.runtime)))
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        self.input.input.totals()
    }
}

impl<'a> Filler<'a> {
    fn new(fill: &'a Fill, block: &'a Block, limit: u64) -> Self {
        let made =
            fill.keys.iter().map(|key| ColumnBuilder::new(fill.columns[key.position].column.data_type())).collect();
        let current = vec![Value::Null; fill.keys.len()];
        Self {
            fill,
            block,
            limit,
            sources: Vec::new(),
            prefix_sources: Vec::new(),
            prefix_source: NO_GROUP,
            current,
            made,
        }
    }

    fn run(mut self) -> Result<Block> {
        if self.block.rows == 0 && self.fill.prefix.is_empty() && self.fill.keys[0].to.is_some() {
            self.level(0, 0..0)?;
        }
        let mut start = 0;
        while start < self.block.rows {
            let end = self.end_of_run(&self.fill.prefix, start..self.block.rows);
            self.prefix_source = start as u32;
            self.level(0, start..end)?;
            start = end;
        }
        self.assemble()
    }

    /// Merges the values of one key in `rows` with the sequence that its steps make.
    fn level(&mut self, level: usize, rows: Range<usize>) -> Result<()> {
        let Some(key) = self.fill.keys.get(level) else { return self.emit(rows) };
        if rows.is_empty() && key.from.is_none() {
            self.current[level..].iter_mut().zip(&self.fill.keys[level..]).for_each(|(value, key)| {
                *value = key
                    .from
                    .clone()
                    .unwrap_or_else(|| self.fill.columns[key.position].column.data_type().default_value());
            });
            return if level == 0 { Ok(()) } else { self.emit(rows) };
        }
        let (mut next, mut stop) = (key.from.clone(), key.to.clone());
        let mut start = rows.start;
        while start < rows.end {
            let end = self.end_of_run(&[key.position], start..rows.end);
            let present = self.block.columns[key.position].value(start);
            let mut is_on_grid = false;
            if !present.is_null() {
                next = self.make_up_to(level, next.or_else(|| Some(present.clone())), Some(&present), stop.as_ref())?;
                if let Some(stale) = &key.stale {
                    let stale = apply(stale, &present)?;
                    stop = key.to.clone().filter(|to| key.is_before(to, &stale)).or(Some(stale));
                    next = Some(present.clone());
                }
                is_on_grid = next.as_ref() == Some(&present);
                if is_on_grid {
                    next = key.after(&present)?;
                }
            }
            self.current[level] = present;
            // Under a value that the steps miss, later keys are not filled.
            if is_on_grid { self.level(level + 1, start..end) } else { self.emit(start..end) }?;
            start = end;
        }
        match &stop {
            Some(stop) => self.make_up_to(level, next, None, Some(stop)).map(drop),
            None if rows.is_empty() => self.make(level, next.unwrap_or(Value::Null)),
            None => Ok(()),
        }
    }

    /// Makes rows from `next` until it reaches `present` or `stop`, and gives the first value that it did not make.
    fn make_up_to(
        &mut self,
        level: usize,
        mut next: Option<Value>,
        present: Option<&Value>,
        stop: Option<&Value>,
    ) -> Result<Option<Value>> {
        let key = &self.fill.keys[level];
        while let Some(value) = next.take_if(|value| {
            (self.sources.len() as u64) < self.limit
                && present.into_iter().chain(stop).all(|end| key.is_before(value, end))
        }) {
            next = key.after(&value)?;
            self.make(level, value)?;
        }
        Ok(next)
    }

    fn make(&mut self, level: usize, value: Value) -> Result<()> {
        self.current[level] = value;
        self.level(level + 1, 0..0)
    }

    /// Gives the rows of the input, or if there are none, a new one.
    fn emit(&mut self, rows: Range<usize>) -> Result<()> {
        let sources = (rows.start as u32..rows.end as u32).chain(rows.is_empty().then_some(NO_GROUP));
        for source in sources {
            self.sources.push(source);
            self.prefix_sources.push(self.prefix_source);
            for ((made, current), key) in self.made.iter_mut().zip(&self.current).zip(&self.fill.keys) {
                match source {
                    NO_GROUP => made.push(current),
                    row => made.push(&self.block.columns[key.position].value(row as usize)),
                }
            }
        }
        memory::reserve(self.sources.len() as u64 * 64 * self.fill.columns.len() as u64)
    }

    fn end_of_run(&self, columns: &[usize], rows: Range<usize>) -> usize {
        let differs = |row: &usize| {
            columns
                .iter()
                .map(|&column| &self.block.columns[column])
                .any(|column| column.value(*row) != column.value(rows.start))
        };
        rows.clone().skip(1).find(differs).unwrap_or(rows.end)
    }

    fn assemble(self) -> Result<Block> {
        let mut columns = Vec::new();
        for (position, (column, definition)) in self.block.columns.iter().zip(&self.fill.columns).enumerate() {
            let rows = if self.fill.prefix.contains(&position) { &self.prefix_sources } else { &self.sources };
            columns.push(gather(column, Some(definition.column.data_type()), rows)?);
        }
        self.fill.keys.iter().zip(self.made).for_each(|(key, made)| columns[key.position] = made.finish());
        let block = Block::new(columns, self.sources.len());
        if self.fill.interpolations.is_empty() { Ok(block) } else { interpolate(self.fill, block, &self.sources) }
    }
}

/// Computes the interpolated columns of each new row from the row before it. Before the first row come defaults.
fn interpolate(fill: &Fill, mut block: Block, sources: &[u32]) -> Result<Block> {
    let mut builders: Vec<_> =
        fill.interpolations.iter().map(|(_, expr)| ColumnBuilder::new(expr.data_type())).collect();
    let mut previous =
        Block::new(fill.columns.iter().map(|own| Column::defaults(own.column.data_type(), 1)).collect(), 1);
    for (row, &source) in sources.iter().enumerate() {
        let mut current = block.slice(row..row + 1);
        for ((position, expr), builder) in fill.interpolations.iter().zip(&mut builders) {
            if source == NO_GROUP {
                current.columns[*position] = expr.evaluate(&previous)?;
            }
            builder.push(&current.columns[*position].value(0));
        }
        previous = current;
    }
    fill.interpolations
        .iter()
        .zip(builders)
        .for_each(|((position, _), built)| block.columns[*position] = built.finish());
    Ok(block)
}

impl FillKey {
    fn is_before(&self, value: &Value, other: &Value) -> bool {
        if self.descending { value > other } else { value < other }
    }

    /// `None` at the end of the type's range.
    fn after(&self, value: &Value) -> Result<Option<Value>> {
        Ok(Some(apply(&self.next, value)?).filter(|next| self.is_before(value, next)))
    }
}

/// `function` has one input, of the same type as its result.
fn apply(function: &Expr, value: &Value) -> Result<Value> {
    let data_type: &DataType = function.data_type();
    Ok(function.evaluate(&Block::new(vec![Column::from_values(data_type, [value])], 1))?.value(0))
}
