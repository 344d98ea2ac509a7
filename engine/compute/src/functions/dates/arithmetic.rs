//! Moving a date or a time, and the distance between two.

use super::{Clock, NANOSECONDS, scale_of, unit_at};
use crate::error::Result;
use crate::functions::Monotonicity;
use crate::functions::arithmetic::primitive_of;
use crate::functions::binding::{Call, Definition, Kernel, Operand, apply, define, zip_numbers};
use crate::functions::cast::{convert, fits};
use crate::types::IntervalUnit::{self, *};
use crate::types::time::{Civil, DAY, monday_of};
use crate::types::{Column, DataType, Value};

pub(super) const FUNCTIONS: &[Definition] = &[
    define(
        "addNanoseconds addMicroseconds addMilliseconds addSeconds addMinutes addHours addDays addWeeks addMonths
        addQuarters addYears subtractNanoseconds subtractMicroseconds subtractMilliseconds subtractSeconds subtractMinutes
        subtractHours subtractDays subtractWeeks subtractMonths subtractQuarters subtractYears",
        "xn|S",
        |call| {
            let unit = call.name.trim_start_matches(char::is_lowercase).trim_end_matches('s');
            let DataType::Interval(unit) = call.context.data_type(&format!("Interval{unit}"))? else { return Err(call.illegal()) };
            call.require(call.count() == 2 || !call.type_of(0).is_date())?;
            shift(call, unit, call.name.starts_with("subtract"))
        },
    ),
    define("addDate subDate addTupleOfIntervals subtractTupleOfIntervals", "xx", |call| {
        call.require(matches!(call.type_of(1), DataType::Interval(_) | DataType::Tuple(_)))?;
        operator(call, call.name.starts_with("sub"))
    }),
    define("dateDiff age", "Sdd|S", |call| Ok(difference(call, unit_at(call, 0)?, 1)?.skipping(1))),
    define("timeDiff", "dd", |call| difference(call, Second, 0)),
];

/// `+` and `-` where an operand is a date, a time or an interval.
pub fn operator(call: &Call, is_minus: bool) -> Result<Kernel> {
    use DataType::*;
    let (left, right) = (call.type_of(0), call.type_of(1));
    let name = if is_minus { "minus" } else { "plus" };
    match (left, right) {
        (Interval(first), Interval(second)) if first == second => {
            Ok(call.after_casts(vec![Int64; 2], &|call| call.forward(name, &[0, 1]))?.retyped(left.clone()))
        }
        (Interval(_) | Tuple(_), Interval(_)) => call.composed(move |operands, environment| {
            let mut all =
                if let Tuple(_) = operands[0].data_type { operands[0].elements() } else { vec![operands[0].clone()] };
            all.push(if is_minus { apply("negate", &operands[1..], environment)? } else { operands[1].clone() });
            Ok(Operand::tuple(all, operands[0].column.len()))
        }),
        (_, Interval(unit)) => shift(call, *unit, is_minus),
        (_, Tuple(tuple)) if left.is_date_or_time() && tuple.types.iter().all(|of| matches!(of, Interval(_))) => call
            .composed(move |operands, environment| {
                let mut intervals = operands[1].elements().into_iter();
                intervals.try_fold(operands[0].clone(), |time, interval| apply(name, &[time, interval], environment))
            }),
        _ if left.is_date_or_time() && (right.is_integer() || right.is_float()) => {
            shift(call, if left.is_date() { Day } else { Second }, is_minus)
        }
        (Date, Date) | (DateTime(_), DateTime(_)) if is_minus => {
            Kernel::new(Int32, |columns, _| Ok(zip_numbers(&columns[0], &columns[1], i32::wrapping_sub)))?.infallible()
        }
        (DateTime64 { .. } | DateTime(_), DateTime64 { .. } | DateTime(_)) if is_minus => {
            let seconds = Decimal { precision: 18, scale: left.scale().max(right.scale()) };
            call.after_casts(vec![seconds; 2], &|call| call.forward(name, &[0, 1]))
        }
        _ if !is_minus && !left.is_date_or_time() && (right.is_date_or_time() || right.is_string()) => {
            call.forward(name, &[1, 0])
        }
        _ => Err(call.illegal()),
    }
}

/// Adds to a stored value whose type is fine enough for the unit.
pub(super) fn add_to(clock: &Clock, stored: i64, count: i64, unit: IntervalUnit) -> i64 {
    let move_day = |day: i64| match unit {
        Day | Week => day.wrapping_add(count.wrapping_mul(unit.length() / Day.length())),
        _ => Civil::from_days(day).add_months(count.saturating_mul(unit.length())).days(),
    };
    // Adding months stops at 1970 in the types that start there, whereas adding anything else wraps.
    let least = if unit.counts_months() && matches!(clock.data_type, DataType::Date | DataType::DateTime(_)) {
        0
    } else {
        i64::MIN
    };
    if clock.data_type.is_date() {
        move_day(stored).max(least)
    } else if unit >= Day {
        let local = move_day(clock.day(stored)).wrapping_mul(DAY).wrapping_add(clock.local(stored).rem_euclid(DAY));
        clock
            .zone
            .instant(local)
            .max(least)
            .wrapping_mul(clock.per_second)
            .wrapping_add(stored.rem_euclid(clock.per_second))
    } else {
        stored.wrapping_add(count.wrapping_mul(unit.length() / (NANOSECONDS / clock.per_second)))
    }
}

