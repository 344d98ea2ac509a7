//! Numbers read off a date or a time.

use super::Clock;
use crate::error::Result;
use crate::functions::Monotonicity;
use crate::functions::binding::{Call, Definition, Kernel, define};
use crate::types::DataType::{self, Int32, UInt8, UInt16, UInt32, UInt64};
use crate::types::Value;
use crate::types::time::{Civil, DAY, FIRST_DAY, monday_of, weekday};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("toYear toRelativeYearNum", "d|S", |call| of_date(call, UInt16, ALWAYS, |date| date.year)),
    define("toQuarter", "d|S", |call| of_date(call, UInt8, YEAR, |date| (date.month + 2) / 3)),
    define("toMonth", "d|S", |call| of_date(call, UInt8, YEAR, |date| date.month)),
    define("toDayOfMonth", "d|S", |call| of_date(call, UInt8, MONTH, |date| date.day)),
    define("toDayOfYear", "d|S", |call| of_date(call, UInt16, YEAR, Civil::day_of_year)),
    define("toDaysInMonth", "d|S", |call| of_date(call, UInt8, MONTH, Civil::days_in_month)),
    define("toYYYYMM", "d|S", |call| of_date(call, UInt32, ALWAYS, |date| date.year * 100 + date.month)),
    define("toYYYYMMDD", "d|S", |call| of_date(call, UInt32, ALWAYS, digits_of)),
    define("toISOYear", "d|S", |call| of_date(call, UInt16, ALWAYS, |date| year_and_week(date.days(), 3).0)),
    define("toISOWeek", "d|S", |call| of_date(call, UInt8, WEEK, |date| year_and_week(date.days(), 3).1)),
    define("toWeek toYearWeek toDayOfWeek", "x|IS", with_mode),
    define("toRelativeQuarterNum", "d|S", |call| of_date(call, UInt32, ALWAYS, |date| date.months() / 3)),
    define("toRelativeMonthNum", "d|S", |call| of_date(call, UInt32, ALWAYS, |date| date.months() + 1)),
    define("toRelativeWeekNum", "d|S", |call| of_date(call, UInt32, ALWAYS, |date| (monday_of(date.days()) + 7) / 7)),
    define("toRelativeDayNum", "d|S", |call| of_date(call, UInt32, ALWAYS, Civil::days)),
    define("toYearNumSinceEpoch", "d|S", |call| of_date(call, UInt16, ALWAYS, |date| date.year - 1970)),
    define("toMonthNumSinceEpoch", "d|S", |call| of_date(call, UInt32, ALWAYS, |date| date.months() - 1970 * 12)),
    define("toDaysSinceYearZero", "d|S", |call| of_date(call, UInt32, ALWAYS, |date| date.days() - FIRST_DAY)),
    define("toHour", "d|S", |call| {
        of_time(call, UInt8, |local| local / DAY, |clock, at| clock.local(at).rem_euclid(DAY) / 3600)
    }),
    define("toMinute", "d|S", |call| {
        of_time(call, UInt8, |local| local / 3600, |clock, at| clock.local(at).rem_euclid(3600) / 60)
    }),
    define("toSecond", "d|S", |call| {
        of_time(call, UInt8, |local| local / 60, |clock, at| clock.local(at).rem_euclid(60))
    }),
    define("toMillisecond", "d|S", |call| of_time(call, UInt16, SECOND, |clock, at| clock.nanoseconds(at) / 1_000_000)),
    define("toMicrosecond", "d|S", |call| of_time(call, UInt32, SECOND, |clock, at| clock.nanoseconds(at) / 1_000)),
    define("toNanosecond", "d|S", |call| of_time(call, UInt32, SECOND, Clock::nanoseconds)),
    define("timezoneOffset", "d", |call| {
        of_time(call, Int32, SECOND, |clock, at| clock.zone.offset(clock.seconds(at)))
    }),
    define("toRelativeSecondNum", "d|S", |call| counting(call, UInt32, Clock::seconds)),
    define("toRelativeMinuteNum", "d|S", |call| counting(call, UInt32, |clock, at| clock.seconds(at) / 60)),
    define("toRelativeHourNum", "d|S", |call| {
        counting(call, UInt32, |clock, at| {
            // In a zone that is not whole hours from UTC, ClickHouse counts from the day before 1970.
            let offset = clock.zone.offset(0);
            clock.seconds(at).saturating_add(if offset % 3600 == 0 { 0 } else { DAY - offset }) / 3600
        })
    }),
    define("toYYYYMMDDhhmmss", "d|S", |call| {
        counting(call, UInt64, |clock, at| {
            let time = clock.local(at).rem_euclid(DAY);
            digits_of(Civil::from_days(clock.day(at))) * 1_000_000
                + time / 3600 * 10_000
                + time / 60 % 60 * 100
                + time % 60
        })
    }),
];

