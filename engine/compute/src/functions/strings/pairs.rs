//! `extractKeyValuePairs`, which picks `key:value` pairs out of a line of a log and passes over the noise.

use crate::bail;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, define};
use crate::types::{DataType, Value};

pub(super) const FUNCTIONS: &[Definition] = &[define("extractKeyValuePairs", "s|SSS", extract)];

/// ClickHouse's `extract_key_value_pairs_max_pairs_per_row`.
const MOST_PAIRS: usize = 1000;

struct Marks {
    after_key: u8,
    between_pairs: Vec<u8>,
    quote: u8,
}

fn extract(call: &Call) -> Result<Kernel> {
    let single = |at: usize, default: u8| match call.bytes(at) {
        None | Some([]) => Ok(default),
        Some([mark]) => Ok(*mark),
        Some(_) => bail!(BadArguments, "The delimiter after a key, and the quote, must be one character each"),
    };
    let between_pairs = call.bytes(2).filter(|marks| !marks.is_empty()).unwrap_or(b" ,;").to_vec();
    let marks = Marks { after_key: single(1, b':')?, between_pairs, quote: single(3, b'"')? };
    let is_shared =
        marks.after_key == marks.quote || [marks.after_key, marks.quote].iter().any(|&mark| marks.ends_pair(mark));
    if is_shared || marks.between_pairs.len() > 8 {
        bail!(BadArguments, "The delimiters and the quote must all differ, and at most 8 may separate pairs");
    }
    Kernel::per_row(DataType::map(DataType::String, DataType::String), move |row| {
        let mut text = row.bytes(0);
        let pairs = Vec::from_iter(std::iter::from_fn(|| marks.next_pair(&mut text)).take(MOST_PAIRS + 1));
        if pairs.len() > MOST_PAIRS {
            bail!(LimitExceeded, "A row has more than {MOST_PAIRS} pairs");
        }
        let entry = |pair: [&[u8]; 2]| Value::Tuple(pair.map(|side| Value::Bytes(side.to_vec())).into());
        Ok(Value::Array(pairs.into_iter().map(entry).collect()))
    })
}

impl Marks {
    /// A quote in the middle of a key or a value starts it afresh.
    fn next_pair<'a>(&self, text: &mut &'a [u8]) -> Option<[&'a [u8]; 2]> {
        let key = loop {
            let (mut key, mut mark) =
                take_until(text, |byte| byte == self.after_key || byte == self.quote || self.ends_pair(byte));
            if mark? == self.quote {
                key = self.quoted(text)?;
                mark = text.first().copied();
                *text = text.strip_prefix(&[self.after_key]).unwrap_or(text);
            }
            if mark? == self.after_key && !key.is_empty() {
                break key;
            }
        };
        let (mut value, mark) = take_until(text, |byte| byte == self.quote || self.ends_pair(byte));
        if mark == Some(self.quote) {
            value = self.quoted(text)?;
            take_until(text, |byte| self.ends_pair(byte));
        }
        Some([key, value])
    }

    fn quoted<'a>(&self, text: &mut &'a [u8]) -> Option<&'a [u8]> {
        let (inside, mark) = take_until(text, |byte| byte == self.quote);
        mark.and(Some(inside))
    }

    fn ends_pair(&self, byte: u8) -> bool {
        self.between_pairs.contains(&byte)
    }
}

/// Takes what comes before the first mark off `text`, and the mark.
fn take_until<'a>(text: &mut &'a [u8], is_mark: impl Fn(u8) -> bool) -> (&'a [u8], Option<u8>) {
    let (taken, rest) = text.split_at(text.iter().take_while(|&&byte| !is_mark(byte)).count());
    *text = rest.get(1..).unwrap_or_default();
    (taken, rest.first().copied())
}
