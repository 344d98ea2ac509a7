//! A filter, reduced to what it says about the elements of one key.

use super::atom::{Atom, Points};
use super::interval::Interval;
use super::tuples::Tuples;
use super::{preimage, simplify};
use crate::expr::{Expr, ExprKind};
use crate::runtime::Environment;
use crate::storage::Key;

#[derive(Debug)]
pub enum Condition {
    /// Says nothing about the key.
    Unknown,
    Constant(bool),
    Atom(Atom),
    Tuples(Tuples),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// What a condition can be for the keys in a box.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Verdict {
    pub can_be_true: bool,
    pub can_be_false: bool,
}

impl Verdict {
    pub const UNKNOWN: Self = Self { can_be_true: true, can_be_false: true };

    /// The verdict for two boxes together.
    pub fn either(self, other: Self) -> Self {
        Self {
            can_be_true: self.can_be_true || other.can_be_true,
            can_be_false: self.can_be_false || other.can_be_false,
        }
    }

    pub fn negated(self) -> Self {
        Self { can_be_true: self.can_be_false, can_be_false: self.can_be_true }
    }

    pub fn certainly(truth: bool) -> Self {
        Self { can_be_true: truth, can_be_false: !truth }
    }

    fn and(self, other: Self) -> Self {
        Self {
            can_be_true: self.can_be_true && other.can_be_true,
            can_be_false: self.can_be_false || other.can_be_false,
        }
    }
}

impl Condition {
    pub fn new(filter: &[Expr], key: &Key, environment: &Environment) -> Self {
        let written = Vec::from_iter(filter.iter().flat_map(Expr::conjuncts));
        Self::of_all(&written, key, environment)
    }

    fn of_all(written: &[Expr], key: &Key, environment: &Environment) -> Self {
        match simplify::conjuncts(written, environment) {
            None => Self::Constant(false),
            Some(kept) if simplify::is_hidden_by_cast(written, &kept) => Self::Unknown,
            Some(kept) => Self::All(kept.iter().map(|expr| Self::of(expr, false, key, environment)).collect()),
        }
    }

    /// NOT is pushed down to the atoms.
    fn of(expr: &Expr, negated: bool, key: &Key, environment: &Environment) -> Self {
        if let Some(restated) = preimage::of_comparison(expr, environment) {
            return Self::of(&restated, negated, key, environment);
        } else if let Some(tuples) = Tuples::new(expr, negated, key) {
            return Self::Tuples(tuples);
        }
        let all = |operands: &[Expr], negated| {
            operands.iter().map(|operand| Self::of(operand, negated, key, environment)).collect()
        };
        match expr.kind() {
            ExprKind::Constant(value) if value.is_null() => Self::Constant(false),
            ExprKind::Constant(value) if value.is_number() => Self::Constant((value.to::<f64>() != 0.0) != negated),
            ExprKind::Call(call) if call.name == "and" && !negated => Self::of_all(&call.arguments, key, environment),
            ExprKind::Call(call) if call.name == "not" => Self::All(all(&call.arguments, !negated)),
            ExprKind::Call(call) if matches!(call.name, "and" | "or") => {
                if (call.name == "and") == negated {
                    Self::Any(all(&call.arguments, negated))
                } else {
                    Self::All(all(&call.arguments, negated))
                }
            }
            _ => match Atom::all_of(expr, negated, key, environment) {
                atoms if atoms.is_empty() => Self::Unknown,
                atoms => Self::All(atoms.into_iter().map(Self::Atom).collect()),
            },
        }
    }

    /// For an index of ranges, which has no use for a function that never keeps their order.
    pub fn on_ranges(filter: &[Expr], key: &Key, environment: &Environment) -> Self {
        Self::new(filter, key, environment).only_monotonic()
    }

    fn only_monotonic(self) -> Self {
        let all = |operands: Vec<Self>| operands.into_iter().map(Self::only_monotonic).collect();
        match self {
            Self::Atom(atom) if !atom.chain.is_ever_monotonic() => Self::Unknown,
            Self::All(operands) => Self::All(all(operands)),
            Self::Any(operands) => Self::Any(all(operands)),
            other => other,
        }
    }

