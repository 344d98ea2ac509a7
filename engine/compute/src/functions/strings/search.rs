//! Looking for one string in another.

use std::borrow::Cow;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use memchr::memmem;

use super::Unit;
use super::splitting::is_token_byte;
use crate::bail;
use crate::error::Result;
use crate::functions::arithmetic::primitive_of;
use crate::functions::binding::{Call, Definition, Kernel, Row, Rows, define, expand};
use crate::functions::cast::convert;
use crate::types::DataType::{self, UInt8, UInt64};
use crate::types::text::Needle;
use crate::types::{Value, supertype};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("position positionUTF8 positionCaseInsensitive positionCaseInsensitiveUTF8", "es|i", |call| {
        call.require(call.count() < 3 || !primitive_of(call.type_of(2)).is_signed())?;
        let searcher = Searcher::new(call);
        if let (Some(needle), 2) = (call.bytes(1).map(|needle| searcher.needle(needle)), call.count()) {
            return searcher.scanning(UInt64, Box::new(move |text, row| searcher.position_in(text, row, &needle)));
        }
        Kernel::per_row(UInt64, move |row| Ok(Value::UInt(searcher.position(row.bytes(0), row.bytes(1), row.integer(2)))))?.infallible()
    }),
    define("locate", "ss|i", |call| call.forward("position", &[1, 0, 2][..call.count()])),
    define("countSubstrings countSubstringsCaseInsensitive countSubstringsCaseInsensitiveUTF8", "ss|i", |call| {
        let searcher = Searcher::new(call);
        if let (Some(needle), 2) = (call.bytes(1).map(|needle| searcher.needle(needle)), call.count()) {
            return searcher.scanning(UInt64, Box::new(move |text, row| needle.find_all(text, row).count() as u64));
        }
        Kernel::per_row(UInt64, move |row| {
            let (text, needle) = (searcher.fold(row.bytes(0)), searcher.fold(row.bytes(1)));
            let text = &text[searcher.unit.offset(&text, skipped(row.integer(2)))..];
            Ok(Value::UInt(if needle.is_empty() { 0 } else { memmem::find_iter(text, &needle).count() as u64 }))
        })
    }),
    define(
        "startsWith endsWith startsWithUTF8 endsWithUTF8 startsWithCaseInsensitive endsWithCaseInsensitive
        startsWithCaseInsensitiveUTF8 endsWithCaseInsensitiveUTF8",
        "xx",
        affix,
    ),
    define("hasToken hasTokenCaseInsensitive", "sS", |call| {
        let (searcher, token) = (Searcher::new(call), call.bytes(1).unwrap_or_default());
        if !token.iter().all(is_token_byte) {
            bail!(BadArguments, "The token given to {} must have no spaces or separators", call.name);
        }
        let token = searcher.needle(token);
        searcher.scanning(UInt8, Box::new(move |text, row| has_token(text, row, &token).into()))
    }),
    define("hasSubsequence hasSubsequenceUTF8 hasSubsequenceCaseInsensitive hasSubsequenceCaseInsensitiveUTF8", "ss", |call| {
        let searcher = Searcher::new(call);
        test(move |row| {
            let (text, needle) = (searcher.fold(row.bytes(0)), searcher.fold(row.bytes(1)));
            let mut letters = searcher.unit.split(&text);
            searcher.unit.split(&needle).all(|wanted| letters.any(|letter| letter == wanted))
        })
    }),
    define(
        "multiSearchAny multiSearchAnyUTF8 multiSearchAnyCaseInsensitive multiSearchAnyCaseInsensitiveUTF8
        multiSearchAllPositions multiSearchAllPositionsUTF8 multiSearchAllPositionsCaseInsensitive
        multiSearchAllPositionsCaseInsensitiveUTF8 multiSearchFirstIndex multiSearchFirstIndexUTF8
        multiSearchFirstIndexCaseInsensitive multiSearchFirstIndexCaseInsensitiveUTF8 multiSearchFirstPosition
        multiSearchFirstPositionUTF8 multiSearchFirstPositionCaseInsensitive multiSearchFirstPositionCaseInsensitiveUTF8",
        "sa",
        multi_search,
    ),
    define("hasAnyTokens hasAllTokens", "sX", |call| {
        let wanted = match call.constant(1) {
            Some(Value::Bytes(text)) => Some(text.split(|byte| !is_token_byte(byte)).filter(|word| !word.is_empty()).map(<[u8]>::to_vec).collect()),
            Some(Value::Array(items)) => items.iter().map(|item| item.as_bytes().map(<[u8]>::to_vec)).collect(),
            _ => None,
        };
        let wanted: Vec<Vec<u8>> = wanted.ok_or_else(|| call.illegal())?;
        let needed = if call.name == "hasAllTokens" { wanted.len().max(1) } else { 1 };
        let wanted = Vec::from_iter(wanted.iter().filter(|token| token.iter().all(is_token_byte)).map(|token| Needle::new(token)));
        let has_enough = move |text: &[u8], row: Range<usize>| wanted.iter().filter(|token| has_token(text, row.clone(), token)).count() >= needed;
        Searcher::new(call).scanning(UInt8, Box::new(move |text, row| has_enough(text, row).into()))
    }),
    define("editDistance editDistanceUTF8", "ss", |call| {
        let unit = Unit::of(call.name);
        Kernel::per_row(UInt64, move |row| {
            check_comparable(row.bytes(0), row.bytes(1))?;
            if unit == Unit::Bytes || row.bytes(0).is_ascii() && row.bytes(1).is_ascii() {
                return Ok(Value::UInt(edit_distance(row.bytes(0), row.bytes(1)) as u64));
            }
            let [left, right] = [0, 1].map(|at| Vec::from_iter(unit.split(row.bytes(at))));
            Ok(Value::UInt(edit_distance(&left, &right) as u64))
        })
    }),
];

