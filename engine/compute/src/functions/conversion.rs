//! `CAST` and the functions named after a type.

use super::arithmetic::primitive_of;
use super::binding::{Call, Definition, Kernel, Operand, Row, apply, bare, define};
use super::cast::{fits, to_strings, trim_zeros};
use super::{CastMode, Monotonicity, cast_with, check_cast};
use crate::error::{Code, Error, Result};
use crate::types::text::{Parser, power_of_ten, read_date_time, write_decimal, write_fixed};
use crate::types::time::Zone;
use crate::types::{Column, DataType, EnumType, I256, Native, Primitive, Value, widest_precision};
use crate::{bail, with_numbers, with_primitive};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("CAST _CAST accurateCast accurateCastOrNull", "xS", cast_to_named).seeing_everything(),
    define("accurateCastOrDefault", "xS|x", |call| or_default(call, call.context.data_type(&call.text(1))?, 2)).never_encoded(),
    define(
        "toUInt8 toUInt16 toUInt32 toUInt64 toUInt128 toUInt256 toInt8 toInt16 toInt32 toInt64 toInt128 toInt256
        toFloat32 toFloat64 toDecimal32 toDecimal64 toDecimal128 toDecimal256 toBool toUUID toIPv4 toIPv6
        toDate DATE toDate32 toDateTime toDateTime32 toDateTime64
        toIntervalNanosecond toIntervalMicrosecond toIntervalMillisecond toIntervalSecond toIntervalMinute
        toIntervalHour toIntervalDay toIntervalWeek toIntervalMonth toIntervalQuarter toIntervalYear",
        "x|XX",
        to_type,
    )
    .seeing_nulls(),
    define(
        "toUInt8OrZero toUInt16OrZero toUInt32OrZero toUInt64OrZero toUInt128OrZero toUInt256OrZero
        toInt8OrZero toInt16OrZero toInt32OrZero toInt64OrZero toInt128OrZero toInt256OrZero toFloat32OrZero toFloat64OrZero
        toDecimal32OrZero toDecimal64OrZero toDecimal128OrZero toDecimal256OrZero toUUIDOrZero toIPv4OrZero toIPv6OrZero
        toDateOrZero toDate32OrZero toDateTimeOrZero toDateTime64OrZero
        toUInt8OrNull toUInt16OrNull toUInt32OrNull toUInt64OrNull toUInt128OrNull toUInt256OrNull
        toInt8OrNull toInt16OrNull toInt32OrNull toInt64OrNull toInt128OrNull toInt256OrNull toFloat32OrNull toFloat64OrNull
        toDecimal32OrNull toDecimal64OrNull toDecimal128OrNull toDecimal256OrNull toUUIDOrNull toIPv4OrNull toIPv6OrNull
        toDateOrNull toDate32OrNull toDateTimeOrNull toDateTime64OrNull",
        "x|XX",
        parse_leniently,
    ),
    define(
        "toUInt8OrDefault toUInt16OrDefault toUInt32OrDefault toUInt64OrDefault toUInt128OrDefault toUInt256OrDefault
        toInt8OrDefault toInt16OrDefault toInt32OrDefault toInt64OrDefault toInt128OrDefault toInt256OrDefault
        toFloat32OrDefault toFloat64OrDefault toDecimal32OrDefault toDecimal64OrDefault toDecimal128OrDefault
        toDecimal256OrDefault toUUIDOrDefault toIPv4OrDefault toIPv6OrDefault
        toDateOrDefault toDate32OrDefault toDateTimeOrDefault toDateTime64OrDefault",
        "x|x*",
        |call| {
            let (target, used) = target_of(call, call.name.trim_end_matches("OrDefault"))?;
            or_default(call, target, used) }).seeing_nulls(),
    define(
        "parseDateTimeBestEffort parseDateTimeBestEffortOrNull parseDateTimeBestEffortOrZero
        parseDateTimeBestEffortUS parseDateTimeBestEffortUSOrNull parseDateTimeBestEffortUSOrZero
        parseDateTime32BestEffort parseDateTime32BestEffortOrNull parseDateTime32BestEffortOrZero
        parseDateTime64BestEffort parseDateTime64BestEffortOrNull parseDateTime64BestEffortOrZero
        parseDateTime64BestEffortUS parseDateTime64BestEffortUSOrNull parseDateTime64BestEffortUSOrZero",
        "s|XX",
        parse_best_effort,
    ),
    define("toString", "x|s", to_string).seeing_nulls(),
    define("toFixedString", "xI", |call| match call.integer(1) {
        Some(length @ 1..=0xFF_FFFF) => conversion(call, DataType::FixedString(length as usize), CastMode::Wrapping),
        _ => bail!(ArgumentOutOfBound, "The length of a FixedString must be from 1 to 16777215"),
    }),
    define("toLowCardinality", "x", |call| {
        let base = call.type_of(0).base();
        call.require(base.can_be_inside_nullable() && !base.is_decimal() && !matches!(base, DataType::Tuple(_)))?;
        conversion(call, DataType::LowCardinality(call.type_of(0).plain().clone().into()), CastMode::Wrapping)
    })
    .seeing_everything(),
    define("toInterval", "xS", |call| conversion(call, DataType::Interval(super::dates::unit_at(call, 1)?), CastMode::Wrapping)),
    define("toStringCutToZero", "s", |_| {
        super::strings::part(|row| row.bytes(0).split(|&byte| byte == 0).next().unwrap_or_default())
    }),
    define("toDecimalString", "ri", to_decimal_string),
    define("reinterpret", "xS", |call| reinterpret(call, call.context.data_type(&call.text(1))?)),
    define(
        "reinterpretAsUInt8 reinterpretAsUInt16 reinterpretAsUInt32 reinterpretAsUInt64 reinterpretAsUInt128
        reinterpretAsUInt256 reinterpretAsInt8 reinterpretAsInt16 reinterpretAsInt32 reinterpretAsInt64 reinterpretAsInt128
        reinterpretAsInt256 reinterpretAsFloat32 reinterpretAsFloat64 reinterpretAsDate reinterpretAsDateTime
        reinterpretAsUUID reinterpretAsString",
        "x",
        |call| reinterpret(call, call.context.data_type(&call.name["reinterpretAs".len()..])?),
    ),
    define("reinterpretAsFixedString", "x", |call| match call.type_of(0) {
        DataType::FixedString(_) => Kernel::relabel(call.type_of(0).clone()),
        other => reinterpret(call, DataType::FixedString(other.primitive().ok_or_else(|| call.illegal())?.bytes())),
    }),
    define("variantType", "x", variant_type).never_encoded(),
    define("variantElement", "xS", variant_element).never_encoded(),
];

