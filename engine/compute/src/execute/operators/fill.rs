//! `ORDER BY … WITH FILL`: adds rows for the values that the sorted keys skip.
//!
//! A cursor holds one value per filled key. It counts like an odometer towards the next row of the input, and each of
//! its stops before that row becomes a new row.

use std::cmp::Ordering;
use std::ops::Range;

use super::{Collector, Operator, Pieces, Pull, Runtime, Stream};
use crate::error::Result;
use crate::execute::steps::{Definition, Fill, FillKey, Stride};
use crate::expr::gather;
use crate::runtime::memory;
use crate::types::{Block, Column, ColumnBuilder, I256, NO_GROUP, Value};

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

/// NULL stands for a value, or an end, that there is none of.
struct Cursor<'a> {
    keys: &'a [FillKey],
    values: Vec<Value>,
    /// Where each key must stop: its `TO`, or earlier under `STALENESS`.
    ends: Vec<Value>,
    /// Whether `values` has been given out as a row.
    is_used: bool,
}

struct Filler<'a> {
    fill: &'a Fill,
    block: &'a Block,
    limit: u64,
    cursor: Cursor<'a>,
    /// For each row of the result, its row in `block` or [`NO_GROUP`].
    sources: Vec<u32>,
    /// For each row of the result, a row in `block` that has its prefix.
    prefix_sources: Vec<u32>,
    keys: Vec<ColumnBuilder>,
}

impl Operator for FillOperator {
    fn pull(&mut self) -> Result<Pull> {
        if self.output.is_none() {
            let empty = |own: &Definition| Column::empty(own.column.data_type());
            let block =
                next_block!(self.input).unwrap_or_else(|| Block::new(self.fill.columns.iter().map(empty).collect(), 0));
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
        let builder = |key: &FillKey| ColumnBuilder::new(fill.columns[key.position].column.data_type());
        let keys = fill.keys.iter().map(builder).collect();
        Self {
            fill,
            block,
            limit,
            cursor: Cursor::new(&fill.keys),
            sources: Vec::new(),
            prefix_sources: Vec::new(),
            keys,
        }
    }

    fn run(mut self) -> Result<Block> {
        if self.block.rows == 0 {
            self.fill_after_last_row()?;
        }
        let mut start = 0;
        while start < self.block.rows {
            let prefix =
                |row| Vec::from_iter(self.fill.prefix.iter().map(|&column| self.block.columns[column].value(row)));
            let own = prefix(start);
            let end = (start..self.block.rows).find(|&row| prefix(row) != own).unwrap_or(self.block.rows);
            self.fill_group(start..end)?;
            self.prefix_sources.resize(self.sources.len(), start as u32);
            start = end;
        }
        self.prefix_sources.resize(self.sources.len(), NO_GROUP);
        self.assemble()
    }

    fn fill_group(&mut self, rows: Range<usize>) -> Result<()> {
        let keys = &self.fill.keys;
        let mut target = Vec::new();
        for row in rows.clone() {
            target.clear();
            target.extend(keys.iter().map(|key| self.block.columns[key.position].value(row)));
            if row == rows.start {
                self.cursor = Cursor::new(keys);
                let shared =
                    keys.iter().zip(&target).take_while(|(key, own)| key.from.is_null() || key.from == **own).count();
                self.cursor.values[..shared].clone_from_slice(&target[..shared]);
                self.cursor.is_used = shared == keys.len();
                if keys.get(shared).is_some_and(|key| key.is_before(&key.from, &target[shared])) {
                    self.add_cursor()?;
                }
                self.cursor.refresh_ends(&target)?;
            }
            if !self.cursor.is_used && self.cursor.compare(&target).is_lt() && self.cursor.is_within_ends() {
                self.add_cursor()?;
            }
            self.add_up_to(&target)?;
            if keys.iter().any(|key| key.staleness.is_some()) {
                self.cursor.refresh_ends(&target)?;
                while self.has_room() && self.cursor.jump(&target)? {
                    self.add_cursor()?;
                    self.add_up_to(&target)?;
                }
            }
            self.cursor.is_used |= self.cursor.compare(&target).is_eq();
            self.add(row as u32, &target)?;
        }
        self.fill_after_last_row()
    }

    fn fill_after_last_row(&mut self) -> Result<()> {
        if self.cursor.ends.iter().all(Value::is_null) || !self.cursor.is_within_ends() {
            return Ok(());
        }
        if !self.cursor.is_used && !self.cursor.values.iter().all(Value::is_null) {
            self.add_cursor()?;
        }
        self.add_up_to(&vec![Value::Null; self.fill.keys.len()])
    }

    fn add_up_to(&mut self, target: &[Value]) -> Result<()> {
        self.add_plain_steps(target)?;
        while self.has_room() && self.cursor.advance(target)? {
            self.add_cursor()?;
        }
        Ok(())
    }

    /// A single key that counts in whole numbers reaches its stops by arithmetic alone.
    fn add_plain_steps(&mut self, target: &[Value]) -> Result<()> {
        let [key @ FillKey { step: Stride { add_interval: None, size, .. }, .. }] = &self.fill.keys[..] else {
            return Ok(());
        };
        let numbers = [&self.cursor.values[0], key.earlier(&self.cursor.ends[0], &target[0]), size].map(narrow);
        let [Some(mut value), Some(border), Some(size)] = numbers else { return Ok(()) };
        let is_before = |value: i64, other: i64| if key.descending { value > other } else { value < other };
        while self.has_room()
            && let Some(next) =
                value.checked_add(size).filter(|&next| is_before(value, next) && is_before(next, border))
        {
            (value, self.cursor.values[0], self.cursor.is_used) = (next, Value::Int(next), true);
            self.add(NO_GROUP, &[Value::Int(next)])?;
        }
        Ok(())
    }

    fn has_room(&self) -> bool {
        (self.sources.len() as u64) < self.limit
    }

    fn add_cursor(&mut self) -> Result<()> {
        self.cursor.is_used = true;
        let values = std::mem::take(&mut self.cursor.values);
        let added = self.add(NO_GROUP, &values);
        self.cursor.values = values;
        added
    }

    fn add(&mut self, source: u32, keys: &[Value]) -> Result<()> {
        self.sources.push(source);
        self.keys.iter_mut().zip(keys).for_each(|(column, value)| column.push(value));
        memory::reserve(self.sources.len() as u64 * 64 * self.fill.columns.len() as u64)
    }

    fn assemble(self) -> Result<Block> {
        let mut columns = Vec::new();
        for (position, (column, definition)) in self.block.columns.iter().zip(&self.fill.columns).enumerate() {
            let rows = if self.fill.prefix.contains(&position) { &self.prefix_sources } else { &self.sources };
            columns.push(gather(column, Some(definition.column.data_type()), rows)?);
        }
        self.fill.keys.iter().zip(self.keys).for_each(|(key, built)| columns[key.position] = built.finish());
        let block = Block::new(columns, self.sources.len());
        if self.fill.interpolations.is_empty() { Ok(block) } else { interpolate(self.fill, block, &self.sources) }
    }
}

impl<'a> Cursor<'a> {
    fn new(keys: &'a [FillKey]) -> Self {
        let (values, ends) = keys.iter().map(|key| (key.from.clone(), key.to.clone())).unzip();
        Self { keys, values, ends, is_used: false }
    }

