//! Numbers of many types, brought to the few forms that aggregates compute in.

use crate::types::text::power_of_ten;
use crate::types::{Column, DataType, Native, Primitive, Value};
use crate::with_primitive;

const SIGN: u64 = 1 << 63;

/// What a stored number is divided by to give its value.
pub fn divisor(data_type: &DataType) -> f64 {
    if let DataType::Decimal { scale, .. } = data_type.plain() { power_of_ten(*scale).as_f64() } else { 1.0 }
}

/// The values of a column of numbers, dates or times, with Decimals scaled.
pub fn floats(column: &Column, data_type: &DataType) -> Vec<f64> {
    let divisor = divisor(data_type);
    column.numbers::<f64>().iter().map(|number| number / divisor).collect()
}

/// The numbers that a type is stored as; bytes for one that is not stored as numbers.
pub fn primitive_of(data_type: &DataType) -> Primitive {
    data_type.primitive().unwrap_or(Primitive::U8)
}

/// Whether the type is stored as numbers of at most 64 bits.
pub fn is_narrow(data_type: &DataType) -> bool {
    data_type.primitive().is_some_and(|primitive| primitive.is_narrow())
}

/// The type that `sum` gives.
pub fn sum_type(data_type: &DataType) -> DataType {
    match (data_type.plain(), primitive_of(data_type)) {
        (DataType::Decimal { precision, scale }, _) => {
            DataType::Decimal { precision: if *precision > 38 { 76 } else { 38 }, scale: *scale }
        }
        (DataType::DateTime64 { scale, .. }, _) => DataType::Decimal { precision: 38, scale: *scale },
        (interval @ DataType::Interval(_), _) => interval.clone(),
        (_, primitive) if primitive.is_float() => DataType::Float64,
        (_, primitive) => Primitive::integer(primitive.bytes().max(8), primitive.is_signed()).into(),
    }
}

/// The number, wrapped or truncated to fit `primitive`.
pub fn wrap(value: &Value, primitive: Primitive) -> Value {
    with_primitive!(primitive, T => value.to::<T>().to_value())
}

/// The bits of numbers up to 64 bits wide. Integers are sign-extended.
pub fn bits(column: &Column) -> Vec<u64> {
    match column.plain() {
        Column::Numbers(floats) if floats.primitive().is_float() => floats.bits(),
        integers => integers.numbers::<u64>().into_vec(),
    }
}

/// Undoes [`bits`].
pub fn from_bits(bits: u64, primitive: Primitive) -> Value {
    match primitive {
        Primitive::F32 => f32::from_bits(bits as u32).to_value(),
        Primitive::F64 => f64::from_bits(bits).to_value(),
        integer => wrap(&Value::UInt(bits), integer),
    }
}

/// Numbers up to 64 bits wide as keys that sort as they do. NaN becomes `nan`.
pub fn ordered_keys(column: &Column, primitive: Primitive, nan: u64) -> Vec<u64> {
    if primitive.is_float() {
        return column
            .numbers::<f64>()
            .iter()
            .map(|&float| if float.is_nan() { nan } else { float_key(float) })
            .collect();
    }
    let mut keys = column.numbers::<u64>().into_vec();
    if primitive.is_signed() {
        keys.iter_mut().for_each(|key| *key ^= SIGN);
    }
    keys
}

pub fn ordered_key(value: &Value, nan: u64) -> u64 {
    match *value {
        Value::Float(float) if float.is_nan() => nan,
        Value::Float(float) => float_key(float),
        Value::Int(integer) => integer as u64 ^ SIGN,
        _ => value.to(),
    }
}

/// Undoes [`ordered_key`]. The least and the greatest key of a float both give NaN.
#[inline]
pub fn from_ordered_key(key: u64, primitive: Primitive) -> Value {
    if primitive.is_float() {
        let float = f64::from_bits(if key & SIGN == 0 { !key } else { key ^ SIGN });
        Value::Float(if float.is_nan() { f64::NAN } else { float })
    } else if primitive.is_signed() {
        Value::Int((key ^ SIGN) as i64)
    } else {
        Value::UInt(key)
    }
}

#[inline]
fn float_key(float: f64) -> u64 {
    if float.is_sign_negative() { !float.to_bits() } else { float.to_bits() | SIGN }
}
