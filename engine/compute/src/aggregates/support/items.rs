//! The bytes in which ClickHouse's collecting aggregates keep a value. Ours keep the same bytes.

use super::show::show;
use crate::aggregates::aggregate::build_column;
use crate::bail;
use crate::error::Result;
use crate::runtime::memory;
use crate::types::binary::{read_bytes, read_items, read_number, read_string, read_value, write_string, write_value};
use crate::types::{
    Column, ColumnBuilder, DataType, Native, Primitive, StateWriter, StringColumn, Value, append_bytes,
};
use crate::{with_numbers, with_primitive};

#[derive(Clone)]
pub struct ItemFormat {
    pub data_type: DataType,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A number of so many bytes. The other forms are written after their length.
    Number(usize),
    /// A value that lies in one piece in memory, as it lies there.
    Contiguous,
    /// Anything, with a length before each string and array.
    Nested,
}

/// Which types an aggregate treats as plain numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// Integers, floats and enums.
    Only,
    /// Also Date, DateTime and IPv4.
    AndDates,
    None,
}

type ListItems<'list, 'item> = dyn Fn(usize, &mut dyn FnMut(&'item [u8])) + 'list;

impl ItemFormat {
    pub fn new(data_type: &DataType, numbers: Numbers) -> Self {
        let is_number = match data_type.plain() {
            DataType::Date | DataType::DateTime(_) | DataType::Ipv4 => numbers == Numbers::AndDates,
            other => {
                (other.is_integer() || other.is_float() || matches!(other, DataType::Enum(_)))
                    && numbers != Numbers::None
            }
        };
        let form = match fixed_size(data_type) {
            Some(size) if is_number => Form::Number(size),
            _ if is_contiguous(data_type) => Form::Contiguous,
            _ => Form::Nested,
        };
        Self { data_type: data_type.clone(), form }
    }

    /// For `groupArray`, which keeps no array as contiguous.
    pub fn for_lists(data_type: &DataType) -> Self {
        let format = Self::new(data_type, Numbers::AndDates);
        if let DataType::Array(_) = data_type.plain() { Self { form: Form::Nested, ..format } } else { format }
    }

    /// Appends the item for one row.
    pub fn encode(&self, column: &Column, row: usize, out: &mut Vec<u8>) {
        match (self.form, column.locate(row)) {
            (Form::Contiguous, (Column::Strings(strings), row)) => append_bytes(out, strings.get(row)),
            (Form::Contiguous, (Column::Array(array), row)) => {
                let element = &self.data_type.plain().children()[0];
                array.range(row).for_each(|at| write_nested(element, &array.values, at, out));
            }
            (_, (column, row)) => write_nested(&self.data_type, column, row, out),
        }
    }

    /// The item for one row, made in `spare` unless the column holds it as it is.
    #[inline]
    pub fn item<'a>(&self, column: &'a Column, row: usize, spare: &'a mut Vec<u8>) -> &'a [u8] {
        if let (Form::Contiguous, (Column::Strings(strings), row)) = (self.form, column.locate(row)) {
            return strings.get(row);
        }
        spare.clear();
        self.encode(column, row, spare);
        spare
    }

    /// A column of arrays, whose items `list` gives for each row.
    pub fn arrays<'a>(&self, rows: usize, list: &ListItems<'_, 'a>) -> Result<Column> {
        let (mut items, mut offsets, mut bytes) = (Vec::<&'a [u8]>::new(), vec![0], 0);
        for row in 0..rows {
            list(row, &mut |item| {
                bytes += item.len() as u64;
                items.push(item);
            });
            offsets.push(items.len() as u32);
            memory::reserve(bytes + size_of_val(&items[..]) as u64)?;
        }
        let values = match (self.form, self.data_type.plain()) {
            (Form::Contiguous, DataType::String) => StringColumn::from_iter(items).into(),
            (Form::Contiguous, DataType::Array(_)) => {
                build_column(&self.data_type, items.len(), &|at| self.decode(items[at]))?
            }
            _ => read_nested_column(&self.data_type, &mut items)?,
        };
        Ok(Column::array(offsets, values))
    }

    /// The value of an item that was encoded or read here.
    pub fn value(&self, item: &[u8]) -> Value {
        self.decode(item).unwrap_or(Value::Null)
    }

    pub fn array(&self, items: &mut dyn Iterator<Item = &[u8]>) -> Value {
        Value::Array(items.map(|item| self.value(item)).collect())
    }

    pub fn show(&self, item: &[u8]) -> String {
        show(&self.value(item), &self.data_type)
    }

    pub fn write(&self, item: &[u8], out: &mut StateWriter) {
        match self.form {
            Form::Number(_) => out.field("value", &|out| out.extend_from_slice(item), &|| self.show(item)),
            _ => out.field("length, value", &|out| write_string(item, out), &|| self.show(item)),
        }
    }

    pub fn read<'a>(&self, input: &mut &'a [u8]) -> Result<&'a [u8]> {
        let item =
            if let Form::Number(size) = self.form { read_bytes(size as u64, input) } else { read_string(input) }?;
        self.decode(item).map(|_| item)
    }

    fn decode(&self, mut item: &[u8]) -> Result<Value> {
        let value = match (self.form, self.data_type.plain()) {
            (Form::Contiguous, DataType::String) => return Ok(Value::Bytes(item.to_vec())),
            (Form::Contiguous, DataType::Array(element)) => {
                let count = item.len() / fixed_size(element).unwrap_or(1).max(1);
                Value::Array(read_items(count as u64, &mut item, |item| read_value(element, item))?)
            }
            (_, data_type) => read_nested(data_type, &mut item)?,
        };
        if !item.is_empty() {
            bail!(IncorrectData, "A state holds {} bytes too many for a value of type {}", item.len(), self.data_type);
        }
        Ok(value)
    }
}