/// The bytes that ClickHouse holds for a number, a date or a string.
pub(super) fn write_stored(column: &Column, row: usize, data_type: &DataType, out: &mut Vec<u8>) {
    match column.locate(row) {
        (Column::Strings(strings), row) => crate::types::append_bytes(out, strings.get(row)),
        _ if matches!(data_type, DataType::Ipv6) => out.extend(column.value(row).to::<u128>().to_be_bytes()),
        (Column::Numbers(numbers), row) => with_numbers!(numbers, values => values[row].write_le(out)),
        (other, row) => other.write_identity(row, out),
    }
}

/// Casts the first argument.
pub(super) fn conversion(call: &Call, to: DataType, mode: CastMode) -> Result<Kernel> {
    let (from, environment) = (call.type_of(0).clone(), call.environment());
    check_cast(&from, &to, &environment)?;
    let order = order_of_cast(from.base().clone(), to.base().clone());
    let order =
        move |low: Option<&Value>, high: Option<&Value>| order(low, high).filter(|_| mode != CastMode::AccurateOrNull);
    let is_widening = from.is_integer() && (to.is_integer() || to.is_float()) && mode == CastMode::Wrapping;
    let is_implicit = call.name == "_CAST";
    let kernel = Kernel::new(to.clone(), move |columns, _| match is_implicit {
        true => super::cast(&columns[0], &from, &to, &environment),
        false => cast_with(mode, &columns[0], &from, &to, &environment),
    })?;
    if is_widening { kernel.ordered_where(order).infallible() } else { Ok(kernel.ordered_where(order)) }
}

