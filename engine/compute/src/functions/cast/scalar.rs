//! Casts between numbers, dates, strings and the other types that hold one value.

use super::{CastMode, Caster};
use crate::error::{Code, Error, Result};
use crate::functions::binding::{map_numbers, small_range};
use crate::runtime::Environment;
use crate::types::text::{Parser, Read, Style, Writer, power_of_ten, to_text};
use crate::types::time::{DAY, FIRST_DAY, LAST_DAY, Zone};
use crate::types::{Column, ColumnBuilder, DataType, I256, Native, Primitive, StringBuilder, Value};
use crate::{bail, error};

/// What `toString` gives for a column that is not nullable.
pub fn to_strings(column: &Column, from: &DataType, environment: &Environment) -> Result<Column> {
    match (from.plain(), column) {
        (DataType::String, _) => return Ok(column.clone()),
        (DataType::FixedString(_), _) => {
            return Ok(Column::Strings(column.strings().iter().map(trim_zeros).collect()));
        }
        (_, Column::Numbers(numbers)) => {
            if let Some(dictionary) = small_range(numbers, None) {
                return Ok(Column::dictionary(dictionary.codes, to_strings(&dictionary.values, from, environment)?));
            }
        }
        _ => {}
    }
    let mut strings = StringBuilder::with_capacity(column.len(), 8 * column.len());
    if matches!(from.plain(), DataType::UInt8 | DataType::UInt16 | DataType::UInt32 | DataType::UInt64) {
        let mut buffer = itoa::Buffer::new();
        column.numbers::<u64>().iter().for_each(|&number| strings.push(buffer.format(number).as_bytes()));
    } else {
        let writer = Writer::new(from, Style::Plain, environment)?;
        for row in 0..column.len() {
            writer.write(column, row, &mut strings.bytes);
            strings.end_row();
        }
    }
    Ok(strings.finish().into())
}

/// Whether `primitive` holds the number exactly.
pub fn fits(number: &Value, primitive: Primitive) -> bool {
    number.wrap_to(primitive) == *number
}