    /// `keys` holds an interval per element of the key; elements past its end can be anything.
    pub fn check(&self, keys: &[Interval], points: Points) -> Verdict {
        match self {
            Self::Unknown => Verdict::UNKNOWN,
            Self::Constant(truth) => Verdict::certainly(*truth),
            Self::Atom(atom) => atom.check(keys.get(atom.element).unwrap_or(&Interval::EVERYTHING), points),
            Self::Tuples(tuples) => tuples.check(keys, points),
            Self::All(operands) => {
                operands.iter().map(|operand| operand.check(keys, points)).fold(Verdict::certainly(true), Verdict::and)
            }
            Self::Any(operands) => operands
                .iter()
                .map(|operand| operand.check(keys, points).negated())
                .fold(Verdict::certainly(true), Verdict::and)
                .negated(),
        }
    }

    /// Whether the key alone decides the filter.
    pub fn is_exact(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Constant(_) => true,
            Self::Atom(atom) => atom.decides(),
            Self::Tuples(tuples) => tuples.decides(),
            Self::All(operands) | Self::Any(operands) => operands.iter().all(Self::is_exact),
        }
    }

    /// The elements of the key that are used, ascending.
    pub fn elements(&self) -> Vec<usize> {
        let mut elements = Vec::new();
        for test in self.tests() {
            match test {
                Self::Atom(atom) => elements.push(atom.element),
                Self::Tuples(tuples) => elements.extend(tuples.elements.iter().map(|(element, _)| element)),
                _ => {}
            }
        }
        elements.sort_unstable();
        elements.dedup();
        elements
    }

    /// Whether any operand is about the key, even one that can rule nothing out.
    pub fn names_key(&self) -> bool {
        self.any(&|inner| matches!(inner, Self::Atom(_) | Self::Tuples(_)))
    }

    pub fn applies_functions(&self) -> bool {
        self.any(&|inner| match inner {
            Self::Atom(atom) => !atom.chain.is_empty(),
            Self::Tuples(tuples) => tuples.elements.iter().any(|(_, chain)| !chain.is_empty()),
            _ => false,
        })
    }

    pub fn has_or(&self) -> bool {
        self.any(&|inner| matches!(inner, Self::Any(operands) if operands.len() > 1))
    }

    pub fn is_one_range(&self) -> bool {
        let atoms = self.tests().into_iter().map(|test| if let Self::Atom(atom) = test { Some(atom) } else { None });
        let (Some(atoms), elements) = (atoms.collect::<Option<Vec<_>>>(), self.elements()) else { return false };
        let is_pinned = |&element: &usize| atoms.iter().any(|atom| atom.element == element && atom.is_point());
        let has_no_gap = elements.iter().copied().eq(0..elements.len());
        !self.has_or()
            && atoms.iter().all(|atom| atom.is_range())
            && has_no_gap
            && elements.iter().rev().skip(1).all(is_pinned)
    }

    pub fn describe(&self, key: &Key) -> String {
        // ClickHouse prints the operands of each pair from right to left.
        let join =
            |name: &str, texts: Vec<String>| texts.into_iter().reduce(|left, right| format!("{name}({right}, {left})"));
        let texts = |operands: &[Condition]| Vec::from_iter(operands.iter().map(|operand| operand.describe(key)));
        let text = match self {
            Self::Unknown => None,
            Self::Constant(truth) => Some(truth.to_string()),
            Self::Atom(atom) => Some(atom.describe(&key.names[atom.element])),
            Self::Tuples(tuples) => Some(tuples.describe(key)),
            Self::All(operands) => join("and", texts(operands).into_iter().filter(|text| text != "true").collect()),
            Self::Any(operands) => Some(texts(operands))
                .filter(|texts| texts.iter().all(|text| text != "true"))
                .and_then(|texts| join("or", texts)),
        };
        text.unwrap_or_else(|| "true".to_owned())
    }

    /// The atoms and tuples that can rule something out: an OR with an unknown operand has none.
    fn tests(&self) -> Vec<&Self> {
        match self {
            Self::Atom(_) | Self::Tuples(_) => vec![self],
            Self::Any(operands) if operands.iter().any(|operand| operand.tests().is_empty() && !operand.is_exact()) => {
                Vec::new()
            }
            Self::All(operands) | Self::Any(operands) => operands.iter().flat_map(Self::tests).collect(),
            Self::Unknown | Self::Constant(_) => Vec::new(),
        }
    }

    fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || matches!(self, Self::All(all) | Self::Any(all) if all.iter().any(|operand| operand.any(test)))
    }
}