/// A cast keeps the order over a range unless it wraps there.
fn order_of_cast(from: DataType, to: DataType) -> impl Fn(Option<&Value>, Option<&Value>) -> Option<Monotonicity> {
    move |low, high| {
        let is_counted = |of: &DataType| of.is_number() || of.is_date_or_time() || matches!(of, DataType::Enum(_));
        if from == to {
            return Some(Monotonicity::STRICT);
        } else if !is_counted(&from) || !is_counted(&to) || to == DataType::Bool {
            return None;
        }
        let (source, target) = (primitive_of(&from), primitive_of(&to));
        let between = |least: f64, most: f64| {
            let is_inside =
                |end: &Value| (least..=most).contains(&(end.to::<f64>() / power_of_ten(from.scale()).as_f64()));
            low.is_some_and(is_inside) && high.is_some_and(is_inside)
        };
        let is_ordered = match (&from, &to) {
            _ if target.is_float() => true,
            (_, DataType::DateTime64 { .. } | DataType::Decimal { .. }) => true,
            (DataType::DateTime(_) | DataType::Date, DataType::Date | DataType::Date32) => true,
            (DataType::DateTime64 { .. }, DataType::Date32) => true,
            // Up to 2106, where DateTime ends.
            (DataType::Date | DataType::Date32, DataType::DateTime(_)) => between(1.0, 49_700.0),
            (DataType::DateTime64 { .. }, DataType::Date | DataType::DateTime(_)) => between(86_400.0, u32::MAX.into()),
            (_, DataType::DateTime(_)) => true,
            (_, DataType::Date) => between(0.0, 65_535.0) || (from.is_number() && between(65_536.0, f64::MAX)),
            (_, DataType::Date32) => between(f64::MIN, 2_932_896.0) || between(2_932_897.0, f64::MAX),
            _ if source.is_float() => between(0.0, 127.0) || (target.bytes() >= 4 && between(0.0, i32::MAX.into())),
            _ => {
                let is_wider =
                    crate::types::supertype(&[source.into(), target.into()]).is_ok_and(|of| of == target.into());
                is_wider || [low, high].iter().all(|end| end.is_some_and(|end| fits(end, target)))
            }
        };
        is_ordered.then_some(Monotonicity { is_increasing: true, is_strict: from.is_integer() && to.is_integer() })
    }
}

fn cast_to_named(call: &Call) -> Result<Kernel> {
    let named = call.context.data_type(&call.text(1))?;
    // A time keeps its zone unless the new type names one.
    let zoned = match (named.base(), call.type_of(0).zone_name()) {
        (DataType::DateTime(None), zone @ Some(_)) => DataType::DateTime(zone.cloned()),
        (DataType::DateTime64 { scale, zone: None }, zone @ Some(_)) => {
            DataType::DateTime64 { scale: *scale, zone: zone.cloned() }
        }
        _ => named.clone(),
    };
    let target = if named.is_nullable() { zoned.nullable() } else { zoned };
    match call.name {
        "accurateCast" => conversion(call, target, CastMode::Accurate),
        "accurateCastOrNull" => {
            call.require(target.nullable().is_nullable())?;
            conversion(call, target.nullable(), CastMode::AccurateOrNull)
        }
        _ => conversion(call, target, CastMode::Wrapping),
    }
}

/// The type that a name such as `toDecimal64` and its constant arguments stand for, and how many arguments that uses.
fn target_of(call: &Call, name: &str) -> Result<(DataType, usize)> {
    let number = call.integer(1).filter(|_| call.type_of(1).is_integer());
    let scale_up_to = |most: u8| match number {
        Some(scale) if (0..=most.into()).contains(&scale) => Ok(scale as u8),
        Some(scale) => {
            bail!(ArgumentOutOfBound, "The scale given to {} must be from 0 to {most}, not {scale}", call.name)
        }
        None => call.require_count(call.count() > 1).and(Err(call.illegal())),
    };
    let zone_at = |at: usize| Ok::<_, Error>((call.zone_name(at, 0)?, at + usize::from(call.bytes(at).is_some())));
    Ok(match name.trim_start_matches("to") {
        "Date" => (DataType::Date, zone_at(1)?.1),
        "Date32" => (DataType::Date32, zone_at(1)?.1),
        "DateTime" | "DateTime32" if number.is_none_or(|scale| scale == 0) => {
            let (zone, used) = zone_at(1 + usize::from(number.is_some()))?;
            (DataType::DateTime(zone), used)
        }
        "DateTime" | "DateTime64" => {
            let is_implied = call.count() == 1 && !matches!(call.name, "toDateTime64" | "toDateTime64OrDefault");
            let (scale, (zone, used)) = if is_implied { (3, zone_at(1)?) } else { (scale_up_to(9)?, zone_at(2)?) };
            (DataType::DateTime64 { scale, zone }, used)
        }
        other => match other.strip_prefix("Decimal").and_then(|bits| bits.parse::<usize>().ok()) {
            Some(bits) => {
                let precision = widest_precision(bits / 8);
                (DataType::Decimal { precision, scale: scale_up_to(precision)? }, 2)
            }
            None => (call.context.data_type(other)?, 1),
        },
    })
}

