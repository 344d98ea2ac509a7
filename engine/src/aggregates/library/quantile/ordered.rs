//! Values as the samples that keep them unchanged hold them: narrow numbers as keys that sort alike, wide ones boxed.

use super::super::prelude::*;
use super::Request;
use crate::aggregates::support::numbers::{from_ordered_key, ordered_key, ordered_keys};

pub trait Ordered: Clone + Ord + 'static {
    fn load(column: &Column, primitive: Primitive) -> Vec<Self>;
    fn from_value(value: Value) -> Self;
    fn value(&self, primitive: Primitive) -> Value;
    fn is_nan(&self, primitive: Primitive) -> bool;
}

/// Finds values by rank, sorting no more than is needed.
pub struct Ranks<K> {
    values: Vec<K>,
    primitive: Primitive,
    is_sorted: bool,
}

impl<K: Ordered> Ranks<K> {
    pub fn new(values: &[K], request: &Request) -> Self {
        let (mut values, is_sorted) = (values.to_vec(), request.levels.len() > 3);
        if is_sorted {
            values.sort_unstable();
        }
        Self { values, primitive: request.primitive(), is_sorted }
    }

    pub fn at(&mut self, rank: usize) -> Value {
        if !self.is_sorted {
            self.values.select_nth_unstable(rank);
        }
        self.values[rank].value(self.primitive)
    }
}

/// Feeds each number but NaN to its sample.
#[inline]
pub fn feed_numbers<K: Ordered, S: Clone>(
    request: &Request,
    samples: &mut [Rc<S>],
    grouping: Grouping,
    column: &Column,
    insert: impl Fn(&mut S, K),
) {
    let primitive = request.primitive();
    feed(samples, grouping, K::load(column, primitive), |sample, value| {
        if !value.is_nan(primitive) {
            insert(Rc::make_mut(sample), value);
        }
    });
}

pub fn entries<K: Ordered>(values: &[K], request: &Request, most: usize) -> Vec<(Value, f64)> {
    values.iter().take(most).map(|value| (value.value(request.primitive()), 1.0)).collect()
}

pub fn write_values<K: Ordered>(values: &[K], request: &Request, out: &mut StateWriter) {
    values.iter().for_each(|value| write_field("value", &value.value(request.primitive()), &request.input, out));
}

pub fn read_values<K: Ordered>(count: u64, request: &Request, input: &mut &[u8]) -> Result<Vec<K>> {
    read_items(count, input, |input| read_value(&request.input, input).map(K::from_value))
}

impl Ordered for u64 {
    fn load(column: &Column, primitive: Primitive) -> Vec<u64> {
        ordered_keys(column, primitive, u64::MAX)
    }

    fn from_value(value: Value) -> u64 {
        ordered_key(&value, u64::MAX)
    }

    fn value(&self, primitive: Primitive) -> Value {
        from_ordered_key(*self, primitive)
    }

    #[inline]
    fn is_nan(&self, primitive: Primitive) -> bool {
        *self == u64::MAX && primitive.is_float()
    }
}

impl Ordered for Value {
    fn load(column: &Column, _: Primitive) -> Vec<Value> {
        (0..column.len()).map(|row| column.value(row)).collect()
    }

    fn from_value(value: Value) -> Value {
        value
    }

    fn value(&self, _: Primitive) -> Value {
        self.clone()
    }

    fn is_nan(&self, _: Primitive) -> bool {
        false
    }
}
