//! Finds comparisons with constants that cannot all hold, such as `a < 1 AND a > 5`. ClickHouse then reads nothing,
//! whether or not `a` is part of a key.

use std::ops::Bound::{Included, Unbounded};

use super::atom::{comparison_interval, with_constant_last};
use super::interval::Interval;
use crate::expr::Expr;
use crate::runtime::Environment;
use crate::types::{DataType, Value};

pub fn is_among(conjuncts: &[Expr], environment: &Environment) -> bool {
    let comparison = |expr: &Expr| {
        let (name, subject, other) = with_constant_last(expr.as_call()?)?;
        let (subject, interval) = comparison_interval(name, subject, other, environment)?;
        Some((subject, interval, name == "notEquals"))
    };
    let (excluded, wanted): (Vec<_>, Vec<_>) = conjuncts.iter().filter_map(comparison).partition(|each| each.2);
    conjuncts.len() > 1
        && wanted.iter().any(|(subject, interval, _)| {
            interval.is_empty()
                || is_out_of_range(interval, subject.data_type().base())
                || wanted.iter().any(|other| other.0 == *subject && interval.is_below(&other.1))
                || excluded.iter().any(|other| other.0 == *subject && other.1 == *interval)
        })
}

/// `a < 1` for each `a != 1 AND a <= 1`, and likewise for `>=`.
pub fn narrowed(conjuncts: &[Expr], environment: &Environment) -> Vec<Expr> {
    let strict = |expr: &Expr| {
        let call = expr.as_call()?;
        let name = call.name.strip_suffix("OrEquals")?;
        conjuncts.iter().find(|other| other.arguments_of("notEquals") == Some(&call.arguments))?;
        Expr::call(name, call.arguments.clone(), environment).ok()
    };
    conjuncts.iter().filter_map(strict).collect()
}

fn is_out_of_range(interval: &Interval, data_type: &DataType) -> bool {
    let Some(primitive) = data_type.primitive().filter(|of| data_type.is_integer() && of.bytes() <= 8) else {
        return false;
    };
    let most = u64::MAX >> (64 - 8 * primitive.bytes() + usize::from(primitive.is_signed()));
    let least = if primitive.is_signed() { !most as i64 } else { 0 };
    interval.is_below(&Interval { low: Included(Value::Int(least)), high: Unbounded })
        || Interval::point(Value::UInt(most)).is_below(interval)
}
