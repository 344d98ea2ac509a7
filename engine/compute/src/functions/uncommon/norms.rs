//! Norms of vectors, the distances between them, and vectors scaled to length 1.

use std::ops::Range;

use super::tuples::reduce;
use crate::bail;
use crate::error::{Error, Result};
use crate::functions::arithmetic::primitive_of;
use crate::functions::arrays::{aligned, arrays, element_of};
use crate::functions::binding::{Call, Definition, Kernel, Operand, apply, define};
use crate::functions::cast::convert;
use crate::runtime::Environment;
use crate::types::DataType::{self, Float32, Float64, Tuple};
use crate::types::{Column, Primitive, Value};

pub const FUNCTIONS: &[Definition] = &[
    define("L1Norm L2Norm L2SquaredNorm LinfNorm", "x", |call| measure(call, "a")),
    define("L1Distance L2Distance L2SquaredDistance LinfDistance cosineDistance", "xx", |call| measure(call, "aa")),
    define("LpNorm", "xN", |call| measure(call, "aN")),
    define("LpDistance", "xxN", |call| measure(call, "aaN")),
    define("L1Normalize L2Normalize LinfNormalize", "x", normalize),
    define("LpNormalize", "xN", |call| power(call).and_then(|_| normalize(call))),
];

fn measure(call: &Call, signature_for_arrays: &'static str) -> Result<Kernel> {
    let (name, has_power) = (call.name, call.name.starts_with("Lp"));
    if !matches!(call.type_of(0), Tuple(_)) {
        call.check(signature_for_arrays)?;
        return if has_power { distance_of_any_power(call) } else { distance(call) };
    }
    has_power.then(|| power(call)).transpose()?;
    call.composed(move |operands, environment| {
        let call = |name: &str, operands: &[Operand]| apply(name, operands, environment);
        match name.strip_suffix("Distance") {
            None => tuple_norm(name, operands, environment),
            Some("cosine") => {
                let lengths = call("multiply", &[call("L2Norm", &operands[..1])?, call("L2Norm", &operands[1..])?])?;
                let one = Operand::constant(&DataType::UInt8, &Value::UInt(1), lengths.column.len());
                call("minus", &[one, call("divide", &[call("dotProduct", operands)?, lengths])?])
            }
            Some(norm) => {
                call(&format!("{norm}Norm"), &[&[call("tupleMinus", &operands[..2])?], &operands[2..]].concat())
            }
        }
    })
}

/// A norm is the distance from the origin.
fn distance(call: &Call) -> Result<Kernel> {
    let elements = Vec::from_iter((0..call.count()).map(|at| element_of(call, at)));
    call.require(elements.iter().all(|of| of.is_integer() || of.is_float()))?;
    let (result, name) =
        (if elements.iter().all(|of| **of == Float32) { Primitive::F32 } else { Primitive::F64 }, call.name);
    Kernel::new(result.into(), move |columns, _| {
        let (array, values) = aligned(columns)?;
        let left = values[0].numbers::<f64>();
        let right = values.get(1).map_or_else(|| vec![0.0; left.len()].into(), Column::numbers::<f64>);
        let measure = |range: Range<usize>| {
            let sum = |term: fn(f64, f64) -> f64| range.clone().fold(0.0, |sum, at| sum + term(left[at], right[at]));
            match &name[..3] {
                "L1N" | "L1D" => sum(|left, right| (left - right).abs()),
                "L2S" => sum(|left, right| (left - right).powi(2)),
                "L2N" | "L2D" => sum(|left, right| (left - right).powi(2)).sqrt(),
                "Lin" => range.clone().fold(0.0, |most: f64, at| most.max((left[at] - right[at]).abs())),
                _ => {
                    1.0 - sum(|left, right| left * right)
                        / (sum(|left, _| left * left) * sum(|_, right| right * right)).sqrt()
                }
            }
        };
        Ok(convert(&array.ranges().map(measure).collect(), result))
    })
}

fn power(call: &Call) -> Result<f64> {
    let power = call.constant(call.count() - 1).map_or(0.0, Value::to);
    if !(1.0..f64::INFINITY).contains(&power) {
        bail!(ArgumentOutOfBound, "The power of a norm must be finite and at least 1");
    }
    Ok(power)
}

/// ClickHouse adds up arrays of Float32 in that type, and in an order that depends on the processor.
fn check_elements(call: &Call, count: usize) -> Result<()> {
    let elements = Vec::from_iter((0..count).map(|at| element_of(call, at)));
    call.require(elements.iter().all(|of| (of.is_integer() || of.is_float()) && primitive_of(of).is_narrow()))?;
    if elements.iter().all(|of| **of == Float32) {
        return Err(Error::unsupported(format_args!("{} of Array(Float32)", call.name)));
    }
    Ok(())
}

fn distance_of_any_power(call: &Call) -> Result<Kernel> {
    check_elements(call, call.count() - 1)?;
    let power = power(call)?;
    Kernel::new(Float64, move |columns, _| {
        let (array, values) = aligned(&columns[..columns.len() - 1])?;
        let (left, right) = (values[0].numbers::<f64>(), values.get(1).map(Column::numbers::<f64>));
        let term = |at: usize| libm::pow((left[at] - right.as_ref().map_or(0.0, |right| right[at])).abs(), power);
        Ok(array
            .ranges()
            .map(|range| libm::pow(range.map(term).fold(0.0, |sum, term| sum + term), 1.0 / power))
            .collect())
    })
}

/// Built from the ordinary operators, whose types and overflows it shares.
fn tuple_norm(name: &str, operands: &[Operand], environment: &Environment) -> Result<Operand> {
    let (vector, rows) = (&operands[0], operands[0].column.len());
    let call = |name, operands: &[Operand]| apply(name, operands, environment);
    let term = |element: Operand| match name {
        "L2Norm" | "L2SquaredNorm" => call("multiply", &[element.clone(), element]),
        "LpNorm" => call("pow", &[call("abs", &[element])?, operands[1].clone()]),
        _ => call("abs", &[element]),
    };
    let terms = vector.elements().into_iter().map(term).collect::<Result<_>>()?;
    let total = reduce(if name == "LinfNorm" { "max2" } else { "plus" }, terms, rows, environment)?;
    let one = Operand::constant(&Float64, &Value::Float(1.0), rows);
    match name {
        _ if vector.data_type.children().is_empty() => Ok(total),
        "L2Norm" => call("sqrt", &[total]),
        "LpNorm" => call("pow", &[total, call("divide", &[one, operands[1].clone()])?]),
        _ => Ok(total),
    }
}

fn normalize(call: &Call) -> Result<Kernel> {
    let norm = call.name.trim_end_matches("alize");
    if let Tuple(_) = call.type_of(0) {
        return call.composed(move |operands, environment| {
            let length = tuple_norm(norm, operands, environment)?;
            let scaled = |element| apply("divide", &[element, length.clone()], environment);
            let scaled = operands[0].elements().into_iter().map(scaled).collect::<Result<_>>()?;
            Ok(Operand::tuple(scaled, length.column.len()))
        });
    }
    check_elements(call, 1)?;
    call.composed(move |operands, environment| {
        let (lengths, array) =
            (apply(norm, operands, environment)?.column.numbers::<f64>(), arrays(&operands[0].column)?);
        let values = array.values.numbers::<f64>();
        let scaled = values.iter().zip(array.owners()).map(|(value, row)| value / lengths[row as usize]).collect();
        Ok(Operand::new(Column::array(array.offsets.clone(), scaled), &DataType::array(Float64)))
    })
}
