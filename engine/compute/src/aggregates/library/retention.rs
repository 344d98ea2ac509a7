use super::prelude::*;
use crate::aggregates::support::events::{condition_bits, require_conditions, show_conditions};

pub const RETENTION: Family =
    Family { names: "retention", bind, about: "Keeps which conditions have held for any row." };

struct Retention {
    conditions: usize,
}

fn bind(call: &Call) -> Result<Bound> {
    call.no_parameters()?;
    if !(2..=32).contains(&call.arguments.len()) {
        return Err(call.wrong_count("from 2 to 32"));
    }
    require_conditions(call, call.arguments)?;
    call.bound(Retention { conditions: call.arguments.len() }, DataType::array(DataType::UInt8))
}

impl Aggregate for Retention {
    type State = u32;

    fn add(&self, states: &mut [u32], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        feed(states, grouping, &condition_bits(arguments), |held, bits| self.merge(held, bits));
        Ok(())
    }

    fn merge(&self, held: &mut u32, other: &u32) {
        *held |= other;
    }

    fn finalize(&self, held: &u32) -> Result<Value> {
        Ok(Value::Array((0..self.conditions).map(|index| (held & (held >> index) & 1).to_value()).collect()))
    }

    fn write(&self, held: &u32, out: &mut StateWriter) {
        out.field("conditions met", &|out| held.write_le(out), &|| show_conditions(*held));
    }

    fn read(&self, input: &mut &[u8]) -> Result<u32> {
        read_number(input)
    }

    fn chips(&self, held: &u32) -> Vec<Chip> {
        vec![chip("met", show_conditions(*held), Combines::Union)]
    }
}
