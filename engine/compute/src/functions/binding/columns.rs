//! Loops and accessors that many functions use.

use std::rc::Rc;

use crate::error::Result;
use crate::runtime::memory;
use crate::types::{Column, DataType, DictionaryColumn, Native, Numbers};
use crate::with_primitive;

#[inline]
pub fn map_numbers<T: Native, R: Native>(column: &Column, function: impl Fn(T) -> R) -> Column {
    column.numbers::<T>().iter().map(|&number| function(number)).collect()
}

/// Converts both columns to `T`. A constant on the right gets a loop of its own.
#[inline]
pub fn zip_numbers<T: Native, R: Native>(left: &Column, right: &Column, function: impl Fn(T, T) -> R) -> Column {
    if let Column::Constant(value, _) = right {
        let right: T = value.numbers()[0];
        return map_numbers(left, |left| function(left, right));
    }
    left.numbers::<T>().iter().zip(&*right.numbers::<T>()).map(|(&left, &right)| function(left, right)).collect()
}

/// [`Column::plain`], if there is room for it.
pub fn expand(column: &Column) -> Result<Column> {
    if matches!(column, Column::Constant(..) | Column::Dictionary(_)) {
        memory::reserve(2 * bytes_per_row(column) * column.len() as u64)?;
    }
    Ok(column.plain())
}

/// About what a row takes once the column is plain.
pub fn bytes_per_row(column: &Column) -> u64 {
    match column {
        Column::Constant(values, _) | Column::Dictionary(DictionaryColumn { values, .. }) => bytes_per_row(values),
        Column::Tuple(elements, _) => elements.iter().map(bytes_per_row).sum(),
        plain => plain.memory_bytes() / plain.len().max(1) as u64,
    }
}

/// Row `i` comes from `branches[choices[i]]`. If every branch is encoded, so is the result.
pub fn interleave(branches: &[Column], choices: &[u32]) -> Result<Column> {
    let (mut sources, mut total) = (Vec::new(), 0);
    let mut places = vec![0; choices.len()];
    for (branch, number) in branches.iter().zip(0..) {
        let mut place = |at: &dyn Fn(usize) -> u32| {
            let chosen = places.iter_mut().zip(choices).enumerate().filter(|(_, (_, choice))| **choice == number);
            chosen.for_each(|(row, (place, _))| *place = total + at(row));
        };
        sources.push(match branch {
            Column::Constant(value, _) => {
                if value.memory_bytes() > 1000 {
                    memory::reserve(
                        2 * value.memory_bytes() * choices.iter().filter(|&&choice| choice == number).count() as u64,
                    )?;
                }
                places
                    .iter_mut()
                    .zip(choices)
                    .for_each(|(place, &choice)| *place += total * u32::from(choice == number));
                Column::clone(value)
            }
            Column::Dictionary(DictionaryColumn { codes, values }) if values.len() <= codes.len() => {
                place(&|row| codes[row]);
                Column::clone(values)
            }
            plain => {
                place(&|row| row as u32);
                plain.plain()
            }
        });
        total += sources[sources.len() - 1].len() as u32;
    }
    let joined = Column::concat(&sources);
    Ok(if joined.len() < choices.len() && joined.holds_strings() {
        Column::dictionary(places, joined)
    } else {
        joined.take(&places)
    })
}

/// The values of a column, with the type's default in place of each NULL.
pub fn without_nulls(column: &Column, data_type: &DataType) -> Result<Column> {
    match column.split_nulls() {
        (Some(nulls), values) if nulls.contains(&1) => {
            let defaults = Column::defaults(data_type.base(), nulls.len());
            interleave(&[values, defaults], &Vec::from_iter(nulls.iter().map(|&null| u32::from(null))))
        }
        (_, values) => Ok(values),
    }
}

/// Integers as a dictionary of consecutive values, if their range is much smaller than their count. The entries are
/// `recent` if those are such a run and cover the range.
pub fn small_range(numbers: &Numbers, recent: Option<&Rc<Column>>) -> Option<DictionaryColumn> {
    let primitive = numbers.primitive();
    let bounds =
        with_primitive!(narrow_integer: primitive, T => T::view(numbers).and_then(|all| bounds(all)), else None);
    // A run of UInt64 that crosses 2^63 is no run of Int64.
    let (low, high) = bounds.filter(|(low, high)| low <= high)?;
    let covering = recent.filter(|entries| entries.len() <= numbers.len()).and_then(|entries| {
        let run = entries.numbers::<i64>();
        let is_run = run.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        (is_run && *run.first()? <= low && high <= *run.last()?).then(|| (run[0], entries.clone()))
    });
    let (low, values) = covering
        .unwrap_or_else(|| (low, Rc::new(Column::Numbers(i64::wrap((low..=high).collect()).convert_to(primitive)))));
    let codes = numbers.convert::<u32>();
    let codes = if low == 0 { codes } else { codes.iter().map(|code| code.wrapping_sub(low as u32)).collect() };
    Some(DictionaryColumn { codes, values })
}

/// Gives up as soon as the range is a quarter of the count.
fn bounds<T: Native + Ord>(numbers: &[T]) -> Option<(i64, i64)> {
    let (mut low, mut high) = (*numbers.first()?, *numbers.first()?);
    for chunk in numbers.chunks(1024) {
        (low, high) = chunk.iter().fold((low, high), |(low, high), &number| (low.min(number), high.max(number)));
        if high.to_u64().wrapping_sub(low.to_u64()) >= numbers.len() as u64 / 4 {
            return None;
        }
    }
    Some((low.to_u64() as i64, high.to_u64() as i64))
}

/// For a column of floats.
pub fn without_negative_zero(column: &Column) -> Column {
    match column {
        Column::Constant(value, rows) => without_negative_zero(value).repeat(0, *rows),
        Column::Dictionary(it) => Column::dictionary(it.codes.clone(), without_negative_zero(&it.values)),
        Column::Nullable(it) => Column::nullable(it.nulls.clone(), without_negative_zero(&it.values)),
        Column::Numbers(Numbers::F32(_)) => map_numbers(column, |float: f32| float + 0.0),
        _ => map_numbers(column, |float: f64| float + 0.0),
    }
}
