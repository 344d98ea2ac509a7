//! Calls that ClickHouse gives a type to, and refuses only if they are still there when it plans to run the query.

use super::{Call, Expr};
use crate::error;
use crate::error::{Error, Result};
use crate::types::Value;

impl Expr {
    /// Fails if such a call is part of this expression.
    pub fn check_runs(&self) -> Result<()> {
        match self.children().iter().find(|child| child.summary().is_refused) {
            _ if !self.summary().is_refused => Ok(()),
            Some(child) => child.check_runs(),
            None => self.as_call().and_then(refusal).map_or(Ok(()), Err),
        }
    }
}

pub(super) fn refusal(call: &Call) -> Option<Error> {
    call.function.refusal().or_else(|| of_mixed_scales(call))
}

/// A choice between two Decimals of different scales. The engine's own choices, as for `CASE`, may make one.
fn of_mixed_scales(call: &Call) -> Option<Error> {
    let branches = match (call.name, &call.arguments[..]) {
        ("if" | "multiIf", [condition, then, otherwise]) if condition.as_constant().is_none() => [then, otherwise],
        ("ifNull" | "coalesce", [first, second, rest @ ..])
            if first.as_constant().is_none()
                && first.data_type().is_nullable()
                && (rest.is_empty() || !second.data_type().is_nullable()) =>
        {
            [first, second]
        }
        _ => return None,
    };
    if branches.iter().any(|branch| branch.as_constant().is_some_and(Value::is_null)) {
        return None;
    }
    let [then, otherwise] = branches.map(|branch| branch.data_type().base());
    (then.is_decimal() && otherwise.is_decimal() && then.scale() != otherwise.scale()).then(|| {
        error!(NotImplemented, "ClickHouse cannot choose between {then} and {otherwise}: cast them to one scale")
    })
}
