use super::prelude::*;
use crate::types::U256;

pub const BITS: Family = Family {
    names: "groupBitAnd/~BIT_AND/~bitwise_and_agg groupBitOr/~BIT_OR/~bitwise_or_agg groupBitXor/~BIT_XOR/~bitwise_xor_agg",
    bind,
    about: "Keeps the bitwise AND, OR or XOR of the values.",
};

struct Bits {
    combines: Combines,
    data_type: DataType,
}

fn bind(call: &Call) -> Result<Bound> {
    let argument = call.unary()?;
    call.require(argument, argument.is_integer(), "an integer")?;
    let combines = match call.name {
        "groupBitAnd" => Combines::BitAnd,
        "groupBitOr" => Combines::BitOr,
        _ => Combines::BitXor,
    };
    call.bound(Bits { combines, data_type: primitive_of(argument).into() }, primitive_of(argument).into())
}

impl Bits {
    /// AND is kept as the OR of the complements, so that every empty state is zero.
    fn stored(&self, bits: U256) -> U256 {
        if self.combines == Combines::BitAnd { !bits } else { bits }
    }

    fn value(&self, state: U256) -> Value {
        wrap(&self.stored(state).to_value(), primitive_of(&self.data_type))
    }
}

impl Aggregate for Bits {
    type State = U256;

    fn add(&self, states: &mut [U256], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        feed(states, grouping, 0..grouping.rows(), |state, row| {
            self.merge(state, &self.stored(arguments[0].value(row).to()))
        });
        Ok(())
    }

    fn merge(&self, state: &mut U256, other: &U256) {
        *state = if self.combines == Combines::BitXor { *state ^ other } else { *state | other };
    }

    fn finalize(&self, state: &U256) -> Result<Value> {
        Ok(self.value(*state))
    }

    fn write(&self, state: &U256, out: &mut StateWriter) {
        write_field("bits", &self.value(*state), &self.data_type, out);
    }

    fn read(&self, input: &mut &[u8]) -> Result<U256> {
        Ok(self.stored(read_value(&self.data_type, input)?.to()))
    }

    fn chips(&self, state: &U256) -> Vec<Chip> {
        vec![chip("bits", show(&self.value(*state), &self.data_type), self.combines)]
    }
}
