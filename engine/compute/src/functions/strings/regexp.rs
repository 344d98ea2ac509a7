//! LIKE and regular expressions. ClickHouse's are RE2's, with `.` matching a line break.

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

use memchr::memmem::Finder;
use regex::bytes::{Captures, Regex, RegexBuilder};

use super::editing::rewrite;
use super::splitting::pieces_of;
use super::{Unit, array_of_strings, string_array};
use crate::error::{Code, Error, Result};
use crate::functions::binding::{Call, Definition, Kernel, Rows, define};
use crate::runtime::memory;
use crate::types::DataType::{self, UInt8, UInt64};
use crate::types::{Column, Value, append_bytes};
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
        let regex = constant(call, 1)?;
        Kernel::per_string(move |row, out| {
            let index = usize::try_from(row.integer_or(2, main_group(&regex) as i64))
                .ok()
                .filter(|&index| index < regex.captures_len());
            let index = index.ok_or_else(|| {
                error!(IndexOfPositionalArgumentIsOutOfRange, "The pattern has no group {}", row.integer(2))
            })?;
            out.extend_from_slice(regex.captures(row.bytes(0)).map_or(&[], |found| group(&found, index)));
            Ok(())
        })
    }),
    define("extractAll", "sS", |call| {
        let regex = constant(call, 1)?;
        pieces_of(
            0,
            usize::MAX,
            Box::new(move |text| match main_group(&regex) {
                0 => {
                    regex.find_iter(text).map(|found| found.as_bytes()).take_while(|found| !found.is_empty()).collect()
                }
                index => {
                    let found = regex.captures_iter(text).take_while(|found| !group(found, 0).is_empty());
                    found.map(|found| group(&found, index)).collect()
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
        rewrite(|row, out| {
            for &byte in row.bytes(0) {
                out.extend(b"\0\\|()^$.[]?*+{:-".contains(&byte).then_some(b'\\').into_iter().chain([byte]));
            }
        })
    }),
];

enum Matcher {
    /// The texts between the `%` of a LIKE pattern that has no `_`, and whether to lower the case of what is searched.
    Pieces(Vec<Finder<'static>>, bool),
    Regex(Regex),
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
            return Ok(Self::Pieces(texts.iter().map(|text| Finder::new(text).into_owned()).collect(), ignores_case));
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
            Self::Pieces(pieces, true) => has_pieces(&Unit::Characters.lower(text), pieces),
            Self::Pieces(pieces, false) => has_pieces(text, pieces),
        }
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

fn has_pieces(text: &[u8], pieces: &[Finder]) -> bool {
    let [first, middle @ .., last] = pieces else { return pieces.iter().all(|only| only.needle() == text) };
    let inside = text.strip_prefix(first.needle()).and_then(|rest| rest.strip_suffix(last.needle()));
    let rest = |inside| {
        middle.iter().try_fold(inside, |rest: &[u8], piece| Some(&rest[piece.find(rest)? + piece.needle().len()..]))
    };
    inside.and_then(rest).is_some()
}

fn matching(call: &Call, compile: Box<Compile<Matcher>>) -> Result<Kernel> {
    let (compiler, is_negated) = (Compiler::new(compile), call.name.starts_with("not"));
    let is_known_good = call.bytes(1).map(|pattern| compiler.get(pattern)).transpose()?.is_some();
    let kernel = Kernel::new(UInt8, move |columns, rows| {
        let all = Rows::new(columns);
        let pattern = |index| compiler.get(all.at(index).bytes(1));
        if let Column::Constant(..) = columns[1] {
            let matcher = pattern(0)?;
            return Ok(columns[0].strings().iter().map(|text| u8::from(matcher.matches(text) ^ is_negated)).collect());
        }
        (0..rows).map(|index| Ok(u8::from(pattern(index)?.matches(all.at(index).bytes(0)) ^ is_negated))).collect()
    })?;
    if is_known_good { kernel.infallible() } else { Ok(kernel) }
}

fn compile(pattern: &[u8]) -> Result<Regex> {
    let pattern = String::from_utf8_lossy(pattern);
    RegexBuilder::new(&from_re2(&pattern)).dot_matches_new_line(true).octal(pattern.contains("\\0")).build().map_err(
        |error| {
            let reason = error.to_string();
            match reason.rsplit("error: ").next().unwrap_or_default() {
                reason if reason.contains("Unicode property") => {
                    Error::unsupported(format_args!("the Unicode class in the pattern {pattern}"))
                }
                reason => error!(CannotCompileRegexp, "The regular expression {pattern} is not valid: {reason}"),
            }
        },
    )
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

/// The first group, or the whole match if there is none.
fn main_group(regex: &Regex) -> usize {
    usize::from(regex.captures_len() > 1)
}

fn group<'a>(found: &Captures<'a>, index: usize) -> &'a [u8] {
    found.get(index).map_or(&[], |group| group.as_bytes())
}

fn extract_groups(call: &Call) -> Result<Kernel> {
    let (regex, name) = (constant(call, 1)?, call.name);
    let groups = 1..regex.captures_len();
    if groups.is_empty() {
        bail!(BadArguments, "The pattern given to {name} has no groups");
    }
    Kernel::per_row(
        if name == "extractGroups" { array_of_strings() } else { DataType::array(array_of_strings()) },
        move |row| {
            let all = Vec::from_iter(regex.captures_iter(row.bytes(0)).take(if name == "extractGroups" {
                1
            } else {
                usize::MAX
            }));
            let of_match = |found| string_array(groups.clone().map(|index| group(found, index)));
            Ok(match name {
                "extractGroups" => all.first().map_or(Value::Array(Vec::new()), of_match),
                "extractAllGroupsVertical" => Value::Array(all.iter().map(of_match).collect()),
                _ => Value::Array(
                    groups.clone().map(|index| string_array(all.iter().map(|found| group(found, index)))).collect(),
                ),
            })
        },
    )
}

fn replace(call: &Call) -> Result<Kernel> {
    let recode = |error: Error| match error.code() {
        Code::CannotCompileRegexp => error!(BadArguments, "{}", error.message()),
        _ => error,
    };
    let (compiler, is_global) =
        (Compiler::new(Box::new(move |pattern| compile(pattern).map_err(recode))), call.name.ends_with("All"));
    Kernel::per_string(move |row, out| {
        let (text, regex, mut copied, mut from) = (row.bytes(0), compiler.get(row.bytes(1))?, 0, 0);
        let (has_pattern, template) = (!row.bytes(1).is_empty(), row.bytes(2));
        while let Some(whole) = (from <= text.len() && has_pattern).then(|| regex.find_at(text, from)).flatten() {
            // Finding the groups costs more than finding the match.
            let found = LazyCell::new(|| regex.captures_at(text, whole.start()));
            append_bytes(out, &text[copied..whole.start()]);
            let mut template = template.iter().copied();
            while let Some(byte) = template.next() {
                match (byte == b'\\').then(|| template.next()).flatten() {
                    Some(digit @ b'0'..=b'9') if usize::from(digit - b'0') < regex.captures_len() => {
                        found.iter().for_each(|found| append_bytes(out, group(found, (digit - b'0').into())));
                    }
                    Some(digit @ b'0'..=b'9') => {
                        bail!(BadArguments, "The replacement uses group {}, which the pattern lacks", digit as char)
                    }
                    escaped => out.push(escaped.unwrap_or(byte)),
                }
            }
            memory::reserve(2 * out.len() as u64)?;
            (copied, from) = (whole.end(), whole.end() + usize::from(whole.is_empty()));
            if !is_global {
                break;
            }
        }
        append_bytes(out, &text[copied..]);
        Ok(())
    })
}
