use super::prelude::*;
use crate::aggregates::support::numbers::sum_type;
use crate::aggregates::support::show::{list_chip, list_picture};
use crate::types::I256;

pub const MOVING_SUM: Family =
    Family { names: "groupArrayMovingSum groupArrayMovingAvg", bind, about: "Keeps the running total after each row." };

struct MovingSum {
    sum_type: DataType,
    /// Without one, the window is all the rows.
    window: Option<u64>,
    is_mean: bool,
}

fn bind(call: &Call) -> Result<Bound> {
    call.at_most_parameters(1)?;
    let ([argument], is_mean) = (call.exactly()?, call.name.ends_with("Avg"));
    call.require(argument, argument.is_number(), "a number")?;
    let sum_type = if is_mean && !argument.is_decimal() { DataType::Float64 } else { sum_type(argument) };
    let result = DataType::array(sum_type.clone());
    call.bound(MovingSum { sum_type, window: call.positive_parameter(0)?, is_mean }, result)
}

impl MovingSum {
    fn combine(
        &self,
        left: &Value,
        right: &Value,
        floats: fn(f64, f64) -> f64,
        integers: fn(I256, I256) -> I256,
    ) -> Value {
        match primitive_of(&self.sum_type) {
            Primitive::F64 => Value::Float(floats(left.to(), right.to())),
            Primitive::U64 => Value::UInt(integers(left.to(), right.to()).as_u64()),
            Primitive::I64 => Value::Int(integers(left.to(), right.to()).as_i64()),
            primitive => wrap(&integers(left.to(), right.to()).to_value(), primitive),
        }
    }

    fn extend(&self, totals: &mut Rc<Vec<Value>>, later: &[Value]) {
        let before = totals.last().cloned().unwrap_or(Value::Null);
        let total = |later| self.combine(&before, later, |left, right| left + right, I256::wrapping_add);
        Rc::make_mut(totals).extend(later.iter().map(total));
    }

    fn texts<'a>(&'a self, totals: &'a [Value]) -> impl ExactSizeIterator<Item = String> {
        totals.iter().map(|total| show(total, &self.sum_type))
    }
}

impl Aggregate for MovingSum {
    type State = Rc<Vec<Value>>;

    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        feed(states, grouping, 0..grouping.rows(), |totals, row| self.extend(totals, &[arguments[0].value(row)]));
        Ok(())
    }

    fn merge(&self, totals: &mut Self::State, other: &Self::State) {
        self.extend(totals, other);
    }

    fn finalize(&self, totals: &Self::State) -> Result<Value> {
        let window = self.window.unwrap_or(totals.len() as u64);
        let result = |(total, row): (&Value, u64)| {
            let before = row.checked_sub(window).map_or(&Value::Null, |row| &totals[row as usize]);
            let sum = self.combine(total, before, |left, right| left - right, I256::wrapping_sub);
            match self.is_mean {
                true => self.combine(&sum, &Value::UInt(window), |left, right| left / right, I256::wrapping_div),
                false => sum,
            }
        };
        Ok(Value::Array(totals.iter().zip(0..).map(result).collect()))
    }

    fn write(&self, totals: &Self::State, out: &mut StateWriter) {
        out.varint("rows", totals.len() as u64);
        totals.iter().for_each(|total| write_field("running total", total, &self.sum_type, out));
    }

    fn read(&self, input: &mut &[u8]) -> Result<Self::State> {
        read_list(input, |input| read_value(&self.sum_type, input)).map(Rc::new)
    }

    fn chips(&self, totals: &Self::State) -> Vec<Chip> {
        vec![list_chip(&mut self.texts(totals), Combines::Otherwise)]
    }

    fn picture(&self, totals: &Self::State) -> Picture {
        list_picture(&mut self.texts(totals))
    }

    fn heap_bytes(&self, totals: &Self::State) -> usize {
        size_of_val(totals.as_slice())
    }
}
