//! RowBinary: ClickHouse's bytes for one value. Readers consume the start of `input`, and trust nothing in it.

use super::{DataType, Native, Primitive, VARIANT_NULL, Value};
use crate::error::Result;
use crate::{bail, with_primitive};

pub fn write_value(data_type: &DataType, value: &Value, out: &mut Vec<u8>) {
    let bytes = value.as_bytes().unwrap_or_default();
    match data_type.plain() {
        DataType::String => write_string(bytes, out),
        DataType::FixedString(length) => out.extend(bytes.iter().chain(std::iter::repeat(&0)).take(*length)),
        DataType::Ipv6 => out.extend(value.to::<u128>().to_be_bytes()),
        DataType::Nullable(inner) => {
            out.push(value.is_null().into());
            if !value.is_null() {
                write_value(inner, value, out);
            }
        }
        DataType::Array(element) | DataType::Map(element) => {
            write_varint(value.elements().len() as u64, out);
            value.elements().iter().for_each(|item| write_value(element, item, out));
        }
        DataType::Tuple(tuple) => {
            tuple.types.iter().zip(value.elements()).for_each(|(of, element)| write_value(of, element, out));
        }
        DataType::Variant(types) => {
            let index = value.elements().first().map_or(VARIANT_NULL, Value::to);
            out.push(index);
            if let (Some(of), Some(held)) = (types.get(index as usize), value.elements().get(index as usize + 1)) {
                write_value(of, held, out);
            }
        }
        DataType::AggregateFunction(function) => match value {
            Value::State(state) => state.serialize(0, out),
            _ => function.states(1).serialize(0, out),
        },
        number => with_primitive!(number.primitive().unwrap_or(Primitive::U8), T => value.to::<T>().write_le(out)),
    }
}

pub fn read_value(data_type: &DataType, input: &mut &[u8]) -> Result<Value> {
    Ok(match data_type.plain() {
        DataType::String => Value::Bytes(read_string(input)?.to_vec()),
        DataType::FixedString(length) => Value::Bytes(read_bytes(*length as u64, input)?.to_vec()),
        DataType::Ipv6 => read_number::<u128>(input)?.swap_bytes().to_value(),
        DataType::Nullable(_) if read_number::<u8>(input)? != 0 => Value::Null,
        DataType::Nullable(inner) => read_value(inner, input)?,
        DataType::Array(element) | DataType::Map(element) => {
            Value::Array(read_list(input, |input| read_value(element, input))?)
        }
        DataType::Tuple(tuple) => {
            Value::Tuple(tuple.types.iter().map(|of| read_value(of, input)).collect::<Result<_>>()?)
        }
        DataType::Variant(types) => {
            let index = read_number::<u8>(input)?;
            let mut elements = vec![Value::Null; types.len() + 1];
            elements[0] = index.to_value();
            match types.get(index as usize) {
                Some(of) => elements[index as usize + 1] = read_value(of, input)?,
                None if index == VARIANT_NULL => {}
                None => bail!(IncorrectData, "{data_type} has no type number {index}"),
            }
            Value::Tuple(elements)
        }
        DataType::AggregateFunction(function) => {
            let mut state = function.states(0);
            state.deserialize(input)?;
            Value::State(state.into())
        }
        number => {
            with_primitive!(number.primitive().unwrap_or(Primitive::U8), T => read_number::<T>(input)?.to_value())
        }
    })
}

/// Unsigned LEB128: seven bits a byte, the lowest first.
pub fn write_varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub fn read_varint(input: &mut &[u8]) -> Result<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let Some(&byte) = input.split_off_first() else {
            bail!(AttemptToReadAfterEof, "The bytes end in the middle of a number")
        };
        number |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            break;
        }
    }
    Ok(number)
}

pub fn write_string(bytes: &[u8], out: &mut Vec<u8>) {
    write_varint(bytes.len() as u64, out);
    out.extend_from_slice(bytes);
}

pub fn read_string<'a>(input: &mut &'a [u8]) -> Result<&'a [u8]> {
    read_bytes(read_varint(input)?, input)
}

pub fn read_bytes<'a>(count: u64, input: &mut &'a [u8]) -> Result<&'a [u8]> {
    let left = input.len();
    match usize::try_from(count).ok().and_then(|count| input.split_off(..count)) {
        Some(bytes) => Ok(bytes),
        None => bail!(CannotReadAllData, "The bytes end too soon: {count} more are needed, and {left} are left"),
    }
}

pub fn read_number<T: Native>(input: &mut &[u8]) -> Result<T> {
    Ok(T::read_le(read_bytes(size_of::<T>() as u64, input)?).unwrap_or_default())
}

/// A count, then that many items.
pub fn read_list<T>(input: &mut &[u8], read: impl FnMut(&mut &[u8]) -> Result<T>) -> Result<Vec<T>> {
    read_items(read_varint(input)?, input, read)
}

pub fn read_items<T>(count: u64, input: &mut &[u8], mut read: impl FnMut(&mut &[u8]) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    for _ in 0..count {
        let left = input.len();
        items.push(read(input)?);
        // Only the empty tuple takes no bytes, and nothing would ever stop a forged count of those.
        if input.len() == left && count > 1 << 16 {
            bail!(TooLargeArraySize, "The bytes announce {count} empty values");
        }
    }
    Ok(items)
}
