//! Where statements, and the rows written inside them, begin and end.

use super::ast::{InsertSource, Statement, StatementKind};
use super::parser;
use super::scan::{Piece, PieceKind, Scanner, quoted_length};
use crate::error;
use crate::error::{Code, Result, Span};

/// Parses one statement, which may end in a semicolon.
pub fn parse_statement(text: &str) -> Result<Statement> {
    parse(text).map_err(|fault| match fault.code() == Code::SyntaxError {
        true => find_missing_semicolon(text).map_or(fault, |offset| {
            let next = Scanner::new(text, offset).significant().next();
            let (span, word) = next.map(|(piece, word)| (piece.span, word)).unwrap_or_default();
            error!(SyntaxError, "A semicolon is missing before {word}, which starts a new statement").at(span)
        }),
        false => fault,
    })
}

/// The statements of a script, without their semicolons or the comments between them.
///
/// Inline rows in a format other than `Values` may hold semicolons. They end at a semicolon or an empty line that is
/// followed by another statement or by nothing.
pub fn split_script(script: &str) -> Vec<Span> {
    let mut statements = Vec::new();
    let mut position = 0;
    while let Some((first, _)) = Scanner::new(script, position).significant().find(|(_, text)| *text != ";") {
        let start = first.span.start as usize;
        position = match inline_rows(script, start) {
            Some(rows) if !rows.is_values() => rows.end_in_script(script),
            _ => end_of_sql(script, start),
        };
        statements.push(Span::new(start, position));
    }
    statements
}

/// The offset at which a semicolon is missing, if `text` is really one statement followed by another.
pub fn find_missing_semicolon(text: &str) -> Option<usize> {
    let failure = |text: &str| parse(text).err().filter(|fault| fault.code() == Code::SyntaxError)?.span();
    let Some(fault) = failure(text) else {
        // Rows are not parsed here, but no statement keyword belongs between them.
        let rows = inline_rows(text, 0).filter(InlineRows::is_values)?;
        return statement_starts(text, rows.head_end).next().map(|(end, _)| end);
    };
    let fault = fault.start as usize;
    // The second statement's first word may have passed for an alias, so the failure can come after it.
    let candidates: Vec<_> = statement_starts(text, 0).take_while(|&(_, start)| start <= fault).collect();
    candidates.into_iter().rev().take(2).find_map(|(end, start)| {
        let starts_line = text[end..start].contains('\n');
        let is_statement = match failure(&text[start..]) {
            Some(next) => starts_line && start + next.start as usize > fault,
            // `ORDER BY a DESC b` lacks a comma.
            None => starts_line || !text.get(start..start + 5).is_some_and(|word| word.eq_ignore_ascii_case("DESC ")),
        };
        (is_statement && failure(&text[..end]).is_none()).then_some(end)
    })
}

const STATEMENT_KEYWORDS: &str = "SELECT INSERT CREATE WITH ALTER DROP OPTIMIZE SYSTEM SET USE SHOW DESCRIBE DESC EXPLAIN \
    EXISTS TRUNCATE RENAME EXCHANGE DETACH ATTACH DELETE UPDATE REPLACE";

struct InlineRows<'a> {
    format: &'a str,
    /// The end of `VALUES` or of the format's name.
    head_end: usize,
}

fn parse(text: &str) -> Result<Statement> {
    let Some(rows) = inline_rows(text, 0) else { return parser::parse_statement(text) };
    let mut statement = parser::parse_statement(&text[..rows.head_end])?;
    if let StatementKind::Insert(insert) = &mut statement.kind
        && let InsertSource::Data { span, .. } = &mut insert.source
    {
        *span = rows.span_in_statement(text);
    }
    Ok(statement)
}

/// Finds the rows of the insert that starts at `start`, without looking at them.
fn inline_rows(text: &str, start: usize) -> Option<InlineRows<'_>> {
    let mut pieces = outside_brackets(text, start).map(|(_, piece, word)| (piece, word));
    let mut previous = pieces.next().filter(|(_, word)| is_one_of(word, "INSERT"))?.1;
    // Rows follow a query only if it reads them through `input`.
    let mut takes_rows = true;
    while let Some((piece, word)) = pieces.next() {
        if word == ";" || is_one_of(word, "INFILE") {
            break;
        } else if is_one_of(word, "SELECT WITH") {
            takes_rows = false;
        } else if word == "input" && is_one_of(previous, "FROM") {
            takes_rows = text[piece.span.end as usize..].trim_start().starts_with('(');
        } else if takes_rows && !is_one_of(previous, "INTO TABLE FUNCTION . =") {
            if is_one_of(word, "VALUES") {
                return Some(InlineRows { format: "Values", head_end: piece.span.end as usize });
            }
            if is_one_of(word, "FORMAT") {
                return pieces.next().map(|(name, format)| InlineRows { format, head_end: name.span.end as usize });
            }
        }
        previous = word;
    }
    None
}

