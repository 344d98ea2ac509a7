//! Numbers to and from text.

use super::{Read, eat, eat_if, eat_while, eat_word};
use crate::error::Code;
use crate::types::{I256, Primitive, U256, Value, append_bytes};

/// Saturates past 10^76, the largest that fits.
pub fn power_of_ten(exponent: u8) -> I256 {
    10_i64.checked_pow(exponent.into()).map_or_else(|| I256::new(10).saturating_pow(exponent.into()), I256::from)
}

pub fn write_integer(value: &Value, out: &mut Vec<u8>) {
    match *value {
        Value::UInt(number) => append_bytes(out, itoa::Buffer::new().format(number).as_bytes()),
        Value::Int(number) => append_bytes(out, itoa::Buffer::new().format(number).as_bytes()),
        Value::BigUInt(ref number) => out.extend_from_slice(number.to_string().as_bytes()),
        _ => out.extend_from_slice(value.to::<I256>().to_string().as_bytes()),
    }
}

/// Writes a number with leading zeros up to `width`.
pub fn write_padded(number: i64, width: usize, out: &mut Vec<u8>) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    (digits.len()..width).for_each(|_| out.push(b'0'));
    append_bytes(out, digits.as_bytes());
}

/// Writes so many digits after the point. An exact half rounds to even.
pub fn write_fixed(number: f64, digits: usize, out: &mut Vec<u8>) {
    let scaled = number * 10_f64.powi(digits as i32);
    // Exact formatting is slow, and needed only next to a half.
    if number.is_sign_positive() && scaled < 1e8 && (scaled.fract() - 0.5).abs() > 1e-6 {
        write_padded((scaled + 0.5) as i64, digits + 1, out);
        if digits > 0 {
            out.insert(out.len() - digits, b'.');
        }
    } else {
        out.extend(format!("{number:.digits$}").to_ascii_lowercase().bytes());
    }
}

/// Writes `value` / 10^`scale`, without trailing zeros.
pub fn write_decimal(value: &Value, scale: u8, out: &mut Vec<u8>) {
    let start = out.len();
    write_integer(value, out);
    let start = start + usize::from(out[start] == b'-');
    while out.len() - start <= scale.into() {
        out.insert(start, b'0');
    }
    out.insert(out.len() - usize::from(scale), b'.');
    while out.pop_if(|last| *last == b'0').is_some() {}
    out.pop_if(|last| *last == b'.');
}

/// The shortest text that reads back as the same Float64, or Float32 if `is_single`.
pub fn write_float(number: f64, is_single: bool, out: &mut Vec<u8>) {
    if number.is_sign_negative() && !number.is_nan() {
        out.push(b'-');
    }
    let number = number.abs();
    if !number.is_finite() {
        return out.extend_from_slice(if number.is_nan() { b"nan" } else { b"inf" });
    }
    if number < 16_777_216.0 && number == f64::from(number as u32) {
        return write_integer(&Value::UInt(number as u64), out);
    }
    let mut buffer = zmij::Buffer::new();
    let shortest = if is_single { buffer.format_finite(number as f32) } else { buffer.format_finite(number) };
    let Some(mark) = shortest.bytes().position(|byte| byte == b'e') else {
        return append_bytes(out, shortest.as_bytes().strip_suffix(b".0").unwrap_or(shortest.as_bytes()));
    };
    let (mantissa, exponent) = (&shortest[..mark], &shortest[mark + 1..]);
    let digits = mantissa.bytes().filter(|&digit| digit != b'.');
    match exponent.parse::<i64>().unwrap_or_default() {
        exponent @ -6..0 => out.extend(b"0.00000"[..(1 - exponent) as usize].iter().copied().chain(digits)),
        exponent @ 0..21 => out.extend(digits.chain(std::iter::repeat(b'0')).take(exponent as usize + 1)),
        exponent => out.extend_from_slice(format!("{mantissa}e{exponent}").as_bytes()),
    }
}

