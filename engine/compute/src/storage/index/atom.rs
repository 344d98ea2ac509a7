//! One comparison with constants, restated as the values of one key element that can satisfy it.

use std::cell::LazyCell;
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::rc::Rc;

use super::condition::Verdict;
use super::interval::Interval;
use crate::expr::{Call, Expr, ExprKind};
use crate::functions::{self, CastMode, Monotonicity};
use crate::runtime::Environment;
use crate::storage::Key;
use crate::types::text::{Style, to_text};
use crate::types::{Block, Column, DataType, SortKey, Value, sort_into_runs, sort_items, supertype};

#[derive(Debug)]
pub struct Atom {
    pub element: usize,
    /// False if rows inside the intervals can fail the comparison too.
    is_exact: bool,
    /// Functions to apply to the element first, as in `toYear(day) = 2024` on the key `day`.
    pub chain: Chain,
    test: Test,
}

/// Which functions an index works out for a single value. ClickHouse tries them all only on partitions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Points {
    AnyFunction,
    MonotonicOnly,
}

/// "`subject` lies in one of the `intervals`", or with `negated`, in none.
#[derive(Debug, Clone)]
struct Test {
    subject: Expr,
    /// Ascending, and apart from each other.
    intervals: Intervals,
    negated: bool,
    /// False if the intervals hold more than the matching values, as for `LIKE 'a%b'`.
    is_exact: bool,
    is_set: bool,
}

/// Worked out at first use, since most sets have nothing to do with the key.
type Intervals = Rc<LazyCell<Vec<Interval>, Box<dyn FnOnce() -> Vec<Interval>>>>;

/// Calls with one argument that is not constant, innermost first. Each reads the result of the last as input 0.
#[derive(Debug, Default)]
pub struct Chain(Vec<(DataType, Expr)>);

impl Atom {
    /// Atoms that all hold wherever `expr` (or with `negated`, its negation) is true.
    pub fn all_of(expr: &Expr, negated: bool, key: &Key, environment: &Environment) -> Vec<Self> {
        let tests = Test::all_of(expr, negated, environment);
        let on_key = |test: &Test| {
            let elements = || key.expressions.iter().enumerate();
            let direct =
                |(element, source)| Some(Self::new(element, Chain::between(source, &test.subject)?, test.clone()));
            let exact = elements()
                .find(|(_, source)| **source == test.subject)
                .and_then(direct)
                .or_else(|| elements().find_map(direct));
            let implied = |(element, key_expr)| Some(Self::new(element, Chain::default(), test.carried_to(key_expr)?));
            let implied = elements().filter(|(_, key_expr)| **key_expr != test.subject).filter_map(implied);
            exact.into_iter().chain(implied).collect::<Vec<_>>()
        };
        tests.iter().flat_map(on_key).collect()
    }

    fn new(element: usize, chain: Chain, test: Test) -> Self {
        let is_exact = test.is_exact
            && (test.is_of_null() || !test.subject.data_type().contains(&is_irregular))
            && !chain.0.iter().any(|(input, _)| input.contains(&is_irregular));
        Self { element, is_exact, chain, test }
    }

    pub fn check(&self, keys: &Interval, points: Points) -> Verdict {
        let Some(values) = self.chain.image(keys, points) else { return Verdict::UNKNOWN };
        // NULL sorts last, yet is greater than nothing.
        let is_comparison = !(self.test.negated || self.test.is_set || self.test.is_of_null());
        if is_comparison && self.chain.0.is_empty() && keys.as_point().is_some_and(Value::is_null) {
            return Verdict::certainly(false);
        }
        let intervals = &self.test.intervals;
        let nearest = intervals.get(intervals.partition_point(|interval| interval.is_below(&values)));
        // The gap between two integers has its ends crossed, and lies inside a range that holds either, but in no set.
        let around = if values.is_empty() { intervals.first().filter(|_| !self.test.is_set) } else { nearest };
        let verdict = Verdict {
            can_be_true: nearest.is_some_and(|interval| !values.is_below(interval)),
            can_be_false: !((self.is_exact || self.is_exact_for(keys))
                && around.is_some_and(|interval| interval.contains(&values))),
        };
        if self.test.negated { verdict.negated() } else { verdict }
    }