fn to_type(call: &Call) -> Result<Kernel> {
    let (target, used) = target_of(call, call.name)?;
    call.require_count(call.count() == used)?;
    let source = call.type_of(0);
    if *source.base() == DataType::Nothing {
        return Kernel::relabel(source.clone());
    }
    let wrap = |base: DataType| if source.is_nullable() { base.nullable() } else { base };
    if target.is_date() && used == 2 && source.base().is_number() {
        let mut environment = call.environment();
        std::rc::Rc::make_mut(&mut environment.settings).session_timezone = call.text(1);
        return conversion(&Call { context: &environment, ..*call }, wrap(target), CastMode::Wrapping);
    }
    if target.is_date() && used == 2 && !source.base().is_string() && !source.base().is_date() {
        let local = DataType::DateTime64 { scale: source.base().scale(), zone: call.zone_name(1, 0)? };
        let (local, target) = (wrap(local), wrap(target));
        return call
            .composed(move |operands, environment| operands[0].cast(&local, environment)?.cast(&target, environment));
    }
    conversion(call, wrap(target), CastMode::Wrapping)
}

fn parse_leniently(call: &Call) -> Result<Kernel> {
    let (name, fallback) = call.name.split_once("Or").unwrap_or_default();
    let (target, used) = target_of(call, name)?;
    call.require_count(call.count() == used)?;
    let result = if fallback == "Null" { target.nullable() } else { target.clone() };
    if call.type_of(0).is_integer()
        && matches!(target, DataType::Date | DataType::DateTime(_) | DataType::DateTime64 { .. })
        && fallback == "Null"
    {
        return conversion(call, result, CastMode::AccurateOrNull);
    }
    call.require(call.type_of(0).is_string())?;
    let mut parser = Parser::new(&target, call.context.environment())?;
    (parser.is_checked, parser.wants_plain_times) = (true, true);
    let fallback = if fallback == "Null" { Value::Null } else { parser.zero() };
    let is_padded = *call.type_of(0) != DataType::String;
    Kernel::per_row(result, move |row| {
        let text = if is_padded { trim_zeros(row.bytes(0)) } else { row.bytes(0) };
        Ok(parser.try_parse(text).unwrap_or_else(|_| fallback.clone()))
    })
}

/// The default, if given, is the argument at `at`.
fn or_default(call: &Call, target: DataType, at: usize) -> Result<Kernel> {
    call.require_count(call.count() <= at + 1)?;
    if call.count() > at && bare(call.type_of(at)) != bare(&target) {
        bail!(BadArguments, "The default given to {} must have the type {target}", call.name);
    }
    let zero = Parser::new(&target, call.context.environment())?.zero();
    call.composed(move |operands, environment| {
        let (Operand { column, data_type }, nullable) = (&operands[0], target.nullable());
        let cast = cast_with(CastMode::AccurateOrNull, column, data_type, &nullable, environment)?;
        let default = operands.get(at).cloned().unwrap_or_else(|| Operand::constant(&target, &zero, column.len()));
        apply("ifNull", &[Operand::new(cast, &nullable), default], environment)?.cast(&target, environment)
    })
}

fn parse_best_effort(call: &Call) -> Result<Kernel> {
    let name = call.name["parse".len()..].split("Best").next().unwrap_or_default();
    let (target, used) = target_of(call, name)?;
    call.require_count(call.count() == used)?;
    let (zone, now) = (Zone::of(&target, call.context.environment())?, call.context.environment().now);
    let (name, parser) = (call.name, Parser::new(&target, call.context.environment())?);
    Kernel::per_row(if name.ends_with("OrNull") { target.nullable() } else { target.clone() }, move |row| {
        let text = &mut trim_zeros(row.bytes(0));
        let ticks = read_date_time(text, &zone, now, name.contains("US"), !matches!(target, DataType::DateTime(_)))
            .and_then(|moment| match target {
                _ if !text.is_empty() => Err(Code::CannotParseText),
                DataType::DateTime64 { scale, .. } => moment.ticks(scale).ok_or(Code::DecimalOverflow),
                _ => Ok(moment.seconds.clamp(0, u32::MAX.into())),
            });
        ticks
            .map(Value::Int)
            .or_else(|code| if name.contains("Or") { Ok(Value::Null) } else { Err(parser.error(code, row.bytes(0))) })
    })
}

