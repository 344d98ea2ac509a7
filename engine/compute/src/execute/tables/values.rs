//! `values` and `null`.

use std::rc::Rc;

use super::structure;
use crate::error::{Code, Result};
use crate::execute::{MemoryTable, Table};
use crate::expr::Expr;
use crate::functions::{CastMode, cast_with};
use crate::runtime::Environment;
use crate::types::{Block, Column, DataType, Field, supertype};
use crate::{bail, error};

/// `values('a UInt8, b String', (1, 'x'), …)`, or without the structure, with columns `c1`, `c2` and so on.
pub fn values(arguments: &[Expr], environment: &Environment) -> Result<Rc<dyn Table>> {
    let declared =
        arguments.first().filter(|_| arguments.len() > 1).and_then(|first| structure(first, environment).ok());
    let is_single = declared.as_ref().is_some_and(|schema| schema.len() == 1);
    let mut rows: Vec<Vec<(DataType, Column)>> = Vec::new();
    for row in &arguments[usize::from(declared.is_some())..] {
        if !row.inputs().is_empty() {
            bail!(BadArguments, "The rows of values must be constants");
        }
        let column = row.evaluate(&Block::new(Vec::new(), 1))?.plain();
        rows.push(match row.data_type() {
            DataType::Tuple(tuple) if !is_single => {
                tuple.types.iter().cloned().zip(column.elements().to_vec()).collect()
            }
            other => vec![(other.clone(), column)],
        });
    }
    let width = declared.as_ref().map(Vec::len).or(rows.first().map(Vec::len));
    let Some(width) = width.filter(|&width| width > 0 && rows.iter().all(|row| row.len() == width)) else {
        bail!(BadArguments, "values needs rows with one value for each column");
    };
    let inferred = |position: usize| {
        let types: Vec<DataType> = rows.iter().map(|row| row[position].0.clone()).collect();
        Ok(Field::new(format!("c{}", position + 1), supertype(&types)?))
    };
    let schema = declared.map_or_else(|| (0..width).map(inferred).collect::<Result<_>>(), Ok)?;
    let mut columns = Vec::new();
    for (position, field) in schema.iter().enumerate() {
        let cells = rows.iter().map(|row| convert(&row[position].1, &row[position].0, &field.data_type, environment));
        columns.push(Column::concat(&cells.collect::<Result<Vec<_>>>()?));
    }
    Ok(Rc::new(MemoryTable::new(schema, vec![Block::new(columns, rows.len())])))
}

pub fn null(arguments: &[Expr], environment: &Environment) -> Result<Rc<dyn Table>> {
    let [columns] = arguments else { bail!(NumberOfArgumentsDoesntMatch, "null takes a structure such as 'a UInt8'") };
    Ok(Rc::new(MemoryTable::new(structure(columns, environment)?, Vec::new())))
}

fn convert(cell: &Column, from: &DataType, to: &DataType, environment: &Environment) -> Result<Column> {
    let must_fit = from.base().is_number() && to.base().is_integer();
    let mode = if must_fit { CastMode::Accurate } else { CastMode::Wrapping };
    cast_with(mode, cell, from, to, environment).map_err(|failure| match failure.code() {
        Code::CannotConvertType if must_fit => error!(ArgumentOutOfBound, "A value does not fit in {to}"),
        Code::CannotInsertNullInOrdinaryColumn => error!(TypeMismatch, "NULL does not fit in {to}"),
        _ => failure,
    })
}