impl Caster<'_> {
    pub(super) fn parse(
        self,
        column: &Column,
        from: &DataType,
        to: &DataType,
        nulls: Option<&mut [u8]>,
    ) -> Result<Column> {
        let strings = column.strings();
        if let (DataType::FixedString(16), DataType::Ipv6) = (from, to) {
            return Ok(strings.iter().map(|bytes| u128::read_le(bytes).unwrap_or_default().swap_bytes()).collect());
        }
        let mut parser = Parser::new(to, self.environment)?;
        let is_lenient =
            nulls.is_some() && self.mode != CastMode::Accurate && !matches!(to, DataType::Enum(_) | DataType::Bool);
        parser.is_checked = is_lenient || self.mode != CastMode::Wrapping;
        let is_padded = matches!(from, DataType::FixedString(_)) && !matches!(to, DataType::FixedString(_));
        let text = |row| if is_padded { trim_zeros(strings.get(row)) } else { strings.get(row) };
        let explain = |row, code| parser.error(code, text(row));
        convert_rows(strings.len(), to, nulls, is_lenient, &|row| parser.try_parse(text(row)), &explain)
    }

    pub(super) fn cast_scalars(
        self,
        column: &Column,
        from: &DataType,
        to: &DataType,
        nulls: Option<&mut [u8]>,
    ) -> Result<Column> {
        check_pair(from, to)?;
        let (Some(source), Some(target)) = (from.primitive(), to.primitive()) else {
            unreachable!("the pair was checked")
        };
        let is_accurate = self.mode != CastMode::Wrapping && !from.is_date_or_time();
        let is_scaled =
            |data_type: &DataType| matches!(data_type, DataType::Decimal { .. } | DataType::DateTime64 { .. });
        let convert: Box<dyn Fn(Value) -> Read<Value>> = match (from, to) {
            (_, DataType::Bool) => return Ok(map_numbers(column, |number: f64| u8::from(number != 0.0))),
            _ if from.is_date_or_time() && to.is_date_or_time() => return self.cast_times(column, from, to),
            (DataType::Interval(from), DataType::Interval(to)) => {
                let (from, to) = (i128::from(from.length()), i128::from(to.length()));
                Box::new(move |count| Ok(Value::Int((i128::from(count.to::<i64>()) * from / to) as i64)))
            }
            (_, DataType::Enum(members)) => Box::new(move |number| {
                let member = number.to::<i64>().try_into().ok().filter(|number| members.name_of(*number).is_some());
                member.map(|_| number).ok_or(Code::UnknownElementOfEnum)
            }),
            (DataType::Uuid, _) => return Ok(map_numbers(column, |uuid: u128| uuid.rotate_left(64))),
            (DataType::Ipv4, DataType::Ipv6) => return Ok(map_numbers(column, |address: u128| address | 0xFFFF << 32)),
            (DataType::Ipv6, DataType::Ipv4) => Box::new(|address| {
                (address.to::<u128>() >> 32 == 0xFFFF).then_some(address).ok_or(Code::CannotConvertType)
            }),
            _ if is_scaled(from) && target.is_float() => {
                let divisor = power_of_ten(from.scale()).as_f64();
                return Ok(convert(&map_numbers(column, |units: f64| units / divisor), target));
            }
            (_, DataType::DateTime64 { scale, .. }) if !is_scaled(from) => {
                let per_second = 10_i64.pow((*scale).into());
                let first = (FIRST_DAY * DAY).saturating_mul(per_second);
                let last = ((LAST_DAY + 1) * DAY).checked_mul(per_second).map_or(i64::MAX, |end| end - 1);
                Box::new(move |seconds| {
                    let ticks = match seconds {
                        Value::Int(_) | Value::UInt(..=0x7FFF_FFFF_FFFF_FFFF) => {
                            seconds.to::<i64>().saturating_mul(per_second)
                        }
                        _ => (seconds.to::<f64>() * per_second as f64) as i64,
                    };
                    Ok(Value::Int(ticks.clamp(first, last)))
                })
            }
            _ if is_scaled(from) || is_scaled(to) => {
                match rescale_narrow(column, source, from.scale(), to.scale(), target) {
                    Some(units) => return Ok(convert(&units, target)),
                    None => rescale(from.scale(), to.scale(), target),
                }
            }
            (_, DataType::Date | DataType::Date32 | DataType::DateTime(_)) => {
                let zone = Zone::of(to, self.environment)?;
                if !is_accurate {
                    return Ok(convert(&map_numbers(column, |number| number_to_time(number, target, &zone)), target));
                }
                Box::new(move |number| match number.to() {
                    ..0.0 if target != Primitive::I32 => Err(Code::CannotConvertType),
                    4_294_967_296.0.. if target != Primitive::I32 => Err(Code::CannotConvertType),
                    number => Ok(Value::Int(number_to_time(number, target, &zone))),
                })
            }
            _ if is_accurate => {
                Box::new(move |number| fits(&number, target).then_some(number).ok_or(Code::CannotConvertType))
            }
            _ if source.is_float() && !target.is_float() => {
                let floats = column.numbers::<f64>();
                if target.is_narrow() && floats.iter().fold(true, |all, number| all & (number.abs() < 2_147_483_648.0))
                {
                    return Ok(convert(&floats.iter().map(|&number| number as i32).collect(), target));
                }
                Box::new(move |number| truncate_float(number.to(), target))
            }
            _ => return Ok(convert(column, target)),
        };
        let explain = |row, code| {
            let shown = to_text(&column.value(row), from, Style::Plain);
            Error::new(code, format_args!("The value {shown} does not fit in the type {to}"))
        };
        let is_lenient = self.mode == CastMode::AccurateOrNull;
        convert_rows(column.len(), to, nulls, is_lenient, &|row| convert(column.value(row)), &explain)
    }

    /// Like ClickHouse, this wraps what is out of the target's range.
    fn cast_times(self, column: &Column, from: &DataType, to: &DataType) -> Result<Column> {
        let target = to.primitive().unwrap_or(Primitive::I64);
        let zone = Zone::of(if from.is_date() { to } else { from }, self.environment)?;
        let (from_ticks, to_ticks) = (10_i64.pow(from.scale().into()), 10_i64.pow(to.scale().into()));
        let converted = match (from.is_date(), to.is_date()) {
            (true, true) => column.clone(),
            (true, false) if *from == DataType::Date => {
                map_numbers(column, |day| zone.start_of_day_since_1970(day).saturating_mul(to_ticks))
            }
            (true, false) => map_numbers(column, |day| zone.start_of_day(day).saturating_mul(to_ticks)),
            (false, true) => {
                let days = crate::functions::dates::days(column, from, &zone);
                let is_unsigned = matches!((from, to), (DataType::DateTime(_), DataType::Date)) && !zone.is_utc();
                if is_unsigned { map_numbers(&days, |day: i32| day.max(0)) } else { days }
            }
            _ if from_ticks == to_ticks => column.clone(),
            _ if matches!(to, DataType::DateTime(_)) => map_numbers(column, |ticks: i64| ticks.div_euclid(from_ticks)),
            _ if from_ticks > to_ticks => map_numbers(column, |ticks: i64| ticks / (from_ticks / to_ticks)),
            _ => {
                let (factor, ticks) = (to_ticks / from_ticks, column.numbers::<i64>());
                if ticks.iter().any(|ticks| ticks.unsigned_abs() > (i64::MAX / factor) as u64) {
                    bail!(DecimalOverflow, "A time does not fit in the type {to}");
                }
                ticks.iter().map(|ticks| ticks * factor).collect()
            }
        };
        Ok(convert(&converted, target))
    }
}

