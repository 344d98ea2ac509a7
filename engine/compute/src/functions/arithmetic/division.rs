//! Integer division and remainders.

use super::{Operator, next_size, primitive_of, wide};
use crate::error;
use crate::error::{Error, Result};
use crate::functions::binding::{Call, Kernel, Operand, apply, map_numbers, zip_numbers};
use crate::functions::cast::{convert, fits};
use crate::types::{Buffer, Column, DataType, I256, Numbers, Primitive, U256, Value};

/// Divides by a constant with a multiplication and shifts, which is several times faster than dividing.
#[derive(Clone, Copy)]
pub struct Divider {
    divisor: u32,
    multiplier: u32,
    shifts: (u32, u32),
}

impl Divider {
    /// `divisor` must not be 0.
    pub fn new(divisor: u32) -> Self {
        let bits = 32 - (divisor - 1).leading_zeros();
        let multiplier = ((((1_u64 << bits) - u64::from(divisor)) << 32) / u64::from(divisor) + 1) as u32;
        Self { divisor, multiplier, shifts: (bits.min(1), bits.saturating_sub(1)) }
    }

    #[inline]
    pub fn quotient(self, number: u32) -> u32 {
        let high = ((u64::from(number) * u64::from(self.multiplier)) >> 32) as u32;
        (((number - high) >> self.shifts.0) + high) >> self.shifts.1
    }

    #[inline]
    pub fn remainder(self, number: u32) -> u32 {
        number - self.quotient(number) * self.divisor
    }
}

/// `intDiv` or a remainder, in a primitive that the caller narrows.
pub(super) fn divide(operator: Operator, types: [Primitive; 2], left: &Column, right: &Column) -> Result<Column> {
    let is_quotient = operator == Operator::IntDiv;
    if types[0].is_float() || types[1].is_float() {
        return divide_floats(operator, Primitive::integer(types[0].bytes(), true), left, right);
    }
    // With a signed operand, ClickHouse's intDiv reads both as signed.
    let is_mixed = is_quotient && types[0].is_signed() != types[1].is_signed();
    let signed = |bytes: usize| Primitive::integer(bytes, true);
    let types =
        if is_mixed { [signed(types[0].bytes()), signed(types[0].bytes().max(types[1].bytes()))] } else { types };
    let reread = |column: &Column, to| match column {
        Column::Constant(value, rows) if is_mixed => convert(value, to).repeat(0, *rows),
        _ if is_mixed => convert(column, to),
        _ => column.clone(),
    };
    let (left, right) = (&reread(left, types[0]), &reread(right, types[1]));

    let constant = matches!(right, Column::Constant(..))
        .then(|| right.value(0).as_integer())
        .flatten()
        .filter(|&divisor| divisor > 0);
    if let Some(divisor) = constant.and_then(|divisor| u32::try_from(divisor).ok())
        && let Some(numbers) = as_small_naturals(left, types[0])
    {
        let divider = Divider::new(divisor);
        return Ok(if is_quotient {
            numbers.iter().map(|&number| divider.quotient(number)).collect()
        } else {
            numbers.iter().map(|&number| divider.remainder(number)).collect()
        });
    }
    if let Some(divisor) = constant.and_then(|divisor| i64::try_from(divisor).ok())
        && types[0].is_narrow()
    {
        return Ok(match operator {
            _ if !types[0].is_signed() && is_quotient => map_numbers(left, |number: u64| number / divisor as u64),
            _ if !types[0].is_signed() => map_numbers(left, |number: u64| number % divisor as u64),
            Operator::IntDiv => map_numbers(left, |number: i64| number / divisor),
            Operator::Modulo => map_numbers(left, |number: i64| number % divisor),
            _ => map_numbers(left, |number: i64| number.rem_euclid(divisor)),
        });
    }
    let least = -(I256::ONE << (8 * types[0].bytes() as u32 - 1).min(254));
    if types[0].bytes() > 8 || types[1].bytes() > 8 {
        return wide(left, right, &|left, right| match operator {
            _ if right == 0 || (right == -1 && left == least && is_quotient) => Err(illegal_division()),
            _ if !types[0].is_signed() && !types[1].is_signed() => {
                let (left, right) = (left.as_u256(), right.as_u256());
                Ok(U256::as_i256(if is_quotient { left / right } else { left % right }))
            }
            Operator::IntDiv => Ok(left.wrapping_div(right)),
            Operator::Modulo => Ok(left.wrapping_rem(right)),
            _ => Ok(left.wrapping_rem_euclid(right)),
        });
    }
    let split =
        |bits: i64, of: Primitive| if of.is_signed() { (bits < 0, bits.unsigned_abs()) } else { (false, bits as u64) };
    let (lefts, rights) = (left.numbers::<i64>(), right.numbers::<i64>());
    let may_overflow = is_quotient || types[0].bytes() < 4 || left.len() > 1 && !matches!(right, Column::Constant(..));
    let mut results = Vec::with_capacity(lefts.len());
    for (&left_bits, &right_bits) in lefts.iter().zip(&*rights) {
        let ((is_left_negative, left), (is_right_negative, right)) =
            (split(left_bits, types[0]), split(right_bits, types[1]));
        if right == 0
            || (is_right_negative && right == 1 && left_bits == least.as_i64() && is_left_negative && may_overflow)
        {
            return Err(illegal_division());
        }
        results.push(match operator {
            Operator::IntDiv if is_left_negative != is_right_negative => (left / right).wrapping_neg(),
            Operator::IntDiv => left / right,
            _ if !is_left_negative => left % right,
            Operator::Modulo => (left % right).wrapping_neg(),
            _ => (right - left % right) % right,
        });
    }
    Ok(results.into())
}

