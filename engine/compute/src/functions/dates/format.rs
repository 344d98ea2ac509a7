//! Dates and times to and from text, by a pattern.

use super::Clock;
use super::parts::year_and_week;
use super::pattern::{Piece, compile};
use crate::error::{Error, Result};
use crate::functions::CastMode;
use crate::functions::binding::{Call, Definition, Kernel, define};
use crate::functions::conversion::conversion;
use crate::types::text::{Moment, write_padded};
use crate::types::time::{Civil, DAY, MONTH_NAMES, WEEKDAY_NAMES, Zone, weekday};
use crate::types::{DataType, Value};
use crate::{bail, error};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("formatDateTime formatDateTimeInJodaSyntax", "dS|S", |call| format(call, call.bytes(1).unwrap_or_default())),
    define("fromUnixTimestamp fromUnixTimestampInJodaSyntax", "x|SS", |call| {
        let mut types = call.types();
        call.require(types[0].is_integer() || types[0].is_date_or_time())?;
        if types[0].is_integer() {
            types[0] = DataType::DateTime(None);
        }
        match call.bytes(1) {
            Some(pattern) => call.after_casts(types, &|call| format(call, pattern)),
            None => conversion(call, DataType::DateTime(None), CastMode::Wrapping),
        }
    }),
    define("monthName", "d", |call| {
        call.require(*call.type_of(0) != DataType::Date32)?;
        format(call, b"%M")
    }),
    define("dateName", "Sd|S", date_name),
    define(
        "parseDateTime parseDateTimeOrZero parseDateTimeOrNull parseDateTime64
        parseDateTime64OrZero parseDateTime64OrNull parseDateTimeInJodaSyntax parseDateTimeInJodaSyntaxOrZero
        parseDateTimeInJodaSyntaxOrNull parseDateTime64InJodaSyntax parseDateTime64InJodaSyntaxOrZero
        parseDateTime64InJodaSyntaxOrNull",
        "s|SS",
        parse,
    ),
];

fn format(call: &Call, pattern: &[u8]) -> Result<Kernel> {
    let (pieces, clock) = (compile(call.name, pattern)?, Clock::new(call, 0, 2)?);
    if pieces.iter().any(|piece| matches!(piece, Piece::Field(b'z', Some(_)))) {
        bail!(NotImplemented, "ClickHouse cannot write the Z of a Joda pattern");
    }
    Kernel::per_string(move |row, out| {
        let reading = Reading::new(&clock, row.integer(0));
        for piece in &pieces {
            match *piece {
                Piece::Literal(byte) => out.push(byte),
                Piece::Field(letter, digits) => write_field(letter, &reading, digits, out),
            }
        }
        Ok(())
    })
}

fn date_name(call: &Call) -> Result<Kernel> {
    let names = ["year", "quarter", "month", "week", "dayofyear", "day", "weekday", "hour", "minute", "second"];
    let part = names.iter().position(|name| name.eq_ignore_ascii_case(&call.text(0)));
    let part = part.ok_or_else(|| error!(BadArguments, "'{}' is not a part of a date", call.text(0)))?;
    call.require(part < 7 || !call.type_of(1).is_date())?;
    let clock = Clock::new(call, 1, 2)?;
    Kernel::per_string(move |row, out| {
        write_field(b"YQMVjdWHiS"[part], &Reading::new(&clock, row.integer(1)), Some(1), out);
        Ok(())
    })
}

/// What a clock shows for one stored value.
struct Reading<'a> {
    clock: &'a Clock,
    stored: i64,
    day: i64,
    time: i64,
    date: Civil,
}

impl<'a> Reading<'a> {
    fn new(clock: &'a Clock, stored: i64) -> Self {
        let day = clock.day(stored);
        Self { clock, stored, day, time: clock.local(stored).rem_euclid(DAY), date: Civil::from_days(day) }
    }
}

