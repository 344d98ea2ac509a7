//! C's way to format values.

use super::{take_one, take_while};
use crate::error::{Error, Result};
use crate::functions::binding::{Definition, Kernel, Row, define};
use crate::runtime::memory;
use crate::types::{DataType, Value};
use crate::{bail, error};

pub const FUNCTIONS: &[Definition] = &[define("printf", "s|x*", |call| {
    let is_native =
        |of: &DataType| (of.is_integer() || of.is_float()) && of.primitive().is_some_and(|of| of.is_narrow());
    call.require(
        *call.type_of(0) == DataType::String && call.types().iter().all(|of| of.is_string() || is_native(of)),
    )?;
    Kernel::per_string(print)
})];

const WIDEST: usize = 1000;

/// What stands between a `%` and the end of its letter.
struct Specifier<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    letter: u8,
}

fn print(row: Row, out: &mut Vec<u8>) -> Result<()> {
    let mut format = row.bytes(0);
    let runs = format.split(|&byte| byte != b'%');
    if format.is_empty() || runs.filter(|run| run.len() % 2 == 1).count() != row.count() - 1 {
        bail!(NumberOfArgumentsDoesntMatch, "printf needs a format, and one argument for each % in it");
    }
    let mut argument = 0;
    loop {
        out.extend(take_while(&mut format, |&byte| byte != b'%'));
        if take_one(&mut format, b"%").is_none() {
            return Ok(());
        }
        if take_one(&mut format, b"%").is_some() {
            out.push(b'%');
            continue;
        }
        argument += 1;
        memory::reserve(2 * (out.len() + row.bytes(argument).len()) as u64)?;
        Specifier::read(&mut format)?.write(&row.value(argument), out)?;
    }
}

impl<'a> Specifier<'a> {
    fn read(format: &mut &'a [u8]) -> Result<Self> {
        let number = |format: &mut &[u8]| {
            let digits = take_while(format, u8::is_ascii_digit).iter();
            digits.fold(0, |number, digit| (10 * number + usize::from(digit - b'0')).min(WIDEST + 1))
        };
        let flags = take_while(format, |byte| b"-+ #0".contains(byte));
        let (width, precision) = (number(format), take_one(format, b".").map(|_| number(format)));
        take_one(format, b"l").and_then(|_| take_one(format, b"l"));
        let letter = take_one(format, b"diuoxXcsfFeEgG").filter(|_| width.max(precision.unwrap_or(0)) <= WIDEST);
        Ok(Self { flags, width, precision, letter: letter.ok_or_else(unsupported)? })
    }

    fn write(&self, value: &Value, out: &mut Vec<u8>) -> Result<()> {
        let (mut prefix, mut digits, pads_with_zeros) = match (value, self.letter.to_ascii_lowercase()) {
            (Value::Bytes(text), b's') => return self.write_text(text, out),
            (Value::Float(number), _) if number.is_nan() && number.is_sign_negative() => return Err(unsupported()),
            (Value::Float(number), b'f' | b'e' | b'g') if !self.has(b'#') => {
                (self.sign(number.is_sign_negative()), self.float(number.abs()), number.is_finite())
            }
            (Value::Int(_) | Value::UInt(_), b'd' | b'i' | b'u' | b'o' | b'x') => {
                let (prefix, digits) = self.integer(value.to());
                (prefix, digits, self.precision.is_none())
            }
            (Value::Int(_) | Value::UInt(_), b'c') if self.flags.is_empty() && self.precision.is_none() => {
                return self.write_text(&[value.to()], out);
            }
            _ if self.has(b'#') || self.letter == b'c' => return Err(unsupported()),
            _ => return Err(error!(BadArguments, "An argument of printf does not suit %{}", char::from(self.letter))),
        };
        if pads_with_zeros && self.has(b'0') && !self.has(b'-') {
            digits = format!("{digits:0>0$}", self.width.saturating_sub(prefix.len()));
        }
        prefix += &digits;
        if self.letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
        }
        self.pad(prefix.as_bytes(), prefix.len(), out);
        Ok(())
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> String {
        let signs = [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")];
        signs.iter().find(|sign| sign.0).map_or("", |sign| sign.1).into()
    }

    /// What goes before any padding zeros, and what goes after them.
    fn integer(&self, bits: u64) -> (String, String) {
        let is_negative = matches!(self.letter, b'd' | b'i') && (bits as i64) < 0;
        let precision = self.precision.unwrap_or(0);
        let (radix, digits) = match self.letter {
            b'o' => (if format!("{bits:o}").len() < precision { "" } else { "0" }, format!("{bits:o}")),
            b'x' | b'X' => ("0x", format!("{bits:x}")),
            _ => ("", if is_negative { bits.wrapping_neg() } else { bits }.to_string()),
        };
        let radix = if self.has(b'#') && bits != 0 { radix } else { "" };
        (self.sign(is_negative) + radix, format!("{digits:0>precision$}"))
    }

    fn float(&self, number: f64) -> String {
        let (letter, precision) = (self.letter.to_ascii_lowercase(), self.precision.unwrap_or(6));
        if letter == b'f' || !number.is_finite() {
            return format!("{number:.precision$}").to_ascii_lowercase();
        }
        let decimals = if letter == b'g' { precision.max(1) - 1 } else { precision };
        let scientific = format!("{number:.decimals$e}");
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        let exponent: isize = exponent.parse().unwrap_or(0);
        let shortened = |digits: &str| match letter == b'g' && digits.contains('.') {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => digits.to_owned(),
        };
        if letter == b'g' && (-4..=decimals as isize).contains(&exponent) {
            return shortened(&format!("{number:.0$}", (decimals as isize - exponent) as usize));
        }
        format!("{}e{exponent:+03}", shortened(mantissa))
    }

    fn write_text(&self, text: &[u8], out: &mut Vec<u8>) -> Result<()> {
        if self.width == 0 && self.precision.is_none() {
            out.extend(text);
            return Ok(());
        }
        // From U+1100 on, some characters count as two columns.
        let narrow = str::from_utf8(text).ok().filter(|text| text.chars().all(|letter| letter < '\u{1100}'));
        let narrow = narrow.ok_or_else(|| Error::unsupported("padding or cutting wide characters in printf"))?;
        let kept = String::from_iter(narrow.chars().take(self.precision.unwrap_or(usize::MAX)));
        self.pad(kept.as_bytes(), kept.chars().count(), out);
        Ok(())
    }

    fn pad(&self, text: &[u8], columns: usize, out: &mut Vec<u8>) {
        let spaces = vec![b' '; self.width.saturating_sub(columns)];
        out.extend(if self.has(b'-') { [text, &spaces] } else { [&spaces, text] }.concat());
    }
}

fn unsupported() -> Error {
    Error::unsupported("this format of printf")
}