pub fn convert(column: &Column, target: Primitive) -> Column {
    let Column::Numbers(numbers) = column.plain() else { unreachable!("the type is stored as numbers") };
    Column::Numbers(numbers.convert_to(target))
}

fn convert_rows(
    rows: usize,
    to: &DataType,
    mut nulls: Option<&mut [u8]>,
    is_lenient: bool,
    convert: &dyn Fn(usize) -> Read<Value>,
    explain: &dyn Fn(usize, Code) -> Error,
) -> Result<Column> {
    let mut builder = ColumnBuilder::new(to);
    for row in 0..rows {
        match (convert(row), nulls.as_deref_mut()) {
            (Ok(value), _) => builder.push(&value),
            (Err(_), Some(nulls)) if is_lenient || nulls[row] != 0 => {
                nulls[row] = 1;
                builder.push(&to.default_value());
            }
            (Err(code), _) => return Err(explain(row, code)),
        }
    }
    Ok(builder.finish())
}

fn check_pair(from: &DataType, to: &DataType) -> Result<()> {
    use DataType::*;
    let code = match (from, to) {
        (_, FixedString(_)) => Code::NotImplemented,
        _ if from.primitive().is_none() => Code::IllegalTypeOfArgument,
        (_, Nothing) => Code::CannotConvertType,
        (Uuid | Ipv6, UInt128) | (UInt128 | Ipv4, Ipv6) | (Ipv6, Ipv4) => return Ok(()),
        (Uuid | Ipv6, _) | (_, Uuid | Ipv6) | (Ipv4, Float32 | Float64) => Code::NotImplemented,
        (_, Ipv4) if from.primitive().is_some_and(Primitive::is_signed) => Code::NotImplemented,
        (Decimal { .. }, Date | Date32 | DateTime(_)) | (Date | Date32, Decimal { .. }) => Code::IllegalColumn,
        (Enum(from), Enum(to)) => {
            let is_moved = |(name, number): &(std::string::String, i16)| {
                to.number_of(name.as_bytes()).is_some_and(|new| new != *number)
            };
            if from.members.iter().any(is_moved) { Code::CannotConvertType } else { return Ok(()) }
        }
        (Interval(from), Interval(to)) if from.counts_months() != to.counts_months() => {
            return Err(Error::unsupported("casts between intervals of months and of fixed length"));
        }
        _ => return Ok(()),
    };
    Err(if code == Code::NotImplemented {
        error!(NotImplemented, "ClickHouse has no conversion from {from} to {to}")
    } else {
        Error::new(code, format_args!("Cannot convert {from} to {to}"))
    })
}