/// Text that is no number reads as 0 and is left in place. Too many digits wrap, unless `is_checked`.
pub(super) fn read_integer(text: &mut &[u8], primitive: Primitive, is_checked: bool) -> Read<Value> {
    if text.is_empty() {
        return Err(Code::AttemptToReadAfterEof);
    }
    let sign = eat_if(text, |first| matches!(first, b'+' | b'-'));
    let is_negative = sign == Some(b'-');
    let digits = eat_while(text, u8::is_ascii_digit);
    if (sign.is_some() && digits.is_empty()) || (is_negative && !primitive.is_signed()) {
        return Err(Code::CannotParseNumber);
    }
    let bits = 8 * primitive.bytes() as u32 - u32::from(primitive.is_signed());
    let (value, fits) = if digits.len() <= 18 {
        let size = digits_value(digits);
        (Value::Int(if is_negative { -size } else { size }), (size - i64::from(is_negative)) >> bits.min(63) <= 0)
    } else {
        let mut fits = true;
        let size = digits.iter().fold(U256::ZERO, |size, digit| {
            let digit = U256::from(digit - b'0');
            fits &= size.checked_mul(U256::new(10)).and_then(|size| size.checked_add(digit)).is_some();
            size.wrapping_mul(U256::new(10)).wrapping_add(digit)
        });
        fits &= 256 - size.saturating_sub(U256::from(is_negative)).leading_zeros() <= bits;
        (Value::big_uint(if is_negative { size.wrapping_neg() } else { size }), fits)
    };
    match value {
        _ if is_checked && !fits => Err(Code::CannotParseText),
        Value::Int(number) if fits && bits <= 64 => {
            Ok(if primitive.is_signed() { Value::Int(number) } else { Value::UInt(number as u64) })
        }
        value => Ok(value.wrap_to(primitive)),
    }
}

pub(super) fn read_float(text: &mut &[u8], is_single: bool) -> Read<f64> {
    let start = *text;
    eat_if(text, |first| matches!(first, b'+' | b'-'));
    if text.first().is_some_and(u8::is_ascii_digit)
        || !["infinity", "inf", "nan"].iter().any(|word| eat_word(text, word))
    {
        read_digits(text, u8::is_ascii_digit);
    }
    let number = str::from_utf8(&start[..start.len() - text.len()]).unwrap_or_default();
    let parsed = if is_single { number.parse::<f32>().map(f64::from) } else { number.parse() };
    parsed.map_err(|_| Code::CannotParseNumber)
}

/// The number times 10^`scale`, truncated. ClickHouse skips any point after the first, so 1.2.3 is 1.23.
pub(super) fn read_decimal(text: &mut &[u8], precision: u8, scale: u8) -> Read<Value> {
    if text.is_empty() {
        return Err(Code::AttemptToReadAfterEof);
    }
    let is_negative = eat_if(text, |first| matches!(first, b'+' | b'-')) == Some(b'-');
    let (whole, fraction, exponent) = read_digits(text, |byte| byte.is_ascii_digit() || *byte == b'.');
    let kept = (whole.len() as i64 + exponent + i64::from(scale)).max(0) as usize;
    let digits =
        whole.iter().chain(fraction.iter().filter(|&&byte| byte != b'.')).chain(std::iter::repeat(&b'0')).take(kept);
    let (mut small, mut large) = (0_i64, I256::ZERO);
    for (index, digit) in digits.skip_while(|&&digit| digit == b'0').enumerate() {
        match index {
            _ if index >= precision.into() => return Err(Code::ArgumentOutOfBound),
            _ if precision <= 18 => small = small * 10 + i64::from(digit - b'0'),
            _ => large = large * 10 + I256::from(digit - b'0'),
        }
    }
    let (small, large) = if is_negative { (-small, -large) } else { (small, large) };
    Ok(if precision <= 18 { Value::Int(small) } else { Value::big_int(large) })
}

/// The value of at most 18 digits.
#[inline]
pub fn digits_value(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |value: i64, digit| value.wrapping_mul(10).wrapping_add(i64::from(digit & 15)))
}

/// The digits before and after the point, and the exponent.
fn read_digits<'a>(text: &mut &'a [u8], in_fraction: impl Fn(&u8) -> bool) -> (&'a [u8], &'a [u8], i64) {
    let whole = eat_while(text, u8::is_ascii_digit);
    let fraction = if eat(text, b'.') { eat_while(text, in_fraction) } else { &[] };
    let mut rest = *text;
    if eat_word(&mut rest, "e") {
        let is_negative = eat_if(&mut rest, |first| matches!(first, b'+' | b'-')) == Some(b'-');
        let digits = eat_while(&mut rest, u8::is_ascii_digit);
        if !digits.is_empty() {
            *text = rest;
            let exponent = digits_value(digits).clamp(0, 9_999);
            return (whole, fraction, if is_negative { -exponent } else { exponent });
        }
    }
    (whole, fraction, 0)
}

impl Value {
    /// The number that a column of `primitive` would hold for this one.
    pub fn wrap_to(&self, primitive: Primitive) -> Value {
        crate::with_primitive!(primitive, T => crate::types::Native::to_value(self.to::<T>()))
    }
}
