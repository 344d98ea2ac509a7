//! Conversion of a column from one type to another.

use crate::error::{Error, Result};
use crate::runtime::Environment;
use crate::types::{Column, DataType, Value};

/// What becomes of a value that the target type cannot hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CastMode {
    /// `CAST`: numbers wrap and truncate, and bad text is an error (NULL if the target is nullable).
    Wrapping,
    /// `accurateCast`: an error.
    Accurate,
    /// `accurateCastOrNull`: NULL. The target type must be nullable.
    AccurateOrNull,
}

pub fn cast(column: &Column, from: &DataType, to: &DataType, environment: &Environment) -> Result<Column> {
    cast_with(CastMode::Wrapping, column, from, to, environment)
}

pub fn cast_value(value: &Value, from: &DataType, to: &DataType, environment: &Environment) -> Result<Value> {
    Ok(cast(&Column::from_values(from, [value]), from, to, environment)?.value(0))
}

/// Fails if no value of `from` can be cast to `to`.
pub fn check_cast(from: &DataType, to: &DataType, environment: &Environment) -> Result<()> {
    cast(&Column::empty(from), from, to, environment).map(drop)
}

pub fn cast_with(_: CastMode, _: &Column, _: &DataType, _: &DataType, _: &Environment) -> Result<Column> {
    Err(Error::unsupported("casts"))
}
