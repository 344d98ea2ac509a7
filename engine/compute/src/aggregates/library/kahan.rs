use super::prelude::*;
use super::sum::{SUM, is_summable};

pub const KAHAN: Family = Family {
    names: "sumKahan",
    bind,
    about: "Keeps the sum, and the rounding error that the next addition makes up for.",
};

struct Kahan;

fn bind(call: &Call) -> Result<Bound> {
    let argument = call.unary()?;
    call.require(argument, is_summable(argument), "a number")?;
    if argument.is_decimal() {
        (SUM.bind)(&Call { name: "sum", ..*call })
    } else {
        call.bound(Kahan, DataType::Float64)
    }
}

fn add([sum, error]: &mut [f64; 2], value: &f64) {
    let corrected = value - *error;
    let total = *sum + corrected;
    (*sum, *error) = (total, (total - *sum) - corrected);
}

impl Aggregate for Kahan {
    type State = [f64; 2];

    fn add(&self, states: &mut [[f64; 2]], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let values = arguments[0].numbers::<f64>();
        let mut rest = &*values;
        // Without GROUP BY, ClickHouse adds a block in four lanes.
        if let Grouping::All { group, .. } = grouping {
            let (mut lanes, rounds) = ([[0.0; 2]; 4], values.as_chunks::<4>());
            rounds.0.iter().for_each(|round| lanes.iter_mut().zip(round).for_each(|(lane, value)| add(lane, value)));
            lanes.iter().for_each(|lane| self.merge(&mut states[group as usize], lane));
            rest = rounds.1;
        }
        feed(states, grouping, rest, add);
        Ok(())
    }

    fn merge(&self, [sum, error]: &mut [f64; 2], [other, other_error]: &[f64; 2]) {
        let rough = *sum + other;
        let added = rough - *sum;
        let errors = ((other - added) + (*sum - (rough - added))) + *error + other_error;
        *sum = rough + errors;
        *error = errors - (*sum - rough);
    }

    fn finalize(&self, state: &[f64; 2]) -> Result<Value> {
        Ok(Value::Float(state[0]))
    }

    fn write(&self, [sum, error]: &[f64; 2], out: &mut StateWriter) {
        write_field("sum", &sum.to_value(), &DataType::Float64, out);
        write_field("error", &error.to_value(), &DataType::Float64, out);
    }

    fn read(&self, input: &mut &[u8]) -> Result<[f64; 2]> {
        Ok([read_number(input)?, read_number(input)?])
    }

    fn chips(&self, &[sum, error]: &[f64; 2]) -> Vec<Chip> {
        vec![chip("sum", show_float(sum), Combines::Sum), chip("error", show_float(error), Combines::Otherwise)]
    }
}
