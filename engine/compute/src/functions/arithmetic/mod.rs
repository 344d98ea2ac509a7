//! The arithmetic operators, and which types they give.

mod decimal;
mod division;
mod operators;

use super::binding::{Call, Definition, Kernel, Operand, apply, define, map_numbers};
use super::cast::convert;
use super::{Monotonicity, dates};
use crate::bail;
use crate::error::Result;
use crate::types::{Column, DataType, I256, Primitive, Value};

pub(super) use division::Divider;
pub(super) use operators::{Operator, wide};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("plus", "xx", |call| binary(call, Operator::Plus)),
    define("minus", "xx", |call| binary(call, Operator::Minus)),
    define("multiply", "xx", |call| binary(call, Operator::Multiply)),
    define("divide", "xx", |call| binary(call, Operator::Divide)),
    define("intDiv", "xx", |call| binary(call, Operator::IntDiv)),
    define("modulo", "xx", |call| binary(call, Operator::Modulo)),
    define("positiveModulo", "xx", |call| binary(call, Operator::PositiveModulo)),
    define(
        "intDivOrZero moduloOrZero intDivOrNull moduloOrNull divideOrNull positiveModuloOrNull",
        "xx",
        division::guarded,
    ),
    define("multiplyDecimal divideDecimal", "rr|I", decimal::exact),
    define("negate", "x", negate),
    define("abs", "r", abs),
    define("gcd lcm", "ww", division::common_divisor),
    define("tuplePlus", "tt", |call| elementwise(call, "plus")),
    define("tupleMinus", "tt", |call| elementwise(call, "minus")),
    define("tupleMultiply", "tt", |call| elementwise(call, "multiply")),
    define("tupleDivide", "tt", |call| elementwise(call, "divide")),
    define("tupleMultiplyByNumber", "tr", |call| elementwise(call, "multiply")),
    define("tupleDivideByNumber", "tr", |call| elementwise(call, "divide")),
    define("tupleNegate", "t", |call| elementwise(call, "negate")),
];

fn binary(call: &Call, operator: Operator) -> Result<Kernel> {
    use DataType::*;
    use Operator::*;
    let (left, right) = (call.type_of(0), call.type_of(1));
    let is_additive = matches!(operator, Plus | Minus);
    match (left, right) {
        _ if left.is_number() && right.is_number() => operators::numbers(call, operator),
        (Ipv6, _) | (_, Ipv6) => {
            call.after_casts(retype(call, |of| *of == Ipv6, UInt128), &|call| binary(call, operator))
        }
        (Ipv4, _) | (_, Ipv4) => {
            call.after_casts(retype(call, |of| *of == Ipv4, UInt32), &|call| binary(call, operator))
        }
        (Date | DateTime(_), _)
            if matches!(operator, Modulo | PositiveModulo) && right.is_number() && !right.is_decimal() =>
        {
            operators::numbers(call, operator)
        }
        _ if is_additive && [left, right].into_iter().any(|of| of.is_date_or_time() || matches!(of, Interval(_))) => {
            dates::operator(call, operator == Minus)
        }
        (Tuple(_), Tuple(_)) if operator == Multiply => call.forward("dotProduct", &[0, 1]),
        (Tuple(_), Tuple(_)) | (Array(_), Array(_)) if is_additive => elementwise(call, call.name),
        (Tuple(_) | Array(_), _) if right.is_number() && !is_additive => elementwise(call, call.name),
        (_, Array(_)) if left.is_number() && !is_additive => elementwise(call, call.name),
        (_, Tuple(_)) if left.is_number() && operator == Multiply => elementwise(call, call.name),
        (AggregateFunction(_), _) | (_, AggregateFunction(_)) if matches!(operator, Plus | Multiply) => {
            Err(crate::error::Error::unsupported("arithmetic on aggregate states"))
        }
        _ => Err(call.illegal()),
    }
}

/// The argument types, with `replacement` for those that pass `test`.
fn retype(call: &Call, test: fn(&DataType) -> bool, replacement: DataType) -> Vec<DataType> {
    call.types().into_iter().map(|data_type| if test(&data_type) { replacement.clone() } else { data_type }).collect()
}

