//! Compares two sets of rows key by key, in any order, and with states finalized.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::quality::FixedState;

use super::budget::{Meter, SLICE_ROWS, slices};
use super::{Difference, Differences};
use crate::error::Result;
use crate::inspect::words;
use crate::runtime::memory;
use crate::types::text::{Style, to_text};
use crate::types::{AggregateFunction, Block, Column, DataType, Field, GroupIndex, Grouping, Runs, Value};

/// The columns of the blocks that are compared: the keys, and then the values.
#[derive(Debug, Clone, Default)]
pub struct Shape {
    pub keys: Vec<Field>,
    pub values: Vec<Compared>,
    /// Whether it matters how many rows a key has, and not only whether it has any.
    pub counts_rows: bool,
}

#[derive(Debug, Clone)]
pub struct Compared {
    pub field: Field,
    /// What makes one value of a key's rows. Without it, they are compared as a set with repeats.
    pub fold: Option<Rc<dyn AggregateFunction>>,
    /// A key whose sums are all zero is as good as absent.
    pub is_sum: bool,
    /// The order of an array's elements is that of the rows, and so of no account.
    pub is_unordered: bool,
    /// Any value may be right, so a difference is noted but does not count.
    pub is_arbitrary: bool,
    /// It has been through a Float32.
    pub is_coarse: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Mismatch {
    pub key: u32,
    /// `None` for the number of rows.
    pub column: Option<usize>,
}

pub struct Comparison {
    pub shape: Shape,
    /// By key.
    pub mismatches: Vec<Mismatch>,
    /// The arbitrary columns that differ.
    pub excused: Vec<String>,
    keys: Block,
    sides: [Side; 2],
}

struct Side {
    rows: Runs,
    /// A folded column has a row per key.
    values: Vec<Column>,
}

/// How many differing keys are shown.
pub const SHOWN_KEYS: usize = 8;

impl Compared {
    pub fn exact(field: Field) -> Self {
        let is_coarse = holds(&field.data_type, &|inner| *inner == DataType::Float32);
        Self { field, fold: None, is_sum: false, is_unordered: false, is_arbitrary: false, is_coarse }
    }

    pub fn result_type(&self) -> DataType {
        self.fold.as_ref().map_or_else(|| finalized_type(&self.field.data_type), |function| function.result_type())
    }

    fn is_close(&self, left: &Value, right: &Value) -> bool {
        match (left, right) {
            (Value::Float(left), Value::Float(right)) if left.is_finite() && right.is_finite() => {
                let rounding = if self.is_coarse { 1e-4 } else { 1e-9 };
                (left - right).abs() <= rounding * left.abs().max(right.abs()).max(1.0)
            }
            (Value::Array(left), Value::Array(right)) => self.are_close(left.clone(), right.clone(), self.is_unordered),
            (Value::Tuple(left), Value::Tuple(right)) => self.are_close(left.clone(), right.clone(), false),
            _ => left == right,
        }
    }

    fn are_close(&self, mut left: Vec<Value>, mut right: Vec<Value>, in_any_order: bool) -> bool {
        if in_any_order {
            [&mut left, &mut right].into_iter().for_each(|values| values.sort());
        }
        left.len() == right.len() && left.iter().zip(&right).all(|(left, right)| self.is_close(left, right))
    }
}

impl Comparison {
    pub async fn new(shape: &Shape, left: &[Block], right: &[Block], meter: &Meter) -> Result<Self> {
        memory::reserve(left.iter().chain(right).map(|block| 2 * block.memory_bytes() + 32 * block.rows as u64).sum())?;
        let mut keys = Keys::new(&shape.keys);
        let ids = [keys.number(left, meter).await?, keys.number(right, meter).await?];
        let keys = Block::concat(&keys.firsts);
        let sides = [
            Side::new(shape, left, &ids[0], keys.rows, meter).await?,
            Side::new(shape, right, &ids[1], keys.rows, meter).await?,
        ];
        let mut comparison = Self { shape: shape.clone(), mismatches: Vec::new(), excused: Vec::new(), keys, sides };
        let mut bytes = Vec::new();
        for key in 0..comparison.keys.rows as u32 {
            comparison.compare(key, &mut bytes, meter).await?;
            // A chance to pause counts as 200 rows at least, so small keys share one.
            if key % 64 == 0 {
                meter.pause(128 * (shape.values.len() + 1)).await?;
            }
        }
        Ok(comparison)
    }

    pub fn key_count(&self) -> usize {
        self.keys.rows
    }

    /// The mismatches of each key that has any.
    pub fn differing(&self) -> impl Iterator<Item = &[Mismatch]> + Clone {
        self.mismatches.chunk_by(|left, right| left.key == right.key)
    }

