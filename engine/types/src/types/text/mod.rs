//! Single values as text, in each of ClickHouse's styles.

mod escape;
mod json;
mod number;
mod parse;
mod search;
#[cfg(test)]
mod tests;
mod time;
mod write;

pub use escape::{quoted, read_quoted, unescape, write_string};
pub use json::{Json, JsonFault, JsonIndex, JsonKind};
pub use number::{digits_value, power_of_ten, write_decimal, write_fixed, write_float, write_integer, write_padded};
pub use parse::Parser;
pub use search::{Needle, find_any, find_any_or_control};
pub use time::{Moment, read_date_time, write_date, write_time};
pub use write::{Writer, to_text, write_octets};

use crate::error::Code;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `toString`, and the Pretty and Raw formats.
    Plain,
    /// TSV.
    Escaped,
    /// Inside arrays, and in VALUES.
    Quoted,
    /// A tuple becomes several fields.
    Csv,
    Json,
}

/// The readers fail with a bare code, which costs nothing where bad text only means NULL.
pub type Read<T> = Result<T, Code>;

/// Takes `byte` off the front of `text`, if it is there.
#[inline]
fn eat(text: &mut &[u8], byte: u8) -> bool {
    eat_if(text, |first| first == byte).is_some()
}

#[inline]
fn eat_if(text: &mut &[u8], test: impl Fn(u8) -> bool) -> Option<u8> {
    let (&first, rest) = text.split_first().filter(|(first, _)| test(**first))?;
    *text = rest;
    Some(first)
}

#[inline]
fn eat_while<'a>(text: &mut &'a [u8], test: impl Fn(&u8) -> bool) -> &'a [u8] {
    let (taken, rest) = text.split_at(text.iter().take_while(|byte| test(byte)).count());
    *text = rest;
    taken
}

/// Takes `word` off the front of `text`, in any letter case.
fn eat_word(text: &mut &[u8], word: &str) -> bool {
    let found = text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
    *text = &text[if found { word.len() } else { 0 }..];
    found
}
