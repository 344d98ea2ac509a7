//! Mathematics and rounding.

use super::Monotonicity;
use super::arithmetic::primitive_of;
use super::binding::{Call, Definition, Kernel, apply, define, map_numbers, zip_numbers};
use super::cast::convert;
use crate::bail;
use crate::error::Result;
use crate::types::DataType::{self, Float64, Int8, UInt8, UInt16, UInt64};
use crate::types::text::power_of_ten;
use crate::types::{Column, I256, Primitive, U256, Value, first_where, sort_items, supertype};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("round roundBankers floor ceil trunc", "r|i", round).keeping_wrappers(),
    define("roundDown", "rA", round_down),
    define("roundToExp2", "n", |call| {
        let is_float = call.type_of(0).is_float();
        Kernel::per_row(call.type_of(0).clone(), move |row| match row.value(0) {
            Value::Float(number) if is_float => Ok(Value::Float(f64::from_bits(number.to_bits() & !((1 << 52) - 1)))),
            Value::Int(..=0) | Value::UInt(0) => Ok(Value::UInt(0)),
            number => Ok(Value::UInt(1 << number.to::<u64>().max(1).ilog2())),
        })
    }),
    define("roundDuration", "n", |_| {
        to_steps(UInt16, &[1, 10, 30, 60, 120, 180, 240, 300, 600, 1200, 1800, 3600, 7200, 18000, 36000])
    }),
    define("roundAge", "n", |_| to_steps(UInt8, &[1, 18, 25, 35, 45, 55])),
    define("pi", "", |_| Kernel::constant(Float64, Value::Float(std::f64::consts::PI))),
    define("e", "", |_| Kernel::constant(Float64, Value::Float(std::f64::consts::E))),
    define("sqrt", "r", |call| unary(call, f64::sqrt)),
    define("cbrt", "r", |call| unary(call, f64::cbrt)),
    define("exp", "r", |call| unary(call, f64::exp)),
    define("exp2", "r", |call| unary(call, f64::exp2)),
    define("exp10", "r", |call| unary(call, |power| 10_f64.powf(power))),
    define("log", "r", |call| unary(call, f64::ln)),
    define("log2", "r", |call| unary(call, f64::log2)),
    define("log10", "r", |call| unary(call, f64::log10)),
    define("log1p", "r", |call| unary(call, f64::ln_1p)),
    define("sin", "r", |call| unary(call, f64::sin)),
    define("cos", "r", |call| unary(call, f64::cos)),
    define("tan", "r", |call| unary(call, f64::tan)),
    define("asin", "r", |call| unary(call, f64::asin)),
    define("acos", "r", |call| unary(call, f64::acos)),
    define("atan", "r", |call| unary(call, f64::atan)),
    define("asinh", "r", |call| unary(call, f64::asinh)),
    define("acosh", "r", |call| unary(call, f64::acosh)),
    define("atanh", "r", |call| unary(call, f64::atanh)),
    define("sinh", "r", |call| unary(call, f64::sinh)),
    define("cosh", "r", |call| unary(call, f64::cosh)),
    define("tanh", "r", |call| unary(call, |number| 2.0 / (1.0 + (-2.0 * number).exp()) - 1.0)),
    define("sigmoid", "r", |call| unary(call, |number| 1.0 / (1.0 + (-number).exp()))),
    define("degrees", "r", |call| unary(call, f64::to_degrees)),
    define("radians", "r", |call| unary(call, f64::to_radians)),
    define("pow", "rr", |call| binary(call, f64::powf)),
    define("atan2", "rr", |call| binary(call, f64::atan2)),
    define("hypot", "rr", |call| binary(call, f64::hypot)),
    define("erf", "r", |call| unary(call, libm::erf)),
    define("erfc", "r", |call| unary(call, libm::erfc)),
    define("sqr", "r", |call| call.forward("multiply", &[0, 0])),
    define("sign", "r", |_| {
        let sign = |number: f64| if number < 0.0 { -1 } else { i8::from(number != 0.0) };
        Kernel::new(Int8, move |columns, _| Ok(map_numbers(&columns[0], sign)))?
            .ordered(Monotonicity::RISING)
            .infallible()
    }),
    define("isFinite", "n", |_| test(f64::is_finite)),
    define("isInfinite", "n", |_| test(f64::is_infinite)),
    define("isNaN", "n", |_| test(f64::is_nan)),
    define("ifNotFinite", "xx", |call| {
        call.composed(|operands, environment| {
            let is_finite = apply("isFinite", &operands[..1], environment)?;
            apply("if", &[is_finite, operands[0].clone(), operands[1].clone()], environment)
        })
    })
    .seeing_nulls(),
    define("intExp2 intExp10", "n", |call| {
        let base: u64 = if call.name == "intExp2" { 2 } else { 10 };
        Kernel::per_row(UInt64, move |row| match row.integer(0) {
            ..0 => Ok(Value::UInt(0)),
            power => Ok(Value::UInt(base.saturating_pow(power.min(64) as u32))),
        })
    }),
    define("factorial", "i", |_| {
        Kernel::per_row(UInt64, |row| match row.integer(0) {
            21.. => bail!(BadArguments, "The factorial of a number above 20 does not fit in a UInt64"),
            number => Ok(Value::Int((1..=number).product())),
        })
    }),
    define("countDigits", "r", |call| {
        call.require(!call.type_of(0).is_float())?;
        Kernel::per_row(UInt8, |row| {
            let size = row.value(0).to::<I256>().unsigned_abs();
            Ok(Value::UInt(size.to_string().len() as u64))
        })
    }),
    define("widthBucket", "nnni", width_bucket),
];

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    /// Halves go to the even neighbour for floats, and away from zero otherwise.
    Nearest,
    Bankers,
    Floor,
    Ceiling,
    Truncate,
}