    /// Whether ClickHouse trusts it to say that every row of a granule matches. It trusts no set of several values.
    pub fn decides(&self) -> bool {
        self.is_exact && self.test.intervals.len() == 1
    }

    /// NULL sorts last, so there is none among keys that end before it.
    fn is_exact_for(&self, keys: &Interval) -> bool {
        let has_only_nulls = !self.test.subject.data_type().base().contains(&is_irregular);
        self.test.is_exact && self.chain.0.is_empty() && has_only_nulls && keys.ends()[1].is_some_and(is_regular)
    }

    pub fn is_range(&self) -> bool {
        let is_always_monotonic = |(_, call): &(DataType, Expr)| {
            call.monotonicity(None, None).is_some()
                && call.arguments_of("plus").or(call.arguments_of("minus")).is_none()
        };
        !self.test.negated && self.test.intervals.len() <= 1 && self.chain.0.iter().all(is_always_monotonic)
    }

    pub fn is_point(&self) -> bool {
        self.is_range()
            && self.chain.0.is_empty()
            && self.test.intervals.iter().all(|interval| interval.as_point().is_some())
    }

    pub fn describe(&self, element: &str) -> String {
        let subject = self.chain.describe(element);
        let Test { intervals, negated, is_set, .. } = &self.test;
        match &intervals[..] {
            _ if self.test.is_of_null() => format!("({subject} {})", if *negated { "isNotNull" } else { "isNull" }),
            [interval] if !is_set => {
                let interval = interval.describe(&|value| literal(value, self.test.subject.data_type()));
                format!("({subject} {} {interval})", if *negated { "not in" } else { "in" })
            }
            _ => describe_set(&subject, *negated, intervals.len()),
        }
    }
}

impl Test {
    fn all_of(expr: &Expr, negated: bool, environment: &Environment) -> Vec<Self> {
        let mut tests = match expr.kind() {
            ExprKind::In { needle, set, negated } => Self::of_set(needle, &set.rows, *negated),
            ExprKind::Call(call) => Vec::from_iter(Self::of_call(call, environment)),
            _ => Vec::new(),
        };
        if tests.is_empty() && expr.data_type().base().is_integer() {
            tests.push(Self::new(expr.clone(), Interval::point(Value::UInt(0)), true));
        }
        for test in &mut tests {
            test.negated ^= negated;
            // The opposite of one side of an order is the other side, except for NaN.
            let can_flip = test.negated && test.is_exact && !test.is_set && !test.subject.data_type().base().is_float();
            if !can_flip {
                continue;
            }
            let flip = |bound: &Bound<Value>| match bound.clone() {
                Included(value) => Excluded(value),
                Excluded(value) => Included(value),
                Unbounded => Unbounded,
            };
            let flipped = match &test.intervals[..] {
                [Interval { low: Unbounded, high }] => (flip(high), Unbounded),
                [Interval { low, high: Unbounded }] => (Unbounded, flip(low)),
                _ => continue,
            };
            *test = Self::new(test.subject.clone(), Interval { low: flipped.0, high: flipped.1 }, false);
        }
        tests.retain(|test| test.is_exact || !test.negated);
        tests
    }

    fn new(subject: Expr, interval: Interval, negated: bool) -> Self {
        let interval = Interval::new(interval.low, interval.high, steps_by_one(subject.data_type()));
        let intervals = if interval.is_empty() { Vec::new() } else { vec![interval] };
        Self { subject, intervals: lazily(|| intervals), negated, is_exact: true, is_set: false }
    }

    fn is_of_null(&self) -> bool {
        !self.is_set && self.intervals[..] == [Interval::point(Value::Null)]
    }

