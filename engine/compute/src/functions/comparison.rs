//! Comparisons, and the functions that choose by them.

use std::cmp::Ordering;
use std::ops::Range;

use super::arithmetic::primitive_of;
use super::binding::{Call, Definition, Kernel, Operand, Rows, apply, define, interleave, zip_numbers};
use super::cast::{fits, trim_zeros};
use crate::error::{Code, Result};
use crate::runtime::Environment;
use crate::types::text::Parser;
use crate::types::{Column, DataType, Primitive, Value, in_ranges, supertype};
use crate::{bail, error, with_primitive};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("equals notEquals less greater lessOrEquals greaterOrEquals", "xx", compare),
    define("isNotDistinctFrom isDistinctFrom", "xx", null_safe).seeing_nulls(),
    define("greatest least", "x*", extreme).seeing_nulls(),
    define("max2 min2", "rr", |call| {
        let pick = if call.name == "max2" {
            |left, right| if left > right { left } else { right }
        } else {
            |left, right| if left < right { left } else { right }
        };
        super::math::binary(call, pick)
    }),
    define("clamp", "xxx", clamp),
];

/// Which outcomes make a comparison true. `notEquals` is a negated `equals`, so that it holds for NaN.
#[derive(Debug, Clone, Copy)]
struct Test {
    less: bool,
    equal: bool,
    greater: bool,
    is_negated: bool,
}

impl Test {
    fn named(name: &str) -> Self {
        let (less, greater) = (name.starts_with("less"), name.starts_with("greater"));
        Self { less, equal: name.ends_with("quals"), greater, is_negated: name == "notEquals" }
    }

    fn is_equality(self) -> bool {
        !self.less && !self.greater
    }

    #[inline]
    fn of<T: PartialOrd>(self, left: T, right: T) -> u8 {
        let holds = (self.less & (left < right)) | (self.equal & (left == right)) | (self.greater & (left > right));
        u8::from(holds ^ self.is_negated)
    }
}

fn compare(call: &Call) -> Result<Kernel> {
    use DataType::*;
    let (test, types) = (Test::named(call.name), call.types());
    if let Some(at) =
        (0..2).find(|&at| types[at].is_string() && !types[1 - at].is_string() && call.constant(at).is_some())
    {
        return compare_with_text(call, at);
    }
    let either = |test: &dyn Fn(&DataType) -> bool| types.iter().any(test);
    let is_numeric =
        |of: &DataType| of.is_number() || matches!(of, Enum(_) | Ipv4 | Interval(_) | DateTime(_) | DateTime64 { .. });
    let common = match (&types[0], &types[1]) {
        (Tuple(left), Tuple(right)) => {
            call.require(left.types.len() == right.types.len())?;
            let name = call.name;
            return call.composed(move |operands, environment| compare_tuples(name, operands, environment));
        }
        (AggregateFunction(_), _) | (_, AggregateFunction(_)) => return Err(call.illegal()),
        (left, right) if left.is_string() && right.is_string() => {
            let is_padded = either(&|of| matches!(of, FixedString(_)));
            return Kernel::new(UInt8, move |columns, _| Ok(compare_strings(test, is_padded, columns)))?.infallible();
        }
        (left, right) if left == right => None,
        (Interval(_), Interval(_)) => Some(supertype(&types)?),
        (Ipv4, Ipv6) | (Ipv6, Ipv4) => Some(Ipv6),
        (left, right) if left.is_date_or_time() && right.is_date_or_time() => Some(supertype(&types)?),
        (Decimal { .. }, DateTime(_)) | (DateTime(_), Decimal { .. }) => return Err(call.illegal()),
        (left, right) if is_numeric(left) && is_numeric(right) => match left.scale().max(right.scale()) {
            0 => None,
            _ if either(&DataType::is_float) => Some(Float64),
            _ if left.scale() == right.scale() => None,
            scale => {
                let is_small = |at: usize| {
                    call.constant(at).map_or(primitive_of(&types[at]).bytes() <= 4, |value| fits(value, Primitive::I32))
                };
                let stays_narrow = |at: usize| {
                    types[at].scale() == scale && primitive_of(&types[at]).is_narrow() || is_small(at) && scale <= 9
                };
                Some(Decimal { precision: if stays_narrow(0) && stays_narrow(1) { 18 } else { 76 }, scale })
            }
        },
        _ if either(&DataType::is_string) => Some(supertype(&types)?),
        (Array(left), Array(right))
            if [left, right].iter().all(|of| of.base().is_integer() || of.base().is_float()) =>
        {
            None
        }
        _ => Some(supertype(&types).map_err(|_| call.illegal())?),
    };
    if let Some(common) = common {
        return call.after_casts(vec![common; 2], &compare);
    }
    Kernel::new(UInt8, move |columns, _| Ok(compare_stored(test, &types, columns)))?.infallible()
}

