//! Numbers written for people.

use crate::bail;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, Row, define};
use crate::types::text::{Style, Writer, write_fixed, write_float, write_integer};
use crate::types::{DataType, Value, append_bytes};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("formatReadableSize", "r|I", |call| scaled(call, 1024.0, " B, KiB, MiB, GiB, TiB, PiB, EiB, ZiB, YiB")),
    define("formatReadableDecimalSize", "r|I", |call| scaled(call, 1000.0, " B, KB, MB, GB, TB, PB, EB, ZB, YB")),
    define("formatReadableQuantity", "r|I", |call| scaled(call, 1000.0, QUANTITIES)),
    define("formatReadableTimeDelta", "r|SS", time_delta),
    define("bar", "rrr|r", |call| of_floats(call, bar)),
    define("visibleWidth", "x", |call| {
        let writer = Writer::new(call.type_of(0), Style::Plain, call.context.environment())?;
        Kernel::per_row(DataType::UInt64, move |row| {
            let mut text = Vec::new();
            writer.write(&row.columns[0], row.index, &mut text);
            Ok(Value::UInt(unicode_width::UnicodeWidthStr::width(&*String::from_utf8_lossy(&text)) as u64))
        })
    })
    .never_encoded(),
];

const QUANTITIES: &str = ", thousand, million, billion, trillion, quadrillion, quintillion, sextillion, septillion, \
    octillion, nonillion, decillion, undecillion, duodecillion";

/// A name, how many seconds the unit lasts, and how many of it a second holds.
type TimeUnit = (&'static str, u64, u64);

/// A month is 30.5 days.
const TIME_UNITS: [TimeUnit; 9] = [
    ("years", 365 * 86_400, 1),
    ("months", 61 * 43_200, 1),
    ("days", 86_400, 1),
    ("hours", 3_600, 1),
    ("minutes", 60, 1),
    ("seconds", 1, 1),
    ("milliseconds", 1, 1_000),
    ("microseconds", 1, 1_000_000),
    ("nanoseconds", 1, NANOSECONDS),
];
const NANOSECONDS: u64 = 1_000_000_000;

/// As in `1.23 million`.
pub fn readable_quantity(number: f64) -> String {
    let mut text = Vec::new();
    write_in_units(number, 1000.0, QUANTITIES, 2, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

fn of_floats(call: &Call, write: impl Fn(Row, &mut Vec<u8>) -> Result<()> + Clone + 'static) -> Result<Kernel> {
    let types = call.types().into_iter().map(|of| if of.is_number() { DataType::Float64 } else { of }).collect();
    call.after_casts(types, &|_| Kernel::per_string(write.clone()))
}

fn scaled(call: &Call, step: f64, units: &'static str) -> Result<Kernel> {
    let digits = call.integer(1).map_or(2, |digits| digits.clamp(0, 60) as usize);
    of_floats(call, move |row, out| {
        write_in_units(row.float(0), step, units, digits, out);
        Ok(())
    })
}

fn write_in_units(mut number: f64, step: f64, units: &str, digits: usize, out: &mut Vec<u8>) {
    let mut units = units.as_bytes().split(|&byte| byte == b',');
    let mut unit = units.next().unwrap_or_default();
    while let Some(larger) = (number.abs() >= step).then(|| units.next()).flatten() {
        (number, unit) = (number / step, larger);
    }
    // An exact half rounds away from zero here.
    let is_half = (number * 2_f64.powi(digits as i32)).fract().abs() == 0.5;
    write_fixed(if is_half { number * (1.0 + f64::EPSILON) } else { number }, digits, out);
    append_bytes(out, unit);
}

fn time_delta(call: &Call) -> Result<Kernel> {
    let unit_at = |at: usize, default: usize| match call.text(at) {
        name if name.is_empty() => Ok(default),
        name => TIME_UNITS
            .iter()
            .position(|unit| unit.0 == name)
            .ok_or_else(|| crate::error!(BadArguments, "'{name}' is not a unit of time")),
    };
    let largest = unit_at(1, 0)?;
    let smallest = unit_at(2, if largest > 5 { 8 } else { 5 })?;
    if largest > smallest {
        bail!(BadArguments, "The largest unit given to formatReadableTimeDelta is smaller than the smallest");
    }
    of_floats(call, move |row, out| {
        match row.float(0) {
            seconds if seconds.is_finite() => write_duration(seconds, &TIME_UNITS[largest..=smallest], out),
            other => append_bytes(out, other.to_string().to_lowercase().as_bytes()),
        }
        Ok(())
    })
}

/// A count of 0 is written only if nothing else has been, and only in seconds or a last unit below them.
fn write_duration(seconds: f64, units: &[TimeUnit], out: &mut Vec<u8>) {
    out.extend((seconds < 0.0).then_some(b'-'));
    let seconds = seconds.abs();
    if let [(name, length, per_second), ..] = *units
        && seconds + 1.0 == seconds
    {
        write_float((seconds * per_second as f64 / length as f64).floor(), false, out);
        return out.extend([b' '].iter().chain(name.as_bytes()));
    }
    let (mut whole, mut fraction) =
        (seconds as u64, (seconds.fract() * NANOSECONDS as f64).round() as u64 % NANOSECONDS);
    let (start, mut last_comma) = (out.len(), None);
    for (place, &(name, length, per_second)) in units.iter().enumerate() {
        let count = (whole / length).wrapping_mul(per_second).wrapping_add(fraction / (NANOSECONDS / per_second));
        (whole, fraction) = (whole % length, fraction % (NANOSECONDS / per_second));
        let shows_zero = length == 1 && (per_second == 1 || place + 1 == units.len());
        if count > 0 || (out.len() == start && shows_zero) {
            if out.len() > start {
                last_comma = Some(out.len());
                append_bytes(out, b", ");
            }
            write_integer(&Value::UInt(count), out);
            out.push(b' ');
            append_bytes(out, &name.as_bytes()[..name.len() - usize::from(count == 1)]);
        }
    }
    if let Some(at) = last_comma {
        out.splice(at..=at, *b" and");
    }
}

fn bar(row: Row, out: &mut Vec<u8>) -> Result<()> {
    let (number, low, high, width) =
        (row.float(0), row.float(1), row.float(2), if row.count() > 3 { row.float(3) } else { 80.0 });
    if !(1.0..=1000.0).contains(&width) {
        bail!(ArgumentOutOfBound, "The width of a bar must be from 1 to 1000");
    }
    let filled = if number <= low {
        0.0
    } else if number >= high {
        width
    } else {
        (number - low) / (high - low) * width
    };
    let eighths = (filled * 8.0) as usize;
    (0..eighths / 8).for_each(|_| out.extend_from_slice("█".as_bytes()));
    append_bytes(out, ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8].as_bytes());
    Ok(())
}