/// Bounds the measures whose time grows with the product of the lengths.
pub fn check_comparable(left: &[u8], right: &[u8]) -> Result<()> {
    if left.len().max(right.len()) > 1 << 16 {
        bail!(TooLargeStringSize, "The strings to compare must be at most 65536 bytes long");
    }
    Ok(())
}

/// Levenshtein's distance.
pub fn edit_distance<T: PartialEq>(left: &[T], right: &[T]) -> usize {
    let mut distances = Vec::from_iter(0..=right.len());
    for (row, from) in left.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut distances[0], row + 1);
        for (column, to) in right.iter().enumerate() {
            let best = (diagonal + usize::from(from != to)).min(distances[column].min(distances[column + 1]) + 1);
            diagonal = std::mem::replace(&mut distances[column + 1], best);
        }
    }
    distances[right.len()]
}

fn test(function: impl Fn(Row) -> bool + 'static) -> Result<Kernel> {
    boxed_test(Box::new(function))
}

fn boxed_test(function: Box<dyn Fn(Row) -> bool>) -> Result<Kernel> {
    Kernel::new(UInt8, move |columns, rows| {
        let all = Rows::new(columns);
        Ok((0..rows).map(|index| u8::from(function(all.at(index)))).collect())
    })?
    .infallible()
}

/// The variant of a search that a function's name asks for.
#[derive(Clone, Copy)]
struct Searcher {
    unit: Unit,
    ignores_case: bool,
}

/// Gets the bytes of all rows, and the place of one.
type Scan = dyn Fn(&[u8], Range<usize>) -> u64;

impl Searcher {
    fn new(call: &Call) -> Self {
        Self { unit: Unit::of(call.name), ignores_case: call.name.contains("CaseInsensitive") }
    }

    fn fold(self, text: &[u8]) -> Cow<'_, [u8]> {
        if self.ignores_case { self.unit.lower(text) } else { text.into() }
    }

    fn needle(self, text: &[u8]) -> Needle {
        Needle::new(&self.fold(text))
    }

    /// A function of the first argument alone, which it gets in the case that needles are in.
    fn scanning(self, result: DataType, scan: Box<Scan>) -> Result<Kernel> {
        let primitive = primitive_of(&result);
        let kernel = Kernel::new(result, move |columns, _| {
            let strings = expand(&columns[0])?.strings();
            let strings = if self.ignores_case { self.unit.lower_all(&strings) } else { strings };
            Ok(convert(&strings.places().map(|row| scan(strings.buffer(), row)).collect(), primitive))
        });
        kernel?.infallible()
    }

    /// From 1, or 0 if there is none.
    fn position_in(self, text: &[u8], row: Range<usize>, needle: &Needle) -> u64 {
        needle.find_in(text, row.clone()).map_or(0, |at| self.unit.count(&text[row.start..at]) as u64 + 1)
    }

    /// Like [`Searcher::position_in`], for any text, needle and start.
    fn position(self, text: &[u8], needle: &[u8], start: i64) -> u64 {
        let text = self.fold(text);
        let from = self.unit.offset(&text, skipped(start));
        let found =
            memmem::find(&text[from..], &self.fold(needle)).filter(|_| skipped(start) <= self.unit.count(&text));
        found.map_or(0, |at| self.unit.count(&text[..from + at]) as u64 + 1)
    }
}