/// A constant string is read as a value of the other side's type.
fn compare_with_text(call: &Call, at: usize) -> Result<Kernel> {
    let (other, test, name) = (call.type_of(1 - at), Test::named(call.name), call.name);
    let text = call.bytes(at).map_or(&[][..], trim_zeros);
    let is_narrow_integer = other.is_integer() && *other != DataType::Bool && primitive_of(other).is_narrow();
    let target = if is_narrow_integer { &DataType::Int128 } else { other };
    let mismatch =
        || error!(TypeMismatch, "Cannot compare the string '{}' with a value of type {other}", call.text(at));
    let value = match Parser::new(target, call.context.environment())?.parse(text) {
        Ok(_) if other.is_date() && text.len() > 10 => return Err(mismatch()),
        Ok(value) => value,
        Err(error) => match error.code() {
            Code::UnknownElementOfEnum if test.is_equality() => {
                return Kernel::new(DataType::UInt8, move |_, rows| Ok(vec![u8::from(test.is_negated); rows].into()));
            }
            Code::CannotParseText | Code::AttemptToReadAfterEof => return Err(mismatch()),
            _ => return Err(error),
        },
    };
    let target = target.clone();
    call.composed(move |operands, environment| {
        let mut operands = operands.to_vec();
        operands[at] = Operand::constant(&target, &value, operands[at].column.len());
        apply(name, &operands, environment)
    })?
    .infallible()
}

fn compare_stored(test: Test, types: &[DataType], columns: &[Column]) -> Column {
    let is_swapped = matches!(columns[0], Column::Constant(..));
    let test = if is_swapped { Test { less: test.greater, greater: test.less, ..test } } else { test };
    let (first, second) = (usize::from(is_swapped), usize::from(!is_swapped));
    let (left, right) = (&columns[first], &columns[second]);
    let common = types[first].primitive().zip(types[second].primitive()).and_then(|(own, other)| match right {
        Column::Constant(value, _) if fits(&value.value(0), own) => Some(own),
        _ => supertype(&[own.into(), other.into()]).ok()?.primitive(),
    });
    let by_value = || {
        let outcome = |left: &Value, right: &Value| match (left, right) {
            (Value::Float(nan), _) | (_, Value::Float(nan)) if nan.is_nan() => u8::from(test.is_negated),
            _ => test.of(left.cmp(right), Ordering::Equal),
        };
        let constant = matches!(right, Column::Constant(..)).then(|| right.value(0));
        let of_row = |row| match &constant {
            Some(right) => outcome(&left.value(row), right),
            None => outcome(&left.value(row), &right.value(row)),
        };
        (0..left.len()).map(of_row).collect()
    };
    let Some(common) = common else { return by_value() };
    with_primitive!(narrow: common, T => zip_numbers(left, right, |left: T, right| test.of(left, right)), else by_value())
}

/// A FixedString's padding does not count.
fn compare_strings(test: Test, is_padded: bool, columns: &[Column]) -> Column {
    if let (Column::Constant(value, _), true, false) = (&columns[1], test.is_equality(), is_padded) {
        let wanted = value.strings();
        let wanted = wanted.get(0);
        let (texts, start) = (columns[0].strings(), &wanted[..wanted.len().min(8)]);
        let word = start.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let mask = start.iter().fold(0, |mask, _| mask << 8 | 0xFF);
        // Most rows are ruled out by their length and first word, with no branch that is hard to foresee.
        let buffer = texts.buffer();
        let is_wanted = move |row: Range<usize>| {
            let first = buffer[row.start..].first_chunk().map_or(word, |bytes| u64::from_le_bytes(*bytes));
            (row.len() == wanted.len()) & (first & mask == word) && buffer[row] == *wanted
        };
        let mut outcomes = Vec::with_capacity(texts.len());
        in_ranges(texts.len(), &mut |rows| {
            outcomes.extend(texts.slice(rows).places().map(|row| u8::from(is_wanted(row) ^ test.is_negated)));
        });
        return outcomes.into();
    }
    let rows = Rows::new(columns);
    let outcome = |index| {
        let row = rows.at(index);
        let text = |at| if is_padded { trim_zeros(row.bytes(at)) } else { row.bytes(at) };
        test.of(text(0).cmp(text(1)), Ordering::Equal)
    };
    (0..columns[0].len()).map(outcome).collect()
}

