//! Random numbers, the session, and helpers for tests.

use std::cell::Cell;

use super::binding::{Call, Definition, Kernel, Row, define, expand};
use crate::bail;
use crate::error::Result;
use crate::runtime::{Random, memory};
use crate::sql::{ToSql, parse_type};
use crate::types::DataType::{self, Float64, UInt8, UInt32, UInt64};
use crate::types::{Column, Value};

pub(super) const RANDOM: &[Definition] = &[
    define("rand", "|x", |call| draw(call, UInt32, |random, rows| (0..rows).map(|_| random.next() as u32).collect()))
        .never_encoded(),
    define("rand64", "|x", |call| draw(call, UInt64, |random, rows| (0..rows).map(|_| random.next()).collect()))
        .never_encoded(),
    define("randCanonical", "|x", |call| {
        draw(call, Float64, |random, rows| (0..rows).map(|_| fraction(random)).collect())
    })
    .never_encoded(),
    define("randConstant", "|x", |call| {
        Kernel::constant(UInt32, Value::UInt(call.environment().random.next() >> 32))?.situational()
    })
    .never_encoded(),
    define("randUniform", "NN|x", |call| {
        sample(call, Float64, |random, row| row.float(0) + (row.float(1) - row.float(0)) * fraction(random))
    }),
    define("randNormal", "NN|x", |call| sample(call, Float64, normal)),
    define("randLogNormal", "NN|x", |call| sample(call, Float64, |random, row| normal(random, row).exp())),
    define("randExponential", "N|x", |call| {
        sample(call, Float64, |random, row| -(1.0 - fraction(random)).ln() / row.float(0))
    }),
    define("randBernoulli", "N|x", |call| {
        sample(call, UInt8, |random, row| f64::from(fraction(random) < row.float(0)))
    }),
    define("randomString randomPrintableASCII", "n|x", |call| {
        let (random, (first, count)) =
            (call.environment().random, if call.name == "randomString" { (0, 256) } else { (32, 95) });
        let kernel = Kernel::per_string(move |row, out| {
            let length @ 0..0x4000_0000 = row.integer(0) else {
                bail!(TooLargeStringSize, "A random string must be shorter than 1 GiB")
            };
            memory::reserve(2 * length as u64)?;
            out.extend((0..length).map(|_| (first + random.next() % count) as u8));
            Ok(())
        });
        kernel?.random()
    }),
    define("generateUUIDv4 generateUUIDv7", "|x", |call| {
        let (environment, is_timed) = (call.environment(), call.name == "generateUUIDv7");
        let counter = Cell::new(environment.random.next() >> 23);
        let kernel = Kernel::per_row(DataType::Uuid, move |_| {
            let bits = u128::from(environment.random.next()) << 64 | u128::from(environment.random.next());
            let uuid = if is_timed {
                // 42 bits of counter keep the UUIDs of one millisecond in order.
                let count = u128::from(counter.replace(counter.get() + 1));
                (environment.now as u128 * 1000) << 80
                    | 7 << 76
                    | (count >> 30) << 64
                    | 2 << 62
                    | (count & 0x3FFF_FFFF) << 32
                    | bits >> 96
            } else {
                uuid::Builder::from_random_bytes(bits.to_le_bytes()).as_uuid().as_u128()
            };
            Ok(Value::big_uint(uuid.rotate_left(64).into()))
        });
        kernel?.random()
    })
    .never_encoded(),
];

