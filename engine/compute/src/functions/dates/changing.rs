//! `changeYear` and its kin, which set one part of a date or time.

use super::Clock;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, define};
use crate::types::time::{Civil, DAY};
use crate::types::{DataType, Value};

const NAMES: &str = "changeYear changeMonth changeDay changeHour changeMinute changeSecond";

pub(super) const FUNCTIONS: &[Definition] = &[define(NAMES, "di", change)];

/// A day past the month's end runs into the next month. A part that makes no sense gives the type's first moment.
fn change(call: &Call) -> Result<Kernel> {
    let (clock, part) = (Clock::new(call, 0, 2)?, NAMES.split(' ').position(|name| name == call.name).unwrap_or(0));
    let result = match &clock.data_type {
        DataType::Date if part >= 3 => DataType::DateTime(None),
        DataType::Date32 if part >= 3 => DataType::DateTime64 { scale: 3, zone: None },
        own => own.clone(),
    };
    let per_second = 10_i64.pow(result.scale().into());
    Kernel::per_row(result.clone(), move |row| {
        let (stored, local) = (row.integer(0), clock.local(row.integer(0)));
        let (date, time) = (Civil::from_days(local.div_euclid(DAY)), local.rem_euclid(DAY));
        let mut parts = [date.year, date.month, date.day, time / 3600, time / 60 % 60, time % 60];
        parts[part] = row.integer(1);
        let (parts, ticks) = match parts {
            [0..=9999, 1..=12, 1..=31, 0..24, 0..60, 0..60] => (parts, stored.rem_euclid(clock.per_second)),
            [(10_000..), ..] => ([9999, 12, 31, 23, 59, 59], per_second - 1),
            _ => ([0, 1, 1, 0, 0, 0], 0),
        };
        let [year, month, day, hour, minute, second] = parts;
        let days = Civil::new(year, month, day).days();
        let seconds = clock.zone.instant(days * DAY + hour * 3600 + minute * 60 + second);
        Ok(Value::Int(match result {
            DataType::Date => days.clamp(0, u16::MAX.into()),
            DataType::Date32 => days,
            DataType::DateTime(_) => seconds.clamp(0, u32::MAX.into()),
            _ => seconds.saturating_mul(per_second).saturating_add(ticks),
        }))
    })
}
