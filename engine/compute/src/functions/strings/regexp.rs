//! LIKE and regular expressions. ClickHouse's are RE2's, with `.` matching a line break.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use regex::bytes::{CaptureLocations, Regex, RegexBuilder};

use super::editing::rewrite;
use super::splitting::pieces_of;
use super::{Unit, array_of_strings};
use crate::error::{Code, Error, Result};
use crate::functions::binding::{Call, Definition, Kernel, Rows, define, expand};
use crate::runtime::memory;
use crate::types::DataType::{self, UInt8, UInt64};
use crate::types::text::Needle;
use crate::types::{Column, ColumnBuilder, StringColumn, Value, append_bytes};
use crate::{bail, error};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("like notLike ilike notILike", "es", |call| {
        let ignores_case = call.name.to_ascii_lowercase().ends_with("ilike");
        matching(call, Box::new(move |pattern| Matcher::like(pattern, ignores_case)))
    }),
    define("match notMatch matchCaseInsensitive notMatchCaseInsensitive", "es", |call| {
        let flags = flags(call);
        matching(call, Box::new(move |pattern| compile(&[flags, pattern].concat()).map(Matcher::Regex)))
    }),
    define("multiMatchAny multiMatchAnyIndex", "sA", |call| {
        let patterns = call.constant(1).map_or(&[][..], Value::elements).iter();
        let regexes = patterns
            .map(|pattern| compile(pattern.as_bytes().ok_or_else(|| call.illegal())?))
            .collect::<Result<Vec<_>>>()?;
        let (result, most) = if call.name == "multiMatchAny" { (UInt8, 1) } else { (UInt64, usize::MAX) };
        Kernel::per_row(result, move |row| {
            Ok(Value::UInt(
                regexes.iter().position(|regex| regex.is_match(row.bytes(0))).map_or(0, |index| most.min(index + 1))
                    as u64,
            ))
        })
    }),
    define("extract regexpExtract", "sS|i", |call| {
        call.require_count(call.count() == 2 || call.name != "extract")?;
        let pattern = Grouped::new(constant(call, 1)?);
        Kernel::per_string(move |row, out| {
            let index = usize::try_from(row.integer_or(2, pattern.main_group() as i64))
                .ok()
                .filter(|&index| index < pattern.regex.captures_len());
            let index = index.ok_or_else(|| {
                error!(IndexOfPositionalArgumentIsOutOfRange, "The pattern has no group {}", row.integer(2))
            })?;
            if let Some(whole) = pattern.find(row.bytes(0), 0, index > 0) {
                append_bytes(out, &row.bytes(0)[if index > 0 { pattern.group(index) } else { whole }]);
            }
            Ok(())
        })
    }),
    define("extractAll", "sS", |call| {
        let pattern = Grouped::new(constant(call, 1)?);
        pieces_of(
            0,
            usize::MAX,
            Box::new(move |text, row, pieces| {
                let (has_group, mut from) = (pattern.main_group() > 0, 0);
                while let Some(whole) = pattern.find(&text[row.clone()], from, has_group).filter(|it| !it.is_empty()) {
                    from = whole.end;
                    pieces.push(shifted(if has_group { pattern.group(1) } else { whole }, row.start));
                }
            }),
        )
    }),
    define("extractGroups extractAllGroupsVertical extractAllGroupsHorizontal", "sS", extract_groups),
    define("countMatches countMatchesCaseInsensitive", "sS", |call| {
        let regex = compile(&[flags(call), call.bytes(1).unwrap_or_default()].concat())?;
        Kernel::per_row(UInt64, move |row| {
            Ok(Value::UInt(regex.find_iter(row.bytes(0)).filter(|found| !found.is_empty()).count() as u64))
        })
    }),
    define("replaceRegexpAll replaceRegexpOne", "sss", replace),
    define("regexpQuoteMeta", "s", |_| {
        let is_special: [bool; 256] = std::array::from_fn(|byte| b"\0\\|()^$.[]?*+{:-".contains(&(byte as u8)));
        rewrite(move |row, out| {
            for &byte in row.bytes(0) {
                if is_special[usize::from(byte)] {
                    out.push(b'\\');
                }
                out.push(byte);
            }
        })
    }),
];