impl InlineRows<'_> {
    fn is_values(&self) -> bool {
        self.format.eq_ignore_ascii_case("Values")
    }

    /// Spaces and one line break come before the rows. The reader of `Values` deals with a semicolon itself.
    fn span_in_statement(&self, text: &str) -> Span {
        let rest = text[self.head_end..].trim_start_matches([' ', '\t']);
        let rest = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest);
        let rows = rest.trim_end().strip_suffix(';').unwrap_or(rest);
        let start = text.len() - rest.len();
        Span::new(start, start + rows.len())
    }

    fn end_in_script(&self, script: &str) -> usize {
        let bytes = script.as_bytes();
        let format = self.format.to_ascii_uppercase();
        let (json, csv) = (format.contains("JSON"), format.starts_with("CSV"));
        let mut position = self.head_end;
        while let Some(distance) = bytes.get(position..).and_then(|rest| memchr::memchr3(b';', b'\n', b'"', rest)) {
            position += distance;
            let rest = &bytes[position + 1..];
            let mut length = 1;
            match bytes[position] {
                b'"' if json => length = quoted_length(&bytes[position..]).unwrap_or(rest.len() + 1),
                b'"' if csv && matches!(bytes[position - 1], b',' | b';' | b' ' | b'\n' | b'"') => {
                    length = memchr::memchr(b'"', rest).map_or(1, |end| end + 2);
                }
                b'"' => {}
                b'\n' if !rest.starts_with(b"\n") && !rest.starts_with(b"\r\n") => {}
                // Stepping over a run of empty lines at once keeps this linear.
                _ if has_more_rows(&script[position + 1..]) => length += rest.len() - rest.trim_ascii_start().len(),
                _ => return position,
            }
            position += length;
        }
        script.len()
    }
}

/// Whether `text` starts with anything but a statement, comments aside. It looks only so far ahead, or else rows full
/// of unclosed quotes would take quadratic time.
fn has_more_rows(text: &str) -> bool {
    const LOOK_AHEAD: usize = 1024;
    const LONGEST_KEYWORD: usize = 16;
    let near = (LOOK_AHEAD + LONGEST_KEYWORD..).take(4).find_map(|end| text.get(..end)).unwrap_or(text);
    Scanner::new(near, 0).significant().next().is_some_and(|(next, word)| {
        (next.span.start as usize) < LOOK_AHEAD && !word.starts_with("/*") && !is_one_of(word, STATEMENT_KEYWORDS)
    })
}

/// The end of the last piece before the next semicolon.
fn end_of_sql(script: &str, start: usize) -> usize {
    let pieces = Scanner::new(script, start).significant().take_while(|(_, text)| *text != ";");
    pieces.last().map_or(start, |(piece, _)| piece.span.end as usize)
}

/// The end of the piece before each word that could start a statement, and the start of that word.
fn statement_starts(text: &str, start: usize) -> impl Iterator<Item = (usize, usize)> {
    outside_brackets(text, start)
        .take_while(|(_, _, word)| *word != ";")
        .filter(|&(end, _, word)| end > 0 && is_one_of(word, STATEMENT_KEYWORDS))
        .map(|(end, piece, _)| (end, piece.span.start as usize))
}

/// Each piece that is not inside round brackets, with its text and the end of the piece before it.
fn outside_brackets(text: &str, start: usize) -> impl Iterator<Item = (usize, Piece, &str)> {
    let (mut depth, mut end) = (0_usize, start);
    Scanner::new(text, start).significant().filter_map(move |(piece, word)| {
        let previous_end = std::mem::replace(&mut end, piece.span.end as usize);
        match (piece.kind, word) {
            (PieceKind::Symbol, "(") => depth += 1,
            (PieceKind::Symbol, ")") => depth = depth.saturating_sub(1),
            _ => {}
        }
        (depth == 0 || word == ";").then_some((previous_end, piece, word))
    })
}

pub(super) fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|candidate| candidate.eq_ignore_ascii_case(word))
}