fn unary(call: &Call, function: fn(f64) -> f64) -> Result<Kernel> {
    call.after_casts(vec![Float64], &|_| {
        Kernel::new(Float64, move |columns, _| Ok(map_numbers(&columns[0], function)))
    })?
    .infallible()
}

pub(super) fn binary(call: &Call, function: fn(f64, f64) -> f64) -> Result<Kernel> {
    let kernel = |_: &Call| Kernel::new(Float64, move |columns, _| Ok(zip_numbers(&columns[0], &columns[1], function)));
    call.after_casts(vec![Float64; 2], &kernel)?.infallible()
}

fn test(function: fn(f64) -> bool) -> Result<Kernel> {
    Kernel::new(UInt8, move |columns, _| Ok(map_numbers(&columns[0], |number| u8::from(function(number)))))?
        .infallible()
}

fn round(call: &Call) -> Result<Kernel> {
    let rounding = match call.name {
        "round" => Rounding::Nearest,
        "roundBankers" => Rounding::Bankers,
        "floor" => Rounding::Floor,
        "ceil" => Rounding::Ceiling,
        _ => Rounding::Truncate,
    };
    if call.integer(1).is_some_and(|digits| i16::try_from(digits).is_err()) {
        bail!(ArgumentOutOfBound, "The number of digits given to {} is too large", call.name);
    }
    let (primitive, scale) = (primitive_of(call.type_of(0)), i64::from(call.type_of(0).scale()));
    let round_column = move |column: &Column, digits: i64| match primitive {
        Primitive::F32 | Primitive::F64 => {
            convert(&round_floats(column, digits, rounding, primitive == Primitive::F32), primitive)
        }
        _ if digits >= scale => column.plain(),
        _ => convert(&round_integers(column, scale.saturating_sub(digits), rounding, primitive), primitive),
    };
    let kernel = Kernel::new(call.type_of(0).clone(), move |columns, rows| match columns.get(1) {
        None => Ok(round_column(&columns[0], 0)),
        Some(Column::Constant(digits, _)) => Ok(round_column(&columns[0], digits.value(0).to())),
        Some(digits) => {
            let each = (0..rows).map(|row| round_column(&columns[0].slice(row..row + 1), digits.value(row).to()));
            Ok(Column::concat(&Vec::from_iter(each)))
        }
    })?;
    // Rounding an integer to tens or more can wrap.
    let is_ordered = call.count() == 1
        || call.integer(1).is_some_and(|digits| digits >= 0 || !primitive.is_signed() || primitive.is_float());
    if is_ordered { kernel.ordered(Monotonicity::RISING).infallible() } else { kernel.infallible() }
}