fn write_field(letter: u8, reading: &Reading, digits: Option<usize>, out: &mut Vec<u8>) {
    let Reading { clock, stored, day, time, date } = *reading;
    let (month_name, day_name) = (MONTH_NAMES[date.month as usize - 1], WEEKDAY_NAMES[weekday(day) as usize]);
    let (number, width) = match letter {
        b'a' => return out.extend(day_name[..3].bytes()),
        b'W' => return out.extend(day_name.bytes()),
        b'b' => return out.extend(month_name[..3].bytes()),
        b'M' => return out.extend(month_name.bytes()),
        b'p' => return out.extend(if time < DAY / 2 { b"AM" } else { b"PM" }),
        b'c' | b'm' => (date.month, 2),
        b'C' => (date.year / 100, 2),
        b'd' => (date.day, 2),
        b'e' => (date.day, 1),
        b'f' if digits.is_some() => (clock.nanoseconds(stored) / 10_i64.pow(9 - digits.unwrap_or(9) as u32), 0),
        b'f' if clock.per_second > 1_000_000 => (stored.rem_euclid(clock.per_second), clock.data_type.scale().into()),
        b'f' => (clock.nanoseconds(stored) / 1_000, 6),
        b'g' => (year_and_week(day, 3).0 % 100, 2),
        b'G' => (year_and_week(day, 3).0, 4),
        b'V' => (year_and_week(day, 3).1, 2),
        b'H' | b'k' => (time / 3600, 2),
        b'h' | b'I' | b'l' => ((time / 3600 + 11) % 12 + 1, 2),
        b'i' => (time / 60 % 60, 2),
        b's' | b'S' => (time % 60, 2),
        b'j' => (date.day_of_year(), 3),
        b'Q' => ((date.month + 2) / 3, 1),
        b'u' => (weekday(day) + 1, 1),
        b'w' => (weekday(day + 1), 1),
        b'y' => (date.year % 100, 2),
        b'z' => {
            let minutes = clock.zone.offset(clock.seconds(stored)) / 60;
            out.push(if minutes < 0 { b'-' } else { b'+' });
            (minutes.abs() / 60 * 100 + minutes.abs() % 60, 4)
        }
        _ => (date.year, 4),
    };
    write_padded(number, digits.unwrap_or(width), out);
}

fn parse(call: &Call) -> Result<Kernel> {
    let (name, is_precise) = (call.name, call.name.contains("64"));
    let default: &[u8] = match is_precise {
        _ if name.contains("Joda") => b"yyyy-MM-dd HH:mm:ss",
        true => b"%F %T.%f",
        false => b"%F %T",
    };
    let pieces = compile(name, call.bytes(1).unwrap_or(default))?;
    let fraction = pieces.iter().find_map(|piece| if let Piece::Field(b'f', digits) = piece { *digits } else { None });
    let scale = if name.contains("Joda") { fraction.unwrap_or(0) as u8 } else { 6 };
    if let Some(Piece::Field(letter, _)) =
        pieces.iter().find(|piece| matches!(piece, Piece::Field(letter, _) if b"CgGQuVw".contains(letter)))
    {
        return Err(Error::unsupported(format_args!("%{} in {name}", *letter as char)));
    }
    let session = &call.context.environment().settings.session_timezone;
    let zone_name = call.zone_name(2, 0)?.unwrap_or(if session.is_empty() { "UTC" } else { session }.into());
    let zone = Zone::named(&zone_name)?;
    let result = if is_precise {
        DataType::DateTime64 { scale, zone: Some(zone_name) }
    } else {
        DataType::DateTime(Some(zone_name))
    };
    Kernel::per_row(if name.ends_with("OrNull") { result.nullable() } else { result }, move |row| {
        let ticks = read_moment(row.bytes(0), &pieces, &zone).and_then(|moment| match is_precise {
            true => moment.ticks(scale),
            false => u32::try_from(moment.seconds).ok().map(i64::from),
        });
        match ticks {
            None if !name.contains("Or") => bail!(
                CannotParseDatetime,
                "'{}' is not a time in the given pattern",
                String::from_utf8_lossy(row.bytes(0))
            ),
            ticks => Ok(ticks.map_or(Value::Null, Value::Int)),
        }
    })
}