    /// Takes one step. False if that gives no row before `target`.
    fn advance(&mut self, target: &[Value]) -> Result<bool> {
        let is_open = |&level: &usize| {
            let border = self.keys[level].earlier(&self.ends[level], &target[level]);
            !self.values[level].is_null() && !border.is_null() && self.values[level] != *border
        };
        let Some(first) = (0..self.keys.len()).find(is_open) else { return Ok(false) };
        let is_allowed = |level: usize, value: &Value| {
            let key = &self.keys[level];
            (self.ends[level].is_null() || key.is_before(value, &self.ends[level]))
                && (level > first || !key.is_before(&target[level], value))
        };
        if !is_allowed(first, &self.values[first]) {
            return Ok(false);
        }
        // A later key runs to its end before an earlier one moves.
        for level in (first..self.keys.len()).rev() {
            if level == first || !self.values[level].is_null() && !self.ends[level].is_null() {
                let next = self.keys[level].after(&self.values[level], 1)?;
                if !next.is_null() && is_allowed(level, &next) {
                    return Ok(self.move_to(level, next, (level == first).then_some(target)));
                }
            }
        }
        Ok(false)
    }

    /// Skips the stops that are too stale to become rows. True if that gives a row before `target`.
    fn jump(&mut self, target: &[Value]) -> Result<bool> {
        let differs = |(own, wanted): (&Value, &Value)| !own.is_null() && !wanted.is_null() && own != wanted;
        let Some(level) = self.values.iter().zip(target).position(differs) else { return Ok(false) };
        let (key, mut value, mut steps) = (&self.keys[level], self.values[level].clone(), 1);
        if key.is_before(&target[level], &value) {
            return Ok(false);
        }
        while steps > 0 {
            match key.after(&value, steps)? {
                next if next.is_null() || key.is_before(&target[level], &next) => steps /= 2,
                next => (value, steps) = (next, (steps * 2).min(1 << 40)),
            }
        }
        if value == target[level] {
            return Ok(self.move_to(level, value, Some(target)));
        }
        self.values[level] = value;
        self.values.iter_mut().zip(self.keys).skip(level + 1).for_each(|(value, key)| value.clone_from(&key.to));
        Ok(false)
    }