    /// A tuple that is in a set has each of its elements among those of the members.
    fn of_set(needle: &Expr, members: &Block, negated: bool) -> Vec<Self> {
        let subjects = match needle.kind() {
            _ if members.columns.len() == 1 => std::slice::from_ref(needle),
            ExprKind::Call(call) if call.name == "tuple" => &call.arguments,
            _ => &[],
        };
        let test = |(subject, members): (&Expr, &Column)| {
            let members = members.clone();
            let intervals = lazily(move || {
                let runs = sort_into_runs(&[SortKey::ascending(members.clone())], members.len());
                let mut intervals = Vec::with_capacity(runs.len());
                intervals.extend(
                    runs.iter().flat_map(<[u32]>::first).map(|&row| Interval::point(members.value(row as usize))),
                );
                intervals
            });
            Self { subject: subject.clone(), intervals, negated, is_exact: subjects.len() == 1, is_set: true }
        };
        subjects.iter().zip(&members.columns).map(test).collect()
    }

    fn of_call(call: &Call, environment: &Environment) -> Option<Self> {
        if let ("empty" | "notEmpty", [subject]) = (call.name, &call.arguments[..])
            && *subject.data_type().base() == DataType::String
        {
            return Some(Self::new(subject.clone(), Interval::point(Value::text("")), call.name == "notEmpty"));
        }
        if let ("isNull" | "isNotNull", [subject]) = (call.name, &call.arguments[..]) {
            let is_null = Self::new(subject.clone(), Interval::point(Value::Null), call.name == "isNotNull");
            return Some(is_null).filter(|_| subject.data_type().is_nullable());
        }
        let (name, subject, other) = with_constant_last(call)?;
        if matches!(name, "like" | "notLike" | "startsWith") {
            return Self::of_prefix(name, subject, other.as_constant()?.as_bytes()?);
        }
        let (subject, interval) = comparison_interval(name, subject, other, environment)?;
        Some(Self::new(subject, interval, name == "notEquals"))
    }

    fn of_prefix(name: &str, subject: &Expr, pattern: &[u8]) -> Option<Self> {
        let fixed = if name == "startsWith" { None } else { pattern.iter().position(|byte| b"%_\\".contains(byte)) };
        let (prefix, rest) = pattern.split_at(fixed.unwrap_or(pattern.len()));
        let (&last, start) = prefix.split_last().filter(|_| *subject.data_type().base() == DataType::String)?;
        let interval = if rest.is_empty() && name != "startsWith" {
            Interval::point(Value::Bytes(prefix.to_vec()))
        } else {
            Interval {
                low: Included(Value::Bytes(prefix.to_vec())),
                high: Excluded(Value::Bytes([start, &[last.checked_add(1)?]].concat())),
            }
        };
        Some(Self {
            is_exact: rest.iter().all(|&byte| byte == b'%'),
            ..Self::new(subject.clone(), interval, name == "notLike")
        })
    }

    /// What the test implies for a key that is computed from its subject: `t > x` gives `toDate(t) >= toDate(x)`.
    fn carried_to(&self, key: &Expr) -> Option<Self> {
        let chain = Chain::between(&self.subject, key)
            .filter(|_| !self.negated && !self.subject.data_type().base().is_float())?;
        let image = |interval: &Interval| {
            chain
                .image(interval, Points::AnyFunction)
                .or_else(|| chain.image_of_ends(interval, self.subject.data_type()))
        };
        let mut intervals: Vec<Interval> = self.intervals.iter().map(image).collect::<Option<_>>()?;
        sort_items(&mut intervals, &|left, right| left.ends().cmp(&right.ends()));
        intervals.dedup();
        Some(Self {
            subject: key.clone(),
            intervals: lazily(|| intervals),
            negated: false,
            is_exact: false,
            is_set: self.is_set,
        })
    }
}

