//! The binary operators on integers and floats.

use super::{decimal, division, next_size, primitive_of, retype};
use crate::error::Result;
use crate::functions::Monotonicity;
use crate::functions::binding::{Call, Kernel, zip_numbers};
use crate::functions::cast::{convert, fits};
use crate::types::{Column, DataType, I256, Primitive, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Multiply,
    Divide,
    IntDiv,
    Modulo,
    PositiveModulo,
}

pub(super) fn numbers(call: &Call, operator: Operator) -> Result<Kernel> {
    use Operator::*;
    let (left, right) = (primitive_of(call.type_of(0)), primitive_of(call.type_of(1)));
    let has_float = left.is_float() || right.is_float();
    if call.type_of(0).is_decimal() || call.type_of(1).is_decimal() {
        if !has_float {
            return decimal::bind(call, operator);
        }
        let kernel = call.after_casts(retype(call, |_| true, DataType::Float64), &|call| numbers(call, operator))?;
        if operator != IntDiv {
            return Ok(kernel);
        }
        let (result, environment) = (DataType::from(Primitive::integer(left.bytes(), true)), call.environment());
        return call.composed(move |operands, _| {
            let floats = operands.iter().map(|operand| operand.cast(&DataType::Float64, &environment));
            super::apply("intDiv", &floats.collect::<Result<Vec<_>>>()?, &environment)?.cast(&result, &environment)
        });
    }
    let widest = left.bytes().max(right.bytes());
    let is_signed = left.is_signed() || right.is_signed();
    let result = match operator {
        IntDiv => Primitive::integer(left.bytes(), is_signed),
        Divide => Primitive::F64,
        _ if has_float => call.require(widest <= 8).map(|()| Primitive::F64)?,
        Plus | Minus | Multiply => Primitive::integer(next_size(widest), is_signed || operator == Minus),
        Modulo if left.is_signed() => Primitive::integer(next_size(right.bytes()), true),
        Modulo | PositiveModulo => Primitive::integer(right.bytes(), false),
    };
    let kernel = Kernel::new(result.into(), move |columns, _| {
        let is_swapped = matches!(operator, Plus | Multiply) && matches!(columns[0], Column::Constant(..));
        let (first, second) = (&columns[usize::from(is_swapped)], &columns[usize::from(!is_swapped)]);
        match operator {
            Divide => Ok(zip_numbers(first, second, |left: f64, right| left / right)),
            Plus | Minus | Multiply => wrapping(operator, result, first, second),
            _ => Ok(convert(&division::divide(operator, [left, right], first, second)?, result)),
        }
    })?;
    let kernel = with_order(kernel, call, operator, result);
    let is_safe_divisor = call.constant(1).is_some_and(|divisor| divisor.to::<f64>() >= 1.0) && !has_float;
    if matches!(operator, Plus | Minus | Multiply | Divide) || is_safe_divisor {
        kernel.infallible()
    } else {
        Ok(kernel)
    }
}

/// The slow path that serves every integer type: 256 bits in, 256 bits out.
pub fn wide(left: &Column, right: &Column, function: &dyn Fn(I256, I256) -> Result<I256>) -> Result<Column> {
    left.numbers().iter().zip(&*right.numbers()).map(|(&left, &right)| function(left, right)).collect()
}

fn wrapping(operator: Operator, result: Primitive, left: &Column, right: &Column) -> Result<Column> {
    macro_rules! each {
        ($type:ty, $plus:path, $minus:path, $multiply:path) => {
            match operator {
                Operator::Plus => zip_numbers::<$type, $type>(left, right, $plus),
                Operator::Minus => zip_numbers::<$type, $type>(left, right, $minus),
                _ => zip_numbers::<$type, $type>(left, right, $multiply),
            }
        };
    }
    let computed = match result {
        Primitive::F64 => each!(f64, std::ops::Add::add, std::ops::Sub::sub, std::ops::Mul::mul),
        Primitive::U64 => each!(u64, u64::wrapping_add, u64::wrapping_sub, u64::wrapping_mul),
        Primitive::I64 => each!(i64, i64::wrapping_add, i64::wrapping_sub, i64::wrapping_mul),
        _ if result.bytes() <= 4 => each!(u32, u32::wrapping_add, u32::wrapping_sub, u32::wrapping_mul),
        _ => wide(left, right, &|left, right| Ok(exact(operator, left, right)))?,
    };
    Ok(convert(&computed, result))
}

fn exact(operator: Operator, left: I256, right: I256) -> I256 {
    match operator {
        Operator::Plus => left.wrapping_add(right),
        Operator::Minus => left.wrapping_sub(right),
        _ => left.wrapping_mul(right),
    }
}

/// With one constant operand, an operator is monotonic wherever it does not wrap.
fn with_order(kernel: Kernel, call: &Call, operator: Operator, result: Primitive) -> Kernel {
    use Operator::*;
    let Some((at, constant)) = (0..2).rev().find_map(|at| Some((at, call.constant(at)?.clone()))) else {
        return kernel;
    };
    let (source, sign) = (primitive_of(call.type_of(1 - at)), constant.to::<f64>());
    let is_increasing = match operator {
        _ if !sign.is_finite() || source.bytes() > 8 || result.bytes() > 8 => return kernel,
        Plus => true,
        Minus => at == 1,
        Multiply if sign != 0.0 => sign > 0.0,
        Divide | IntDiv if sign != 0.0 && at == 1 => sign > 0.0,
        _ => return kernel,
    };
    let divisor = primitive_of(call.type_of(1));
    let is_strict = !result.is_float() && operator != IntDiv;
    kernel.ordered_where(move |low, high| {
        let bits = 8 * source.bytes() as u32 - u32::from(source.is_signed());
        let (least, most) =
            (if source.is_signed() { -(I256::ONE << bits) } else { I256::ZERO }, (I256::ONE << bits) - 1);
        let stays_whole = |end: I256| match operator {
            _ if result.is_float() => true,
            IntDiv => {
                !source.is_float()
                    && fits(&Value::big_int(end), result)
                    && (!result.is_signed() || divisor.is_signed() || sign < 128.0)
            }
            _ if at == 1 => fits(&Value::big_int(exact(operator, end, constant.to())), result),
            _ => fits(&Value::big_int(exact(operator, constant.to(), end)), result),
        };
        // ClickHouse gives up on an open end, even one at which nothing can wrap.
        let is_open = !result.is_float() && operator != IntDiv && low.and(high).is_none();
        let is_whole =
            !is_open && stays_whole(low.map_or(least, Value::to)) && stays_whole(high.map_or(most, Value::to));
        is_whole.then_some(Monotonicity { is_increasing, is_strict })
    })
}
