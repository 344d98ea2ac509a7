//! Compares single rows of columns of one type, as [`Value`](super::Value)s compare, without boxing narrow numbers.

use std::cmp::Ordering;

use super::{Buffer, Column, Primitive};

pub enum Comparable {
    Signed(Buffer<i64>),
    Unsigned(Buffer<u64>),
    Floats(Buffer<f64>),
    Other(Column),
}

impl Comparable {
    pub fn new(column: &Column) -> Self {
        match column.plain() {
            Column::Numbers(numbers) if numbers.primitive().is_narrow() => match numbers.primitive() {
                Primitive::F32 | Primitive::F64 => Self::Floats(numbers.convert()),
                Primitive::U64 => Self::Unsigned(numbers.convert()),
                _ => Self::Signed(numbers.convert()),
            },
            other => Self::Other(other),
        }
    }

    #[inline]
    pub fn compare(&self, row: usize, other: &Self, other_row: usize) -> Ordering {
        match (self, other) {
            (Self::Signed(own), Self::Signed(others)) => own[row].cmp(&others[other_row]),
            (Self::Unsigned(own), Self::Unsigned(others)) => own[row].cmp(&others[other_row]),
            (Self::Floats(own), Self::Floats(others)) => {
                let (own, other) = (own[row], others[other_row]);
                own.partial_cmp(&other).unwrap_or_else(|| own.is_nan().cmp(&other.is_nan()))
            }
            (Self::Other(own), Self::Other(others)) => own.value(row).cmp(&others.value(other_row)),
            _ => unreachable!("the columns have one type"),
        }
    }

    /// Neither NULL nor NaN.
    #[inline]
    pub fn is_ordinary(&self, row: usize) -> bool {
        match self {
            Self::Floats(floats) => !floats[row].is_nan(),
            Self::Other(column) => Some(column.value(row)).is_some_and(|it| !it.is_null() && !it.to::<f64>().is_nan()),
            _ => true,
        }
    }
}