/// The type that items are stored as, if each is the bytes of a number of up to 64 bits.
pub fn narrow_number(data_type: &DataType) -> Option<Primitive> {
    data_type.primitive().filter(|primitive| primitive.is_narrow())
}

pub fn is_contiguous(data_type: &DataType) -> bool {
    match data_type.plain() {
        DataType::String => true,
        DataType::Array(element) => fixed_size(element).is_some(),
        other => fixed_size(other).is_some(),
    }
}

/// Appends a row in the [`Form::Nested`] form, which is also what ClickHouse hashes for `uniqExact`.
pub fn write_nested(data_type: &DataType, column: &Column, row: usize, out: &mut Vec<u8>) {
    match (data_type.plain(), column.locate(row)) {
        (DataType::Ipv6, _) => write_value(data_type, &column.value(row), out),
        (_, (Column::Numbers(numbers), row)) => with_numbers!(numbers, values => values[row].write_le(out)),
        (DataType::String, (Column::Strings(strings), row)) => {
            (strings.get(row).len() as u64 + 1).write_le(out);
            append_bytes(out, strings.get(row));
            out.push(0);
        }
        (DataType::Nullable(inner), (Column::Nullable(nullable), row)) => {
            out.push(nullable.nulls[row]);
            if nullable.nulls[row] == 0 {
                write_nested(inner, &nullable.values, row, out);
            }
        }
        (DataType::Array(element) | DataType::Map(element), (Column::Array(array), row)) => {
            (array.range(row).len() as u64).write_le(out);
            array.range(row).for_each(|at| write_nested(element, &array.values, at, out));
        }
        (DataType::Tuple(tuple), (Column::Tuple(elements, _), row)) => {
            tuple.types.iter().zip(&**elements).for_each(|(of, element)| write_nested(of, element, row, out));
        }
        _ => write_value(data_type, &column.value(row), out),
    }
}

fn read_nested(data_type: &DataType, input: &mut &[u8]) -> Result<Value> {
    Ok(match data_type.plain() {
        DataType::String => Value::Bytes(read_terminated(input)?.to_vec()),
        DataType::Nullable(_) if read_number::<u8>(input)? != 0 => Value::Null,
        DataType::Nullable(inner) => read_nested(inner, input)?,
        DataType::Array(element) | DataType::Map(element) => {
            Value::Array(read_items(read_number(input)?, input, |input| read_nested(element, input))?)
        }
        DataType::Tuple(tuple) => {
            Value::Tuple(tuple.types.iter().map(|of| read_nested(of, input)).collect::<Result<_>>()?)
        }
        other => read_value(other, input)?,
    })
}

/// Reads the next value of each of `inputs`, a tuple's element at a time, and without boxing the usual kinds.
fn read_nested_column(data_type: &DataType, inputs: &mut [&[u8]]) -> Result<Column> {
    let rows = inputs.len();
    match (data_type.plain(), narrow_number(data_type)) {
        (DataType::Tuple(tuple), _) => {
            let elements = tuple.types.iter().map(|of| read_nested_column(of, inputs));
            Ok(Column::tuple(elements.collect::<Result<Vec<_>>>()?, rows))
        }
        (DataType::String, _) => {
            Ok(StringColumn::from_iter(inputs.iter_mut().map(|input| read_terminated(input).unwrap_or_default()))
                .into())
        }
        (_, Some(primitive)) => Ok(with_primitive!(narrow: primitive, T => {
            inputs.iter_mut().map(|input| input.split_off(..size_of::<T>()).and_then(T::read_le).unwrap_or_default()).collect()
        }, else unreachable!("the number is narrow"))),
        _ => {
            let mut values = ColumnBuilder::new(data_type);
            for input in inputs {
                values.push(&read_nested(data_type, input)?);
                memory::reserve(0)?;
            }
            Ok(values.finish())
        }
    }
}

fn read_terminated<'a>(input: &mut &'a [u8]) -> Result<&'a [u8]> {
    let bytes = read_bytes(read_number(input)?, input)?;
    Ok(&bytes[..bytes.len().saturating_sub(1)])
}

fn fixed_size(data_type: &DataType) -> Option<usize> {
    match data_type.plain() {
        DataType::FixedString(length) => Some(*length),
        other => other.primitive().map(|primitive| primitive.bytes()),
    }
}