pub(super) const FUNCTIONS: &[Definition] = &[
    define("toTypeName", "x", type_name).seeing_everything(),
    define("materialize", "x", |call| {
        let kernel = Kernel::new(call.type_of(0).clone(), |columns, _| expand(&columns[0]))?;
        kernel.unfoldable().ordered(super::Monotonicity::STRICT).infallible()
    })
    .seeing_everything(),
    define("identity", "x", |call| Kernel::relabel(call.type_of(0).clone())).seeing_everything(),
    define("ignore", "|x*", |_| Ok(Kernel::new(UInt8, |_, rows| Ok(Column::defaults(&UInt8, rows)))?.unfoldable()))
        .never_encoded(),
    define("indexHint", "|x*", |_| Kernel::constant(UInt8, Value::UInt(1))).never_encoded(),
    define("isConstant", "x", |call| Kernel::constant(UInt8, Value::UInt(call.constant(0).is_some().into())))
        .never_encoded(),
    define("throwIf", "n|S", |call| {
        let message =
            if call.count() > 1 { call.text(1) } else { "Value passed to 'throwIf' function is non-zero".into() };
        let kernel =
            Kernel::new(UInt8, move |columns, rows| match columns[0].truth().iter().any(|&truth| truth != 0) {
                true => bail!(FunctionThrowIfValueIsNonZero, "{message}"),
                false => Ok(vec![0_u8; rows].into()),
            });
        kernel.map(Kernel::unfoldable)
    }),
    define("sleep sleepEachRow", "N", |call| match call.constant(0).map_or(0.0, Value::to) {
        0.0..=3.0 => Ok(Kernel::new(UInt8, |_, rows| Ok(Column::defaults(&UInt8, rows)))?.unfoldable()),
        3.0.. => bail!(TooSlow, "ClickHouse sleeps for at most 3 seconds"),
        _ => bail!(BadArguments, "The time to sleep must not be negative"),
    }),
    define("defaultValueOfArgumentType", "x", |call| default_of(call.type_of(0).clone())).seeing_everything(),
    define("defaultValueOfTypeName", "S", |call| default_of(call.context.data_type(&call.text(0))?)),
    define("getSizeOfEnumType", "x", |call| match call.type_of(0) {
        DataType::Enum(members) => Kernel::constant(
            crate::types::Primitive::integer(members.primitive.bytes(), false).into(),
            Value::UInt(members.members.len() as u64),
        ),
        _ => Err(call.illegal()),
    }),
    define("currentDatabase", "", |call| text(&*call.environment().database)?.situational()),
    define("currentUser", "", |_| text("default")?.situational()),
    define("hostName FQDN", "", |_| text("localhost")?.situational()),
    define("version", "", |_| text("26.11.1.1")?.situational()),
    define("neighbor runningAccumulate runningDifference runningDifferenceStartingWithFirstValue", "x|xx", |call| {
        if call.context.environment().settings.allow_deprecated_error_prone_window_functions {
            return Err(crate::error::Error::unsupported(format_args!("{}; use a window function", call.name)));
        }
        bail!(
            DeprecatedFunction,
            "ClickHouse has retired {}, whose result depended on the blocks. Use a window function",
            call.name
        )
    }),
    define("blockSize", "", |_| Kernel::new(UInt64, |_, rows| Ok(vec![rows as u64; rows].into()))?.random()),
    define("rowNumberInBlock", "", |_| Kernel::new(UInt64, |_, rows| Ok((0..rows as u64).collect()))?.random()),
    define("rowNumberInAllBlocks", "", |_| {
        let seen = Cell::new(0);
        Kernel::new(UInt64, move |_, rows| Ok((seen.replace(seen.get() + rows as u64)..seen.get()).collect()))?.random()
    }),
    define("blockNumber", "", |_| {
        let seen = Cell::new(0_u64);
        Kernel::new(UInt64, move |_, rows| Ok(vec![seen.replace(seen.get() + 1); rows].into()))?.random()
    }),
];

fn text(text: impl Into<String>) -> Result<Kernel> {
    Kernel::constant(DataType::String, Value::text(text))
}

/// The elements of a named tuple each get a line.
fn type_name(call: &Call) -> Result<Kernel> {
    let name = call.type_of(0).to_string();
    let has_names =
        call.type_of(0).contains(&|inner| matches!(inner, DataType::Tuple(tuple) if !tuple.names.is_empty()));
    text(if has_names && !name.contains("AggregateFunction(") { parse_type(&name)?.to_multiline_sql() } else { name })
}

fn default_of(data_type: DataType) -> Result<Kernel> {
    let value = if data_type == DataType::Date32 { Value::Int(-25_567) } else { data_type.default_value() };
    Kernel::constant(data_type, value)
}

fn draw(call: &Call, result: DataType, column: fn(&Random, usize) -> Column) -> Result<Kernel> {
    let random = call.environment().random;
    Kernel::new(result, move |_, rows| Ok(column(&random, rows)))?.infallible()?.random()
}

fn sample(call: &Call, result: DataType, number: fn(&Random, Row) -> f64) -> Result<Kernel> {
    let random = call.environment().random;
    Kernel::per_row(result, move |row| Ok(Value::Float(number(&random, row))))?.random()
}

/// From 0 up to but excluding 1.
fn fraction(random: &Random) -> f64 {
    (random.next() >> 11) as f64 / (1_u64 << 53) as f64
}

/// Box and Muller's method.
fn normal(random: &Random, row: Row) -> f64 {
    let radius = (-2.0 * (1.0 - fraction(random)).ln()).sqrt();
    row.float(0) + row.float(1) * radius * (std::f64::consts::TAU * fraction(random)).cos()
}