enum Matcher {
    /// The texts between the `%` of a LIKE pattern that has no `_`, and whether to lower the case of what is searched.
    Pieces(Vec<Needle>, bool),
    Regex(Regex),
}

/// A pattern, with room for the places of its groups.
struct Grouped {
    regex: Regex,
    /// The same for ASCII text, in which each character is a byte, and groups are found several times as fast.
    for_ascii: OnceCell<Option<Regex>>,
    /// The same for other valid text.
    for_utf8: OnceCell<Option<Regex>>,
    /// The length of a final `.*`, which those two leave out, since it takes all the rest of valid text.
    tail: usize,
    groups: RefCell<(Range<usize>, CaptureLocations)>,
}

/// Compiles a pattern again only when it differs from that of the row before.
struct Compiler<T> {
    compile: Box<Compile<T>>,
    recent: RefCell<Option<(Vec<u8>, Rc<T>)>>,
}

type Compile<T> = dyn Fn(&[u8]) -> Result<T>;

fn flags(call: &Call) -> &'static [u8] {
    if call.name.ends_with("CaseInsensitive") { b"(?i)" } else { b"" }
}

pub(super) fn constant(call: &Call, at: usize) -> Result<Regex> {
    compile(call.bytes(at).unwrap_or_default())
}

impl Matcher {
    fn like(pattern: &[u8], ignores_case: bool) -> Result<Self> {
        let pattern = if ignores_case { Unit::Characters.lower(pattern) } else { pattern.into() };
        // `None` stands for `_`.
        let (mut pieces, mut piece, mut bytes) = (Vec::new(), Vec::new(), pattern.iter().copied().peekable());
        while let Some(byte) = bytes.next() {
            match byte {
                b'%' => pieces.push(std::mem::take(&mut piece)),
                b'_' => piece.push(None),
                b'\\' if bytes.peek().is_none() => {
                    bail!(CannotParseEscapeSequence, "A LIKE pattern must not end in a backslash")
                }
                b'\\' => piece.push(bytes.next_if(|next| matches!(next, b'%' | b'_' | b'\\')).or(Some(byte))),
                _ => piece.push(Some(byte)),
            }
        }
        pieces.push(piece);
        if let Some(texts) =
            pieces.iter().map(|piece| piece.iter().copied().collect()).collect::<Option<Vec<Vec<u8>>>>()
        {
            return Ok(Self::Pieces(texts.iter().map(|text| Needle::new(text)).collect(), ignores_case));
        }
        let escape = |byte: &Option<u8>| {
            byte.map_or(vec![b'.'], |byte| if byte.is_ascii_punctuation() { vec![b'\\', byte] } else { vec![byte] })
        };
        let pieces = Vec::from_iter(pieces.iter().map(|piece| Vec::from_iter(piece.iter().flat_map(escape))));
        compile(&[if ignores_case { &b"(?i)^"[..] } else { b"^" }, &pieces.join(&b".*"[..]), b"$"].concat())
            .map(Self::Regex)
    }

    fn matches(&self, text: &[u8]) -> bool {
        match self {
            Self::Regex(regex) => regex.is_match(text),
            Self::Pieces(pieces, ignores_case) => {
                let text = if *ignores_case { Unit::Characters.lower(text) } else { text.into() };
                has_pieces(&text, 0..text.len(), pieces)
            }
        }
    }

    fn matches_each(&self, strings: StringColumn, is_negated: bool) -> Column {
        let Self::Pieces(pieces, ignores_case) = self else {
            return strings.iter().map(|text| u8::from(self.matches(text) ^ is_negated)).collect();
        };
        let strings = if *ignores_case { Unit::Characters.lower_all(&strings) } else { strings };
        strings.places().map(|row| u8::from(has_pieces(strings.buffer(), row, pieces) ^ is_negated)).collect()
    }
}

