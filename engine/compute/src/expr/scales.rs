//! ClickHouse gives a type to a choice between Decimals of different scales, and refuses it only when it plans to run it.

use super::{Call, Expr};
use crate::bail;
use crate::error::Result;
use crate::types::DataType;

impl Expr {
    /// Fails if such a choice is part of this expression.
    pub fn check_scales(&self) -> Result<()> {
        match self.children().iter().find(|child| child.summary().mixes_scales) {
            _ if !self.summary().mixes_scales => Ok(()),
            Some(child) => child.check_scales(),
            None => self.as_call().and_then(mixed_scales).map_or(Ok(()), |[then, otherwise]| {
                bail!(NotImplemented, "ClickHouse cannot choose between {then} and {otherwise}: cast them to one scale")
            }),
        }
    }
}

/// The types of the two branches, if the call is such a choice.
pub(super) fn mixed_scales(call: &Call) -> Option<[&DataType; 2]> {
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
    let [then, otherwise] = branches.map(|branch| branch.data_type().base());
    (then.is_decimal() && otherwise.is_decimal() && then.scale() != otherwise.scale()).then_some([then, otherwise])
}
