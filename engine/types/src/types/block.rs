//! Rows, as columns of one length.

use std::ops::Range;

use super::{Column, DataType};
use crate::bail;
use crate::error::Result;

/// Names and types live in a [`Schema`], which all the blocks of a stream share.
#[derive(Debug, Clone, Default)]
pub struct Block {
    pub columns: Vec<Column>,
    /// Kept apart because a block may have no columns, as when only rows are counted.
    pub rows: usize,
}

pub type Schema = Vec<Field>;

/// Binding names takes time in the square of the number of columns, and cannot pause.
pub fn check_width(columns: usize) -> Result<()> {
    if columns > 10_000 {
        bail!(LimitExceeded, "Mergescope's limit for a table or a result is 10,000 columns");
    }
    Ok(())
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub data_type: DataType,
}

impl Field {
    pub fn new(name: impl Into<String>, data_type: DataType) -> Self {
        Self { name: name.into(), data_type }
    }

    /// The `n` of an array column named `n.a`, which is how a Nested column is stored.
    pub fn nested_parent(&self) -> Option<&str> {
        let (parent, _) = self.name.split_once('.')?;
        matches!(self.data_type.plain(), DataType::Array(_)).then_some(parent)
    }
}

impl Block {
    pub fn new(columns: Vec<Column>, rows: usize) -> Self {
        debug_assert!(columns.iter().all(|column| column.len() == rows));
        Self { columns, rows }
    }

    pub fn empty(schema: &[Field]) -> Self {
        Self::new(schema.iter().map(|field| Column::empty(&field.data_type)).collect(), 0)
    }

    /// Joins blocks of one schema end to end. With no blocks, the result has no columns either.
    pub fn concat(blocks: &[Block]) -> Self {
        let width = blocks.first().map_or(0, |block| block.columns.len());
        let joined =
            |index: usize| Column::concat(&Vec::from_iter(blocks.iter().map(|block| block.columns[index].clone())));
        Self::new((0..width).map(joined).collect(), blocks.iter().map(|block| block.rows).sum())
    }

    pub fn take(&self, rows: &[u32]) -> Self {
        Self::new(self.columns.iter().map(|column| column.take(rows)).collect(), rows.len())
    }

    /// Like [`Block::take`] for ascending `rows`, and free when they are all the rows.
    pub fn keep(&self, rows: &[u32]) -> Self {
        if rows.len() == self.rows { self.clone() } else { self.take(rows) }
    }

    pub fn slice(&self, rows: Range<usize>) -> Self {
        Self::new(self.columns.iter().map(|column| column.slice(rows.clone())).collect(), rows.len())
    }

    /// The columns at `indices`, in that order.
    pub fn project(&self, indices: &[usize]) -> Self {
        Self::new(indices.iter().map(|&index| self.columns[index].clone()).collect(), self.rows)
    }

    pub fn memory_bytes(&self) -> u64 {
        self.columns.iter().map(Column::memory_bytes).sum()
    }
}