impl Grouped {
    fn new(regex: Regex) -> Self {
        let pattern = regex.as_str();
        let has_no_choices_or_flags = !pattern.contains('|') && !pattern.replace("(?:", "").contains("(?");
        let head = pattern.strip_suffix(".*$").or(pattern.strip_suffix(".*"));
        let head = head.filter(|head| has_no_choices_or_flags && !head.ends_with('\\'));
        let tail = head.map_or(0, |head| pattern.len() - head.len());
        Self {
            groups: (0..0, regex.capture_locations()).into(),
            for_ascii: OnceCell::new(),
            for_utf8: OnceCell::new(),
            tail,
            regex,
        }
    }

    /// The first group, or the whole match if there is none.
    fn main_group(&self) -> usize {
        usize::from(self.regex.captures_len() > 1)
    }

    /// Finding the groups costs more than finding the match.
    fn find(&self, text: &[u8], from: usize, wants_groups: bool) -> Option<Range<usize>> {
        if from > text.len() || !wants_groups {
            return Some(text.get(from..).and_then(|_| self.regex.find_at(text, from))?.range());
        }
        let pattern = &self.regex.as_str()[..self.regex.as_str().len() - self.tail];
        let build = |is_unicode| builder(pattern).unicode(is_unicode).build().ok();
        let quicker = match &text[from..] {
            rest if rest.is_ascii() => self.for_ascii.get_or_init(|| build(!pattern.is_ascii())).as_ref(),
            rest if self.tail > 0 && str::from_utf8(rest).is_ok() => self.for_utf8.get_or_init(|| build(true)).as_ref(),
            _ => None,
        };
        let (whole, groups) = &mut *self.groups.borrow_mut();
        let found = quicker.unwrap_or(&self.regex).captures_read_at(groups, text, from)?;
        *whole = found.start()..if quicker.is_some() && self.tail > 0 { text.len() } else { found.end() };
        Some(whole.clone())
    }

    /// In the latest match whose groups were wanted.
    fn group(&self, index: usize) -> Range<usize> {
        let (whole, groups) = &*self.groups.borrow();
        if index == 0 { whole.clone() } else { groups.get(index).map_or(0..0, |(start, end)| start..end) }
    }
}

impl<T> Compiler<T> {
    fn new(compile: Box<Compile<T>>) -> Self {
        Self { compile, recent: RefCell::default() }
    }

    fn get(&self, pattern: &[u8]) -> Result<Rc<T>> {
        let mut recent = self.recent.borrow_mut();
        Ok(match &*recent {
            Some((known, compiled)) if known == pattern => compiled.clone(),
            _ => recent.insert((pattern.to_vec(), Rc::new((self.compile)(pattern)?))).1.clone(),
        })
    }
}

fn has_pieces(text: &[u8], row: Range<usize>, pieces: &[Needle]) -> bool {
    let [first, middle @ .., last] = pieces else {
        return pieces.iter().all(|only| *only.bytes() == text[row.clone()]);
    };
    let (start, end) = (row.start + first.bytes().len(), row.end.saturating_sub(last.bytes().len()));
    let is_at = |piece: &Needle, at: usize| piece.bytes().is_empty() || text[at..].starts_with(piece.bytes());
    let after = |from: usize, piece: &Needle| Some(piece.find_in(text, from..end)? + piece.bytes().len());
    row.len() >= first.bytes().len() + last.bytes().len()
        && is_at(first, row.start)
        && is_at(last, end)
        && middle.iter().try_fold(start, after).is_some()
}

/// The places of the matches in a row, up to the first that is empty.
pub(super) fn leading_matches(regex: &Regex, text: &[u8], row: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let matches = regex.find_iter(&text[row.clone()]).map(move |found| shifted(found.range(), row.start));
    matches.take_while(|found| !found.is_empty())
}

