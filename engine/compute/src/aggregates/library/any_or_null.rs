use super::extreme::{Contest, Held, Rule};
use super::prelude::*;
use crate::aggregates::support::single::or_default;

pub const ANY_OR_NULL: Family = Family {
    names: "any_respect_nulls/anyRespectNulls/anyValueRespectNulls/firstValueRespectNulls/~any_value_respect_nulls/\
        ~first_value_respect_nulls anyLast_respect_nulls/anyLastRespectNulls/lastValueRespectNulls/\
        ~last_value_respect_nulls",
    bind,
    about: "Keeps the first or the last value that it meets, even if that is NULL.",
};

struct AnyOrNull(Contest);

fn bind(call: &Call) -> Result<Bound> {
    let (data_type, rule) = (call.unary()?, if call.name.contains("Last") { Rule::Last } else { Rule::First });
    call.bound(AnyOrNull(Contest { rule, data_type: data_type.clone() }), data_type.clone())
}

impl Aggregate for AnyOrNull {
    type State = Option<Value>;

    fn add(&self, states: &mut [Option<Value>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        Value::offer(&self.0, states, grouping, &arguments[0], |state| state, |_| {});
        Ok(())
    }

    fn merge(&self, state: &mut Option<Value>, other: &Option<Value>) {
        self.0.merge(state, other);
    }

    fn finalize(&self, state: &Option<Value>) -> Result<Value> {
        Ok(or_default(state.clone(), &self.0.data_type))
    }

    fn write(&self, state: &Option<Value>, out: &mut StateWriter) {
        let (status, meaning) = match state {
            None => (1, "no row"),
            Some(Value::Null) => (2, "NULL"),
            Some(_) => (3, "a value follows"),
        };
        out.field("status", &|out| out.push(status), &|| meaning.into());
        state.iter().filter(|_| status == 3).for_each(|value| write_field("value", value, &self.0.data_type, out));
    }

    fn read(&self, input: &mut &[u8]) -> Result<Option<Value>> {
        match read_number::<u8>(input)? {
            1 => Ok(None),
            2 if self.0.data_type.is_nullable() => Ok(Some(Value::Null)),
            3 => read_value(&self.0.data_type, input).map(Some),
            status => bail!(IncorrectData, "A state of this aggregate has no status {status}"),
        }
    }

    fn chips(&self, state: &Option<Value>) -> Vec<Chip> {
        vec![self.0.chip(state.clone())]
    }
}
