//! Numbers written for people.

use crate::bail;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, Row, define};
use crate::types::text::{Style, Writer};
use crate::types::{DataType, Value};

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

/// In nanoseconds. A month is 30.5 days.
const TIME_UNITS: [(&str, f64); 9] = [
    ("years", 365.0 * 86_400e9),
    ("months", 30.5 * 86_400e9),
    ("days", 86_400e9),
    ("hours", 3_600e9),
    ("minutes", 60e9),
    ("seconds", 1e9),
    ("milliseconds", 1e6),
    ("microseconds", 1e3),
    ("nanoseconds", 1.0),
];

/// As in `1.23 million`.
pub fn readable_quantity(number: f64) -> String {
    in_units(number, 1000.0, QUANTITIES, 2)
}

fn of_floats(call: &Call, write: impl Fn(Row) -> Result<String> + Clone + 'static) -> Result<Kernel> {
    let types = call.types().into_iter().map(|of| if of.is_number() { DataType::Float64 } else { of }).collect();
    call.after_casts(types, &|_| {
        let write = write.clone();
        Kernel::per_row(DataType::String, move |row| write(row).map(Value::text))
    })
}

fn scaled(call: &Call, step: f64, units: &'static str) -> Result<Kernel> {
    of_floats(call, move |row| Ok(in_units(row.float(0), step, units, row.integer_or(1, 2).clamp(0, 60) as usize)))
}

fn in_units(mut number: f64, step: f64, units: &str, digits: usize) -> String {
    let mut units = units.split(',');
    let mut unit = units.next().unwrap_or_default();
    while let Some(larger) = units.next().filter(|_| number.abs() >= step) {
        (number, unit) = (number / step, larger);
    }
    // An exact half rounds away from zero, where Rust would round it to even.
    let is_half = (number * 2_f64.powi(digits as i32 + 1)).abs() % 2.0 == 1.0;
    format!("{:.digits$}", if is_half { number * (1.0 + f64::EPSILON) } else { number }).to_lowercase() + unit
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
    of_floats(call, move |row| {
        let seconds = row.float(0);
        if !seconds.is_finite() {
            return Ok(seconds.to_string().to_lowercase());
        }
        let (mut rest, mut parts) = ((seconds.abs() * 1e9).round(), Vec::new());
        for (name, length) in &TIME_UNITS[largest..=smallest] {
            let count = (rest / length).floor();
            rest -= count * length;
            if count > 0.0 || (parts.is_empty() && *name == TIME_UNITS[smallest].0) {
                parts.push(format!("{count:.0} {}", &name[..name.len() - usize::from(count == 1.0)]));
            }
        }
        let (sign, last) = (if seconds < 0.0 { "-" } else { "" }, parts.pop().unwrap_or_default());
        Ok(format!("{sign}{}{}{last}", parts.join(", "), if parts.is_empty() { "" } else { " and " }))
    })
}

fn bar(row: Row) -> Result<String> {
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
    Ok("█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8])
}