/// Applies a function to each element of tuples or arrays. An argument that is neither goes to every element.
pub(super) fn elementwise(call: &Call, name: &'static str) -> Result<Kernel> {
    let is_tuple = |operand: &Operand| matches!(operand.data_type, DataType::Tuple(_));
    let is_array = |operand: &Operand| matches!(operand.data_type, DataType::Array(_));
    let illegal = call.illegal();
    call.composed(move |operands, environment| {
        if let Some(first) = operands.iter().find(|operand| is_array(operand)) {
            let shape = first.column.arrays();
            let mut flat = Vec::new();
            for operand in operands {
                flat.push(match &operand.data_type {
                    DataType::Array(_) if *operand.column.arrays().offsets != *shape.offsets => {
                        bail!(SizesOfArraysDontMatch, "The arrays given to {name} must be equally long")
                    }
                    DataType::Array(element) => Operand::new(operand.column.arrays().values.clone(), element),
                    other => Operand::new(operand.column.take(&shape.owners()), other),
                });
            }
            let Operand { column, data_type } = apply(name, &flat, environment)?;
            return Ok(Operand::new(Column::array(shape.offsets.clone(), column), &DataType::array(data_type)));
        }
        let size = operands.iter().map(|operand| operand.data_type.children().len()).max().unwrap_or(0);
        let spread =
            |operand: &Operand| if is_tuple(operand) { operand.elements() } else { vec![operand.clone(); size] };
        let spread = Vec::from_iter(operands.iter().map(spread));
        let element = |index| {
            let operands = spread.iter().map(|all| all.get(index).cloned()).collect::<Option<Vec<_>>>();
            apply(name, &operands.ok_or_else(|| illegal.clone())?, environment)
        };
        Ok(Operand::tuple((0..size).map(element).collect::<Result<_>>()?, operands[0].column.len()))
    })
}

fn negate(call: &Call) -> Result<Kernel> {
    let source = call.type_of(0);
    if let DataType::Tuple(_) = source {
        return elementwise(call, "negate");
    }
    call.require(source.is_number() || matches!(source, DataType::Interval(_)))?;
    let from = primitive_of(source);
    let to = if from.is_signed() { from } else { Primitive::integer(next_size(from.bytes()), true) };
    let kernel = Kernel::new(if from == to { source.clone() } else { to.into() }, move |columns, _| {
        let negated = match to.bytes() {
            _ if to.is_float() => map_numbers(&columns[0], |number: f64| -number),
            ..=8 => map_numbers(&columns[0], i64::wrapping_neg),
            _ => map_numbers(&columns[0], I256::wrapping_neg),
        };
        Ok(convert(&negated, to))
    })?;
    let can_wrap = !to.is_float() && from.bytes() == to.bytes();
    let is_safe = move |end: Option<&Value>| {
        !can_wrap || end.is_some_and(|end| super::cast::fits(&Value::big_int(end.to::<I256>().wrapping_neg()), to))
    };
    let order = Monotonicity { is_increasing: false, is_strict: true };
    kernel
        .ordered_where(move |low, high| is_safe(if from.is_signed() { low } else { high }).then_some(order))
        .infallible()
}

fn abs(call: &Call) -> Result<Kernel> {
    let from = primitive_of(call.type_of(0));
    let to = if call.type_of(0).is_integer() { Primitive::integer(from.bytes(), false) } else { from };
    let kernel = Kernel::new(
        if call.type_of(0).is_decimal() { call.type_of(0).clone() } else { to.into() },
        move |columns, _| {
            let sizes = match from.bytes() {
                _ if !from.is_signed() => return Ok(columns[0].clone()),
                _ if from.is_float() => map_numbers(&columns[0], f64::abs),
                ..=8 => map_numbers(&columns[0], i64::wrapping_abs),
                _ => map_numbers(&columns[0], I256::wrapping_abs),
            };
            Ok(convert(&sizes, to))
        },
    )?;
    let order = move |low: Option<&Value>, high: Option<&Value>| {
        let is_increasing = !from.is_signed() || low.is_some_and(|low| low.to::<f64>() >= 0.0);
        let is_decreasing = high.is_some_and(|high| high.to::<f64>() <= 0.0);
        (is_increasing || is_decreasing).then_some(Monotonicity { is_increasing, is_strict: true })
    };
    kernel.ordered_where(order).infallible()
}

/// For a type that is known to be stored as numbers.
pub(super) fn primitive_of(data_type: &DataType) -> Primitive {
    data_type.base().primitive().unwrap_or(Primitive::U8)
}

/// Integers grow up to 64 bits, and no further by themselves.
fn next_size(bytes: usize) -> usize {
    if bytes < 8 { 2 * bytes } else { bytes }
}