fn to_string(call: &Call) -> Result<Kernel> {
    let (source, environment) = (call.type_of(0).clone(), call.environment());
    let result = if source.is_nullable() { DataType::String.nullable() } else { DataType::String };
    if *source.base() == DataType::Nothing {
        return Kernel::relabel(source);
    }
    if call.count() == 1 {
        return conversion(call, result, CastMode::Wrapping).map(Kernel::costly);
    }
    call.require(source.base().is_date_or_time())?;
    Kernel::per_row(result, move |row| {
        let zone = Some(String::from_utf8_lossy(row.bytes(1)).into());
        let zoned = if source.base().is_date() {
            source.base().clone()
        } else {
            DataType::DateTime64 { scale: source.base().scale(), zone }
        };
        match row.value(0) {
            Value::Null => Ok(Value::Null),
            time => Ok(to_strings(&Column::from_values(&zoned, [&time]), &zoned, &environment)?.value(0)),
        }
    })
}

fn to_decimal_string(call: &Call) -> Result<Kernel> {
    let scale = call.type_of(0).scale();
    Kernel::per_string(move |row, out| {
        let digits @ 0..=77 = row.integer(1) else {
            bail!(CannotPrintFloatOrDoubleNumber, "toDecimalString writes at most 77 digits after the point")
        };
        if let Value::Float(number) = row.value(0) {
            write_fixed(number, digits as usize, out);
            return Ok(());
        }
        let (start, units, unit) =
            (out.len(), row.value(0).to::<I256>(), power_of_ten(scale.saturating_sub(digits as u8)));
        write_decimal(&Value::big_int(units.saturating_add(unit / 2 * units.signum()) / unit * unit), scale, out);
        let written = out[start..].iter().rev().position(|&byte| byte == b'.');
        out.extend((written.is_none() && digits > 0).then_some(b'.'));
        out.resize(out.len() + digits as usize - written.unwrap_or(0), b'0');
        Ok(())
    })
}

fn reinterpret(call: &Call, target: DataType) -> Result<Kernel> {
    let source = call.type_of(0).clone();
    call.require([&source, &target].iter().all(|of| of.is_string() || of.primitive().is_some()))?;
    Kernel::per_row(target.clone(), move |Row { columns, index, .. }| {
        let mut bytes = Vec::new();
        write_stored(&columns[0], index, &source, &mut bytes);
        match target {
            DataType::String if source.is_string() => {}
            DataType::String => bytes.truncate(trim_zeros(&bytes).len()),
            DataType::FixedString(length) => bytes.resize(length, 0),
            _ => {
                let primitive = primitive_of(&target);
                bytes.resize(primitive.bytes(), 0);
                if target == DataType::Ipv6 {
                    bytes.reverse();
                }
                return Ok(with_primitive!(primitive, T => T::read_le(&bytes).unwrap_or_default().to_value()));
            }
        }
        Ok(Value::Bytes(bytes))
    })
}

fn variant_type(call: &Call) -> Result<Kernel> {
    let DataType::Variant(types) = call.type_of(0) else { return Err(call.illegal()) };
    let members = ["None".to_owned()].into_iter().chain(types.iter().map(ToString::to_string)).zip(-1..).collect();
    let result = DataType::Enum(EnumType { primitive: Primitive::I8, members }.into());
    Kernel::new(result, |columns, _| Ok(columns[0].elements()[0].numbers::<i8>().into()))
}

fn variant_element(call: &Call) -> Result<Kernel> {
    let (DataType::Variant(types), wanted) = (call.type_of(0), call.context.data_type(&call.text(1))?) else {
        return Err(call.illegal());
    };
    let member = types.iter().position(|member| *member == wanted).ok_or_else(|| call.illegal())?;
    Kernel::per_row(wanted.nullable(), move |row| {
        let mut items = row.items(0);
        Ok(if usize::from(items[0].to::<u8>()) == member { items.swap_remove(member + 1) } else { Value::Null })
    })
}
