use super::prelude::*;
use super::sum::Sum;

pub const WEIGHTED_MEAN: Family =
    Family { names: "avgWeighted", bind, about: "Keeps the sum of value × weight, and the sum of the weights." };

/// ClickHouse computes in the 64-bit type of the weight, so whole weights cut the fraction off every value.
struct WeightedMean<T> {
    sum: Sum<T>,
    multiply: fn(T, T) -> T,
}

fn bind(call: &Call) -> Result<Bound> {
    call.no_parameters()?;
    let [_, weight] = call.exactly()?;
    for argument in call.arguments {
        call.require(argument, argument.is_integer() || argument.is_float(), "integers or floats")?;
    }
    if weight.is_float() || !is_narrow(weight) {
        let sum = Sum::<f64>::new(&DataType::Float64);
        return call.bound(WeightedMean { sum, multiply: std::ops::Mul::mul }, DataType::Float64);
    }
    let sum = Sum::<i64>::new(&Primitive::integer(8, primitive_of(weight).is_signed()).into());
    call.bound(WeightedMean { sum, multiply: i64::wrapping_mul }, DataType::Float64)
}

impl<T: Native> Aggregate for WeightedMean<T> {
    type State = [T; 2];

    fn add(&self, states: &mut [[T; 2]], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let (values, weights) = (arguments[0].numbers::<T>(), arguments[1].numbers::<T>());
        feed(states, grouping, values.iter().zip(&*weights), |sums, (&value, &weight)| {
            self.merge(sums, &[(self.multiply)(value, weight), weight]);
        });
        Ok(())
    }

    fn merge(&self, sums: &mut [T; 2], other: &[T; 2]) {
        *sums = [sums[0].wrapping_sum(other[0]), sums[1].wrapping_sum(other[1])];
    }

    fn finalize(&self, sums: &[T; 2]) -> Result<Value> {
        let [products, weights] = sums.map(|sum| self.sum.value(sum).to::<f64>());
        Ok(Value::Float(products / weights))
    }

    fn write(&self, &[products, weights]: &[T; 2], out: &mut StateWriter) {
        write_field("sum of value × weight", &self.sum.value(products), &self.sum.sum_type, out);
        match self.sum.value(weights) {
            Value::UInt(weights) => out.varint("sum of weights", weights),
            weights => write_field("sum of weights", &weights, &self.sum.sum_type, out),
        }
    }

    fn read(&self, input: &mut &[u8]) -> Result<[T; 2]> {
        let (products, is_unsigned) = (read_number(input)?, self.sum.sum_type == DataType::UInt64);
        Ok([products, if is_unsigned { T::from_u64(read_varint(input)?) } else { read_number(input)? }])
    }

    fn chips(&self, sums: &[T; 2]) -> Vec<Chip> {
        let [products, weights] = sums.map(|sum| show(&self.sum.value(sum), &self.sum.sum_type));
        vec![chip("Σx·w", products, Combines::Sum), chip("Σw", weights, Combines::Sum)]
    }
}