fn read_moment(mut text: &[u8], pieces: &[Piece], zone: &Zone) -> Option<Moment> {
    let text = &mut text;

    let name = |text: &mut &[u8], names: &[&str], length: usize| {
        let spelling = |index: usize| &names[index].as_bytes()[..length.min(names[index].len())];
        let index = (0..names.len()).find(|&index| {
            text.get(..spelling(index).len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling(index)))
        })?;
        text.split_off(..spelling(index).len()).map(|_| index as i64)
    };
    let (mut date, mut day_of_year, mut offset) = (Civil::new(1970, 1, 1), None, None);
    let (mut hour, mut afternoon, mut is_half_day, mut seconds, mut nanoseconds) = (0, 0, false, 0, 0);
    for piece in pieces {
        // Joda's numbers may leave out their leading zeros.
        let number = |text: &mut &[u8], fewest: usize, most: usize, largest: i64| {
            let count = text.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
            let number: i64 = str::from_utf8(text.split_off(..count)?).ok()?.parse().ok()?;
            ((count >= fewest || matches!(piece, Piece::Field(_, Some(_)))) && number <= largest).then_some(number)
        };
        match *piece {
            Piece::Literal(byte) => *text = text.strip_prefix(&[byte])?,
            Piece::Field(b'a', _) => drop(name(text, &WEEKDAY_NAMES, 3)?),
            Piece::Field(b'W', _) => drop(name(text, &WEEKDAY_NAMES, usize::MAX)?),
            Piece::Field(b'b', _) => date.month = name(text, &MONTH_NAMES, 3)? + 1,
            Piece::Field(b'M', _) => date.month = name(text, &MONTH_NAMES, usize::MAX)? + 1,
            Piece::Field(b'p', _) => afternoon = name(text, &["AM", "PM"], 2)?,
            Piece::Field(b'm', _) => date.month = number(text, 2, 2, 12)?,
            Piece::Field(b'c', _) => date.month = number(text, 1, 2, 12)?,
            Piece::Field(b'd', _) => date.day = number(text, 2, 2, 31)?,
            Piece::Field(b'e', _) => {
                date.day = number(
                    {
                        *text = text.strip_prefix(b" ").unwrap_or(text);
                        text
                    },
                    1,
                    2,
                    31,
                )?
            }
            Piece::Field(b'j', _) => day_of_year = Some(number(text, 3, 3, 366)?),
            Piece::Field(b'Y', _) => date.year = number(text, 4, 4, 9999)?,
            Piece::Field(b'y', _) => {
                date.year = number(text, 2, 2, 99).map(|year| year + if year >= 70 { 1900 } else { 2000 })?
            }
            Piece::Field(letter @ (b'H' | b'k'), _) => hour = number(text, 1 + usize::from(letter == b'H'), 2, 23)?,
            Piece::Field(letter @ (b'h' | b'I' | b'l'), _) => {
                (hour, is_half_day) = (number(text, 2 - usize::from(letter == b'l'), 2, 12)? % 12, true)
            }
            Piece::Field(b'i', _) => seconds += 60 * number(text, 2, 2, 59)?,
            Piece::Field(b'f', digits) => {
                let digits = digits.unwrap_or(6);
                nanoseconds = number(text, 6, digits, i64::MAX)? * 10_i64.pow(9 - digits as u32);
            }
            Piece::Field(b'z', _) => {
                let (sign, digits) = (1 - 2 * name(text, &["+", "-"], 1)?, number(text, 4, 4, 2359)?);
                offset = Some(sign * (digits / 100 * 3600 + digits % 100 * 60));
            }
            Piece::Field(_, _) => seconds += number(text, 2, 2, 59)?,
        }
    }
    let day = (text.is_empty() && date.exists())
        .then(|| day_of_year.map_or(date, |day| Civil::new(date.year, 1, day)).days())?;
    let local = day * DAY + (hour + if is_half_day { 12 * afternoon } else { 0 }) * 3600 + seconds;
    Some(Moment { seconds: offset.map_or_else(|| zone.instant(local), |offset| local - offset), nanoseconds })
}
