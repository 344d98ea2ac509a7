//! Functions that name an aggregate in a string, and run it once per row.

use std::rc::Rc;

use super::illegal;
use crate::aggregates::bind::resolve;
use crate::aggregates::call::Call;
use crate::aggregates::support::columns::parallel_arrays;
use crate::aggregates::support::numbers::{is_narrow, primitive_of};
use crate::error::Result;
use crate::functions::{Argument, Context, Function, keeps_low_cardinality};
use crate::runtime::memory;
use crate::types::{AggregateFunction, Column, DataType, Grouping, Value};
use crate::{bail, error};

pub fn bind(name: &'static str, arguments: &[Argument], context: &dyn Context) -> Result<Function> {
    let over_arrays = name == "arrayReduce";
    let [spelled, values @ ..] = arguments else { bail!(TooFewArgumentsForFunction, "{name} needs arguments") };
    match (values, over_arrays) {
        ([], true) => bail!(TooFewArgumentsForFunction, "{name} needs an aggregate's name, and an array"),
        ([], false) => bail!(BadArguments, "{name} needs an aggregate's name, and its arguments"),
        _ => {}
    }
    let aggregate = aggregate_for(name, spelled, values, context)?;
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

/// `arrayReduceInRanges('sum', [(start, length), …], values)`. A start counts from 1, or from the end if negative.
pub fn in_ranges(name: &'static str, arguments: &[Argument], context: &dyn Context) -> Result<Function> {
    let [spelled, ranges, _, ..] = arguments else {
        bail!(NumberOfArgumentsDoesntMatch, "{name} needs an aggregate's name, ranges and an array");
    };
    let is_range = |range: &DataType| match (range, range.children()) {
        (DataType::Tuple(_), [start, length]) => {
            [start, length].iter().all(|of| of.is_integer() && is_narrow(of)) && !primitive_of(length).is_signed()
        }
        _ => false,
    };
    if !matches!(ranges.data_type.plain(), DataType::Array(range) if is_range(range)) {
        return Err(illegal(name, ranges, "an array of tuples, each a start and an unsigned length"));
    }
    let aggregate = aggregate_for(name, spelled, &arguments[2..], context)?;
    Ok(Function::new(name, DataType::array(aggregate.result_type()), move |columns, rows| {
        let (ranges, (arrays, values)) = (columns[1].arrays(), parallel_arrays(&columns[2..])?);
        let (starts, lengths) =
            (ranges.values.elements()[0].numbers::<i64>(), ranges.values.elements()[1].numbers::<u64>());
        let mut states = aggregate.states(starts.len());
        for (row, range) in (0..rows).flat_map(|row| ranges.range(row).map(move |range| (row, range))) {
            let (all, start) = (arrays.range(row), i128::from(starts[range]));
            let first = if start > 0 { all.start as i128 + start - 1 } else { all.end as i128 + start };
            let [first, end] = [first, first + i128::from(lengths[range])]
                .map(|at| at.clamp(all.start as i128, all.end as i128) as usize);
            let chosen = Vec::from_iter(values.iter().map(|column| column.slice(first..end)));
            states.add(Grouping::All { group: range as u32, rows: end - first }, &chosen)?;
            memory::reserve(0)?;
        }
        Ok(Column::array(ranges.offsets.clone(), states.finalize()?))
    }))
}

fn aggregate_for(
    name: &str,
    spelled: &Argument,
    values: &[Argument],
    context: &dyn Context,
) -> Result<Rc<dyn AggregateFunction>> {
    let value_type = |argument: &Argument| match argument.data_type.plain() {
        _ if name == "initializeAggregation" => Ok(argument.data_type.clone()),
        DataType::Array(element) => Ok(DataType::clone(element)),
        _ => Err(illegal(name, argument, "an array")),
    };
    let types = values.iter().map(value_type).collect::<Result<Vec<_>>>()?;
    let Some(Value::Bytes(text)) = spelled.constant.as_deref() else {
        return Err(illegal(name, spelled, "a constant string that names an aggregate"));
    };
    named(String::from_utf8_lossy(text).trim(), &types, context)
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
