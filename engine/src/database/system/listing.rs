//! A system table whose cells are worked out only when read, since some, such as sizes, are costly.

use std::rc::Rc;

use crate::error::Result;
use crate::query::{Blocks, ScanRequest, Table, TableColumn};
use crate::runtime::Environment;
use crate::types::{Block, Column, Field, Value, rows_where};
use crate::{expr, sql};

/// A column as `name Type`, and how to get it from a row.
pub type ColumnOf<R> = (&'static str, fn(&R) -> Value);

pub struct Listing {
    rows: usize,
    columns: Vec<TableColumn>,
    cells: Vec<Box<dyn Fn(usize) -> Value>>,
}

impl Listing {
    pub fn new<R: 'static>(rows: Vec<R>, columns: &[ColumnOf<R>]) -> Result<Self> {
        Self { rows: rows.len(), columns: Vec::new(), cells: Vec::new() }.with(rows, columns)
    }

    /// Adds columns that come from another view of the same rows.
    pub fn with<R: 'static>(mut self, rows: Vec<R>, columns: &[ColumnOf<R>]) -> Result<Self> {
        let rows = Rc::new(rows);
        for &(declaration, cell) in columns {
            let rows = rows.clone();
            self.push(declaration, Box::new(move |row| cell(&rows[row])))?;
        }
        Ok(self)
    }

    /// A later column of the same name takes the place of an earlier one.
    fn push(&mut self, declaration: &str, cell: Box<dyn Fn(usize) -> Value>) -> Result<()> {
        let (name, data_type) = declaration.split_once(' ').unwrap_or_default();
        let column = TableColumn::ordinary(Field::new(
            name,
            expr::resolve_type(&sql::parse_type(data_type)?, &Environment::default())?,
        ));
        match self.columns.iter().position(|known| known.name == name) {
            Some(position) => (self.columns[position], self.cells[position]) = (column, cell),
            None => {
                self.columns.push(column);
                self.cells.push(cell);
            }
        }
        Ok(())
    }

    fn block(&self, rows: &[u32], columns: &[usize]) -> Block {
        let column = |&index: &usize| {
            Column::from_values(
                &self.columns[index].data_type,
                &Vec::from_iter(rows.iter().map(|&row| self.cells[index](row as usize))),
            )
        };
        Block::new(columns.iter().map(column).collect(), rows.len())
    }
}

impl Table for Listing {
    fn columns(&self) -> &[TableColumn] {
        &self.columns
    }

    fn scan(self: Rc<Self>, request: ScanRequest) -> Result<Blocks> {
        let mut rows: Vec<u32> = (0..self.rows as u32).collect();
        for condition in &request.filter {
            let (inputs, condition) = condition.compact();
            // A condition that fails here may be guarded by another; the query will find out.
            if let Ok(holds) = condition.evaluate(&self.block(&rows, &inputs)) {
                rows = rows_where(&holds.truth()).into_iter().map(|row| rows[row as usize]).collect();
            }
        }
        Ok(Box::new(std::iter::once(Ok(self.block(&rows, &request.columns)))))
    }
}

pub fn text(value: impl ToString) -> Value {
    Value::text(value.to_string())
}

pub fn number(value: impl TryInto<u64>) -> Value {
    Value::UInt(value.try_into().unwrap_or_default())
}

pub fn optional(value: Option<impl TryInto<u64>>) -> Value {
    value.map_or(Value::Null, number)
}

pub fn texts(values: impl IntoIterator<Item = impl ToString>) -> Value {
    Value::Array(values.into_iter().map(text).collect())
}

pub fn uuid(uuid: uuid::Uuid) -> Value {
    Value::big_uint(uuid.as_u128().rotate_left(64).into())
}