/// The functions that give 0 or NULL in place of an error.
pub(super) fn guarded(call: &Call) -> Result<Kernel> {
    let (name, fallback) = call.name.split_once("Or").unwrap_or_default();
    call.check("rr")?;
    call.require(call.name == "intDivOrZero" || !call.types().iter().any(DataType::is_decimal))?;
    if call.name == "moduloOrZero" && call.types().iter().any(DataType::is_float) {
        return call.forward(name, &[0, 1]);
    }
    call.composed(move |operands, environment| {
        let (divisor, rows) = (&operands[1], operands[1].column.len());
        let number = |of: &DataType, number| Operand::constant(of, &Value::Int(number), rows);
        let mut is_illegal = apply("equals", &[divisor.clone(), number(&DataType::UInt8, 0)], environment)?;
        let dividend = primitive_of(&operands[0].data_type);
        if name != "divide" && operands[0].data_type.is_integer() && dividend.is_signed() && dividend.is_narrow() {
            let least = number(&DataType::Int64, -1 << (8 * dividend.bytes() - 1));
            let is_least = apply("equals", &[operands[0].clone(), least], environment)?;
            let is_minus_one = apply("equals", &[divisor.clone(), number(&DataType::Int8, -1)], environment)?;
            is_illegal =
                apply("or", &[is_illegal, apply("and", &[is_least, is_minus_one], environment)?], environment)?;
        }
        let safe = apply("if", &[is_illegal.clone(), number(&divisor.data_type, 1), divisor.clone()], environment)?;
        let result = apply(name, &[operands[0].clone(), safe], environment)?;
        let fallback = if fallback == "Null" { result.data_type.nullable() } else { result.data_type.clone() };
        apply("if", &[is_illegal, Operand::new(Column::defaults(&fallback, rows), &fallback), result], environment)
    })
}

/// `gcd` and `lcm`.
pub(super) fn common_divisor(call: &Call) -> Result<Kernel> {
    let (left, right, is_multiple) = (primitive_of(call.type_of(0)), primitive_of(call.type_of(1)), call.name == "lcm");
    let result = Primitive::integer(next_size(left.bytes().max(right.bytes())), left.is_signed() || right.is_signed());
    Kernel::new(result.into(), move |columns, _| {
        let computed = wide(&columns[0], &columns[1], &|left, right| {
            if left == 0 || right == 0 {
                return Err(illegal_division());
            }
            let divisor = match [left, right].map(|number| u64::try_from(number.wrapping_abs())) {
                [Ok(left), Ok(right)] => euclid(left, right).into(),
                _ => euclid(left.wrapping_abs(), right.wrapping_abs()),
            };
            Ok(if is_multiple { left.wrapping_div(divisor).wrapping_mul(right).wrapping_abs() } else { divisor })
        });
        Ok(convert(&computed?, result))
    })
}

fn euclid<T: Copy + Default + PartialEq + std::ops::Rem<Output = T>>(mut divisor: T, mut rest: T) -> T {
    while rest != T::default() {
        (divisor, rest) = (rest, divisor % rest);
    }
    divisor
}

pub(super) fn illegal_division() -> Error {
    error!(IllegalDivision, "Division by zero, or a quotient that does not fit in its type")
}

fn divide_floats(operator: Operator, quotient: Primitive, left: &Column, right: &Column) -> Result<Column> {
    let results = zip_numbers(left, right, |left: f64, right| {
        let whole = (left / right).trunc();
        match (operator, left - whole * right) {
            (Operator::IntDiv, _) => whole,
            (Operator::PositiveModulo, remainder @ ..0.0) => remainder + right.abs(),
            (_, remainder) => remainder,
        }
    });
    let is_whole = |number: &f64| fits(&Value::Float(*number), quotient);
    if operator == Operator::IntDiv && !results.numbers().iter().all(is_whole) {
        Err(illegal_division())
    } else {
        Ok(results)
    }
}

/// The numbers, if all lie from 0 to 2^32 - 1.
fn as_small_naturals(column: &Column, primitive: Primitive) -> Option<Buffer<u32>> {
    let column = column.plain();
    let all_bits = match &column {
        Column::Numbers(Numbers::U8(_) | Numbers::U16(_) | Numbers::U32(_)) => 0,
        Column::Numbers(Numbers::U64(numbers)) => numbers.iter().fold(0, |bits, number| bits | number),
        _ if primitive.bytes() > 8 => return None,
        _ => column.numbers::<i64>().iter().fold(0, |bits, number| bits | number) as u64,
    };
    (all_bits >> 32 == 0).then(|| column.numbers())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_divider_agrees_with_division() {
        let random = crate::runtime::Random::seeded(1);
        let edges = [1, 2, 3, 7, 10, 86_400, (1 << 31) - 1, 1 << 31, (1 << 31) + 1, u32::MAX - 1, u32::MAX];
        let samples = Vec::from_iter((0..200).map(|turn| (random.next() as u32 >> (turn % 32)).max(1)).chain(edges));
        for &divisor in &samples {
            for number in samples.iter().copied().chain([0]) {
                assert_eq!(Divider::new(divisor).quotient(number), number / divisor, "{number} / {divisor}");
            }
        }
    }
}
