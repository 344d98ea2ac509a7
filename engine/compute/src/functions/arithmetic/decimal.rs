//! Arithmetic on decimals, and between decimals and integers.

use super::division::illegal_division;
use super::{Operator, primitive_of, wide};
use crate::error::{Error, Result};
use crate::functions::binding::{Call, Kernel};
use crate::functions::cast::convert;
use crate::types::text::power_of_ten;
use crate::types::{Buffer, Column, DataType, I256, Numbers, Primitive, widest_precision};
use crate::{bail, error};

pub(super) fn bind(call: &Call, operator: Operator) -> Result<Kernel> {
    use Operator::*;
    let types = [call.type_of(0), call.type_of(1)];
    let bytes = types.iter().filter(|of| of.is_decimal()).map(|of| primitive_of(of).bytes()).max().unwrap_or(4);
    let (precision, storage) = (widest_precision(bytes), Primitive::integer(bytes, true));
    let [left, right] = types.map(DataType::scale);
    // The result's scale, and the digits by which each operand is first shifted.
    let (scale, shifts) = match operator {
        Plus | Minus => (left.max(right), [right.saturating_sub(left), left.saturating_sub(right)]),
        Multiply => (left + right, [0, 0]),
        Divide | IntDiv | Modulo | PositiveModulo if types[0].is_decimal() && left < right => {
            bail!(ArgumentOutOfBound, "A Decimal cannot be divided by one with more digits after the point")
        }
        Divide if types[0].is_decimal() => (left, [right, 0]),
        Divide => (right, [2 * right, 0]),
        IntDiv => (0, [right.saturating_sub(left), left.saturating_sub(right)]),
        // ClickHouse takes the remainder of the stored integers, whatever their scales.
        Modulo | PositiveModulo => (left.max(right), [0, 0]),
    };
    if scale > precision {
        bail!(ArgumentOutOfBound, "The result would have {scale} digits after the point, and at most {precision} fit");
    }
    let storage = if operator == IntDiv { Primitive::integer(primitive_of(types[0]).bytes(), true) } else { storage };
    let result = if operator == IntDiv { storage.into() } else { DataType::Decimal { precision, scale } };
    let has_small_factors = shifts.iter().all(|&shift| shift <= 18);
    let is_narrow = bytes <= 8 && has_small_factors && types.iter().all(|of| primitive_of(of).is_narrow());
    let factors = shifts.map(power_of_ten);

    macro_rules! compute {
        ($type:ty, $left:expr, $right:expr, $factors:expr, $check:expr) => {{
            let shift = |number: $type, factor: $type| {
                $check(if factor == 1 { Some(number) } else { number.checked_mul(factor) })
            };
            let (left, right) = (shift($left, $factors[0])?, shift($right, $factors[1])?);
            $check(match operator {
                Plus => left.checked_add(right),
                Minus => left.checked_sub(right),
                Multiply => left.checked_mul(right),
                _ if right == 0 => return Err(illegal_division()),
                Divide | IntDiv => left.checked_div(right),
                Modulo => left.checked_rem(right),
                PositiveModulo => left.checked_rem_euclid(right),
            })
        }};
    }
    let in_64_bits = move |lefts: &[i64], rights: &[i64]| -> Result<Column> {
        let factors = factors.map(I256::as_i64);
        let check = |number: Option<i64>| {
            number.filter(|&number| bytes >= 8 || i32::try_from(number).is_ok()).ok_or_else(overflow)
        };
        let mut results = Vec::with_capacity(lefts.len());
        for (&left, &right) in lefts.iter().zip(rights) {
            results.push(compute!(i64, left, right, factors, check)?);
        }
        Ok(results.into())
    };
    Kernel::new(result, move |columns, _| {
        // Wide types mostly hold small values, and wide arithmetic is ten times slower.
        let as_if_narrow = || in_64_bits(&exactly_as_i64(&columns[0])?, &exactly_as_i64(&columns[1])?).ok();
        let computed = if is_narrow {
            in_64_bits(&columns[0].numbers(), &columns[1].numbers())?
        } else if let Some(computed) = has_small_factors.then(as_if_narrow).flatten() {
            computed
        } else {
            // ClickHouse does not look for overflow in 128 bits.
            let check = |number: Option<I256>| {
                number.filter(|&number| bytes > 8 || i64::try_from(number).is_ok()).ok_or_else(overflow)
            };
            wide(&columns[0], &columns[1], &|left, right| compute!(I256, left, right, factors, check))?
        };
        Ok(convert(&computed, storage))
    })
}

/// `multiplyDecimal` and `divideDecimal`, which work in 256 bits.
pub(super) fn exact(call: &Call) -> Result<Kernel> {
    call.require(call.type_of(0).is_decimal() && call.type_of(1).is_decimal())?;
    let (left, right) = (i64::from(call.type_of(0).scale()), i64::from(call.type_of(1).scale()));
    let scale = call.integer(2).unwrap_or(left.max(right));
    call.require((0..=76).contains(&scale))?;
    let is_product = call.name == "multiplyDecimal";
    let shift = scale - left + if is_product { -right } else { right };
    let (up, down) = (power_of_ten(shift.max(0) as u8), power_of_ten((-shift).max(0) as u8));
    Kernel::new(DataType::Decimal { precision: 76, scale: scale as u8 }, move |columns, _| {
        wide(&columns[0], &columns[1], &|left, right| {
            let left = left.checked_mul(up).ok_or_else(overflow)?;
            let result = if is_product {
                left.checked_mul(right).ok_or_else(overflow)
            } else {
                left.checked_div(right).ok_or_else(illegal_division)
            };
            Ok(result? / down)
        })
    })
}

fn exactly_as_i64(column: &Column) -> Option<Buffer<i64>> {
    match column.plain() {
        Column::Numbers(Numbers::I128(numbers)) => {
            let fit = numbers.iter().all(|&number| i64::try_from(number).is_ok());
            fit.then(|| numbers.iter().map(|&number| number as i64).collect())
        }
        Column::Numbers(numbers) if numbers.primitive().is_narrow() => {
            let converted = numbers.convert::<i64>();
            (numbers.primitive().is_signed() || converted.iter().all(|&number| number >= 0)).then_some(converted)
        }
        _ => None,
    }
}

fn overflow() -> Error {
    error!(DecimalOverflow, "The result of arithmetic on a Decimal does not fit in its type")
}