/// Moves the decimal point. Digits that fall off the right are dropped, and an overflow is an error.
fn rescale(from: u8, to: u8, target: Primitive) -> Box<dyn Fn(Value) -> Read<Value>> {
    let factor = power_of_ten(from.abs_diff(to));
    Box::new(move |number| {
        let units = match number {
            Value::Float(number) => {
                Some(number * factor.as_f64()).filter(|units| units.abs() < 5e76).map(I256::from_f64)
            }
            _ if from >= to => Some(number.to::<I256>() / factor),
            _ => number.to::<I256>().checked_mul(factor),
        };
        units.map(Value::big_int).filter(|units| fits(units, target)).ok_or(Code::DecimalOverflow)
    })
}

/// [`rescale`] in 64 bits, or `None` unless every result is sure to fit both those and the target.
fn rescale_narrow(column: &Column, source: Primitive, from: u8, to: u8, target: Primitive) -> Option<Column> {
    let factor = 10_i64.checked_pow(from.abs_diff(to).into()).filter(|_| source.is_narrow())?;
    let growth = if from < to { factor as f64 } else { 1.0 / factor as f64 };
    let most = 2_f64.powi((8 * target.bytes() as i32 - 1).min(62));
    let least = if target.is_signed() { -most } else { 0.0 };
    let floats = column.numbers::<f64>();
    floats.iter().fold(true, |all, number| all & (least..most * 0.999).contains(&(number * growth))).then(|| match () {
        _ if source == Primitive::F32 => floats.iter().map(|&number| (number as f32 * growth as f32) as i64).collect(),
        _ if source.is_float() => floats.iter().map(|number| (number * growth) as i64).collect(),
        _ if from < to => map_numbers(column, |units: i64| units * factor),
        _ => map_numbers(column, |units: i64| units / factor),
    })
}

/// A number that is too large to count days is taken for a timestamp.
fn number_to_time(number: f64, target: Primitive, zone: &Zone) -> i64 {
    let whole = number as i64;
    match target {
        Primitive::U16 if whole <= u16::MAX.into() => whole.max(0),
        Primitive::U16 => zone.day(whole.min(u32::MAX.into())),
        Primitive::I32 if whole <= LAST_DAY => whole.max(FIRST_DAY),
        Primitive::I32 => zone.day(whole.min(i64::MAX / 2)).min(LAST_DAY),
        _ => whole.clamp(0, u32::MAX.into()),
    }
}

/// Out of range, this gives what x86 does, and so ClickHouse on most servers.
fn truncate_float(number: f64, target: Primitive) -> Read<Value> {
    const TWO_TO_63: f64 = 9_223_372_036_854_775_808.0;
    Ok(match target {
        _ if !number.is_finite() => return Err(Code::CannotConvertType),
        _ if target.bytes() > 8 => Value::big_int(I256::from_f64(number)),
        Primitive::U64 if (TWO_TO_63..2.0 * TWO_TO_63).contains(&number) => Value::UInt(number as u64),
        Primitive::U64 | Primitive::I64 | Primitive::U32 => {
            Value::Int(if number < TWO_TO_63 { number as i64 } else { i64::MIN })
        }
        _ => Value::Int(if number < 2_147_483_648.0 { number as i32 } else { i32::MIN }.into()),
    })
}

pub fn trim_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}
