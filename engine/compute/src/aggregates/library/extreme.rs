//! The aggregates that keep one value.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::prelude::*;
use crate::aggregates::support::numbers::{from_ordered_key, ordered_key, ordered_keys};
use crate::aggregates::support::single::{
    beats, column_of_singles, or_default, read_single, show_single, write_single,
};

pub const EXTREME: Family =
    Family { names: "~min/~bool_and ~max/~bool_or", bind, about: "Keeps the least or greatest value so far." };

pub const ANY: Family = Family {
    names: "any/~any_value/~first_value/~arbitrary anyLast/~last_value",
    bind,
    about: "Keeps the first or the last value that it meets, so the order of rows and merges decides.",
};

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Least,
    Greatest,
    First,
    Last,
}

/// Which of the values of one type is kept.
pub struct Contest {
    pub rule: Rule,
    pub data_type: DataType,
}

/// How a value is held: as a `u64` rank, of which the higher wins, for narrow numbers, and else as itself.
pub trait Held: Clone + 'static {
    /// Offers every row to its state, and reports the rows that took the lead.
    fn offer<S>(
        contest: &Contest,
        states: &mut [S],
        grouping: Grouping,
        column: &Column,
        held: impl Fn(&mut S) -> &mut Option<Self>,
        on_lead: impl FnMut(usize),
    );
    fn outranks(&self, holder: &Self, contest: &Contest) -> bool;
    fn hold(value: Value, contest: &Contest) -> Self;
    fn value(&self, contest: &Contest) -> Cow<'_, Value>;
}

struct Extreme<H>(Contest, std::marker::PhantomData<H>);

pub fn require_order(call: &Call, argument: &DataType) -> Result<()> {
    let is_unordered = |inner: &DataType| matches!(inner, DataType::AggregateFunction(_) | DataType::Variant(_));
    call.require(argument, !argument.contains(&is_unordered), "values that can be compared")
}

fn bind(call: &Call) -> Result<Bound> {
    let argument = call.unary()?;
    let rule = match call.name {
        "min" => Rule::Least,
        "max" => Rule::Greatest,
        "any" => Rule::First,
        _ => Rule::Last,
    };
    if let Rule::Least | Rule::Greatest = rule {
        require_order(call, argument)?;
    }
    let contest = Contest { rule, data_type: argument.clone() };
    if is_narrow(argument) {
        return call.bound(Extreme::<u64>(contest, Default::default()), argument.clone());
    }
    call.bound(Extreme::<Value>(contest, Default::default()), argument.clone())
}

impl Contest {
    #[inline]
    pub fn wins<H: Held>(&self, challenger: &H, holder: &Option<H>) -> bool {
        holder.as_ref().is_none_or(|holder| match self.rule {
            Rule::First => false,
            Rule::Last => true,
            _ => challenger.outranks(holder, self),
        })
    }

    pub fn merge<H: Held>(&self, state: &mut Option<H>, other: &Option<H>) {
        if other.as_ref().is_some_and(|other| self.wins(other, state)) {
            state.clone_from(other);
        }
    }

    pub fn value<H: Held>(&self, held: &Option<H>) -> Option<Value> {
        held.as_ref().map(|held| held.value(self).into_owned())
    }

    pub fn read<H: Held>(&self, input: &mut &[u8]) -> Result<Option<H>> {
        Ok(read_single(&self.data_type, input)?.map(|value| H::hold(value, self)))
    }

    pub fn chip(&self, value: Option<Value>) -> Chip {
        let (label, combines) = match self.rule {
            Rule::Least => ("min", Combines::Least),
            Rule::Greatest => ("max", Combines::Greatest),
            Rule::First => ("first", Combines::First),
            Rule::Last => ("last", Combines::Last),
        };
        chip(label, show_single(value.as_ref(), &self.data_type), combines)
    }

    /// Turns an ordered key into a rank, and back. It is also the key that NaN gets, whose rank is so 0.
    fn flip(&self) -> u64 {
        if self.rule == Rule::Least { u64::MAX } else { 0 }
    }
}

impl<H: Held> Aggregate for Extreme<H> {
    type State = Option<H>;