/// Whether the needle is there as a whole word.
fn has_token(text: &[u8], row: Range<usize>, token: &Needle) -> bool {
    let is_word = |found: Range<usize>| {
        (found.start == row.start || !is_token_byte(&text[found.start - 1]))
            && (found.end == row.end || !is_token_byte(&text[found.end]))
    };
    token.find_all(text, row.clone()).any(is_word)
}

/// The units before a position that counts from 1.
fn skipped(start: i64) -> usize {
    usize::try_from(start.max(1) - 1).unwrap_or(usize::MAX)
}

fn affix(call: &Call) -> Result<Kernel> {
    let (searcher, is_prefix) = (Searcher::new(call), call.name.starts_with("starts"));
    if let (DataType::Array(_), DataType::Array(_)) = (call.type_of(0), call.type_of(1)) {
        return call.after_casts(vec![supertype(&call.types())?; 2], &|_| {
            test(move |row| {
                if is_prefix { row.items(0).starts_with(&row.items(1)) } else { row.items(0).ends_with(&row.items(1)) }
            })
        });
    }
    call.check("ss")?;
    if !searcher.ignores_case {
        return test(move |row| {
            let (text, affix) = (row.bytes(0), row.bytes(1));
            let start = text.len().checked_sub(affix.len()).map(|spare| if is_prefix { 0 } else { spare });
            start.is_some_and(|start| text[start..].iter().zip(affix).all(|(left, right)| left == right))
        });
    }
    test(move |row| {
        let (text, affix) = (searcher.fold(row.bytes(0)), searcher.fold(row.bytes(1)));
        if is_prefix { text.starts_with(&affix) } else { text.ends_with(&affix) }
    })
}

/// Not even an empty needle is found in an empty text.
fn multi_search(call: &Call) -> Result<Kernel> {
    const MOST_TRIED_IN_TURN: usize = 8;
    call.require(matches!(call.type_of(1).children(), [DataType::String | DataType::Nothing]))?;
    let searcher = Searcher::new(call);
    let positions = move |row: Row| {
        let position = |needle: &Value| searcher.position(row.bytes(0), needle.as_bytes().unwrap_or_default(), 1);
        Vec::from_iter(row.items(1).iter().map(|needle| if row.bytes(0).is_empty() { 0 } else { position(needle) }))
    };
    let (result, summarize): (_, fn(&mut dyn Iterator<Item = u64>) -> u64) =
        match &call.name["multiSearch".len()..][..3] {
            "All" => {
                let boxed = move |row: Row| Ok(Value::Array(positions(row).into_iter().map(Value::UInt).collect()));
                return Kernel::per_row(DataType::array(UInt64), boxed);
            }
            "Any" => (UInt8, |mut found| (&mut found).any(|at| at > 0).into()),
            _ if call.name.contains("Index") => {
                (UInt64, |found| found.zip(1..).find(|(at, _)| *at > 0).map_or(0, |it| it.1))
            }
            _ => (UInt64, |found| found.filter(|&at| at > 0).min().unwrap_or(0)),
        };
    let Some(needles) = call.constant(1).map(Value::elements) else {
        return Kernel::per_row(result, move |row| Ok(Value::UInt(summarize(&mut positions(row).into_iter()))));
    };
    let needles = Vec::from_iter(needles.iter().map(|needle| searcher.needle(needle.as_bytes().unwrap_or_default())));
    let is_any = result == UInt8;
    let all = (needles.len() > MOST_TRIED_IN_TURN)
        .then(|| AhoCorasick::new(needles.iter().map(Needle::bytes)).ok())
        .flatten();
    let scan = move |text: &[u8], row: Range<usize>| {
        match all.as_ref().map(|all| !row.is_empty() && all.is_match(&text[row.clone()])) {
            Some(found) if is_any || !found => return found.into(),
            _ => {}
        }
        summarize(
            &mut needles
                .iter()
                .filter(|_| !row.is_empty())
                .map(|needle| searcher.position_in(text, row.clone(), needle)),
        )
    };
    searcher.scanning(result, Box::new(scan))
}