impl Chain {
    /// The calls that lead from `source` to `result`.
    pub fn between(source: &Expr, result: &Expr) -> Option<Self> {
        if source == result {
            return Some(Self::default());
        }
        let ExprKind::Call(call) = result.kind() else { return None };
        let mut varying = call.arguments.iter().filter(|argument| argument.as_constant().is_none());
        let inner = varying.next().filter(|_| varying.next().is_none() && result.is_deterministic())?;
        let mut chain = Self::between(source, inner)?;
        let input = Expr::input(0, inner.data_type().clone());
        chain.0.push((inner.data_type().clone(), result.replace(&mut |expr| (expr == inner).then(|| input.clone()))));
        Some(chain)
    }

    pub fn is_ever_monotonic(&self) -> bool {
        self.0.iter().all(|(_, call)| call.as_call().is_some_and(|call| call.function.is_ever_monotonic()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn describe(&self, element: &str) -> String {
        let wrap = |inner: String, (_, call): &(DataType, Expr)| {
            let ExprKind::Call(call) = call.kind() else { return inner };
            let argument = |argument: &Expr| {
                argument.as_constant().map_or(inner.clone(), |value| literal(value, argument.data_type()))
            };
            format!("{}({})", call.name, Vec::from_iter(call.arguments.iter().map(argument)).join(", "))
        };
        self.0.iter().fold(element.to_owned(), wrap)
    }

    /// An interval that holds every result for arguments in `interval`, if the calls keep or reverse their order.
    pub fn image(&self, interval: &Interval, points: Points) -> Option<Interval> {
        self.0.iter().try_fold(interval.clone(), |interval, (input, call)| {
            let apply = |value: &Value| {
                let argument = Column::from_values(input, [value]);
                // A constant that the type cannot hold would wrap, and NULL and NaN have no place in an order.
                let argument = Some(argument).filter(|argument| is_regular(value) && argument.value(0) == *value)?;
                Some(call.evaluate(&Block::new(vec![argument], 1)).ok()?.value(0)).filter(is_regular)
            };
            if let Some(point) = interval.as_point().filter(|_| points == Points::AnyFunction) {
                return apply(point).map(Interval::point);
            }
            let [low, high] = interval.ends();
            let Monotonicity { is_increasing, .. } = call.monotonicity(low, high)?;
            let bound = |end: Option<&Value>| end.map_or(Some(Unbounded), |value| apply(value).map(Included));
            let (low, high) = if is_increasing { (bound(low)?, bound(high)?) } else { (bound(high)?, bound(low)?) };
            Some(Interval { low, high }).filter(|image| !image.is_empty())
        })
    }

    /// ClickHouse takes the date of a DateTime64 to grow with it for ever, though it wraps before 1970 and after 2149.
    fn image_of_ends(&self, interval: &Interval, input: &DataType) -> Option<Interval> {
        let [(_, call)] = &self.0[..] else { return None };
        let is_date_of_time =
            matches!(input.base(), DataType::DateTime64 { .. }) && call.data_type().base().is_date_or_time();
        let end = |end: Option<&Value>| match end {
            Some(end) => self.image(&Interval::point(end.clone()), Points::MonotonicOnly).map(|image| image.low),
            None => Some(Unbounded),
        };
        let [low, high] = interval.ends();
        Some(Interval { low: end(low)?, high: end(high)? }).filter(|image| is_date_of_time && !image.is_empty())
    }
}

fn is_regular(value: &Value) -> bool {
    !value.is_null() && !value.to::<f64>().is_nan()
}

/// Whether ClickHouse moves an open end of this type to the next value.
pub fn steps_by_one(data_type: &DataType) -> bool {
    let base = data_type.base();
    !(base.is_float() || base.is_decimal() || matches!(base, DataType::DateTime64 { .. }))
}

/// NULL and NaN sort after every value, yet satisfy no comparison.
pub fn is_irregular(data_type: &DataType) -> bool {
    data_type.is_nullable() || data_type.is_float()
}

pub fn describe_set(subject: &str, negated: bool, members: usize) -> String {
    format!("({subject} {} {members}-element set)", if negated { "notIn" } else { "in" })
}

/// The name and arguments of a call, mirrored if it is a comparison whose constant comes first.
pub fn with_constant_last(call: &Call) -> Option<(&'static str, &Expr, &Expr)> {
    let [left, right] = &call.arguments[..] else { return None };
    let mirrored = match call.name {
        name if right.as_constant().is_some() => return Some((name, left, right)),
        name @ ("equals" | "notEquals") => name,
        "less" => "greater",
        "greater" => "less",
        "lessOrEquals" => "greaterOrEquals",
        "greaterOrEquals" => "lessOrEquals",
        _ => return None,
    };
    Some((mirrored, right, left))
}

/// The subject, and those of its values that pass the comparison; for `notEquals`, that fail it.
pub fn comparison_interval(
    name: &str,
    subject: &Expr,
    other: &Expr,
    environment: &Environment,
) -> Option<(Expr, Interval)> {
    let interval: fn(Value) -> Interval = match name {
        "equals" | "notEquals" => Interval::point,
        "less" => |value| Interval { low: Unbounded, high: Excluded(value) },
        "lessOrEquals" => |value| Interval { low: Unbounded, high: Included(value) },
        "greater" => |value| Interval { low: Excluded(value), high: Unbounded },
        "greaterOrEquals" => |value| Interval { low: Included(value), high: Unbounded },
        _ => return None,
    };
    let (subject, value) = comparable(subject, other, environment)?;
    let interval = interval(value);
    let interval = if subject.data_type().base().is_integer() { interval.with_whole_ends() } else { interval };
    Some((subject, interval))
}

/// The subject, cast if need be, and the constant, such that comparing their bare values agrees with comparing them.
fn comparable(subject: &Expr, other: &Expr, environment: &Environment) -> Option<(Expr, Value)> {
    let value = other.as_constant().filter(|value| !value.is_null() && !value.to::<f64>().is_nan())?;
    let (wanted, given) = (subject.data_type().base(), other.data_type().base());
    let is_bare_number = |data_type: &DataType| data_type.is_integer() || data_type.is_float();
    if wanted == given || (is_bare_number(wanted) && is_bare_number(given)) {
        return Some((subject.clone(), value.clone()));
    }
    let converted = |to: &DataType| {
        let column =
            functions::cast_with(CastMode::Wrapping, &Column::from_values(given, [value]), given, to, environment)
                .ok()?;
        let converted = Expr::constant(to.clone(), column.value(0));
        let is_same = Expr::call("equals", vec![converted, other.clone()], environment).ok()?;
        (is_same.as_constant()? == &Value::UInt(1)).then(|| column.value(0))
    };
    // An Enum compares with a string by number, and a FixedString ignores padding; as strings they would not.
    let keeps_order = wanted.primitive().is_some() && !matches!(given, DataType::Enum(_));
    match converted(wanted).filter(|_| keeps_order || given == &DataType::String) {
        Some(value) => Some((subject.clone(), value)),
        None if wanted.is_date_or_time() && given.is_date_or_time() => {
            let common = supertype(&[wanted.clone(), given.clone()]).ok()?;
            Some((subject.cast(&common, environment).ok()?, converted(&common)?))
        }
        None => None,
    }
}

/// Dates and times print as their numbers.
fn literal(value: &Value, data_type: &DataType) -> String {
    match (data_type.base(), value) {
        (DataType::Decimal { .. } | DataType::DateTime64 { .. }, _) => to_text(value, data_type, Style::Quoted),
        (base, _) if base.is_float() => Value::Float(value.to()).to_literal(&DataType::Float64),
        (_, Value::UInt(_) | Value::Int(_)) => value.as_integer().unwrap_or_default().to_string(),
        (_, Value::Float(_)) => to_text(value, &DataType::Float64, Style::Quoted),
        _ => to_text(value, data_type, Style::Quoted),
    }
}

fn lazily(intervals: impl FnOnce() -> Vec<Interval> + 'static) -> Intervals {
    Rc::new(LazyCell::new(Box::new(intervals)))
}