fn shifted(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

fn matching(call: &Call, compile: Box<Compile<Matcher>>) -> Result<Kernel> {
    let (compiler, is_negated) = (Compiler::new(compile), call.name.starts_with("not"));
    let is_known_good = call.bytes(1).map(|pattern| compiler.get(pattern)).transpose()?.is_some();
    let kernel = Kernel::new(UInt8, move |columns, rows| {
        let all = Rows::new(columns);
        let pattern = |index| compiler.get(all.at(index).bytes(1));
        if let Column::Constant(..) = columns[1] {
            return Ok(pattern(0)?.matches_each(expand(&columns[0])?.strings(), is_negated));
        }
        (0..rows).map(|index| Ok(u8::from(pattern(index)?.matches(all.at(index).bytes(0)) ^ is_negated))).collect()
    })?;
    if is_known_good { kernel.infallible() } else { Ok(kernel) }
}

fn builder(pattern: &str) -> RegexBuilder {
    let mut builder = RegexBuilder::new(pattern);
    builder.dot_matches_new_line(true).octal(pattern.contains("\\0"));
    builder
}

pub fn compile(pattern: &[u8]) -> Result<Regex> {
    let pattern = String::from_utf8_lossy(pattern);
    builder(&from_re2(&pattern)).build().map_err(|error| {
        let reason = error.to_string();
        match reason.rsplit("error: ").next().unwrap_or_default() {
            reason if reason.contains("Unicode property") => {
                Error::unsupported(format_args!("the Unicode class in the pattern {pattern}"))
            }
            reason => error!(CannotCompileRegexp, "The regular expression {pattern} is not valid: {reason}"),
        }
    })
}

/// Rewrites what RE2 reads differently: its `\w`, `\d`, `\s` and `\b` are ASCII, and more of its punctuation is literal.
fn from_re2(pattern: &str) -> String {
    let (mut out, mut rest, mut in_class) = (String::new(), pattern, false);
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '\\' => {
                let Some(escaped) = rest.chars().next() else { return out + "\\" };
                rest = &rest[escaped.len_utf8()..];
                let negation = if escaped.is_ascii_uppercase() { "^" } else { "" };
                match escaped {
                    'd' | 'D' => out += &format!("[{negation}0-9]"),
                    'w' | 'W' => out += &format!("[{negation}0-9A-Za-z_]"),
                    's' | 'S' => out += &format!("[{negation}\t\n\x0C\r ]"),
                    'b' | 'B' => out += &format!("(?-u:\\{escaped})"),
                    '<' | '>' => out.push(escaped),
                    'Q' => {
                        let (literal, after) = rest.split_once("\\E").unwrap_or((rest, ""));
                        out += &regex::escape(literal);
                        rest = after;
                    }
                    'p' | 'P' | 'x' if rest.starts_with('{') => {
                        let length = rest.find('}').map_or(0, |at| at + 1);
                        out.extend(['\\', escaped].into_iter().chain(rest[..length].chars()));
                        rest = &rest[length..];
                    }
                    _ => out.extend(['\\', escaped]),
                }
            }
            '[' if !in_class => {
                let opening = ["^]", "^", "]"].into_iter().find(|opening| rest.starts_with(opening)).unwrap_or("");
                out += &format!("[{opening}");
                (rest, in_class) = (&rest[opening.len()..], true);
            }
            '[' if rest.starts_with(':') => {
                out.push('[');
                let length = rest.find(":]").map_or(0, |at| at + 2);
                out.push_str(&rest[..length]);
                rest = &rest[length..];
            }
            '[' | '&' | '~' if in_class => out.extend(['\\', letter]),
            '-' if in_class && (out.ends_with([']', '-']) || rest.starts_with(['-', ']'])) => out += "\\-",
            '{' if !in_class && !is_repetition(rest) => out += "\\{",
            _ => {
                in_class &= letter != ']';
                out.push(letter);
            }
        }
    }
    out
}

