//! The values of numbers and quoted text, read from the source as ClickHouse reads them.

use super::ast::Literal;
use crate::types::text::unescape;

/// Reads a number without a sign.
pub fn number(text: &str) -> Option<Literal> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '.') || text.contains("__") || text.ends_with('_') {
        return None;
    }
    let digits = text.replace('_', "");
    let (radix, body) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        _ => (10, &digits[..]),
    };
    u64::from_str_radix(body, radix).map(Literal::UInt).ok().or_else(|| digits.parse().ok().map(Literal::Float))
}

pub fn negated(number: Literal) -> Literal {
    match number {
        Literal::UInt(0) => Literal::UInt(0),
        Literal::UInt(value) => 0_i64.checked_sub_unsigned(value).map_or(Literal::Float(-(value as f64)), Literal::Int),
        Literal::Float(value) => Literal::Float(-value),
        other => other,
    }
}

/// The content of a whole quoted token: `'a'`, `"a"`, `` `a` ``, `‘a’`, `$$a$$`, `x'61'` or `b'01100001'`.
pub fn unquote(token: &str) -> Option<Vec<u8>> {
    let inner = |margin: usize| token.get(margin..token.len().checked_sub(margin)?);
    match *token.as_bytes().first()? {
        quote @ (b'\'' | b'"' | b'`') => Some(unescape(&with_backslashes(inner(1)?.as_bytes(), quote)).into()),
        b'x' | b'X' => packed_digits(token.get(2..token.len() - 1)?, 16, 2),
        b'b' | b'B' => packed_digits(token.get(2..token.len() - 1)?, 2, 8),
        b'$' => Some(inner(token[1..].find('$')? + 2)?.into()),
        _ => Some(inner('‘'.len_utf8())?.into()),
    }
}

/// Rewrites each doubled quote with a backslash.
fn with_backslashes(text: &[u8], quote: u8) -> Vec<u8> {
    let (mut text, mut position) = (text.to_vec(), 0);
    while let Some(plain) = text.get(position..).and_then(|rest| memchr::memchr2(quote, b'\\', rest)) {
        text[position + plain] = b'\\';
        position += plain + 2;
    }
    text
}

/// The first byte takes the digits that are left over.
fn packed_digits(digits: &str, radix: u32, per_byte: usize) -> Option<Vec<u8>> {
    let byte = |digits: &[u8]| {
        digits.iter().try_fold(0, |value, &digit| Some(value * radix as u8 + char::from(digit).to_digit(radix)? as u8))
    };
    digits.as_bytes().rchunks(per_byte).rev().map(byte).collect()
}
