//! Between strings and arrays of strings.

use memchr::memmem;

use super::editing::join;
use super::{Unit, regexp};
use crate::bail;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, Rows, define};
use crate::runtime::memory;
use crate::types::{Column, DataType, StringBuilder};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("splitByChar splitByString", "Ss|I", |call| {
        let separator = call.bytes(0).unwrap_or_default().to_vec();
        if call.name == "splitByChar" && separator.len() != 1 {
            bail!(BadArguments, "The separator given to splitByChar must be one byte");
        }
        split(
            call,
            1,
            Box::new(move |text| match separator.len() {
                0 => text.chunks(1).collect(),
                1 => text.split(|&byte| byte == separator[0]).collect(),
                length => between(text, &mut memmem::find_iter(text, &separator).map(|at| at..at + length)),
            }),
        )
    }),
    define("splitByRegexp", "Ss|I", |call| {
        let regex = regexp::constant(call, 0)?;
        split(
            call,
            1,
            Box::new(move |text| match regex.as_str() {
                "" => text.chunks(1).collect(),
                _ => between(
                    text,
                    &mut regex.find_iter(text).map(|found| found.range()).take_while(|range| !range.is_empty()),
                ),
            }),
        )
    }),
    define("splitByWhitespace", "s|I", |call| words(call, |byte| !is_space(byte))),
    define("splitByNonAlpha", "s|I", |call| words(call, |byte| !is_space(byte) && !byte.is_ascii_punctuation())),
    define("alphaTokens", "s|I", |call| words(call, u8::is_ascii_alphabetic)),
    define("tokens", "s|X*", |call| match call.count() {
        1 => words(call, is_token_byte),
        _ => Err(crate::error::Error::unsupported("choosing the tokenizer of tokens")),
    }),
    define("ngrams", "sI", |call| {
        let Some(size @ 1..=0xFF_FFFF) = call.integer(1) else {
            bail!(BadArguments, "The size of an n-gram must be at least 1")
        };
        Kernel::per_row(super::array_of_strings(), move |row| {
            memory::reserve(row.bytes(0).len() as u64 * (4 * size as u64 + 64))?;
            Ok(super::string_array(Unit::Characters.split(row.bytes(0)).windows(size as usize).map(<[_]>::concat)))
        })
    }),
    define("arrayStringConcat", "a|S", |call| {
        let mut types = call.types();
        if !types[0].children()[0].base().is_string() {
            let has_nulls = types[0].children()[0].is_nullable();
            types[0] = DataType::array(if has_nulls { DataType::String.nullable() } else { DataType::String });
        }
        call.after_casts(types, &|_| {
            Kernel::per_string(|row, out| {
                let (Column::Array(array), at) = row.columns[0].locate(row.index) else { return Ok(()) };
                let (nulls, strings) = array.values.split_nulls();
                let (strings, is_present) =
                    (strings.strings(), |&at: &usize| nulls.as_ref().is_none_or(|it| it[at] == 0));
                join(row.bytes(1), array.range(at).filter(is_present).map(|at| strings.get(at)), out)
            })
        })
    }),
];

type Split = dyn Fn(&[u8]) -> Vec<&[u8]>;

pub(super) fn is_token_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | 9..=13)
}

fn between<'a>(text: &'a [u8], separators: &mut dyn Iterator<Item = std::ops::Range<usize>>) -> Vec<&'a [u8]> {
    let mut start = 0;
    let ends = separators.chain(std::iter::once(text.len()..text.len()));
    ends.map(|separator| &text[std::mem::replace(&mut start, separator.end)..separator.start]).collect()
}

fn words(call: &Call, is_inside: fn(&u8) -> bool) -> Result<Kernel> {
    split(call, 0, Box::new(move |text| text.split(|byte| !is_inside(byte)).filter(|word| !word.is_empty()).collect()))
}

/// The argument after the text, if positive, limits the number of pieces.
fn split(call: &Call, text_at: usize, pieces: Box<Split>) -> Result<Kernel> {
    let limit = call.integer(text_at + 1).and_then(|limit| limit.try_into().ok()).filter(|&limit| limit > 0);
    pieces_of(text_at, limit.unwrap_or(usize::MAX), pieces)
}

pub(super) fn pieces_of(text_at: usize, limit: usize, pieces: Box<Split>) -> Result<Kernel> {
    Kernel::new(super::array_of_strings(), move |columns, rows| {
        let (all, mut strings, mut offsets) = (Rows::new(columns), StringBuilder::default(), vec![0]);
        for index in 0..rows {
            let text = all.at(index).bytes(text_at);
            memory::reserve(2 * strings.bytes.len() as u64 + 16 * text.len() as u64)?;
            pieces(text).into_iter().take(limit).for_each(|piece| strings.push(piece));
            offsets.push(strings.len() as u32);
        }
        Ok(Column::array(offsets, strings.finish().into()))
    })
}
