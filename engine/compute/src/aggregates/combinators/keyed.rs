//! Combinators that keep one nested state per key: -ForEach, -Map, -Resample, -ArgMin and -ArgMax.

use super::Combination;
use super::keyed_states::{KeyedStates, Keys};
use crate::aggregates::call::Bound;
use crate::aggregates::library::{extreme, mapped_arrays};
use crate::bail;
use crate::error::Result;
use crate::types::DataType;

const MOST_INTERVALS: i128 = 1 << 20;

pub fn for_each(combination: &Combination) -> Result<Bound> {
    let nested = combination.nested(&combination.element_types()?)?;
    let result_type = DataType::array(nested.result_type.clone());
    Ok(finish(combination, &nested, Keys::Positions, result_type, "There is one such state per position."))
}

pub fn map(combination: &Combination) -> Result<Bound> {
    let call = combination.call;
    let (last, before) = combination.split_last()?;
    let (key, values, is_map) = match (call.arguments[0].plain(), combination.nested_name) {
        (DataType::Map(entry), _) if before.is_empty() => (&entry.children()[0], &entry.children()[1..], true),
        (DataType::Array(_) | DataType::Tuple(_), name @ ("sum" | "min" | "max"))
            if matches!(last.plain(), DataType::Array(_) | DataType::Tuple(_)) =>
        {
            return combination.resolve_instead(&mapped_arrays::name_for(name));
        }
        _ => (last, before, false),
    };
    let nested = combination.nested(values)?;
    call.require(
        key,
        key.is_string() || (key.primitive().is_some() && *key.plain() != DataType::Date32),
        "keys that are numbers, dates or strings",
    )?;
    let result_type = DataType::map(key.clone(), nested.result_type.clone());
    let keys = Keys::Map { key_type: key.clone(), is_map };
    Ok(finish(combination, &nested, keys, result_type, "There is one such state per key."))
}

pub fn resample(combination: &Combination) -> Result<Bound> {
    let call = combination.call;
    let (key, arguments) = combination.split_last()?;
    let Some((parameters, bounds)) = call.parameters.split_last_chunk::<3>() else {
        bail!(
            NumberOfArgumentsDoesntMatch,
            "The aggregate {} needs a start, an end and a step as parameters",
            call.name
        )
    };
    let nested = combination.nested_with(parameters, arguments)?;
    let is_whole =
        key.is_integer() || matches!(key.plain(), DataType::Date | DataType::DateTime(_) | DataType::Enum(_));
    call.require(key, is_whole && key.primitive().is_some_and(|key| key.is_narrow()), "a whole number to resample by")?;
    let [Some(start), Some(end), Some(step)] = bounds.each_ref().map(|bound| bound.value.as_integer()) else {
        bail!(BadGet, "The start, end and step of {} must be whole numbers", call.name)
    };
    let [start, end, step] = [start, end, step].map(|bound| bound.clamp(i64::MIN.into(), u64::MAX.into()));
    if step <= 0 || end <= start || (end - start - 1) / step >= MOST_INTERVALS {
        bail!(ArgumentOutOfBound, "The parameters of {} must give from 1 to {MOST_INTERVALS} intervals", call.name);
    }
    let result_type = DataType::array(nested.result_type.clone());
    let keys = Keys::Intervals { start, end, step };
    Ok(finish(combination, &nested, keys, result_type, "There is one such state per interval."))
}

pub fn arg_min(combination: &Combination) -> Result<Bound> {
    best(combination, false)
}

pub fn arg_max(combination: &Combination) -> Result<Bound> {
    best(combination, true)
}

fn best(combination: &Combination, greatest: bool) -> Result<Bound> {
    let (key, arguments) = combination.split_last()?;
    let nested = combination.nested(arguments)?;
    extreme::require_order(&combination.call, key)?;
    let keys = Keys::Best { key_type: key.clone(), greatest };
    Ok(finish(combination, &nested, keys, nested.result_type.clone(), "It starts afresh whenever a better key comes."))
}

fn finish(combination: &Combination, nested: &Bound, keys: Keys, result_type: DataType, about: &str) -> Bound {
    combination.new_states(nested, KeyedStates::new(keys, nested), result_type, about)
}
