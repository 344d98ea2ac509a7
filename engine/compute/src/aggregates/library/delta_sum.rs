use super::prelude::*;
use crate::with_primitive;

pub const DELTA_SUM: Family = Family {
    names: "deltaSum deltaSumTimestamp",
    bind,
    about: "Keeps the sum of the rises, and the first and last values, so that a merge can add the rise between \
        two states.",
};

struct DeltaSum {
    value_type: DataType,
    /// With times, states are joined in the order of their times rather than of their arrival.
    time_type: Option<DataType>,
}

/// A stretch of rows. Each end is a value and its time.
#[derive(Clone)]
struct Stretch {
    rises: Value,
    first: [Value; 2],
    last: [Value; 2],
}

fn bind(call: &Call) -> Result<Bound> {
    call.no_parameters()?;
    let arguments: &[DataType] = if call.name == "deltaSum" { call.exactly::<1>()? } else { call.exactly::<2>()? };
    let (value, is_plain) = (&arguments[0], |of: &DataType| of.is_integer() || of.is_float());
    call.require(value, is_plain(value) && (is_narrow(value) || arguments.len() == 1), "an integer or a float")?;
    if let Some(time) = arguments.get(1) {
        let is_time = matches!(time.plain(), DataType::Date | DataType::DateTime(_));
        call.require(
            time,
            is_time || (is_plain(time) && is_narrow(time)),
            "a Date, a DateTime or a number as the time",
        )?;
    }
    let value_type = DataType::from(primitive_of(&arguments[0]));
    call.bound(DeltaSum { value_type: value_type.clone(), time_type: arguments.get(1).cloned() }, value_type)
}

impl DeltaSum {
    fn join(&self, earlier: &Stretch, later: &Stretch) -> Stretch {
        let (from, to) = (&earlier.last[0], &later.first[0]);
        let rise = match (from, to) {
            (Value::Float(from), Value::Float(to)) => Value::Float((to - from).max(0.0)),
            (Value::UInt(from), Value::UInt(to)) => Value::UInt(to.saturating_sub(*from)),
            (Value::Int(from), Value::Int(to)) => Value::UInt(to.max(from).abs_diff(*from)),
            _ if from < to => to.to::<crate::types::U256>().wrapping_sub(from.to()).to_value(),
            _ => Value::Null,
        };
        let rises = with_primitive!(primitive_of(&self.value_type), T => {
            earlier.rises.to::<T>().wrapping_sum(rise.to::<T>().wrapping_sum(later.rises.to())).to_value()
        });
        Stretch { rises, first: earlier.first.clone(), last: later.last.clone() }
    }

    /// The fields of the bytes, but for the flag at their end.
    fn fields<'a>(&'a self, stretch: &'a mut Stretch) -> Vec<(&'static str, &'a mut Value, &'a DataType)> {
        let (Stretch { rises, first: [first, start], last: [last, end] }, of) = (stretch, &self.value_type);
        match &self.time_type {
            None => vec![("rises", rises, of), ("first", first, of), ("last", last, of)],
            Some(time) => {
                vec![
                    ("rises", rises, of),
                    ("first", first, of),
                    ("from", start, time),
                    ("last", last, of),
                    ("to", end, time),
                ]
            }
        }
    }
}

impl Aggregate for DeltaSum {
    type State = Option<Stretch>;

    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        feed(states, grouping, 0..grouping.rows(), |state, row| {
            let end = [arguments[0].value(row), arguments.get(1).map_or(Value::Null, |times| times.value(row))];
            let single = Stretch { rises: Value::Null, first: end.clone(), last: end };
            *state = Some(state.as_ref().map_or_else(|| single.clone(), |earlier| self.join(earlier, &single)));
        });
        Ok(())
    }

    fn merge(&self, state: &mut Self::State, other: &Self::State) {
        let (Some(own), Some(other)) = (&*state, other) else { return *state = state.take().or(other.clone()) };
        let precedes = |left: &Stretch, right: &Stretch| {
            let lasts_a_while = left.first[1] < left.last[1] || right.first[1] < right.last[1];
            left.last[1] < right.first[1] || (left.last[1] == right.first[1] && lasts_a_while)
        };
        // ClickHouse drops a stretch that starts on the very value on which the one before it ends.
        if self.time_type.is_none() && own.last[0] == other.first[0] {
            return;
        }
        *state = Some(if self.time_type.is_none() || precedes(own, other) {
            self.join(own, other)
        } else if precedes(other, own) {
            self.join(other, own)
        } else if own.first[0] < other.first[0] {
            // Of two stretches that overlap in time, ClickHouse keeps the higher values.
            let with_time = |value: &[Value; 2], time: &[Value; 2]| [value[0].clone(), time[1].clone()];
            Stretch {
                first: with_time(&other.first, &own.first),
                last: with_time(&other.last, &own.last),
                ..own.clone()
            }
        } else {
            own.clone()
        });
    }

    fn finalize(&self, state: &Self::State) -> Result<Value> {
        Ok(state.as_ref().map_or(Value::Null, |stretch| stretch.rises.clone()))
    }

    fn write(&self, state: &Self::State, out: &mut StateWriter) {
        let mut stretch = state.clone().unwrap_or(EMPTY);
        self.fields(&mut stretch).into_iter().for_each(|(label, value, of)| write_field(label, value, of, out));
        out.flag("has seen a row", state.is_some());
    }

    fn read(&self, input: &mut &[u8]) -> Result<Self::State> {
        let mut stretch = EMPTY;
        for (_, value, of) in self.fields(&mut stretch) {
            *value = read_value(of, input)?;
        }
        Ok((read_number::<u8>(input)? != 0).then_some(stretch))
    }

    fn chips(&self, state: &Self::State) -> Vec<Chip> {
        let mut stretch = state.clone().unwrap_or(EMPTY);
        let fields = self.fields(&mut stretch).into_iter();
        fields.map(|(label, value, of)| chip(label, show(value, of), Combines::Otherwise)).collect()
    }
}

const EMPTY: Stretch =
    Stretch { rises: Value::Null, first: [Value::Null, Value::Null], last: [Value::Null, Value::Null] };