/// Tuples compare element by element, with NULL as "unknown".
fn compare_tuples(name: &str, operands: &[Operand], environment: &Environment) -> Result<Operand> {
    let call = |name: &str, left: &Operand, right: &Operand| apply(name, &[left.clone(), right.clone()], environment);
    let mut pairs = operands[0].elements().into_iter().zip(operands[1].elements()).rev();
    let Some((left, right)) = pairs.next() else {
        let outcome = Value::UInt(Test::named(name).of(0, 0).into());
        return Ok(Operand::constant(&DataType::UInt8, &outcome, operands[0].column.len()));
    };
    pairs.try_fold(call(name, &left, &right)?, |rest, (left, right)| match name {
        "equals" => call("and", &call(name, &left, &right)?, &rest),
        "notEquals" => call("or", &call(name, &left, &right)?, &rest),
        _ => {
            let decides = call(name.trim_end_matches("OrEquals"), &left, &right)?;
            call("or", &decides, &call("and", &call("equals", &left, &right)?, &rest)?)
        }
    })
}

fn null_safe(call: &Call) -> Result<Kernel> {
    let is_negated = call.name == "isDistinctFrom";
    call.composed(move |operands, environment| {
        let is_null = |at: usize| apply("isNull", &operands[at..=at], environment);
        let both_null = apply("and", &[is_null(0)?, is_null(1)?], environment)?;
        let same = apply("ifNull", &[apply("equals", operands, environment)?, both_null], environment)?;
        if is_negated { apply("not", &[same], environment) } else { Ok(same) }
    })
}

/// `greatest` and `least` skip NULL and NaN.
fn extreme(call: &Call) -> Result<Kernel> {
    let (types, is_greatest) = (call.types(), call.name == "greatest");
    let is_pair_of_numbers = types.len() == 2 && types.iter().all(|of| of.base().is_number());
    let either = |test: fn(&DataType) -> bool| types.iter().any(|of| test(of.base()));
    let common = match supertype(&types) {
        Ok(DataType::Bool) if is_pair_of_numbers => DataType::UInt8,
        Err(_) if is_pair_of_numbers => {
            if types.iter().all(|of| of.base().is_integer() && primitive_of(of).bytes() == 8) {
                // Of a UInt64 and an Int64, the greater is never negative and the lesser always fits in an Int64.
                let (name, narrow) = (call.name, if is_greatest { DataType::UInt64 } else { DataType::Int64 });
                return call.composed(move |operands, environment| {
                    let like = |base: &DataType, model: &Operand| {
                        if model.data_type.is_nullable() { base.nullable() } else { base.clone() }
                    };
                    let wide =
                        operands.iter().map(|operand| operand.cast(&like(&DataType::Int128, operand), environment));
                    let chosen = apply(name, &wide.collect::<Result<Vec<_>>>()?, environment)?;
                    chosen.cast(&like(&narrow, &chosen), environment)
                });
            }
            let common = if either(DataType::is_float) { DataType::Float64 } else { DataType::Int128 };
            call.require(either(DataType::is_decimal) == either(DataType::is_float))?;
            if types.iter().any(DataType::is_nullable) { common.nullable() } else { common }
        }
        common => common?,
    };
    let beats = Test::named(if is_greatest { "greater" } else { "less" });
    let pair = vec![common.base().clone(); 2];
    call.after_casts(vec![common.clone(); types.len()], &|_| {
        let pair = pair.clone();
        Kernel::new(common.clone(), move |columns, rows| {
            columns[1..].iter().try_fold(columns[0].clone(), |best, rival| {
                let ((best_nulls, best_values), (rival_nulls, rival_values)) =
                    (best.split_nulls(), rival.split_nulls());
                let mut wins = if pair[0].is_string() {
                    compare_strings(beats, false, &[rival_values, best_values.clone()])
                } else {
                    compare_stored(beats, &pair, &[rival_values, best_values.clone()])
                }
                .numbers::<u32>()
                .into_vec();
                if pair[0].is_float() {
                    wins.iter_mut()
                        .zip(&*best_values.numbers::<f64>())
                        .for_each(|(win, best)| *win |= u32::from(best.is_nan()));
                }
                if let (Some(best), Some(rival)) = (best_nulls, rival_nulls) {
                    (0..rows)
                        .for_each(|row| wins[row] = (wins[row] | u32::from(best[row])) & u32::from(rival[row] ^ 1));
                }
                interleave(&[best, rival.clone()], &wins)
            })
        })
    })
}

fn clamp(call: &Call) -> Result<Kernel> {
    let common = supertype(&call.types())?;
    call.after_casts(vec![common.clone(); 3], &|_| {
        Kernel::per_row(common.clone(), |row| {
            if row.value(1) > row.value(2) {
                bail!(BadArguments, "The minimum given to clamp is greater than the maximum");
            }
            Ok(row.value(0).clamp(row.value(1), row.value(2)))
        })
    })
}