/// Numbers the stretches of wall-clock seconds within which a part only rises.
type Stretch = fn(i64) -> i64;

const ALWAYS: Stretch = |_| 0;
const YEAR: Stretch = |local| Civil::from_days(local.div_euclid(DAY)).year;
const MONTH: Stretch = |local| Civil::from_days(local.div_euclid(DAY)).months();
const WEEK: Stretch = |local| monday_of(local.div_euclid(DAY));
const SECOND: Stretch = |local| local;

/// The year that a day's week belongs to, and the week's number, under one of `toWeek`'s modes.
pub(super) fn year_and_week(day: i64, mode: i64) -> (i64, i64) {
    let year = Civil::from_days(day).year;
    let has_week_zero = matches!(mode, 0 | 1 | 4 | 5);
    let mut years = [year + 1, year, year - 1].into_iter();
    let year = years.find(|&year| !has_week_zero && first_week(year, mode) <= day).unwrap_or(year);
    (year, (day - first_week(year, mode)).div_euclid(7) + 1)
}

/// The day on which week 1 starts.
pub(super) fn first_week(year: i64, mode: i64) -> i64 {
    let new_year = Civil::new(year, 1, 1).days();
    let start = start_of_week(new_year, mode);
    let is_too_short = match mode {
        0 | 2 | 5 | 7 => start < new_year,
        1 | 3 | 4 | 6 => new_year - start >= 4,
        _ => false,
    };
    start + 7 * i64::from(is_too_short)
}

/// Odd modes start on Monday, and even ones on Sunday.
pub(super) fn start_of_week(day: i64, mode: i64) -> i64 {
    if mode % 2 == 1 { monday_of(day) } else { monday_of(day + 1) - 1 }
}

fn digits_of(date: Civil) -> i64 {
    date.year * 10_000 + date.month * 100 + date.day
}

fn of_date(call: &Call, result: DataType, stretch: Stretch, part: fn(Civil) -> i64) -> Result<Kernel> {
    let clock = Clock::new(call, 0, 1)?;
    Ok(rising_within(clock.clone().per_day(result, move |day| part(Civil::from_days(day)))?, clock, stretch))
}

fn of_time(call: &Call, result: DataType, stretch: Stretch, part: fn(&Clock, i64) -> i64) -> Result<Kernel> {
    call.require(!call.type_of(0).is_date())?;
    let clock = Clock::new(call, 0, 1)?;
    // A wall clock runs backwards when summer time ends.
    let is_steady = clock.zone.is_utc();
    let kernel = clock.clone().per_value(result, part)?;
    Ok(if is_steady { rising_within(kernel, clock, stretch) } else { kernel })
}

fn counting(call: &Call, result: DataType, count: fn(&Clock, i64) -> i64) -> Result<Kernel> {
    Ok(Clock::new(call, 0, 1)?.per_value(result, count)?.ordered(Monotonicity::RISING))
}

fn rising_within(kernel: Kernel, clock: Clock, stretch: Stretch) -> Kernel {
    kernel.ordered_where(move |low, high| {
        let stretch_of = |end: Option<&Value>, open: i64| stretch(end.map_or(open, |end| clock.local(end.to())));
        (stretch_of(low, -(1 << 40)) == stretch_of(high, 1 << 40)).then_some(Monotonicity::RISING)
    })
}

fn with_mode(call: &Call) -> Result<Kernel> {
    if call.type_of(0).is_string() {
        let mut types = call.types();
        types[0] = DataType::DateTime64 { scale: 3, zone: call.zone_name(2, 0)? };
        return call.after_casts(types, &with_mode);
    }
    call.require(call.type_of(0).is_date_or_time())?;
    let (clock, mode) = (Clock::new(call, 0, 2)?, call.integer(1).unwrap_or(0) & 255);
    match call.name {
        "toWeek" => clock.per_day(UInt8, move |day| year_and_week(day, mode).1),
        "toYearWeek" => {
            let kernel = clock.per_day(UInt32, move |day| {
                let (year, week) = year_and_week(day, if mode < 8 { mode | 2 } else { mode });
                year * 100 + week
            });
            Ok(kernel?.ordered(Monotonicity::RISING))
        }
        _ => clock.per_day(UInt8, move |day| weekday(day + (mode >> 1 & 1)) + i64::from(matches!(mode & 3, 0 | 3))),
    }
}
