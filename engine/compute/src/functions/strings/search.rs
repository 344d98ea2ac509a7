//! Looking for one string in another.

use std::borrow::Cow;

use memchr::memmem;

use super::Unit;
use super::splitting::is_token_byte;
use crate::bail;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, Row, Rows, define};
use crate::types::DataType::{self, UInt8, UInt64};
use crate::types::{Value, supertype};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("position positionUTF8 positionCaseInsensitive positionCaseInsensitiveUTF8", "es|i", |call| {
        call.require(call.count() < 3 || !crate::functions::arithmetic::primitive_of(call.type_of(2)).is_signed())?;
let searcher = Searcher::new(call);
if let ("position", Some(needle), 2) = (call.name, call.bytes(1), call.count()) {
    let finder = memmem::Finder::new(needle).into_owned();
    let position = move |text: &[u8]| finder.find(text).map_or(0, |at| at as u64 + 1);
    return Kernel::new(UInt64, move |columns, _| Ok(columns[0].strings().iter().map(&position).collect()))?.infallible();
}
Kernel::per_row(UInt64, move |row| Ok(Value::UInt(searcher.position(row.bytes(0), row.bytes(1), row.integer(2)))))?.infallible()
    }),
    define("locate", "ss|i", |call| call.forward("position", &[1, 0, 2][..call.count()])),
    define("countSubstrings countSubstringsCaseInsensitive countSubstringsCaseInsensitiveUTF8", "ss|i", |call| {
        let searcher = Searcher::new(call);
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
        test(move |row| {
            let token = searcher.fold(row.bytes(1));
            !token.is_empty() && searcher.fold(row.bytes(0)).split(|byte| !is_token_byte(byte)).any(|word| *word == *token)
        })
    }),
    define("hasSubsequence hasSubsequenceUTF8 hasSubsequenceCaseInsensitive hasSubsequenceCaseInsensitiveUTF8", "ss", |call| {
        let searcher = Searcher::new(call);
        test(move |row| {
            let (text, needle) = (searcher.fold(row.bytes(0)), searcher.fold(row.bytes(1)));
            let mut letters = searcher.unit.split(&text).into_iter();
            searcher.unit.split(&needle).into_iter().all(|wanted| letters.any(|letter| letter == wanted))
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
        test(move |row| {
            let is_present = |token: &&Vec<u8>| !token.is_empty() && row.bytes(0).split(|byte| !is_token_byte(byte)).any(|word| word == *token);
            wanted.iter().filter(is_present).count() >= needed
        })
    }),
    define("editDistance editDistanceUTF8", "ss", |call| {
        let unit = Unit::of(call.name);
        Kernel::per_row(UInt64, move |row| {
            if row.bytes(0).len().max(row.bytes(1).len()) > 1 << 16 {
                bail!(TooLargeStringSize, "The strings given to editDistance must be at most 65536 bytes long");
            }
            Ok(Value::UInt(edit_distance(&unit.split(row.bytes(0)), &unit.split(row.bytes(1))) as u64))
        })
    }),
];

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

impl Searcher {
    fn new(call: &Call) -> Self {
        Self { unit: Unit::of(call.name), ignores_case: call.name.contains("CaseInsensitive") }
    }

    fn fold(self, text: &[u8]) -> Cow<'_, [u8]> {
        if self.ignores_case { self.unit.lower(text) } else { text.into() }
    }

    /// From 1, or 0 if there is none.
    fn position(self, text: &[u8], needle: &[u8], start: i64) -> u64 {
        let text = self.fold(text);
        let from = self.unit.offset(&text, skipped(start));
        let found =
            memmem::find(&text[from..], &self.fold(needle)).filter(|_| skipped(start) <= self.unit.count(&text));
        found.map_or(0, |at| self.unit.count(&text[..from + at]) as u64 + 1)
    }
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

fn multi_search(call: &Call) -> Result<Kernel> {
    call.require(matches!(call.type_of(1).children(), [DataType::String | DataType::Nothing]))?;
    let searcher = Searcher::new(call);
    let (result, summarize): (_, fn(Vec<u64>) -> Value) = match &call.name["multiSearch".len()..][..3] {
        "Any" => (UInt8, |found| Value::UInt(found.iter().any(|&at| at > 0).into())),
        "All" => (DataType::array(UInt64), |found| Value::Array(found.into_iter().map(Value::UInt).collect())),
        _ if call.name.contains("Index") => {
            (UInt64, |found| Value::UInt(found.iter().position(|&at| at > 0).map_or(0, |index| index as u64 + 1)))
        }
        _ => (UInt64, |found| Value::UInt(found.into_iter().filter(|&at| at > 0).min().unwrap_or(0))),
    };
    Kernel::per_row(result, move |row| {
        Ok(summarize(
            row.items(1)
                .iter()
                .map(|needle| searcher.position(row.bytes(0), needle.as_bytes().unwrap_or_default(), 1))
                .collect(),
        ))
    })
}
