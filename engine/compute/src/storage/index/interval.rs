//! A stretch of the values of one key element.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use crate::types::Value;

#[derive(Debug, Clone, PartialEq)]
pub struct Interval {
    pub low: Bound<Value>,
    pub high: Bound<Value>,
}

impl Interval {
    pub const EVERYTHING: Self = Self { low: Unbounded, high: Unbounded };

    /// An open end next to an integer becomes a closed one, so that `(1, 2)` is seen to be empty.
    pub fn new(low: Bound<Value>, high: Bound<Value>, holds_integers: bool) -> Self {
        let tighten = |bound, step: i64| match bound {
            Excluded(Value::UInt(number)) if holds_integers => number
                .checked_add_signed(step)
                .map_or(Excluded(Value::UInt(number)), |next| Included(Value::UInt(next))),
            Excluded(Value::Int(number)) if holds_integers => {
                number.checked_add(step).map_or(Excluded(Value::Int(number)), |next| Included(Value::Int(next)))
            }
            other => other,
        };
        Self { low: tighten(low, 1), high: tighten(high, -1) }
    }

    /// Moves an end such as 1.5 inwards to the nearest integer.
    pub fn with_whole_ends(self) -> Self {
        let inwards = |bound, round: fn(f64) -> f64| match bound {
            Included(Value::Float(end)) | Excluded(Value::Float(end)) if end.fract().abs() > 0.0 => {
                Included(Value::Int(round(end) as i64))
            }
            other => other,
        };
        Self { low: inwards(self.low, f64::ceil), high: inwards(self.high, f64::floor) }
    }

    /// Gives each open end that of `bounds`.
    pub fn or_within(self, bounds: &Self) -> Self {
        let or = |own, other: &Bound<Value>| if own == Unbounded { other.clone() } else { own };
        Self { low: or(self.low, &bounds.low), high: or(self.high, &bounds.high) }
    }

    pub fn closed(low: Value, high: Value) -> Self {
        Self { low: Included(low), high: Included(high) }
    }

    pub fn point(value: Value) -> Self {
        Self::closed(value.clone(), value)
    }

    pub fn as_point(&self) -> Option<&Value> {
        match (&self.low, &self.high) {
            (Included(low), Included(high)) if low == high => Some(low),
            _ => None,
        }
    }

    pub fn ends(&self) -> [Option<&Value>; 2] {
        [&self.low, &self.high].map(|bound| match bound {
            Included(value) | Excluded(value) => Some(value),
            Unbounded => None,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.is_below(self)
    }

    /// Whether this ends before `other` starts.
    pub fn is_below(&self, other: &Self) -> bool {
        match (&self.high, &other.low) {
            (Included(high), Included(low)) => high < low,
            (Included(high) | Excluded(high), Included(low) | Excluded(low)) => high <= low,
            _ => false,
        }
    }

    pub fn contains(&self, other: &Self) -> bool {
        let reaches = |outer: &Bound<Value>, inner: &Bound<Value>, outward| match (outer, inner) {
            (Unbounded, _) => true,
            (_, Unbounded) => false,
            (Excluded(outer), Included(inner)) => outer.cmp(inner) == outward,
            (Included(outer) | Excluded(outer), Included(inner) | Excluded(inner)) => {
                outer == inner || outer.cmp(inner) == outward
            }
        };
        reaches(&self.low, &other.low, std::cmp::Ordering::Less)
            && reaches(&self.high, &other.high, std::cmp::Ordering::Greater)
    }

    pub fn describe(&self, text: &dyn Fn(&Value) -> String) -> String {
        let low = match &self.low {
            Included(value) => format!("[{}", text(value)),
            Excluded(value) => format!("({}", text(value)),
            Unbounded => "(-Inf".to_owned(),
        };
        match &self.high {
            Included(value) => format!("{low}, {}]", text(value)),
            Excluded(value) => format!("{low}, {})", text(value)),
            Unbounded => format!("{low}, +Inf)"),
        }
    }
}