/// Moves the first argument by as many units as the second says.
fn shift(call: &Call, unit: IntervalUnit, is_backwards: bool) -> Result<Kernel> {
    let (source, zone) = (call.type_of(0), call.zone_name(2, 0)?);
    let result = match source {
        DataType::Date | DataType::Date32 if unit >= Day => source.clone(),
        DataType::Date | DataType::Date32 if unit < Second => return Err(call.illegal()),
        DataType::Date | DataType::DateTime(_) if unit >= Second => DataType::DateTime(zone),
        DataType::Date32 | DataType::String => DataType::DateTime64 { scale: scale_of(unit).max(3), zone },
        DataType::DateTime(_) | DataType::DateTime64 { .. } => {
            DataType::DateTime64 { scale: scale_of(unit).max(source.scale()), zone }
        }
        _ => return Err(call.illegal()),
    };
    if result != *source {
        let mut types = call.types();
        types[0] = result;
        return call.after_conversions(types, &|call| shift(call, unit, is_backwards));
    }
    let (clock, primitive, sign) = (Clock::new(call, 0, 2)?, primitive_of(source), if is_backwards { -1 } else { 1 });
    let is_uniform = !unit.counts_months() && (unit < Day || source.is_date() || clock.zone.is_utc());
    let step =
        if source.is_date() { unit.length() / Day.length() } else { unit.length() / (NANOSECONDS / clock.per_second) }
            * sign;
    let (reader, count) = (clock.clone(), call.integer(1).filter(|_| call.constant(0).is_none()));
    let kernel = Kernel::new(result, move |columns, _| {
        let moved = match primitive.bytes() {
            ..=4 if is_uniform => zip_numbers(&columns[0], &columns[1].numbers::<i64>().into(), |at: u32, count| {
                at.wrapping_add(count.wrapping_mul(step as u32))
            }),
            _ => zip_numbers(&columns[0], &columns[1], |at: i64, count| {
                add_to(&clock, at, count.wrapping_mul(sign), unit)
            }),
        };
        Ok(convert(&moved, primitive))
    });
    let is_steady = is_uniform || reader.data_type.is_date();
    let order = move |low: Option<&Value>, high: Option<&Value>| {
        let count = count.filter(|count| is_steady && count.unsigned_abs() < 1 << 20)? * sign;
        let stays = |end: Option<&Value>| {
            end.is_some_and(|end| fits(&Value::Int(add_to(&reader, end.to(), count, unit)), primitive))
        };
        (primitive.is_signed() || stays(if count < 0 { low } else { high })).then_some(Monotonicity::RISING)
    };
    kernel?.ordered_where(order).infallible()
}

/// `dateDiff` counts the boundaries that are crossed, and `age` the whole units that pass.
fn difference(call: &Call, unit: IntervalUnit, first: usize) -> Result<Kernel> {
    let clocks = [Clock::new(call, first, first + 2)?, Clock::new(call, first + 1, first + 2)?];
    let is_age = call.name == "age";
    let kernel = Kernel::new(DataType::Int64, move |columns, _| {
        let (starts, ends) = (columns[0].numbers::<i64>(), columns[1].numbers::<i64>());
        let between = |(&start, &end)| {
            let crossed = boundaries(&clocks[1], end, unit).wrapping_sub(boundaries(&clocks[0], start, unit));
            if is_age { crossed.wrapping_add(incomplete_unit(&clocks, [start, end], unit)) } else { crossed }
        };
        Ok(starts.iter().zip(&*ends).map(between).collect::<Column>())
    });
    kernel?.infallible()
}

fn boundaries(clock: &Clock, at: i64, unit: IntervalUnit) -> i64 {
    match unit {
        Month | Quarter | Year => Civil::from_days(clock.day(at)).months() / unit.length(),
        Week => monday_of(clock.day(at)).div_euclid(7),
        Day => clock.day(at),
        // ClickHouse counts hours from the zone's own start of 1970, even if the two times are in different zones.
        Hour => clock.seconds(at).wrapping_sub(clock.zone.offset(0)).div_euclid(3600),
        Minute => clock.seconds(at).div_euclid(60),
        Second => clock.seconds(at),
        _ => {
            ((i128::from(clock.seconds(at)) * i128::from(NANOSECONDS) + i128::from(clock.nanoseconds(at)))
                / i128::from(unit.length())) as i64
        }
    }
}

/// How far into its year, month or other unit a moment lies on the wall clock, in nanoseconds.
fn progress(clock: &Clock, at: i64, unit: IntervalUnit) -> i64 {
    let (day, date) = (clock.day(at), Civil::from_days(clock.day(at)));
    let days = match unit {
        // A month of 32 days keeps the order of moments and makes every month equally long.
        Month | Quarter | Year => date.months().rem_euclid(unit.length()) * 32 + date.day,
        Week => day - monday_of(day),
        _ => 0,
    };
    let nanoseconds = (days * DAY + clock.local(at).rem_euclid(DAY)) * NANOSECONDS + clock.nanoseconds(at);
    if unit >= Day { nanoseconds } else { nanoseconds % unit.length() }
}

/// -1, 0 or 1: what takes the last, incomplete unit out of the boundaries that were crossed.
fn incomplete_unit(clocks: &[Clock; 2], ends: [i64; 2], unit: IntervalUnit) -> i64 {
    let [start, end] = [0, 1].map(|side| (clocks[side].seconds(ends[side]), clocks[side].nanoseconds(ends[side])));
    let [from, to] = [0, 1].map(|side| progress(&clocks[side], ends[side], unit));
    if start <= end { -i64::from(from > to) } else { i64::from(to > from) }
}
