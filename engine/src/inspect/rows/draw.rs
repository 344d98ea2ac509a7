//! Turns columns into cells.

use std::rc::Rc;

use super::{Cell, CellKind, Change, ColumnHead, Row, Tone};
use crate::aggregates::summarize;
use crate::error::Result;
use crate::inspect::words::{hex, shorten};
use crate::runtime::Environment;
use crate::storage::{Layout, Role};
use crate::types::text::{Style, Writer};
use crate::types::{Block, Column, DataType, Field};

const LONGEST_VALUE: usize = 300;
const LONGEST_FINAL_VALUE: usize = 32;
const BYTES_SHOWN: usize = 12;

/// Draws values as a statement in this environment would print them.
#[derive(Clone, Copy)]
pub struct Pen<'a>(pub &'a Environment);

impl Pen<'_> {
    /// All the rows of a small block, numbered from `first`.
    pub fn rows(self, fields: &[Field], block: &Block, first: usize) -> Result<Vec<Row>> {
        let draw_row = |row: usize| {
            let cells =
                fields.iter().zip(&block.columns).map(|(field, column)| self.cell(&field.data_type, column, row));
            let (index, cells) = ((first + row) as u64, cells.collect::<Result<_>>()?);
            Ok(Row { index, inserts: Vec::new(), was: None, tone: Tone::Plain, cells })
        };
        (0..block.rows).map(draw_row).collect()
    }

    pub fn cell(self, data_type: &DataType, column: &Column, row: usize) -> Result<Cell> {
        let (text, kind) = if let DataType::AggregateFunction(function) = data_type {
            let states = column.slice(row..row + 1).states();
            let summary = summarize(&**function, &*states, 0)?;
            let chips =
                summary.chips.iter().map(|chip| format!("{} {}", chip.label, chip.text).trim_start().to_owned());
            let mut bytes = Vec::new();
            states.serialize(0, &mut bytes);
            let bytes = hex(&bytes[..bytes.len().min(BYTES_SHOWN)], bytes.len() as u64);
            (shorten(&summary.value, LONGEST_FINAL_VALUE), CellKind::State { chips: chips.collect(), bytes })
        } else if data_type.is_nullable() && column.value(row).is_null() {
            ("NULL".to_owned(), CellKind::Null)
        } else {
            (self.text(data_type, column, row, Style::Plain)?.replace('\n', "↵"), CellKind::Value)
        };
        Ok(Cell { text, kind, change: Change::None })
    }

    /// A value as SQL writes it, for use in a sentence.
    pub fn literal(self, data_type: &DataType, column: &Column, row: usize) -> Result<String> {
        Ok(shorten(&self.text(data_type, column, row, Style::Quoted)?, 40))
    }

    fn text(self, data_type: &DataType, column: &Column, row: usize, style: Style) -> Result<String> {
        let mut text = Vec::new();
        Writer::new(data_type, style, self.0)?.write(column, row, &mut text);
        Ok(shorten(&String::from_utf8_lossy(&text), LONGEST_VALUE))
    }
}

/// Headings for columns that no merge touches.
pub fn heads(fields: &[Field]) -> Rc<[ColumnHead]> {
    fields.iter().map(|field| head(field, "")).collect()
}

/// Headings for a table's stored columns, with what merges do to each.
pub fn heads_of_table(layout: &Layout) -> Rc<[ColumnHead]> {
    let with_role = |(column, field): (usize, &Field)| {
        let role = match (layout.rule.role(column), &field.data_type) {
            _ if layout.sorting_key.has_column(column) => "key",
            (Role::Aggregate, DataType::SimpleAggregateFunction { function, .. }) => function,
            (Role::First, _) if !layout.is_key_column(column) => "first kept",
            (Role::Sum | Role::SumMap { .. }, _) => "summed",
            (Role::LastNotNull, _) => "last kept",
            (Role::Version, _) => "version",
            (Role::Sign, _) => "sign",
            (Role::IsDeleted, _) => "deletes",
            _ => "",
        };
        head(field, role)
    };
    layout.columns.stored().iter().enumerate().map(with_role).collect()
}

fn head(Field { name, data_type }: &Field, role: &str) -> ColumnHead {
    let (role, holds_states) = match data_type {
        DataType::AggregateFunction(function) if role.is_empty() => {
            (format!("{} state", function.signature().name), true)
        }
        _ => (role.to_owned(), matches!(data_type, DataType::AggregateFunction(_))),
    };
    ColumnHead {
        name: name.clone(),
        data_type: data_type.to_string(),
        role,
        numeric: data_type.base().is_number(),
        holds_states,
    }
}
