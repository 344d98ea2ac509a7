use super::prelude::*;
use crate::aggregates::support::single::{or_default, read_single, show_single, write_single};

pub const ANY_HEAVY: Family = Family {
    names: "anyHeavy",
    bind,
    about: "Keeps one candidate and its lead over all other values, which finds any value that is in the majority.",
};

struct AnyHeavy(DataType);

fn bind(call: &Call) -> Result<Bound> {
    let argument = call.unary()?;
    call.bound(AnyHeavy(argument.clone()), argument.clone())
}

impl Aggregate for AnyHeavy {
    type State = (Option<Value>, u64);

    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        feed(states, grouping, 0..grouping.rows(), |state, row| self.merge(state, &(Some(arguments[0].value(row)), 1)));
        Ok(())
    }

    fn merge(&self, (candidate, lead): &mut Self::State, (other, other_lead): &Self::State) {
        if other.is_none() {
            return;
        }
        if candidate == other {
            *lead = lead.saturating_add(*other_lead);
            return;
        }
        if candidate.is_none() || *lead < *other_lead {
            candidate.clone_from(other);
        }
        *lead = lead.abs_diff(*other_lead);
    }

    fn finalize(&self, (candidate, _): &Self::State) -> Result<Value> {
        Ok(or_default(candidate.clone(), &self.0))
    }

    fn write(&self, (candidate, lead): &Self::State, out: &mut StateWriter) {
        write_single("candidate", candidate.as_ref(), &self.0, out);
        out.number("lead", *lead);
    }

    fn read(&self, input: &mut &[u8]) -> Result<Self::State> {
        Ok((read_single(&self.0, input)?, read_number(input)?))
    }

    fn chips(&self, (candidate, lead): &Self::State) -> Vec<Chip> {
        let candidate = chip("candidate", show_single(candidate.as_ref(), &self.0), Combines::Otherwise);
        vec![candidate, chip("lead", lead, Combines::Otherwise)]
    }
}
