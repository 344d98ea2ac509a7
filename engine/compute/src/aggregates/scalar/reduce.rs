//! Functions that name an aggregate in a string, and run it once per row.

use std::rc::Rc;

use super::illegal;
use crate::aggregates::bind::resolve;
use crate::aggregates::call::Call;
use crate::aggregates::support::columns::parallel_arrays;
use crate::error::Result;
use crate::functions::{Argument, Context, Function, keeps_low_cardinality};
use crate::types::{AggregateFunction, DataType, Grouping, Value};
use crate::{bail, error};

pub fn bind(name: &'static str, arguments: &[Argument], context: &dyn Context) -> Result<Function> {
    let over_arrays = name == "arrayReduce";
    let [spelled, values @ ..] = arguments else { bail!(TooFewArgumentsForFunction, "{name} needs arguments") };
    match (values, over_arrays) {
        ([], true) => bail!(TooFewArgumentsForFunction, "{name} needs an aggregate's name, and an array"),
        ([], false) => bail!(BadArguments, "{name} needs an aggregate's name, and its arguments"),
        _ => {}
    }
    let value_type = |argument: &Argument| match argument.data_type.plain() {
        _ if !over_arrays => Ok(argument.data_type.clone()),
        DataType::Array(element) => Ok(DataType::clone(element)),
        _ => Err(illegal(name, argument, "an array")),
    };
    let types = values.iter().map(value_type).collect::<Result<Vec<_>>>()?;
    let Some(Value::Bytes(text)) = &spelled.constant else {
        return Err(illegal(name, spelled, "a constant string that names an aggregate"));
    };
    let aggregate = named(String::from_utf8_lossy(text).trim(), &types, context)?;
    let mut result = aggregate.result_type();
    if keeps_low_cardinality(arguments, &result) {
        result = DataType::LowCardinality(result.into());
    }
    Ok(Function::new(name, result, move |columns, rows| {
        let (groups, values) = if over_arrays {
            parallel_arrays(&columns[1..]).map(|(shape, elements)| (shape.owners(), elements))?
        } else {
            ((0..rows as u32).collect(), columns[1..].to_vec())
        };
        let mut states = aggregate.states(rows);
        states.add(Grouping::Each(&groups), &values)?;
        states.finalize()
    }))
}

/// Binds text such as `quantiles(0.5, 0.9)`.
fn named(text: &str, arguments: &[DataType], context: &dyn Context) -> Result<Rc<dyn AggregateFunction>> {
    if text.is_empty() {
        return Err(error!(BadArguments, "The name of the aggregate is empty"));
    }
    let (name, parameters) = match text.split_once('(').filter(|_| text.ends_with(')')) {
        // The parser of types already reads parameters, and `nothing` accepts any.
        Some((name, rest)) => match context.data_type(&format!("AggregateFunction(nothing({rest})"))? {
            DataType::AggregateFunction(holder) => (name.trim_end(), holder.signature().parameters.clone()),
            _ => (text, Vec::new()),
        },
        None => (text, Vec::new()),
    };
    let environment = context.environment();
    Ok(Rc::new(resolve(Call { name, parameters: &parameters, arguments, version: None, environment })?))
}
