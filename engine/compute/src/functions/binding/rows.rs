//! A function's arguments, read a row at a time.

use crate::types::{Buffer, Column, DictionaryColumn, Numbers, Value};

/// Looks once per block at how each argument is held, so that reading a row costs little.
pub struct Rows<'a> {
    columns: &'a [Column],
    views: Vec<View<'a>>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub columns: &'a [Column],
    pub index: usize,
    views: &'a [View<'a>],
}

enum View<'a> {
    Strings { offsets: &'a [u32], bytes: &'a [u8] },
    Entries { codes: &'a [u32], offsets: &'a [u32], bytes: &'a [u8] },
    ConstantBytes(&'a [u8]),
    ConstantNumber(i64, f64),
    Signed(Buffer<i64>),
    Unsigned(&'a [u64]),
    Floats(&'a [f64]),
    Other,
}

impl<'a> Rows<'a> {
    pub fn new(columns: &'a [Column]) -> Self {
        let view = |column: &'a Column| match column {
            Column::Strings(strings) => View::Strings { offsets: strings.offsets(), bytes: strings.buffer() },
            Column::Dictionary(DictionaryColumn { codes, values }) => match &**values {
                Column::Strings(strings) => {
                    View::Entries { codes, offsets: strings.offsets(), bytes: strings.buffer() }
                }
                _ => View::Other,
            },
            Column::Constant(value, _) => match &**value {
                Column::Strings(strings) => View::ConstantBytes(strings.get(0)),
                Column::Numbers(numbers) => View::ConstantNumber(saturate(&numbers.value(0)), numbers.value(0).to()),
                _ => View::Other,
            },
            Column::Numbers(Numbers::F64(floats)) => View::Floats(floats),
            Column::Numbers(Numbers::U64(integers)) => View::Unsigned(integers),
            Column::Numbers(numbers) if numbers.primitive().is_narrow() && !numbers.primitive().is_float() => {
                View::Signed(numbers.convert())
            }
            _ => View::Other,
        };
        Self { columns, views: columns.iter().map(view).collect() }
    }

    #[inline]
    pub fn at(&self, index: usize) -> Row<'_> {
        Row { columns: self.columns, index, views: &self.views }
    }
}

impl<'a> Row<'a> {
    pub fn count(self) -> usize {
        self.columns.len()
    }

    /// Empty for an argument that was left out.
    pub fn bytes(self, argument: usize) -> &'a [u8] {
        let (offsets, bytes, row) = match self.views.get(argument) {
            Some(View::Strings { offsets, bytes }) => (offsets, bytes, self.index),
            Some(View::Entries { codes, offsets, bytes }) => (offsets, bytes, codes[self.index] as usize),
            Some(View::ConstantBytes(bytes)) => return bytes,
            _ => return &[],
        };
        &bytes[offsets[row] as usize..offsets[row + 1] as usize]
    }

    /// NULL for an argument that was left out.
    pub fn value(self, argument: usize) -> Value {
        self.columns.get(argument).map_or(Value::Null, |column| column.value(self.index))
    }

    pub fn integer(self, argument: usize) -> i64 {
        self.integer_or(argument, 0)
    }

    pub fn integer_or(self, argument: usize, default: i64) -> i64 {
        match self.views.get(argument) {
            None => default,
            Some(View::ConstantNumber(number, _)) => *number,
            Some(View::Signed(integers)) => integers[self.index],
            Some(View::Unsigned(integers)) => integers[self.index].try_into().unwrap_or(i64::MAX),
            _ => Some(self.value(argument)).filter(|value| !value.is_null()).map_or(default, |value| saturate(&value)),
        }
    }

    pub fn float(self, argument: usize) -> f64 {
        match self.views.get(argument) {
            Some(View::Floats(floats)) => floats[self.index],
            Some(View::ConstantNumber(_, number)) => *number,
            Some(View::Signed(integers)) => integers[self.index] as f64,
            _ => self.value(argument).to(),
        }
    }

    /// The elements of an array, a map or a tuple.
    pub fn items(self, argument: usize) -> Vec<Value> {
        if let Value::Array(items) | Value::Tuple(items) = self.value(argument) { items } else { Vec::new() }
    }
}

/// A UInt64 too large for the result counts as the largest that fits.
fn saturate(number: &Value) -> i64 {
    if let Value::UInt(number) = *number { number.try_into().unwrap_or(i64::MAX) } else { number.to() }
}
