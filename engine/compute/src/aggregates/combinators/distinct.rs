//! -Distinct keeps the distinct arguments themselves, and feeds them to the aggregate only for the result.

use std::rc::Rc;

use super::Combination;
use crate::aggregates::aggregate::{Aggregate, StateColumn};
use crate::aggregates::call::Bound;
use crate::aggregates::support::items::{ItemFormat, Numbers};
use crate::aggregates::support::value_set::{ValueSet, ValueSets};
use crate::error::Result;
use crate::types::{AggregateFunction, Chip, Column, DataType, Grouping, Picture, StateWriter, Value};

struct Distinct {
    sets: ValueSets,
    nested: Bound,
}

pub fn bind(combination: &Combination) -> Result<Bound> {
    combination.split_last()?;
    let nested = combination.nested(combination.call.arguments)?;
    let format = match combination.call.arguments {
        [only] => ItemFormat::new(only, Numbers::Only),
        several => ItemFormat::new(&DataType::tuple(several.into()), Numbers::Only),
    };
    let distinct = Distinct { sets: ValueSets::for_distinct(format), nested: nested.clone() };
    let states = StateColumn::new(distinct, nested.result_type());
    let about = "Keeps the distinct values, and aggregates them only when the result is asked for.".into();
    Ok(Bound { about, ..combination.new_states(&nested, states, nested.result_type(), "") })
}

impl Distinct {
    fn results<'a>(&self, states: &'a [Rc<ValueSet>]) -> Result<Column> {
        let list = |group: usize, push: &mut dyn FnMut(&'a [u8])| states[group].keys().iter().for_each(push);
        let sets = self.sets.format.arrays(states.len(), &list)?.arrays();
        let (values, groups) = (sets.values.clone(), sets.owners());
        let arguments = if self.nested.signature.arguments.len() == 1 { [values].into() } else { values.elements() };
        let mut nested = self.nested.states(states.len());
        nested.add(Grouping::Each(&groups), &arguments)?;
        nested.finalize()
    }
}

impl Aggregate for Distinct {
    type State = Rc<ValueSet>;

    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        match arguments {
            [_] => self.sets.add(states, grouping, arguments),
            several => self.sets.add(states, grouping, &[Column::tuple(several.iter().cloned(), grouping.rows())]),
        }
    }

    fn merge(&self, state: &mut Self::State, other: &Self::State) {
        self.sets.merge(state, other);
    }

    fn finalize(&self, state: &Self::State) -> Result<Value> {
        Ok(self.results(std::slice::from_ref(state))?.value(0))
    }

    fn finalize_all(&self, states: &[Self::State]) -> Option<Result<Column>> {
        Some(self.results(states))
    }

    fn write(&self, state: &Self::State, out: &mut StateWriter) {
        self.sets.write(state, out);
    }

    fn read(&self, input: &mut &[u8]) -> Result<Self::State> {
        self.sets.read(input)
    }

    fn chips(&self, state: &Self::State) -> Vec<Chip> {
        self.sets.chips(state)
    }

    fn picture(&self, state: &Self::State) -> Picture {
        self.sets.picture(state)
    }

    fn heap_bytes(&self, state: &Self::State) -> usize {
        self.sets.heap_bytes(state)
    }
}
