use std::marker::PhantomData;

use super::prelude::*;
use crate::aggregates::support::numbers::sum_type;

pub const SUM: Family = Family { names: "~sum sumWithOverflow", bind, about: "Keeps the sum." };

/// Adds in `T`, which is at least as wide as the result. Integers wrap, so narrowing at the end loses nothing.
pub struct Sum<T> {
    pub sum_type: DataType,
    adds_in: PhantomData<T>,
}

/// Runs `$body` with `$T` standing for the number that a sum of `$sum_type` is added in.
macro_rules! with_accumulator {
    ($sum_type:expr, $T:ident => $body:expr) => {
        $crate::with_primitive!(@ $crate::aggregates::library::sum::accumulator($sum_type), $T, $body,
            [unreachable!("there are no other accumulators")], U64 u64, I128 i128, I256 $crate::types::I256, F64 f64)
    };
}
pub(super) use with_accumulator;

pub fn accumulator(sum_type: &DataType) -> Primitive {
    match primitive_of(sum_type) {
        float if float.is_float() => Primitive::F64,
        integer if integer.is_narrow() => Primitive::U64,
        integer => Primitive::integer(integer.bytes(), true),
    }
}

pub fn is_summable(data_type: &DataType) -> bool {
    data_type.is_number() || matches!(data_type.plain(), DataType::Enum(_) | DataType::Interval(_))
}

fn bind(call: &Call) -> Result<Bound> {
    let argument = call.unary()?;
    call.require(argument, is_summable(argument), "a number")?;
    let primitive = primitive_of(argument);
    let result_type = match argument.plain() {
        _ if call.name == "sum" => sum_type(argument),
        &DataType::Decimal { scale, .. } => {
            DataType::Decimal { precision: [9, 18, 38, 76][primitive.bytes().ilog2() as usize - 2], scale }
        }
        interval @ DataType::Interval(_) => interval.clone(),
        _ => primitive.into(),
    };
    if result_type == DataType::Float32 {
        return call.bound(Sum::<f32>::new(&result_type), result_type);
    }
    with_accumulator!(&result_type, T => call.bound(Sum::<T>::new(&result_type), result_type))
}

impl<T: Native> Sum<T> {
    pub fn new(sum_type: &DataType) -> Self {
        Self { sum_type: sum_type.clone(), adds_in: PhantomData }
    }

    /// ClickHouse adds a block in interleaved lanes, which decides the last digits of a sum of floats.
    pub fn add_block(&self, sum: &mut T, values: &[T]) {
        let mut lanes = [T::default(); 32];
        let lanes = &mut lanes[..128 / size_of::<T>()];
        let rounds = values.chunks_exact(lanes.len());
        let rest = rounds.remainder().iter().fold(T::default(), |sum, &value| sum.wrapping_sum(value));
        for round in rounds {
            lanes.iter_mut().zip(round).for_each(|(lane, &value)| *lane = lane.wrapping_sum(value));
        }
        *sum = lanes.iter().fold(*sum, |sum, &lane| sum.wrapping_sum(lane)).wrapping_sum(rest);
    }

    pub fn value(&self, sum: T) -> Value {
        wrap(&sum.to_value(), primitive_of(&self.sum_type))
    }
}

impl<T: Native> Aggregate for Sum<T> {
    type State = T;

    fn add(&self, sums: &mut [T], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let values = arguments[0].numbers::<T>();
        match grouping {
            Grouping::Each(_) => feed(sums, grouping, &*values, |sum, value| self.merge(sum, value)),
            Grouping::All { group, .. } => self.add_block(&mut sums[group as usize], &values),
        }
        Ok(())
    }

    fn add_masked(&self, sum: &mut T, arguments: &[Column], keep: &[u8]) -> bool {
        let mut values = arguments[0].numbers::<T>().into_vec();
        values.iter_mut().zip(keep).for_each(|(value, &keep)| *value = if keep == 0 { T::default() } else { *value });
        self.add_block(sum, &values);
        true
    }

    fn merge(&self, sum: &mut T, other: &T) {
        *sum = sum.wrapping_sum(*other);
    }

    fn finalize(&self, sum: &T) -> Result<Value> {
        Ok(self.value(*sum))
    }

    fn finalize_all(&self, sums: &[T]) -> Option<Result<Column>> {
        Some(Ok(Column::Numbers(T::wrap(sums.to_vec().into()).convert_to(primitive_of(&self.sum_type)))))
    }

    fn write(&self, sum: &T, out: &mut StateWriter) {
        write_field("sum", &self.value(*sum), &self.sum_type, out);
    }

    fn read(&self, input: &mut &[u8]) -> Result<T> {
        Ok(read_value(&self.sum_type, input)?.to())
    }

    fn chips(&self, sum: &T) -> Vec<Chip> {
        vec![chip("sum", show(&self.value(*sum), &self.sum_type), Combines::Sum)]
    }
}
