//! Rounding a date or a time down to the start of a period.

use super::arithmetic::add_to;
use super::parts::{first_week, start_of_week, year_and_week};
use super::{Clock, NANOSECONDS, scale_of, unit_at};
use crate::bail;
use crate::error::Result;
use crate::functions::Monotonicity;
use crate::functions::arithmetic::Divider;
use crate::functions::binding::{Call, Definition, Kernel, Operand, Rows, apply, define, map_numbers};
use crate::runtime::memory;
use crate::types::IntervalUnit::{self, *};
use crate::types::time::{Civil, DAY, Zone};
use crate::types::{Column, DataType, Value};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("toStartOfYear", "d|S", |call| start_of(call, 1, Year)),
    define("toStartOfQuarter", "d|S", |call| start_of(call, 1, Quarter)),
    define("toStartOfMonth", "d|S", |call| start_of(call, 1, Month)),
    define("toMonday", "d|S", |call| start_of(call, 1, Week)),
    define("toStartOfDay", "d|S", |call| start_of(call, 1, Day)),
    define("toStartOfHour", "d|S", |call| start_of(call, 1, Hour)),
    define("timeSlot", "d|S", |call| start_of(call, 30, Minute)),
    define("toStartOfFifteenMinutes", "d|S", |call| start_of(call, 15, Minute)),
    define("toStartOfTenMinutes", "d|S", |call| start_of(call, 10, Minute)),
    define("toStartOfFiveMinutes", "d|S", |call| start_of(call, 5, Minute)),
    define("toStartOfMinute", "d|S", |call| start_of(call, 1, Minute)),
    define("toStartOfSecond", "d|S", |call| start_of_tick(call, Second)),
    define("toStartOfMillisecond", "d|S", |call| start_of_tick(call, Millisecond)),
    define("toStartOfMicrosecond", "d|S", |call| start_of_tick(call, Microsecond)),
    define("toStartOfNanosecond", "d|S", |call| start_of_tick(call, Nanosecond)),
    define("toStartOfISOYear", "d|S", |call| to_date(call, 1, |day, _| first_week(year_and_week(day, 3).0, 3))),
    define("toLastDayOfMonth", "d|S", |call| {
        to_date(call, 1, |day, _| day - Civil::from_days(day).day + Civil::from_days(day).days_in_month())
    }),
    define("toStartOfWeek", "d|IS", |call| to_date(call, 2, start_of_week)),
    define("toLastDayOfWeek", "d|IS", |call| to_date(call, 2, |day, mode| start_of_week(day, mode) + 6)),
    define("toStartOfInterval", "dX|XS", to_start_of_interval),
    define("dateTrunc", "Sd|S", date_trunc),
    define("tumble tumbleStart tumbleEnd", "x|XS", tumble),
    define("hop hopStart hopEnd", "dXX|S", hop),
    define("timeSlots", "di|i", time_slots),
    define("toTimeWithFixedDate", "d|S", |call| {
        call.require(!call.type_of(0).is_date())?;
        let result = DataType::DateTime(call.zone_name(1, 0)?);
        Clock::new(call, 0, 1)?.per_value(result, |clock, at| clock.zone.instant(DAY + clock.local(at).rem_euclid(DAY)))
    }),
];

fn to_date(call: &Call, zone_at: usize, function: fn(i64, i64) -> i64) -> Result<Kernel> {
    call.require(call.count() <= zone_at || !call.type_of(0).is_date())?;
    let mode = call.integer(1).unwrap_or(0) & 255;
    Ok(Clock::new(call, 0, zone_at)?
        .per_day(DataType::Date, move |day| function(day, mode))?
        .ordered(Monotonicity::RISING))
}

fn start_of(call: &Call, count: i64, unit: IntervalUnit) -> Result<Kernel> {
    call.require(call.count() == 1 || unit < Week || !call.type_of(0).is_date())?;
    let result = if unit >= Week { DataType::Date } else { DataType::DateTime(call.zone_name(1, 0)?) };
    floor(call, Clock::new(call, 0, 1)?, count, unit, result)
}

fn start_of_tick(call: &Call, unit: IntervalUnit) -> Result<Kernel> {
    call.require(matches!(call.type_of(0), DataType::DateTime64 { .. }))?;
    let result =
        DataType::DateTime64 { scale: call.type_of(0).scale().max(scale_of(unit)), zone: call.zone_name(1, 0)? };
    floor(call, Clock::new(call, 0, 1)?, 1, unit, result)
}

