use std::borrow::Cow;
use std::marker::PhantomData;

use super::extreme::{Contest, Held, Rule, require_order};
use super::prelude::*;
use crate::aggregates::support::selection::sort_front;
use crate::aggregates::support::single::{column_of_singles, or_default, read_single, show_single, write_single};
use crate::types::rows_where;

pub const ARG_EXTREME: Family = Family {
    names: "argMin/~min_by argMax/~max_by argAndMin argAndMax",
    bind,
    about: "Keeps the least or greatest key so far, and the value from its row. A merge keeps the first of equal keys.",
};

struct ArgExtreme<H> {
    value_type: DataType,
    keys: Contest,
    returns_key_too: bool,
    held: PhantomData<H>,
}

fn bind(call: &Call) -> Result<Bound> {
    call.no_parameters()?;
    let [value_type, key_type] = call.exactly()?.clone();
    require_order(call, &key_type)?;
    let returns_key_too = call.name.starts_with("argAnd");
    let result_type = if returns_key_too { DataType::tuple(call.arguments.into()) } else { value_type.clone() };
    let rule = if call.name.ends_with("Min") { Rule::Least } else { Rule::Greatest };
    let keys = Contest { rule, data_type: key_type };
    if is_narrow(&keys.data_type) {
        return call.bound(ArgExtreme::<u64> { value_type, keys, returns_key_too, held: PhantomData }, result_type);
    }
    call.bound(ArgExtreme::<Value> { value_type, keys, returns_key_too, held: PhantomData }, result_type)
}

/// Without GROUP BY, ClickHouse finds the best string of a block by a selection that is not stable.
fn best_row(keys: &Column, rule: Rule) -> usize {
    let (keys, mut rows) = (keys.strings(), Vec::from_iter(0..keys.len()));
    let order = |left: usize, right: usize| keys.get(left).cmp(keys.get(right));
    sort_front(&mut rows, 1, &|&left, &right| {
        if rule == Rule::Least { order(left, right) } else { order(right, left) }
    });
    rows[0]
}

impl<H: Held> Aggregate for ArgExtreme<H> {
    /// The value, and its key.
    type State = (Option<Value>, Option<H>);

    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        if matches!(grouping, Grouping::All { .. }) && self.keys.data_type.is_string() {
            let row = best_row(&arguments[1], self.keys.rule);
            let best = (Some(arguments[0].value(row)), Some(H::hold(arguments[1].value(row), &self.keys)));
            self.merge(&mut states[grouping.group_of(0)], &best);
            return Ok(());
        }
        let mut leaders = Vec::new();
        H::offer(&self.keys, states, grouping, &arguments[1], |state| &mut state.1, |row| leaders.push(row));
        // Only the last leader of each group is worth copying.
        leaders.iter().for_each(|&row| states[grouping.group_of(row)].0 = None);
        for &row in leaders.iter().rev() {
            states[grouping.group_of(row)].0.get_or_insert_with(|| arguments[0].value(row));
        }
        Ok(())
    }

    /// Under a condition, the first of equal keys always wins.
    fn add_masked(&self, state: &mut Self::State, arguments: &[Column], keep: &[u8]) -> bool {
        let rows = rows_where(keep);
        let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.take(&rows)));
        self.add(std::slice::from_mut(state), Grouping::Each(&vec![0; rows.len()]), &arguments).is_ok()
    }

    fn merge(&self, state: &mut Self::State, other: &Self::State) {
        if other.1.as_ref().is_some_and(|key| self.keys.wins(key, &state.1)) {
            state.clone_from(other);
        }
    }

    fn finalize(&self, (value, key): &Self::State) -> Result<Value> {
        let value = or_default(value.clone(), &self.value_type);
        if self.returns_key_too {
            return Ok(Value::Tuple(vec![value, or_default(self.keys.value(key), &self.keys.data_type)]));
        }
        Ok(value)
    }

    fn finalize_all(&self, states: &[Self::State]) -> Option<Result<Column>> {
        let value = |row: usize| states[row].0.as_ref().map(Cow::Borrowed);
        (!self.returns_key_too).then(|| column_of_singles(&self.value_type, states.len(), &value))
    }

    fn write(&self, (value, key): &Self::State, out: &mut StateWriter) {
        write_single("value", value.as_ref(), &self.value_type, out);
        write_single("key", self.keys.value(key).as_ref(), &self.keys.data_type, out);
    }

    fn read(&self, input: &mut &[u8]) -> Result<Self::State> {
        let (value, key) = (read_single(&self.value_type, input)?, self.keys.read(input)?);
        if value.is_some() != key.is_some() {
            bail!(IncorrectData, "A state of argMin or argMax must hold both a value and a key, or neither");
        }
        Ok((value, key))
    }

    fn chips(&self, (value, key): &Self::State) -> Vec<Chip> {
        let value = chip("", show_single(value.as_ref(), &self.value_type), Combines::Otherwise);
        vec![value, Chip { label: "at".into(), ..self.keys.chip(self.keys.value(key)) }]
    }

    fn picture(&self, (value, key): &Self::State) -> Picture {
        let (Some(value), Some(key)) = (value, self.keys.value(key)) else { return Picture::Empty };
        let (value, key) = (show(value, &self.value_type), show(&key, &self.keys.data_type));
        Picture::Winner { value, key, greatest: self.keys.rule == Rule::Greatest }
    }
}
