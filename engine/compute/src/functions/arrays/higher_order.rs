//! Functions that run a lambda on the elements of arrays, or on the entries of maps. Most also work without one.

use std::rc::Rc;

use super::searching::{elements_at, keep};
use super::{aligned, element_of, element_type, pick};
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, define, for_lambda, takes_lambda};
use crate::functions::{Argument, Lambda};
use crate::types::DataType::{self, UInt8, UInt32, UInt64};
use crate::types::{ArrayColumn, Column, GroupIndex, NO_GROUP, SortKey, rows_where, rows_where_not, sort};
use crate::{bail, error};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("arrayMap", "a*", |call| {
        over_results(needs_lambda(call)?, DataType::array(result_type(call)), |array, results| {
            Ok(Column::array(array.offsets.clone(), results))
        })
    })
    .with_lambda(),
    define("arrayFilter", "a*", filter).with_lambda(),
    define("arrayCount", "a*", |call| {
        over_truths(call, UInt64, |truths| truths.iter().filter(|&&truth| truth != 0).count())
    })
    .with_lambda(),
    define("arrayExists", "a*", exists).with_lambda(),
    define("arrayAll", "a*", all).with_lambda(),
    define("arrayFirstIndex", "a*", |call| over_truths(needs_lambda(call)?, UInt32, first)).with_lambda(),
    define("arrayLastIndex", "a*", |call| over_truths(needs_lambda(call)?, UInt32, last)).with_lambda(),
    define("arrayFirst arrayLast arrayFirstOrNull arrayLastOrNull", "a*", |call| {
        let find = if call.name.contains("First") { first } else { last };
        let result =
            if call.name.ends_with("OrNull") { element_of(call, 0).nullable() } else { element_of(call, 0).clone() };
        over_results(gives_truth(needs_lambda(call)?)?, result.clone(), move |array, results| {
            let truths = results.truth();
            let position = |range: std::ops::Range<usize>| {
                find(&truths[range.clone()]).checked_sub(1).map_or(NO_GROUP, |index| (range.start + index) as u32)
            };
            Ok(elements_at(&array.values, array.ranges().map(position).collect(), &result))
        })
    })
    .with_lambda(),
    define("arraySort arrayReverseSort", "a*", sorted).with_lambda(),
    define("arrayCompact", "a*", |call| {
        over_results(call, call.type_of(0).clone(), |array, results| {
            let (owners, ids) = (array.owners(), GroupIndex::default().insert(&[results], array.values.len()).ids);
            keep(&array.offsets, &array.values, &|at| at == 0 || (owners[at], ids[at]) != (owners[at - 1], ids[at - 1]))
        })
    })
    .with_lambda(),
    define("arrayFill arrayReverseFill", "a*", fill).with_lambda(),
    define("arraySplit arrayReverseSplit", "a*", split).with_lambda(),
    define("arrayFold", "ax*", fold).with_lambda(),
];

/// The types of the `count` parameters of a lambda given as first argument. `arguments` are those after the lambda.
pub fn lambda_parameters(name: &str, count: usize, arguments: &[Argument]) -> Result<Vec<DataType>> {
    let name = takes_lambda(name)?;
    let starts_with_limit = name.contains("Partial") || name.ends_with('K');
    let mut types =
        Vec::from_iter(arguments.iter().skip(starts_with_limit.into()).map(|argument| for_lambda(&argument.data_type)));
    let accumulator = if name == "arrayFold" { types.pop() } else { None };
    if types.is_empty() {
        bail!(NumberOfArgumentsDoesntMatch, "The function {name} needs an array after its lambda");
    }
    if let Some(other) = types.iter().find(|of| !matches!(of, DataType::Array(_) | DataType::Map(_))) {
        bail!(IllegalTypeOfArgument, "The function {name} cannot run a lambda on a {other}");
    }
    let parameters = match Vec::from_iter(accumulator.iter().chain(types.iter().map(element_type)))[..] {
        [DataType::Tuple(tuple)] if count > 1 => tuple.types.clone(),
        ref each => each.iter().copied().cloned().collect(),
    };
    let wanted = parameters.len();
    (wanted == count).then_some(parameters).ok_or_else(|| {
        error!(IllegalTypeOfArgument, "The lambda given to {name} must have {wanted} parameters, not {count}")
    })
}