fn round_floats(column: &Column, digits: i64, rounding: Rounding, is_single: bool) -> Column {
    // Each step of a Float32 is rounded to a Float32, as in ClickHouse.
    let narrow = |number: f64| if is_single { f64::from(number as f32) } else { number };
    let factor = narrow(10_u64.checked_pow(digits.unsigned_abs().min(20) as u32).unwrap_or(u64::MAX) as f64);
    let whole = |number: f64| match rounding {
        Rounding::Nearest | Rounding::Bankers => number.round_ties_even(),
        Rounding::Floor => number.floor(),
        Rounding::Ceiling => number.ceil(),
        Rounding::Truncate => number.trunc(),
    };
    map_numbers(column, |number: f64| {
        if digits >= 0 { whole(narrow(number * factor)) / factor } else { whole(narrow(number / factor)) * factor }
    })
}

/// Rounds to a multiple of 10^`dropped`.
fn round_integers(column: &Column, dropped: i64, rounding: Rounding, primitive: Primitive) -> Column {
    let most = U256::MAX >> (256 - 8 * primitive.bytes() as u32 + u32::from(primitive.is_signed()));
    macro_rules! round {
        ($type:ty, $step:expr) => {{
            let step: $type = $step;
            let most = <$type>::try_from(most).unwrap_or(<$type>::MAX);
            map_numbers(column, |number: $type| {
                let rest = number % step;
                let (size, half, toward_zero) = (rest.abs(), step / 2, number - rest);
                let goes_away = match rounding {
                    Rounding::Nearest => size >= half,
                    Rounding::Bankers => size > half || (size == half && toward_zero / step % 2 != 0),
                    Rounding::Floor => rest < 0,
                    Rounding::Ceiling => rest > 0,
                    Rounding::Truncate => false,
                };
                let away = toward_zero.wrapping_add(step * rest.signum());
                // A signed number wraps past the end of its range, but an unsigned one stays within it.
                if goes_away && (away <= most || primitive.is_signed() && step <= most) { away } else { toward_zero }
            })
        }};
    }
    let step = power_of_ten(dropped.min(77) as u8);
    match i64::try_from(step) {
        Ok(step) if primitive.bytes() < 8 || primitive == Primitive::I64 => round!(i64, step),
        _ => round!(I256, step),
    }
}

fn round_down(call: &Call) -> Result<Kernel> {
    let common = supertype(&[call.type_of(0).clone(), call.type_of(1).children()[0].clone()])?;
    call.require(common.is_number())?;
    call.after_casts(vec![common.clone(), DataType::array(common.clone())], &|call| {
        let mut steps = call.constant(1).map_or(&[][..], Value::elements).to_vec();
        if steps.is_empty() {
            bail!(IllegalColumn, "The array given to roundDown must not be empty");
        }
        sort_items(&mut steps, &Value::cmp);
        Kernel::per_row(common.clone(), move |row| {
            let number = row.value(0);
            Ok(steps[first_where(1..steps.len(), |at| steps[at] > number) - 1].clone())
        })
    })
}

fn to_steps(result: DataType, steps: &'static [u16]) -> Result<Kernel> {
    // Every minor counts as 17.
    let answers = [0].iter().chain(steps).map(|&step| if result == UInt8 && step == 1 { 17 } else { step });
    let answers = convert(&answers.collect(), primitive_of(&result));
    let kernel = Kernel::new(result, move |columns, _| {
        let passed = |&number: &f64| steps.iter().map(|&step| u32::from(f64::from(step) <= number)).sum();
        Ok(answers.take(&Vec::from_iter(columns[0].numbers().iter().map(passed))))
    });
    Ok(kernel?.ordered(Monotonicity::RISING))
}

fn width_bucket(call: &Call) -> Result<Kernel> {
    let count = primitive_of(call.type_of(3));
    call.require(!count.is_signed() && count.is_narrow())?;
    Kernel::per_row(Primitive::integer((2 * count.bytes()).min(8), false).into(), |row| {
        let [number, low, high, count] = [0, 1, 2, 3].map(|at| row.float(at));
        if count == 0.0 || number.is_nan() || !low.is_finite() || !high.is_finite() {
            bail!(BadArguments, "widthBucket needs finite bounds and at least one bucket");
        }
        let bucket = if number < low || low >= high {
            0.0
        } else {
            (count * ((number - low) / (high - low)) + 1.0).min(count + 1.0)
        };
        Ok(Value::UInt(bucket as u64))
    })
}