/// `rest` follows a `{`.
fn is_repetition(rest: &str) -> bool {
    let counts = rest.split_once('}').map_or("", |(counts, _)| counts);
    counts.starts_with(|first: char| first.is_ascii_digit())
        && counts.replacen(',', "", 1).bytes().all(|byte| byte.is_ascii_digit())
}

fn extract_groups(call: &Call) -> Result<Kernel> {
    let (pattern, name) = (Grouped::new(constant(call, 1)?), call.name);
    let count = pattern.regex.captures_len() - 1;
    if count == 0 {
        bail!(BadArguments, "The pattern given to {name} has no groups");
    }
    let is_single = name == "extractGroups";
    let result = if is_single { array_of_strings() } else { DataType::array(array_of_strings()) };
    Kernel::new(result.clone(), move |columns, _| {
        let strings = expand(&columns[0])?.strings();
        let (mut builder, mut found) = (ColumnBuilder::new(&result), Vec::new());
        for text in strings.iter() {
            found.clear();
            let mut from = 0;
            while let Some(whole) = (from < text.len() || is_single).then(|| pattern.find(text, from, true)).flatten() {
                memory::reserve(16 * found.len() as u64)?;
                found.extend((1..=count).map(|index| &text[pattern.group(index)]));
                from = if is_single { usize::MAX } else { whole.end + usize::from(whole.is_empty()) };
            }
            let push_list = |out: &mut ColumnBuilder, first: usize, step: usize, most: usize| {
                let mut list = found.iter().skip(first).step_by(step).take(most);
                out.push_with(&mut |out| {
                    list.by_ref().for_each(|group| out[0].push_bytes(group));
                    memory::reserve(0)
                })
            };
            match name {
                "extractGroups" => push_list(&mut builder, 0, 1, count)?,
                "extractAllGroupsVertical" => builder.push_with(&mut |out| {
                    (0..found.len()).step_by(count).try_for_each(|first| push_list(&mut out[0], first, 1, count))
                })?,
                _ => builder.push_with(&mut |out| {
                    (0..count).try_for_each(|first| push_list(&mut out[0], first, count, usize::MAX))
                })?,
            }
        }
        Ok(builder.finish())
    })
}

fn replace(call: &Call) -> Result<Kernel> {
    let recode = |error: Error| match error.code() {
        Code::CannotCompileRegexp => error!(BadArguments, "{}", error.message()),
        _ => error,
    };
    let compiler = Compiler::new(Box::new(move |pattern| compile(pattern).map(Grouped::new).map_err(recode)));
    let is_global = call.name.ends_with("All");
    Kernel::per_string(move |row, out| {
        let (text, pattern, mut copied, mut from) = (row.bytes(0), compiler.get(row.bytes(1))?, 0, 0);
        let (has_pattern, template) = (!row.bytes(1).is_empty(), row.bytes(2));
        let wants_groups = template.contains(&b'\\');
        while let Some(whole) = pattern.find(text, from, wants_groups).filter(|_| has_pattern) {
            append_bytes(out, &text[copied..whole.start]);
            let mut template = template.iter().copied();
            while let Some(byte) = template.next() {
                match (byte == b'\\').then(|| template.next()).flatten() {
                    Some(digit @ b'0'..=b'9') if usize::from(digit - b'0') < pattern.regex.captures_len() => {
                        append_bytes(out, &text[pattern.group((digit - b'0').into())]);
                    }
                    Some(digit @ b'0'..=b'9') => {
                        bail!(BadArguments, "The replacement uses group {}, which the pattern lacks", digit as char)
                    }
                    escaped => out.push(escaped.unwrap_or(byte)),
                }
            }
            memory::reserve(2 * out.len() as u64)?;
            (copied, from) = (whole.end, whole.end + usize::from(whole.is_empty()));
            if !is_global {
                break;
            }
        }
        append_bytes(out, &text[copied..]);
        Ok(())
    })
}