/// What the lambda gives, or without one the elements.
pub fn result_type(call: &Call) -> DataType {
    call.lambda.map_or(element_of(call, 0), |lambda| &lambda.result).clone()
}

/// `finish` gets the first array and the lambda's result for each of its elements.
pub fn over_results(
    call: &Call,
    result: DataType,
    finish: impl Fn(&ArrayColumn, Column) -> Result<Column> + 'static,
) -> Result<Kernel> {
    boxed_over_results(call, result, Box::new(finish))
}

type Finish = dyn Fn(&ArrayColumn, Column) -> Result<Column>;

fn boxed_over_results(call: &Call, result: DataType, finish: Box<Finish>) -> Result<Kernel> {
    call.require(call.lambda.is_some() || call.count() == 1)?;
    let unpacks = call.lambda.is_some_and(|lambda| lambda.parameters > call.count());
    Kernel::higher_order(
        result,
        Box::new(move |columns, _, lambda: Option<&Lambda>| {
            let (array, results) = lambda_results(columns, lambda, unpacks)?;
            finish(&array, results)
        }),
    )
}

/// The first array, and the lambda's result for each element. If it `unpacks`, it takes a tuple's elements apart.
pub fn lambda_results(columns: &[Column], lambda: Option<&Lambda>, unpacks: bool) -> Result<(Rc<ArrayColumn>, Column)> {
    let (array, values) = aligned(columns)?;
    let results = match lambda {
        Some(lambda) if unpacks => lambda(&values[0].elements(), &array.owners())?,
        Some(lambda) => lambda(&values, &array.owners())?,
        None => array.values.clone(),
    };
    Ok((array, results))
}

pub(super) fn needs_lambda<'a, 'b>(call: &'a Call<'b>) -> Result<&'a Call<'b>> {
    call.require_count(call.lambda.is_some()).map(|()| call)
}

fn gives_truth<'a, 'b>(call: &'a Call<'b>) -> Result<&'a Call<'b>> {
    call.require(matches!(result_type(call).base(), UInt8 | DataType::Bool | DataType::Nothing)).map(|()| call)
}

fn over_truths(call: &Call, result: DataType, summarize: fn(&[u8]) -> usize) -> Result<Kernel> {
    let primitive = crate::functions::arithmetic::primitive_of(&result);
    over_results(gives_truth(call)?, result, move |array, results| {
        let truths = results.truth();
        Ok(crate::functions::cast::convert(
            &array.ranges().map(|range| summarize(&truths[range]) as u32).collect(),
            primitive,
        ))
    })
}

/// From 1, or 0 if there is none.
fn first(truths: &[u8]) -> usize {
    truths.iter().position(|&truth| truth != 0).map_or(0, |index| index + 1)
}

fn last(truths: &[u8]) -> usize {
    truths.iter().rposition(|&truth| truth != 0).map_or(0, |index| index + 1)
}

pub(super) fn exists(call: &Call) -> Result<Kernel> {
    over_truths(call, UInt8, |truths| first(truths).min(1))
}

pub(super) fn all(call: &Call) -> Result<Kernel> {
    over_truths(call, UInt8, |truths| (!truths.contains(&0)).into())
}

pub(super) fn filter(call: &Call) -> Result<Kernel> {
    over_results(gives_truth(needs_lambda(call)?)?, call.type_of(0).clone(), |array, results| {
        let truths = results.truth();
        keep(&array.offsets, &array.values, &|at| truths[at] != 0)
    })
}