    fn add(&self, states: &mut [Option<H>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        H::offer(&self.0, states, grouping, &arguments[0], |state| state, |_| {});
        Ok(())
    }

    fn merge(&self, state: &mut Option<H>, other: &Option<H>) {
        self.0.merge(state, other);
    }

    fn finalize(&self, state: &Option<H>) -> Result<Value> {
        Ok(or_default(self.0.value(state), &self.0.data_type))
    }

    fn finalize_all(&self, states: &[Option<H>]) -> Option<Result<Column>> {
        Some(column_of_singles(&self.0.data_type, states.len(), &|row| Some(states[row].as_ref()?.value(&self.0))))
    }

    fn write(&self, state: &Option<H>, out: &mut StateWriter) {
        write_single("value", self.0.value(state).as_ref(), &self.0.data_type, out);
    }

    fn read(&self, input: &mut &[u8]) -> Result<Option<H>> {
        self.0.read(input)
    }

    fn chips(&self, state: &Option<H>) -> Vec<Chip> {
        vec![self.0.chip(self.0.value(state))]
    }
}

impl Held for u64 {
    fn offer<S>(
        contest: &Contest,
        states: &mut [S],
        grouping: Grouping,
        column: &Column,
        held: impl Fn(&mut S) -> &mut Option<u64>,
        mut on_lead: impl FnMut(usize),
    ) {
        let flip = contest.flip();
        let keys = ordered_keys(column, primitive_of(&contest.data_type), flip);
        feed(states, grouping, keys.into_iter().enumerate(), |state, (row, key)| {
            if contest.wins(&(key ^ flip), held(state)) {
                *held(state) = Some(key ^ flip);
                on_lead(row);
            }
        });
    }

    #[inline]
    fn outranks(&self, holder: &u64, _: &Contest) -> bool {
        self > holder
    }

    fn hold(value: Value, contest: &Contest) -> u64 {
        ordered_key(&value, contest.flip()) ^ contest.flip()
    }

    fn value(&self, contest: &Contest) -> Cow<'_, Value> {
        Cow::Owned(from_ordered_key(self ^ contest.flip(), primitive_of(&contest.data_type)))
    }
}

impl Held for Value {
    fn offer<S>(
        contest: &Contest,
        states: &mut [S],
        grouping: Grouping,
        column: &Column,
        held: impl Fn(&mut S) -> &mut Option<Value>,
        mut on_lead: impl FnMut(usize),
    ) {
        // Without keys, a block first finds its own best array or tuple, by a rule in which NULL and NaN always lose.
        let is_compared = matches!(contest.rule, Rule::Least | Rule::Greatest);
        let mut finalist = None;
        if is_compared && matches!(grouping, Grouping::All { .. }) && !contest.data_type.plain().children().is_empty() {
            let greatest = contest.rule == Rule::Greatest;
            let entries = (0..grouping.rows()).map(|row| (row, column.value(row)));
            finalist = entries.reduce(|best, next| if beats(&next.1, &best.1, greatest) { next } else { best });
        }
        if let (true, Grouping::All { group, .. }, Column::Strings(strings)) = (is_compared, grouping, column) {
            let wanted = if contest.rule == Rule::Greatest { Ordering::Greater } else { Ordering::Less };
            let best =
                strings.iter().zip(0..).reduce(|best, next| if next.0.cmp(best.0) == wanted { next } else { best });
            let leads = |&row: &usize| offer_row(contest, held(&mut states[group as usize]), column, row);
            return best.map(|best| best.1).into_iter().filter(leads).for_each(on_lead);
        }
        feed(states, grouping, 0..grouping.rows(), |state, row| {
            if finalist.as_ref().is_none_or(|best| best.0 == row) && offer_row(contest, held(state), column, row) {
                on_lead(row);
            }
        });
    }

    fn outranks(&self, holder: &Value, contest: &Contest) -> bool {
        let wanted = if contest.rule == Rule::Greatest { Ordering::Greater } else { Ordering::Less };
        self.compare(holder, Ordering::Less, Ordering::Greater) == wanted
    }

    fn hold(value: Value, _: &Contest) -> Value {
        value
    }

    fn value(&self, _: &Contest) -> Cow<'_, Value> {
        Cow::Borrowed(self)
    }
}

/// Strings are compared and replaced in place.
fn offer_row(contest: &Contest, held: &mut Option<Value>, column: &Column, row: usize) -> bool {
    match (&mut *held, column.locate(row)) {
        (Some(_), _) if contest.rule == Rule::First => false,
        (Some(Value::Bytes(holder)), (Column::Strings(strings), row)) => {
            let challenger = strings.get(row);
            let wins = match contest.rule {
                Rule::Least => challenger < holder.as_slice(),
                Rule::Greatest => challenger > holder.as_slice(),
                _ => true,
            };
            if wins {
                challenger.clone_into(holder);
            }
            wins
        }
        _ => {
            let challenger = column.value(row);
            let wins = contest.wins(&challenger, held);
            if wins {
                *held = Some(challenger);
            }
            wins
        }
    }
}
