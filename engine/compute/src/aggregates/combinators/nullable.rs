//! Nullable arguments: an aggregate never sees a row in which one is NULL.

use std::rc::Rc;

use super::adapted::{Adapted, Input};
use super::flagged::{Fallback, Flag, Flagged, nullable_result};
use crate::aggregates::aggregate::add_where;
use crate::aggregates::bind::{resolve_without_nulls, split, stem};
use crate::aggregates::call::{Bound, Call, Nulls, layout_of};
use crate::aggregates::registry;
use crate::error::Result;
use crate::types::{AggregateFunction, Column, DataType, Grouping, States};

pub fn bind(call: Call) -> Result<Bound> {
    let is_never_null = registry::is_never_null(stem(call.name));
    let suffix = split(call.name).map(|(_, combinator)| combinator.suffix);
    let without_null = |argument: &DataType| match argument.plain() {
        DataType::Nullable(inner) => DataType::clone(inner),
        _ => argument.clone(),
    };
    let plain = Vec::from_iter(call.arguments.iter().map(without_null));
    let has_condition = suffix == Some("If") && !call.arguments.is_empty();
    let values = &call.arguments[..call.arguments.len() - usize::from(has_condition)];
    if values.iter().any(|value| *value.base() == DataType::Nothing && value.is_nullable()) {
        // No row can reach the aggregate, and ClickHouse checks its arguments only in these cases.
        if is_never_null || matches!(suffix, Some("Array" | "ForEach")) {
            resolve_without_nulls(Call { arguments: &plain, ..call })?;
        }
        return resolve_without_nulls(Call {
            name: if is_never_null { "nothingUInt64" } else { "nothingNull" },
            ..call
        });
    }
    if let Some("State" | "SimpleState") = suffix {
        return resolve_without_nulls(call);
    }

    let mut bound = resolve_without_nulls(Call { arguments: &plain, ..call })?;
    bound.signature.arguments = call.arguments.into();
    let (inner, input): (_, Input) = match &bound.nulls {
        Nulls::Skipped => return Ok(Bound { empty: Rc::new(Adapted::new(bound.states(0), skip_nulls)), ..bound }),
        Nulls::Flagged => (bound.states(0), skip_nulls),
        Nulls::Conditional(nested) => (nested.states(0), skip_nulls_and_false),
    };
    let keeps_its_type = is_never_null || (has_condition && matches!(bound.result_type, DataType::Tuple(_)));
    let can_lack_values = values.iter().any(DataType::is_nullable) && !keeps_its_type;
    let states = match nullable_result(&bound.result_type).filter(|_| can_lack_values) {
        Some(result_type) => {
            bound.result_type = result_type;
            Box::new(Flagged::new(inner, Flag::Leading, Fallback::Null))
        }
        None if is_never_null || (values.len() > 1 && !has_condition) => {
            Box::new(Flagged::new(inner, Flag::AlwaysSet, Fallback::Unchanged))
        }
        None => inner,
    };
    let layout = layout_of(&format!("Nullable {}", bound.signature.spelled()), call.arguments);
    Ok(Bound { layout, empty: Rc::new(Adapted::new(states, input)), ..bound })
}

fn skip_nulls(states: &mut dyn States, grouping: Grouping, columns: &[Column]) -> Result<()> {
    add_without_nulls(states, grouping, columns, vec![1; grouping.rows()])
}

fn skip_nulls_and_false(states: &mut dyn States, grouping: Grouping, columns: &[Column]) -> Result<()> {
    let (arguments, condition) = columns.split_at(columns.len() - 1);
    add_without_nulls(states, grouping, arguments, condition[0].truth().into_vec())
}

fn add_without_nulls(states: &mut dyn States, grouping: Grouping, columns: &[Column], mut keep: Vec<u8>) -> Result<()> {
    let mut arguments = Vec::new();
    for (nulls, values) in columns.iter().map(Column::split_nulls) {
        keep.iter_mut().zip(nulls.as_deref().unwrap_or_default()).for_each(|(keep, null)| *keep *= null ^ 1);
        arguments.push(values);
    }
    add_where(states, grouping, &arguments, &keep)
}
