//! What ClickHouse makes of an AND of comparisons with constants before it asks an index. It drops those that the
//! others imply, and reads nothing if they cannot all hold, whether or not they are about a key.

use std::ops::Bound::{Included, Unbounded};

use super::atom::{comparison_interval, with_constant_last};
use super::interval::Interval;
use super::preimage;
use crate::expr::Expr;
use crate::runtime::Environment;
use crate::types::{DataType, Value};

/// Comparing each with each is quadratic, so a longer chain stays as it is.
const MOST_CONJUNCTS: usize = 200;

/// "`subject` lies in `values`", or with `excludes`, outside them.
#[derive(PartialEq)]
struct Comparison {
    subject: Expr,
    values: Interval,
    excludes: bool,
    constant: Expr,
}

/// The conjuncts that an index is shown. `None` if they contradict each other.
pub fn conjuncts(written: &[Expr], environment: &Environment) -> Option<Vec<Expr>> {
    if !(2..=MOST_CONJUNCTS).contains(&written.len()) {
        return Some(written.to_vec());
    }
    let restated = |expr: &Expr| preimage::of_comparison(expr, environment).unwrap_or_else(|| expr.clone());
    let restated = Vec::from_iter(written.iter().map(restated));
    if restated.iter().any(prevents_simplifying) { Some(restated) } else { without_implied(restated, environment) }
}

/// A lone survivor of an AND is cast to the type that the AND had, and no index looks through that cast.
pub fn is_hidden_by_cast(written: &[Expr], kept: &[Expr]) -> bool {
    written.len() > 1 && matches!(kept, [only] if only.data_type().is_low_cardinality())
}

fn without_implied(conjuncts: Vec<Expr>, environment: &Environment) -> Option<Vec<Expr>> {
    let comparisons = Vec::from_iter(conjuncts.iter().map(|expr| Comparison::of(expr, environment)));
    let mut kept = Vec::from_iter(conjuncts.into_iter().map(Some));
    for (at, own) in comparisons.iter().enumerate() {
        let Some(own) = own else { continue };
        let of_type = values_of(own.subject.data_type().base());
        if own.is_apart_from(&of_type) && !own.excludes {
            return None;
        }
        let mut is_implied = own.is_implied_by(&of_type) && of_type != Interval::EVERYTHING;
        is_implied |= comparisons[..at].contains(&comparisons[at]);
        for (other_at, other) in comparisons.iter().enumerate() {
            let is_bound = |other: &&Comparison| other.subject == own.subject && !other.excludes && other_at != at;
            let Some(other) = other.as_ref().filter(is_bound) else { continue };
            if if own.excludes { own.values == other.values } else { own.is_apart_from(&other.values) } {
                return None;
            }
            is_implied |= own.is_implied_by(&other.values) && (own.values != other.values || other_at < at);
            if let Some(strict) = own.cut_from(other, environment).filter(|_| kept[other_at].is_some()) {
                (kept[other_at], is_implied) = (Some(strict), true);
            }
        }
        kept[at].take_if(|_| is_implied);
    }
    Some(kept.into_iter().flatten().collect())
}

impl Comparison {
    fn of(expr: &Expr, environment: &Environment) -> Option<Self> {
        let (name, subject, constant) = with_constant_last(expr.as_call()?)?;
        // ClickHouse has by now turned these into calls of `empty` and `notEmpty`.
        if matches!(name, "equals" | "notEquals") && constant.as_constant()?.as_bytes().is_some_and(<[u8]>::is_empty) {
            return None;
        }
        let (subject, values) = comparison_interval(name, subject, constant, environment)?;
        Some(Self { subject, values, excludes: name == "notEquals", constant: constant.clone() })
    }

    fn is_apart_from(&self, values: &Interval) -> bool {
        self.values.is_empty() || self.values.is_below(values) || values.is_below(&self.values)
    }

    fn is_implied_by(&self, values: &Interval) -> bool {
        if self.excludes { self.is_apart_from(values) } else { self.values.contains(values) }
    }

    /// `a < 1`, if this is `a != 1` and `bound` is `a <= 1`; and likewise for `>=`.
    fn cut_from(&self, bound: &Self, environment: &Environment) -> Option<Expr> {
        let point = self.values.as_point().filter(|_| self.excludes)?;
        let name = match (&bound.values.low, &bound.values.high) {
            (Unbounded, Included(end)) if end == point => "less",
            (Included(end), Unbounded) if end == point => "greater",
            _ => return None,
        };
        Expr::call(name, vec![self.subject.clone(), self.constant.clone()], environment).ok()
    }
}

/// A condition that can be NULL, or that compares a Decimal with a number of another kind.
fn prevents_simplifying(expr: &Expr) -> bool {
    let is_mixed = |(_, subject, constant): (&str, &Expr, &Expr)| {
        let given = constant.data_type().base();
        subject.data_type().base().is_decimal()
            && constant.as_constant().is_some()
            && given.is_number()
            && !given.is_decimal()
    };
    expr.data_type().is_nullable() || expr.as_call().and_then(with_constant_last).is_some_and(is_mixed)
}

fn values_of(data_type: &DataType) -> Interval {
    let Some(primitive) = data_type.primitive().filter(|of| data_type.is_integer() && of.is_narrow()) else {
        return Interval::EVERYTHING;
    };
    let most = u64::MAX >> (64 - 8 * primitive.bytes() + usize::from(primitive.is_signed()));
    let least = if primitive.is_signed() { !most as i64 } else { 0 };
    Interval::closed(Value::Int(least), Value::UInt(most))
}