    /// Sets one key and restarts those after it. False if the cursor has caught up with `target`.
    fn move_to(&mut self, level: usize, value: Value, target: Option<&[Value]>) -> bool {
        let reached = target.filter(|target| target[level] == value);
        (self.values[level], self.is_used) = (value, false);
        let mut is_behind = reached.is_none();
        for (later, key) in self.keys.iter().enumerate().skip(level + 1) {
            self.values[later] =
                reached.filter(|_| key.from.is_null()).map_or(&key.from, |target| &target[later]).clone();
            let border = |target: &[Value]| key.earlier(&target[later], &self.ends[later]).clone();
            is_behind |= reached.is_some_and(|target| key.is_before(&self.values[later], &border(target)));
        }
        is_behind
    }

    fn refresh_ends(&mut self, row: &[Value]) -> Result<()> {
        for ((key, end), value) in self.keys.iter().zip(&mut self.ends).zip(row) {
            if let Some(staleness) = &key.staleness {
                *end = key.earlier(&key.to, &staleness.apply(value, 1)?).clone();
            }
        }
        Ok(())
    }

    /// In the order of the result, over the keys that both have.
    fn compare(&self, target: &[Value]) -> Ordering {
        let order = |((key, own), other): ((&FillKey, &Value), &Value)| {
            key.is_before(other, own).cmp(&key.is_before(own, other))
        };
        self.keys.iter().zip(&self.values).zip(target).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    fn is_within_ends(&self) -> bool {
        let mut bounded = self.keys.iter().zip(&self.values).zip(&self.ends);
        let first = bounded.find(|((_, value), end)| !value.is_null() && !end.is_null());
        first.is_none_or(|((key, value), end)| key.is_before(value, end))
    }
}

impl FillKey {
    fn is_before(&self, value: &Value, other: &Value) -> bool {
        !value.is_null()
            && !other.is_null()
            && value.cmp(other) == if self.descending { Ordering::Greater } else { Ordering::Less }
    }

    fn earlier<'a>(&self, one: &'a Value, other: &'a Value) -> &'a Value {
        if one.is_null() || self.is_before(other, one) { other } else { one }
    }

    /// NULL past the end of the type's range.
    fn after(&self, value: &Value, steps: i64) -> Result<Value> {
        Ok(Some(self.step.apply(value, steps)?).filter(|next| self.is_before(value, next)).unwrap_or(Value::Null))
    }
}

impl Stride {
    fn apply(&self, value: &Value, times: i64) -> Result<Value> {
        Ok(match (value, &self.add_interval) {
            (Value::Null, _) => Value::Null,
            (_, Some(sum)) => {
                let interval = Column::from(vec![self.size.to::<i64>().saturating_mul(times)]);
                sum.evaluate(&Block::new(vec![Column::from_values(sum.data_type(), [value]), interval], 1))?.value(0)
            }
            (Value::Float(value), _) => Value::Float(value + self.size.to::<f64>() * times as f64),
            _ if let Some(next) = self.narrow_sum(value, times) => Value::Int(next),
            _ => Value::big_int(value.to::<I256>().saturating_add(self.size.to::<I256>().saturating_mul(times.into()))),
        })
    }

    fn narrow_sum(&self, value: &Value, times: i64) -> Option<i64> {
        narrow(value)?.checked_add(narrow(&self.size)?.checked_mul(times)?)
    }
}

fn narrow(number: &Value) -> Option<i64> {
    number.as_integer()?.try_into().ok()
}

/// Computes the interpolated columns of each new row from the row before it. Before the first row come defaults.
fn interpolate(fill: &Fill, mut block: Block, sources: &[u32]) -> Result<Block> {
    let mut builders: Vec<_> =
        fill.interpolations.iter().map(|(_, expr)| ColumnBuilder::new(expr.data_type())).collect();
    let mut previous =
        Block::new(fill.columns.iter().map(|own| Column::defaults(own.column.data_type(), 1)).collect(), 1);
    let mut latest: Vec<Column> =
        fill.interpolations.iter().map(|(position, _)| previous.columns[*position].clone()).collect();
    for (row, &source) in sources.iter().enumerate() {
        let current = block.slice(row..row + 1);
        for (((position, expr), builder), latest) in fill.interpolations.iter().zip(&mut builders).zip(&mut latest) {
            // As in ClickHouse, a column sees its own interpolated value in the row before, but not those of others.
            let mut seen = previous.clone();
            seen.columns[*position] = latest.clone();
            *latest = if source == NO_GROUP { expr.evaluate(&seen)? } else { current.columns[*position].clone() };
            builder.push(&latest.value(0));
        }
        previous = current;
    }
    fill.interpolations
        .iter()
        .zip(builders)
        .for_each(|((position, _), built)| block.columns[*position] = built.finish());
    Ok(block)
}
