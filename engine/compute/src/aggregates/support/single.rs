//! A state of one value or none, as `min`, `any` and `argMax` keep: its bytes, and which of two values wins.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::show::{show, write_field};
use crate::error::Result;
use crate::runtime::memory;
use crate::types::binary::{read_bytes, read_number, read_value};
use crate::types::{Column, ColumnBuilder, DataType, StateWriter, Value};

/// NULL and NaN lose to everything else, whichever way the contest goes, and so do they inside arrays and tuples.
pub fn beats(challenger: &Value, holder: &Value, greatest: bool) -> bool {
    let wanted = if greatest { Ordering::Greater } else { Ordering::Less };
    challenger.compare(holder, wanted.reverse(), wanted.reverse()) == wanted
}

pub fn write_single(label: &str, value: Option<&Value>, data_type: &DataType, out: &mut StateWriter) {
    match (value, data_type.plain()) {
        (None, DataType::String) => out.field(label, &|out| out.extend([0xFF; 4]), &|| "none".into()),
        (Some(text @ Value::Bytes(bytes)), DataType::String) => {
            out.number("length + 1", bytes.len() as u32 + 1);
            out.field(label, &|out| out.extend(bytes.iter().chain(&[0])), &|| show(text, data_type));
        }
        (None, _) => out.flag("a value follows", false),
        (Some(value), _) => {
            out.flag("a value follows", true);
            write_field(label, value, data_type, out);
        }
    }
}

pub fn read_single(data_type: &DataType, input: &mut &[u8]) -> Result<Option<Value>> {
    if *data_type.plain() != DataType::String {
        return (read_number::<u8>(input)? != 0).then(|| read_value(data_type, input)).transpose();
    }
    let Ok(length) = u64::try_from(read_number::<i32>(input)?) else { return Ok(None) };
    let bytes = read_bytes(length, input)?;
    Ok(Some(Value::Bytes(bytes.strip_suffix(&[0]).unwrap_or(bytes).to_vec())))
}

pub fn show_single(value: Option<&Value>, data_type: &DataType) -> String {
    value.map_or("none".into(), |value| show(value, data_type))
}

/// The value, or what ClickHouse returns for a state that has none.
pub fn or_default(value: Option<Value>, data_type: &DataType) -> Value {
    value.unwrap_or_else(|| data_type.default_value())
}

/// [`or_default`] for each row, without a copy of each value on the way.
pub fn column_of_singles<'a>(
    data_type: &DataType,
    rows: usize,
    value: &dyn Fn(usize) -> Option<Cow<'a, Value>>,
) -> Result<Column> {
    let (mut builder, default) = (ColumnBuilder::new(data_type), data_type.default_value());
    for row in 0..rows {
        builder.push(value(row).as_deref().unwrap_or(&default));
        memory::reserve(0)?;
    }
    Ok(builder.finish())
}
