//! Conversion of a column from one type to another.

mod composite;
mod scalar;

use crate::error::Result;
use crate::functions::binding::without_nulls;
use crate::runtime::Environment;
use crate::types::{Column, DataType, DictionaryColumn, Value};
use crate::{bail, error};

pub(super) use composite::per_member;
pub(super) use scalar::{convert, fits, to_strings, trim_zeros};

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

/// The last day whose start is a DateTime in every zone.
const LAST_DAY_OF_TIMES: u16 = 49_709;

/// A cast that the query did not ask for. Unlike `CAST`, it stops a Date at the end of DateTime's range.
pub fn cast(column: &Column, from: &DataType, to: &DataType, environment: &Environment) -> Result<Column> {
    if *from.base() == DataType::Date && matches!(to.base(), DataType::DateTime(_)) {
        let (nulls, days) = column.split_nulls();
        let days = super::binding::map_numbers(&days, |day: u16| day.min(LAST_DAY_OF_TIMES));
        let days = if let Some(nulls) = nulls { Column::nullable(nulls, days) } else { days };
        return cast_with(CastMode::Wrapping, &days, from, to, environment);
    }
    cast_with(CastMode::Wrapping, column, from, to, environment)
}

pub fn cast_value(value: &Value, from: &DataType, to: &DataType, environment: &Environment) -> Result<Value> {
    Ok(cast(&Column::from_values(from, [value]), from, to, environment)?.value(0))
}

/// Fails if no value of `from` can be cast to `to`.
pub fn check_cast(from: &DataType, to: &DataType, environment: &Environment) -> Result<()> {
    cast(&Column::empty(from), from, to, environment).map(drop)
}

pub fn cast_with(
    mode: CastMode,
    column: &Column,
    from: &DataType,
    to: &DataType,
    environment: &Environment,
) -> Result<Column> {
    let caster = Caster { mode, environment };
    let cast = match column {
        _ if from.plain() == to.plain() => column.clone(),
        Column::Constant(value, rows) => caster.cast(value, from, to)?.repeat(0, *rows),
        Column::Dictionary(DictionaryColumn { codes, values }) if values.len() <= codes.len() => {
            // The entry that fails may be one that no row uses.
            let entries = caster.cast(values, from, to).map(|entries| Column::dictionary(codes.clone(), entries));
            entries.or_else(|_| caster.cast(&column.plain(), from, to))?
        }
        _ => caster.cast(&column.plain(), from, to)?,
    };
    let wants_encoding = to.is_low_cardinality() && cast.holds_strings() && cast.len() > 1;
    let is_encoded = matches!(cast, Column::Dictionary(_) | Column::Constant(..));
    Ok(if wants_encoding && !is_encoded { cast.encode() } else { cast })
}

#[derive(Clone, Copy)]
struct Caster<'a> {
    mode: CastMode,
    environment: &'a Environment,
}

impl Caster<'_> {
    /// Takes a plain column.
    fn cast(self, column: &Column, from: &DataType, to: &DataType) -> Result<Column> {
        let (from, to) = (from.plain(), to.plain());
        match (from.base(), to.base()) {
            _ if from == to => Ok(column.clone()),
            (DataType::Nothing, _)
                if from.is_nullable() && !to.is_nullable() && !matches!(to, DataType::Variant(_)) =>
            {
                bail!(CannotConvertType, "Cannot convert NULL to {to}")
            }
            (DataType::Nothing, _) => Ok(Column::defaults(to, column.len())),
            (DataType::Variant(members), _) => self.cast_variant(column, members, to),
            (_, DataType::Variant(members)) => self.cast_to_variant(column, from, members),
            (from_base, to_base) => match column.split_nulls() {
                (Some(nulls), _) if !to.is_nullable() && nulls.contains(&1) => {
                    Err(error!(CannotInsertNullInOrdinaryColumn, "Cannot convert NULL to {to}, which is not Nullable"))
                }
                (_, values) if !to.is_nullable() => self.cast_values(&values, from_base, to_base, None),
                (given, values) => {
                    let is_composite = !from_base.children().is_empty();
                    let values = if is_composite { without_nulls(column, from)?.plain() } else { values };
                    let mut nulls = given.map_or_else(|| vec![0; values.len()], |nulls| nulls.into_vec());
                    let values = self.cast_values(&values, from_base, to_base, Some(&mut nulls))?;
                    Ok(Column::nullable(nulls, values))
                }
            },
        }
    }

    /// `nulls` is given if the target is nullable. Rows flagged in it cannot fail, and others may join them.
    fn cast_values(self, column: &Column, from: &DataType, to: &DataType, nulls: Option<&mut [u8]>) -> Result<Column> {
        match (from, to) {
            _ if from == to => Ok(column.clone()),
            (_, DataType::String) => to_strings(column, from, self.environment),
            (DataType::AggregateFunction(from), DataType::AggregateFunction(to)) if to.accepts_states_of(&**from) => {
                Ok(to.adopt(&*column.states()))
            }
            (DataType::String | DataType::FixedString(_), DataType::AggregateFunction(to)) => {
                to.decode(&column.strings())
            }
            (DataType::AggregateFunction(_), _) | (_, DataType::AggregateFunction(_)) => {
                bail!(CannotConvertType, "Cannot convert {from} to {to}")
            }
            (DataType::String | DataType::FixedString(_), DataType::Map(_)) => {
                bail!(TypeMismatch, "Cannot convert {from} to {to}")
            }
            (DataType::String | DataType::FixedString(_), _) => self.parse(column, from, to, nulls),
            (_, DataType::Array(_) | DataType::Map(_) | DataType::Tuple(_)) => self.cast_composite(column, from, to),
            _ => self.cast_scalars(column, from, to, nulls),
        }
    }
}