pub fn sorted(call: &Call) -> Result<Kernel> {
    let descending = call.name.contains("Reverse");
    over_results(call, call.type_of(0).clone(), move |array, results| {
        Ok(Column::array(array.offsets.clone(), array.values.take(&sorted_positions(array, results, descending))))
    })
}

/// The positions of the elements, with those of each row in the order of their `keys`.
pub fn sorted_positions(array: &ArrayColumn, keys: Column, descending: bool) -> Vec<u32> {
    let keys = [SortKey::ascending(array.owners().into()), SortKey { descending, ..SortKey::ascending(keys) }];
    sort(&keys, array.values.len(), usize::MAX)
}

/// Where the lambda is false, an element takes the value of the one before it, or in reverse the one after.
fn fill(call: &Call) -> Result<Kernel> {
    let is_reverse = call.name == "arrayReverseFill";
    over_results(gives_truth(needs_lambda(call)?)?, call.type_of(0).clone(), move |array, results| {
        let truths = results.truth();
        pick(&array.offsets, &array.values, &mut |_, range, out| {
            let start = out.len();
            out.extend(range);
            let row = &mut out[start..];
            for step in 1..row.len() {
                let (at, source) = if is_reverse { (row.len() - 1 - step, row.len() - step) } else { (step, step - 1) };
                if truths[row[at] as usize] == 0 {
                    row[at] = row[source];
                }
            }
            Ok(())
        })
    })
}

/// Cuts before each element for which the lambda is true, or in reverse after it.
fn split(call: &Call) -> Result<Kernel> {
    let shift = usize::from(call.name == "arrayReverseSplit");
    over_results(gives_truth(needs_lambda(call)?)?, DataType::array(call.type_of(0).clone()), move |array, results| {
        let (truths, mut inner, mut outer) = (results.truth(), vec![0], vec![0]);
        for range in array.ranges() {
            inner.extend(
                (range.start + 1..=range.end)
                    .filter(|&at| at == range.end || truths[at - shift] != 0)
                    .map(|at| at as u32),
            );
            outer.push(inner.len() as u32 - 1);
        }
        Ok(Column::array(outer, Column::array(inner, array.values.clone())))
    })
}

/// Runs the lambda on the first elements of all rows, then on the second ones, and so on.
fn fold(call: &Call) -> Result<Kernel> {
    let result = call.type_of(needs_lambda(call)?.count() - 1).clone();
    if result_type(call) != result {
        bail!(
            TypeMismatch,
            "The lambda given to arrayFold returns {}, but the accumulator is {result}",
            result_type(call)
        );
    }
    Kernel::higher_order(
        result,
        Box::new(|columns, rows, lambda| {
            let (array, values) = aligned(&columns[..columns.len() - 1])?;
            let (mut active, mut accumulators) = (Vec::from_iter(0..rows as u32), columns[columns.len() - 1].clone());
            let (mut finished, mut places, mut total) = (Vec::new(), vec![0; rows], 0);
            for step in 0.. {
                let goes_on =
                    Vec::from_iter(active.iter().map(|&row| u8::from(array.range(row as usize).len() > step)));
                let done = rows_where_not(&goes_on);
                if !done.is_empty() {
                    done.iter().zip(total..).for_each(|(&at, place)| places[active[at as usize] as usize] = place);
                    total += done.len() as u32;
                    finished.push(accumulators.take(&done));
                    let staying = rows_where(&goes_on);
                    (accumulators, active) =
                        (accumulators.take(&staying), staying.iter().map(|&at| active[at as usize]).collect());
                }
                let Some(lambda) = lambda.filter(|_| !active.is_empty()) else { break };
                let positions = Vec::from_iter(active.iter().map(|&row| array.offsets[row as usize] + step as u32));
                let parameters = [accumulators].into_iter().chain(values.iter().map(|column| column.take(&positions)));
                accumulators = lambda(&Vec::from_iter(parameters), &active)?;
            }
            Ok(Column::concat(&finished).take(&places))
        }),
    )
}
