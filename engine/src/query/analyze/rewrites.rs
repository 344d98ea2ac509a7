//! ClickHouse's rewrites of aggregates, as far as they can change an answer: the last digits of a float, the result
//! for no rows, or the estimate of a large sketch.

use super::scope::SelectScope;
use crate::aggregates;
use crate::error::Result;
use crate::expr::{Expr, Scope};
use crate::types::{DataType, Value};

impl SelectScope<'_> {
    /// `sum(x / 100)` as `sum(x) / 100`, `min(1 - x)` as `1 - max(x)`, and `sum(x + 1)` as `sum(x) + 1 * count(x)`.
    pub fn with_constant_outside(&mut self, aggregate: &str, argument: &Expr) -> Result<Option<Expr>> {
        let Some(call) = argument.as_call().filter(|_| matches!(aggregate, "sum" | "min" | "max" | "avg")) else {
            return Ok(None);
        };
        let (constant, varying, is_constant_first) = match &call.arguments[..] {
            [left, right] if right.as_constant().is_some() => (right, left, false),
            [left, right] if left.as_constant().is_some() => (left, right, true),
            _ => return Ok(None),
        };
        let value = constant.as_constant().filter(|value| value.is_number() && value.to::<f64>().is_finite());
        let is_scaled = |operand: &Expr| operand.data_type().base().is_decimal();
        let Some(sign) =
            value.filter(|_| !is_scaled(constant) && !is_scaled(varying)).map(|value| value.cmp(&Value::UInt(0)))
        else {
            return Ok(None);
        };
        let mut constant = constant.clone();
        let reverses = match call.name {
            "divide" if is_constant_first => return Ok(None),
            "multiply" | "divide" if sign.is_ne() => sign.is_lt(),
            "plus" | "minus" if aggregate != "sum" => call.name == "minus" && is_constant_first,
            "plus" | "minus" if varying.as_input().is_some() && varying.data_type().base().is_number() => {
                let count = self.aggregate_of("count", varying)?;
                constant = self.call("multiply", vec![constant, count])?;
                false
            }
            _ => return Ok(None),
        };
        if matches!(aggregate, "sum" | "avg") && !varying.data_type().base().is_number() {
            return Ok(None);
        }
        let aggregate = match (aggregate, reverses) {
            ("min", true) => "max",
            ("max", true) => "min",
            _ => aggregate,
        };
        let result = self.aggregate_of(aggregate, varying)?;
        self.call(call.name, if is_constant_first { vec![constant, result] } else { vec![result, constant] }).map(Some)
    }

    fn aggregate_of(&mut self, name: &str, argument: &Expr) -> Result<Expr> {
        let function = aggregates::bind(name, &[], std::slice::from_ref(argument.data_type()), self.environment())?;
        self.aggregate_column(function, vec![argument.clone()])
    }
}

/// `uniq` and its kin count `x` in place of a one-to-one function of it.
pub fn without_injective_calls(argument: &Expr) -> Expr {
    match argument.as_call().map(|call| (call.name, &call.arguments[..])) {
        Some(("toString" | "negate" | "bitNot" | "reverse" | "hex" | "tuple", [inner])) => {
            match inner.data_type().plain() {
                DataType::Date | DataType::Date32 | DataType::Uuid | DataType::String => without_injective_calls(inner),
                other if other.is_integer() => without_injective_calls(inner),
                _ => argument.clone(),
            }
        }
        _ => argument.clone(),
    }
}
