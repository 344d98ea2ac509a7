//! Between strings and arrays of strings.

use std::ops::Range;

use super::editing::join;
use super::{Unit, regexp};
use crate::bail;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, Rows, define, expand};
use crate::runtime::memory;
use crate::types::text::{Needle, find_any};
use crate::types::{Column, DataType, StringBuilder, set_bits};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("splitByChar splitByString", "Ss|I", |call| {
        let separator = Needle::new(call.bytes(0).unwrap_or_default());
        if call.name == "splitByChar" && separator.bytes().len() != 1 {
            bail!(BadArguments, "The separator given to splitByChar must be one byte");
        }
        split(
            call,
            1,
            Box::new(move |text, row, pieces| match separator.bytes() {
                [] => pieces.extend(row.map(|at| at..at + 1)),
                &[byte] => {
                    let next = |&at: &usize| (at <= row.end).then(|| find_any(&text[..row.end], at, &[byte]));
                    let places = std::iter::successors(next(&row.start), |at| next(&(at + 1)));
                    between(row.clone(), places.take_while(|&at| at < row.end).map(|at| at..at + 1), pieces);
                }
                _ => between(row.clone(), separator.find_all(text, row), pieces),
            }),
        )
    }),
    define("splitByRegexp", "Ss|I", |call| {
        let regex = regexp::constant(call, 0)?;
        split(
            call,
            1,
            Box::new(move |text, row, pieces| match regex.as_str() {
                "" => pieces.extend(row.map(|at| at..at + 1)),
                _ => between(row.clone(), regexp::leading_matches(&regex, text, row), pieces),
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
        let ngrams = move |text: &[u8], row: Range<usize>, pieces: &mut Vec<Range<usize>>| {
            let mut end = row.start;
            for letter in Unit::Characters.split(&text[row]) {
                pieces.push(end..end + letter.len());
                end += letter.len();
            }
            let count = (pieces.len() + 1).saturating_sub(size as usize);
            (0..count).for_each(|first| pieces[first].end = pieces[first + size as usize - 1].end);
            pieces.truncate(count);
        };
        pieces_of(0, usize::MAX, Box::new(ngrams))
    }),
    define("arrayStringConcat", "a|S", |call| {
        let mut types = call.types();
        if !types[0].children()[0].base().is_string() {
            let has_nulls = types[0].children()[0].is_nullable();
            types[0] = DataType::array(if has_nulls { DataType::String.nullable() } else { DataType::String });
        }
        call.after_casts(types, &|_| {
            Kernel::new(DataType::String, |columns, rows| {
                let (array, separator) = (expand(&columns[0])?.arrays(), Rows::new(columns).at(0).bytes(1).to_vec());
                let (nulls, strings) = array.values.split_nulls();
                let (strings, is_present) =
                    (strings.strings(), |&at: &usize| nulls.as_ref().is_none_or(|it| it[at] == 0));
                let mut joined = StringBuilder::with_capacity(rows, strings.joined().len());
                for range in array.ranges() {
                    join(&separator, range.filter(is_present).map(|at| strings.get(at)), &mut joined.bytes)?;
                    joined.end_row();
                }
                Ok(joined.finish().into())
            })
        })
    }),
];

/// Given the bytes of all rows and the place of one, puts the places of its pieces in an empty list.
type Split = dyn Fn(&[u8], Range<usize>, &mut Vec<Range<usize>>);

pub fn is_token_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | 9..=13)
}

fn between(row: Range<usize>, separators: impl Iterator<Item = Range<usize>>, pieces: &mut Vec<Range<usize>>) {
    let mut start = row.start;
    pieces.extend(separators.map(|separator| std::mem::replace(&mut start, separator.end)..separator.start));
    pieces.push(start..row.end);
}

fn words(call: &Call, is_inside: fn(&u8) -> bool) -> Result<Kernel> {
    let is_inside: [bool; 256] = std::array::from_fn(|byte| is_inside(&(byte as u8)));
    let find_words = move |text: &[u8], row: Range<usize>, pieces: &mut Vec<Range<usize>>| {
        // The edges of words are gathered as bits, so that there is no branch for each byte.
        let (mut start, mut was_inside) = (None, 0);
        for (chunk, offset) in text[row.clone()].chunks(63).zip((row.start..).step_by(63)) {
            let inside = chunk.iter().rfold(0, |bits, &byte| bits << 1 | u64::from(is_inside[usize::from(byte)]));
            let edges = (inside ^ (inside << 1 | was_inside)) & ((1 << chunk.len()) - 1);
            was_inside = inside >> (chunk.len() - 1);
            for edge in set_bits(edges).map(|bit| offset + bit) {
                match start.take() {
                    Some(start) => pieces.push(start..edge),
                    None => start = Some(edge),
                }
            }
        }
        pieces.extend(start.map(|start| start..row.end));
    };
    split(call, 0, Box::new(find_words))
}

/// The argument after the text, if positive, limits the number of pieces.
fn split(call: &Call, text_at: usize, pieces: Box<Split>) -> Result<Kernel> {
    let limit = call.integer(text_at + 1).and_then(|limit| limit.try_into().ok()).filter(|&limit| limit > 0);
    pieces_of(text_at, limit.unwrap_or(usize::MAX), pieces)
}

pub(super) fn pieces_of(text_at: usize, limit: usize, split: Box<Split>) -> Result<Kernel> {
    Kernel::new(super::array_of_strings(), move |columns, rows| {
        let (texts, mut offsets, mut pieces) = (expand(&columns[text_at])?.strings(), vec![0], Vec::new());
        memory::reserve(texts.joined().len() as u64)?;
        let (all, mut strings) = (texts.buffer(), StringBuilder::with_capacity(rows, texts.joined().len() + 64));
        for row in texts.places() {
            memory::reserve(8 * strings.len() as u64 + 32 * row.len() as u64)?;
            split(all, row, &mut pieces);
            // Pieces may overlap, and so be far longer than the text.
            let length = strings.bytes.len() as u64 + pieces.iter().map(|piece| piece.len() as u64).sum::<u64>();
            memory::reserve(if length > strings.bytes.capacity() as u64 { 2 * length } else { 0 })?;
            pieces.drain(..).take(limit).for_each(|piece| strings.push_piece(all, piece));
            offsets.push(strings.len() as u32);
        }
        Ok(Column::array(offsets, strings.finish().into()))
    })
}