    /// Equal for equal keys of two comparisons.
    pub fn identity(&self, key: u32) -> u64 {
        row_hash(&self.keys.columns, key as usize, &mut Vec::new())
    }

    /// The rows of one side, 0 or 1, that have this key.
    pub fn rows(&self, side: usize, key: u32) -> &[u32] {
        self.sides[side].rows.rows(key as usize)
    }

    /// Whether the right side has too little or too much of a key. `Equal` if that cannot be said.
    pub fn direction(&self, mismatches: &[Mismatch]) -> Ordering {
        let direction = |&Mismatch { key, column }: &Mismatch| match column {
            None => Some(self.rows(1, key).len().cmp(&self.rows(0, key).len())),
            Some(column) if self.shape.values[column].is_sum => {
                Some(self.values(1, key, column).cmp(&self.values(0, key, column)))
            }
            Some(_) => None,
        };
        mismatches.iter().find_map(direction).unwrap_or(Ordering::Equal)
    }

    pub fn differences(&self) -> Differences {
        let shown = self.differing().take(SHOWN_KEYS).flatten().flat_map(|&Mismatch { key, column }| {
            // A key that one side lacks is shown by its values, unless it is one of many copied rows.
            let folded = (0..self.shape.values.len()).filter(|_| column.is_none() && !self.shape.counts_rows);
            let mut columns: Vec<Option<usize>> = folded.take(3).map(Some).collect();
            columns.extend(columns.is_empty().then_some(column));
            columns.into_iter().map(move |column| self.difference(key, column))
        });
        Differences {
            count: self.differing().count(),
            total: self.keys.rows,
            keys: self.shape.keys.iter().map(|field| field.name.clone()).collect(),
            rows: shown.collect(),
        }
    }

    fn difference(&self, key: u32, column: Option<usize>) -> Difference {
        let keys = self.keys.columns.iter().zip(&self.shape.keys);
        let [expected, actual] = [0, 1].map(|side| match column {
            _ if self.rows(side, key).is_empty() => "no row".to_owned(),
            None => words::count(self.rows(side, key).len(), "row"),
            Some(column) if self.positions(side, &key, column).len() > SLICE_ROWS => {
                format!(
                    "{}{}",
                    words::count(self.rows(side, key).len(), "value"),
                    if side == 0 { "" } else { ", not the same" }
                )
            }
            Some(column) => {
                let (mut values, mut others) = (self.values(side, key, column), self.values(1 - side, key, column));
                // Of many rows, those that both sides have would only hide the rest.
                if values.len() == others.len() && values.len() > 1 {
                    others.sort();
                    let mut is_matched = vec![false; others.len()];
                    values.retain(|value| {
                        let start = others.partition_point(|other| other < value);
                        let end = others.partition_point(|other| other <= value);
                        let free = start + is_matched[start..end].partition_point(|&is_matched| is_matched);
                        is_matched[free..end].first_mut().map(|is_matched| *is_matched = true).is_none()
                    });
                }
                let data_type = self.shape.values[column].result_type();
                words::list(&Vec::from_iter(values.iter().map(|value| cell_text(value, &data_type))))
            }
        });
        Difference {
            key: keys.map(|(column, field)| cell_text(&column.value(key as usize), &field.data_type)).collect(),
            column: column.map(|column| self.shape.values[column].field.name.clone()),
            expected,
            actual,
        }
    }

    /// Records how the sides differ in one key.
    async fn compare(&mut self, key: u32, bytes: &mut Vec<u8>, meter: &Meter) -> Result<()> {
        let counts = [0, 1].map(|side| self.rows(side, key).len());
        if counts.contains(&0) || (self.shape.counts_rows && counts[0] != counts[1]) {
            let side = usize::from(counts[0] == 0);
            let mut sums = (0..self.shape.values.len()).filter(|&column| self.shape.values[column].is_sum).peekable();
            let is_zero = |column: usize| {
                let is_zero =
                    |value: &Value| value.is_null() || self.shape.values[column].is_close(value, &zero_like(value));
                self.values(side, key, column).iter().all(is_zero)
            };
            if !(sums.peek().is_some() && sums.all(is_zero)) {
                self.mismatches.push(Mismatch { key, column: None });
            }
            return Ok(());
        }
        for (column, compared) in self.shape.values.iter().enumerate() {
            let mut sums = [0_u64; 2];
            for (side, sum) in sums.iter_mut().enumerate() {
                let values = std::slice::from_ref(&self.sides[side].values[column]);
                for rows in self.positions(side, &key, column).chunks(SLICE_ROWS) {
                    rows.iter().for_each(|&row| *sum = sum.wrapping_add(row_hash(values, row as usize, bytes)));
                    if rows.len() > 2 {
                        meter.pause(2 * rows.len()).await?;
                    }
                }
            }
            let may_be_close = || {
                let result = compared.result_type();
                result.contains(&DataType::is_float) || (compared.is_unordered && !result.children().is_empty())
            };
            if sums[0] == sums[1]
                || (may_be_close()
                    && compared.are_close(self.values(0, key, column), self.values(1, key, column), true))
            {
                continue;
            } else if !compared.is_arbitrary {
                self.mismatches.push(Mismatch { key, column: Some(column) });
            } else if !self.excused.contains(&compared.field.name) {
                self.excused.push(compared.field.name.clone());
            }
        }
        Ok(())
    }

