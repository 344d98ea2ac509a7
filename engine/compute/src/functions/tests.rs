//! Properties that no recorded answer shows.

use super::*;
use crate::runtime::Random;
use crate::types::DataType::*;
use crate::types::IntervalUnit;

/// The column argument comes first unless the name starts with `~`.
fn bind_with(name: &str, column: &DataType, constant: Option<&(DataType, i64)>) -> Option<(Function, Vec<Argument>)> {
    let mut arguments = vec![Argument::column(column.clone())];
    arguments.extend(
        constant
            .map(|(of, number)| Argument::constant(of.clone(), Value::Int(*number).wrap_to(of.primitive().unwrap()))),
    );
    if name.starts_with('~') {
        arguments.reverse();
    }
    Some((bind(name.trim_start_matches('~'), &arguments, &Names(Environment::default())).ok()?, arguments))
}

struct Names(Environment);

impl Context for Names {
    fn environment(&self) -> &Environment {
        &self.0
    }

    fn data_type(&self, name: &str) -> Result<DataType> {
        crate::expr::resolve_type(&crate::sql::parse_type(name)?, &self.0)
    }
}

/// Sorted values of a type, bunched around some point so that ranges of every size and place come up.
fn sample(data_type: &DataType, random: &Random) -> Vec<Value> {
    let draw = || (random.next() as i64) >> (random.next() % 64);
    let (middle, shift) = (draw(), random.next() % 64);
    let near =
        |_| Value::Int(middle.wrapping_add(random.next() as i64 >> shift)).wrap_to(data_type.primitive().unwrap());
    let is_valid = |value: &Value| match data_type {
        Date32 => (-700_000..2_900_000).contains(&value.to::<i64>()),
        DateTime64 { .. } => value.to::<i64>().unsigned_abs() < 50_000_000_000_000,
        _ => true,
    };
    let mut values = Vec::from_iter((0..12).map(near).filter(is_valid));
    values.sort();
    values
}

/// The primary index skips granules on the strength of these claims.
#[test]
fn a_function_that_claims_to_be_monotonic_is() {
    let zone = Some("America/New_York".into());
    let columns = [
        UInt8,
        Int8,
        UInt32,
        Int32,
        UInt64,
        Int64,
        Float64,
        Decimal { precision: 18, scale: 2 },
        Date,
        Date32,
        DateTime(None),
        DateTime(zone.clone()),
        DateTime64 { scale: 3, zone },
    ];
    let constants = [
        (UInt8, 3),
        (UInt8, 200),
        (Int8, -1),
        (UInt32, 4_000_000_000),
        (Float64, -2),
        (Interval(IntervalUnit::Hour), 5),
        (Interval(IntervalUnit::Day), 2),
        (Interval(IntervalUnit::Month), 7),
    ];
    let names =
        list().into_iter().map(|listing| listing.name).chain(["~plus", "~minus", "~multiply", "~divide", "~intDiv"]);
    let (random, mut checked, mut broken) = (Random::seeded(1), 0, Vec::new());
    for name in names {
        for (column, constant) in
            columns.iter().flat_map(|of| constants.iter().map(Some).chain([None]).map(move |constant| (of, constant)))
        {
            let Some((function, arguments)) = bind_with(name, column, constant) else { continue };
            for _ in 0..40 {
                let values = sample(column, &random);
                let Some(order) = values.first().and_then(|low| function.monotonicity(Some(low), values.last())) else {
                    continue;
                };
                let as_column = |argument: &Argument| match &argument.constant {
                    Some(value) => Column::constant(&argument.data_type, value, values.len()),
                    None => Column::from_values(column, &values),
                };
                let Ok(results) = function.call(&Vec::from_iter(arguments.iter().map(as_column)), values.len()) else {
                    continue;
                };
                let holds = (1..values.len()).all(|row| {
                    let step = results.value(row).cmp(&results.value(row - 1));
                    if step.is_eq() {
                        !order.is_strict || values[row] == values[row - 1]
                    } else {
                        step.is_gt() == order.is_increasing
                    }
                });
                checked += 1;
                if !holds {
                    broken.push(format!(
                        "{name}({column}, {constant:?}) from {:?} to {:?}",
                        values[0],
                        values[values.len() - 1]
                    ));
                    break;
                }
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    assert!(checked > 10_000, "only {checked} claims were checked");
}
