//! Reading argument columns.

use std::rc::Rc;

use crate::bail;
use crate::error::Result;
use crate::types::{ArrayColumn, Column};

/// The first of some array columns, whose arrays must be equally long in each row, and the elements of all.
pub fn parallel_arrays(columns: &[Column]) -> Result<(Rc<ArrayColumn>, Vec<Column>)> {
    let arrays = Vec::from_iter(columns.iter().map(Column::arrays));
    if arrays.iter().skip(1).any(|array| *array.offsets != *arrays[0].offsets) {
        bail!(SizesOfArraysDontMatch, "The arrays that one row gives to an aggregate must have the same length");
    }
    Ok((arrays[0].clone(), arrays.iter().map(|array| array.values.clone()).collect()))
}

/// Runs a costly `compute` once per entry of a dictionary, where that is less work than once per row.
pub fn per_value<T: Copy>(column: &Column, compute: &dyn Fn(&Column) -> Vec<T>) -> Vec<T> {
    match column {
        Column::Dictionary(dictionary) if dictionary.values.len() < column.len() => {
            let computed = compute(&dictionary.values);
            dictionary.codes.iter().map(|&code| computed[code as usize]).collect()
        }
        _ => compute(&column.plain()),
    }
}

/// The weight of each row: the second argument, or 1.
pub fn weights(arguments: &[Column]) -> Vec<u64> {
    arguments.get(1).map_or_else(|| vec![1; arguments[0].len()], |weights| weights.numbers().into_vec())
}