/// Rounds the first argument down to `count` units.
fn floor(call: &Call, clock: Clock, count: i64, unit: IntervalUnit, result: DataType) -> Result<Kernel> {
    call.require(unit >= Day || !clock.data_type.is_date())?;
    call.require(unit >= Second || matches!(clock.data_type, DataType::DateTime64 { .. }))?;
    let (per_second, zone, is_date) = (10_i64.pow(result.scale().into()), clock.zone.clone(), result.is_date());
    let seconds = (unit.length() / NANOSECONDS).saturating_mul(count);
    let is_unsigned =
        matches!(clock.data_type, DataType::DateTime(_) | DataType::Date) && call.name != "toStartOfInterval";
    let kernel = match unit {
        Nanosecond | Microsecond | Millisecond => {
            let step = (unit.length() / (NANOSECONDS / per_second)).saturating_mul(count);
            let factor = (per_second / clock.per_second, clock.per_second / per_second);
            let rescale = move |ticks: i64| {
                if factor.0 > 0 { ticks.saturating_mul(factor.0) } else { ticks.div_euclid(factor.1) }
            };
            clock.per_value(result, move |_, ticks| round_down(rescale(ticks), step))?
        }
        Second | Minute | Hour => {
            let is_plain = matches!((&clock.data_type, &result), (DataType::DateTime(_), DataType::DateTime(_)));
            match u32::try_from(seconds).map(Divider::new) {
                Ok(divider) if is_plain && (unit < Hour || zone.is_utc() && DAY % seconds == 0) => {
                    Kernel::new(result, move |columns, _| {
                        Ok(map_numbers(&columns[0], |at: u32| at - divider.remainder(at)))
                    })?
                    .infallible()?
                }
                _ => clock.per_value(result, move |clock, at| {
                    floor_seconds(&clock.zone, clock.seconds(at), seconds, unit).wrapping_mul(per_second)
                })?,
            }
        }
        _ => clock.per_day(result, move |day| {
            let day = floor_day(day, count, unit);
            match (is_date, is_unsigned) {
                (true, _) => day,
                (_, true) => zone.start_of_day_since_1970(day),
                _ => zone.start_of_day(day).saturating_mul(per_second),
            }
        })?,
    };
    Ok(kernel.ordered(Monotonicity::RISING))
}

fn round_down(number: i64, step: i64) -> i64 {
    number.saturating_sub(number.rem_euclid(step))
}

/// Hours count from local midnight, and smaller units from 1970.
fn floor_seconds(zone: &Zone, instant: i64, step: i64, unit: IntervalUnit) -> i64 {
    let local = zone.local(instant);
    let past = local.rem_euclid(DAY) % step;
    match unit {
        Hour if step == 3600 => instant.wrapping_sub(past),
        Hour => zone.instant(local.wrapping_sub(past)),
        _ => round_down(instant, step),
    }
}

fn floor_day(day: i64, count: i64, unit: IntervalUnit) -> i64 {
    // Weeks count from Monday 1970-01-05, months from 1900, and years from 0.
    const MONTHS_TO_1900: i64 = 1900 * 12;
    let (months, step) = (Civil::from_days(day).months(), count.saturating_mul(unit.length()));
    match unit {
        Day => round_down(day, count),
        Week => round_down(day - 4, count.saturating_mul(7)).saturating_add(4),
        Year => Civil::from_months(round_down(months, step)).days(),
        _ => Civil::from_months(round_down(months - MONTHS_TO_1900, step).saturating_add(MONTHS_TO_1900)).days(),
    }
}

fn interval_at(call: &Call, at: usize) -> Result<(i64, IntervalUnit)> {
    let Some(DataType::Interval(unit)) = call.arguments.get(at).map(|argument| &argument.data_type) else {
        return Err(call.illegal());
    };
    match call.integer(at) {
        Some(count @ 1..) => Ok((count, *unit)),
        _ => bail!(ArgumentOutOfBound, "The interval given to {} must be positive", call.name),
    }
}

fn to_start_of_interval(call: &Call) -> Result<Kernel> {
    let ((count, unit), source) = (interval_at(call, 1)?, call.type_of(0));
    let has_origin = call.count() > 2 && !call.type_of(2).is_string();
    let zone_at = 2 + usize::from(has_origin);
    let (clock, zone) = (Clock::new(call, 0, zone_at)?, call.zone_name(zone_at, 0)?);
    let result = match source {
        DataType::Date | DataType::Date32 => source.clone(),

        DataType::DateTime(_) => DataType::DateTime(zone),

        _ => DataType::DateTime64 { scale: source.scale().max(scale_of(unit)), zone },
    };
    if !has_origin {
        return floor(call, clock, count, unit, result);
    }
    call.require(
        std::mem::discriminant(call.type_of(2)) == std::mem::discriminant(source) && (unit >= Day || !source.is_date()),
    )?;
    call.after_casts(
        vec![result.clone(), call.type_of(1).clone(), result.clone()]
            .into_iter()
            .chain(call.types().into_iter().skip(3))
            .collect(),
        &|call| {
            let (clock, origin) = (Clock::new(call, 0, 3)?, call.integer(2).unwrap_or(0));
            Kernel::per_row(result.clone(), move |row| {
                let at = row.integer(0);
                if at < origin {
                    bail!(BadArguments, "The origin given to toStartOfInterval must not be after the time");
                }
                // ClickHouse rounds the time that has passed as if it had passed since 1970.
                let passed = at.wrapping_sub(origin);
                let whole_days = if clock.data_type.is_date() { passed } else { passed / clock.per_second / DAY };
                let units = match unit {
                    Month | Quarter | Year => (Civil::from_days(whole_days).months() - 1970 * 12) / unit.length(),
                    Day | Week => whole_days / (unit.length() / Day.length()),
                    _ => {
                        (i128::from(passed) * i128::from(NANOSECONDS / clock.per_second) / i128::from(unit.length()))
                            as i64
                    }
                };
                Ok(Value::Int(add_to(&clock, origin, round_down(units, count), unit)))
            })
        },
    )
}