    fn positions<'a>(&'a self, side: usize, key: &'a u32, column: usize) -> &'a [u32] {
        if self.shape.values[column].fold.is_some() { std::slice::from_ref(key) } else { self.rows(side, *key) }
    }

    pub fn values(&self, side: usize, key: u32, column: usize) -> Vec<Value> {
        let values = &self.sides[side].values[column];
        self.positions(side, &key, column).iter().map(|&row| values.value(row as usize)).collect()
    }
}

impl Side {
    async fn new(shape: &Shape, blocks: &[Block], ids: &[u32], keys: usize, meter: &Meter) -> Result<Self> {
        let mut values = Vec::new();
        for (compared, position) in shape.values.iter().zip(shape.keys.len()..) {
            let mut states = compared.fold.as_ref().map(|function| function.states(keys));
            let (mut pieces, mut start) = (vec![Column::empty(&compared.result_type())], 0);
            for block in slices(&Vec::from_iter(blocks.iter().map(|block| block.project(&[position])))) {
                let (grouping, column) = (Grouping::Each(&ids[start..start + block.rows]), &block.columns[0]);
                match (&mut states, &compared.field.data_type) {
                    (Some(states), DataType::AggregateFunction(_)) => states.merge(grouping, &*column.states())?,
                    (Some(states), _) => states.add(grouping, &block.columns)?,
                    (None, data_type) => pieces.push(finalized(column, data_type)?),
                }
                start += block.rows;
                meter.pause(block.rows).await?;
            }
            values.push(states.map_or_else(|| Ok(Column::concat(&pieces)), |states| states.finalize())?);
        }
        Ok(Self { rows: Runs::of_groups(ids, keys), values })
    }
}

/// Numbers keys in the order in which they are first seen.
pub struct Keys {
    index: GroupIndex,
    firsts: Vec<Block>,
}

impl Keys {
    pub fn new(fields: &[Field]) -> Self {
        Self { index: GroupIndex::default(), firsts: vec![Block::empty(fields)] }
    }

    pub fn count(&self) -> usize {
        self.index.len()
    }

    /// The number of each row's key, which is in the first columns.
    pub async fn number(&mut self, blocks: &[Block], meter: &Meter) -> Result<Vec<u32>> {
        let (width, mut ids) = (self.firsts[0].columns.len(), Vec::new());
        for block in slices(blocks) {
            let keys = Block::new(block.columns[..width].to_vec(), block.rows);
            let groups = self.index.insert(&keys.columns, keys.rows);
            self.firsts.push(keys.keep(&groups.first_rows));
            ids.extend(groups.ids);
            meter.spend(block.rows).await?;
            meter.pause(block.rows * width).await?;
        }
        Ok(ids)
    }
}

/// `bytes` is scratch space.
pub fn row_hash(columns: &[Column], row: usize, bytes: &mut Vec<u8>) -> u64 {
    bytes.clear();
    columns.iter().for_each(|column| column.write_identity(row, bytes));
    FixedState::default().hash_one(&bytes)
}

pub fn finalized(column: &Column, data_type: &DataType) -> Result<Column> {
    if let DataType::AggregateFunction(_) = data_type { column.states().finalize() } else { Ok(column.clone()) }
}

pub fn finalized_type(data_type: &DataType) -> DataType {
    if let DataType::AggregateFunction(function) = data_type { function.result_type() } else { data_type.clone() }
}

pub fn cell_text(value: &Value, data_type: &DataType) -> String {
    match to_text(value, data_type, Style::Plain) {
        _ if value.is_null() => "NULL".to_owned(),
        text if text.is_empty() => "''".to_owned(),
        text => words::shorten(&text, 60),
    }
}

/// Like [`DataType::contains`], and also looks at what a state takes in.
fn holds(data_type: &DataType, test: &dyn Fn(&DataType) -> bool) -> bool {
    data_type.contains(&|inner| match inner {
        DataType::AggregateFunction(function) => {
            function.signature().arguments.iter().any(|argument| holds(argument, test))
        }
        _ => test(inner),
    })
}

fn zero_like(value: &Value) -> Value {
    if let Value::Float(_) = value { Value::Float(0.0) } else { Value::UInt(0) }
}
