//! The mean of a function's arguments, in their common type.

use crate::error::{Error, Result};
use crate::functions::binding::{Call, Definition, Kernel, define};
use crate::types::{DataType, I256, Value, supertype};

pub const FUNCTIONS: &[Definition] =
    &[define("avg2", "xx", midpoint).seeing_nulls(), define("midpoint", "x*", midpoint).seeing_nulls()];

/// NULLs are left out, and a whole mean is rounded towards zero.
fn midpoint(call: &Call) -> Result<Kernel> {
    let result = supertype(&call.types())?;
    let typed = Vec::from_iter((0..call.count()).filter(|&at| *call.type_of(at) != DataType::null()));
    if typed.len() < 2 {
        let only = typed.first().copied().unwrap_or(0);
        return call.composed(move |operands, environment| operands[only].cast(&result, environment));
    }
    let base = result.base().clone();
    let primitive = base.primitive().filter(|_| base.is_number() || base.is_date_or_time());
    if primitive.ok_or_else(|| call.illegal())?.bytes() > 16 {
        return Err(Error::unsupported("the midpoint of 256-bit numbers"));
    }
    // The sign of an empty sum shows in the mean of negative zeros.
    let zero = if call.count() == 2 && !result.is_nullable() { -0.0 } else { 0.0 };
    call.after_casts(vec![result.clone(); call.count()], &|_| {
        let base = base.clone();
        Kernel::per_row(result.clone(), move |row| {
            let values = Vec::from_iter((0..row.count()).map(|at| row.value(at)).filter(|value| !value.is_null()));
            let (count, floats) = (values.len(), values.iter().map(Value::to::<f64>));
            Ok(match base {
                _ if count == 0 => Value::Null,
                DataType::Float64 => Value::Float(floats.fold(zero, |sum, term| sum + term) / count as f64),
                DataType::Float32 => {
                    Value::Float((floats.fold(zero as f32, |sum, term| sum + term as f32) / count as f32).into())
                }
                _ => Value::big_int(values.iter().map(Value::to::<I256>).sum::<I256>() / count as i128),
            })
        })
    })
}