fn date_trunc(call: &Call) -> Result<Kernel> {
    let (unit, zone) = (unit_at(call, 0)?, call.zone_name(2, 1)?);
    let result = match (matches!(call.type_of(1), DataType::Date32 | DataType::DateTime64 { .. }), unit >= Week) {
        (false, true) => DataType::Date,
        (true, true) => DataType::Date32,
        (false, false) => DataType::DateTime(zone),
        (true, false) => DataType::DateTime64 { scale: scale_of(unit), zone },
    };
    Ok(floor(call, Clock::new(call, 1, 2)?, 1, unit, result)?.skipping(1))
}

fn tumble(call: &Call) -> Result<Kernel> {
    let name = call.name;
    if call.count() == 1 && name != "tumble" {
        call.require(matches!(call.type_of(0), DataType::Tuple(window) if window.types.len() == 2 && window.types[0].is_date_or_time()))?;
        return call
            .composed(move |operands, _| Ok(operands[0].elements().swap_remove(usize::from(name == "tumbleEnd"))));
    }
    call.require(matches!(call.type_of(0), DataType::DateTime(_)))?;
    let (count, unit) = interval_at(call, 1)?;
    call.composed(move |operands, environment| {
        let start = apply("toStartOfInterval", operands, environment)?;
        let start = if unit >= Week { start.cast(&DataType::Date, environment)? } else { start };
        // A window of days is always a multiple of 24 hours long.
        let seconds = Operand::constant(&DataType::Int64, &Value::Int(count.wrapping_mul(DAY)), start.column.len());
        let end =
            apply("plus", &[start.clone(), if unit == Day { seconds } else { operands[1].clone() }], environment)?;
        Ok(window_part(name, start, end))
    })
}

/// The window that ends where the time's step of `tumble` does.
fn hop(call: &Call) -> Result<Kernel> {
    let (name, (step, step_unit), (length, unit)) = (call.name, interval_at(call, 1)?, interval_at(call, 2)?);
    if step_unit != unit {
        bail!(IllegalColumn, "The two intervals given to {name} must have the same unit");
    } else if step > length {
        bail!(ArgumentOutOfBound, "The step given to {name} must not be longer than the window");
    }
    call.composed(move |operands, environment| {
        let end = apply("tumbleEnd", &[&operands[..2], &operands[3..]].concat(), environment)?;
        let start = apply("minus", &[end.clone(), operands[2].clone()], environment)?;
        Ok(window_part(name, start, end))
    })
}

fn window_part(name: &str, start: Operand, end: Operand) -> Operand {
    let rows = start.column.len();
    match name {
        "tumbleStart" | "hopStart" => start,
        "tumbleEnd" | "hopEnd" => end,
        _ => Operand::tuple(vec![start, end], rows),
    }
}

fn time_slots(call: &Call) -> Result<Kernel> {
    if let DataType::DateTime64 { .. } = call.type_of(0) {
        return Err(crate::error::Error::unsupported("timeSlots of a DateTime64"));
    }
    call.require(!call.type_of(0).is_date() && *call.type_of(1) == DataType::UInt32)?;
    call.require(
        call.types()[2..].iter().all(|of| of.primitive().is_some_and(|of| !of.is_signed() && of.is_narrow())),
    )?;
    Kernel::new(DataType::array(call.type_of(0).clone()), |columns, rows| {
        let (all, mut offsets, mut slots) = (Rows::new(columns), vec![0], Vec::new());
        for row in (0..rows).map(|index| all.at(index)) {
            let (start, step @ 1..) = (row.integer(0), row.integer_or(2, 1800)) else {
                bail!(IllegalColumn, "A slot must last at least a second")
            };
            memory::reserve(8 * (slots.len() as u64 + (row.integer(1) / step) as u64))?;
            slots.extend((start / step..(start + row.integer(1)) / step + 1).map(|slot| (slot * step) as u32));
            offsets.push(slots.len() as u32);
        }
        Ok(Column::array(offsets, slots.into()))
    })
}
