//! Cuts any text into words, quotes, comments and symbols. It never fails, so it also serves text that is half typed.

use crate::error::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Piece {
    pub kind: PieceKind,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceKind {
    Space,
    Comment,
    /// Letters and digits: a keyword, a name, or part of a number.
    Word,
    String,
    QuotedName,
    /// One character.
    Symbol,
    /// A quote or comment that runs to the end of the text.
    Unclosed,
}

#[derive(Debug, Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, position: usize) -> Self {
        Self { text, position }
    }

    /// The pieces other than spaces and comments, each with its text.
    pub fn significant(self) -> impl Iterator<Item = (Piece, &'a str)> {
        let text = self.text;
        self.filter(|piece| !matches!(piece.kind, PieceKind::Space | PieceKind::Comment))
            .map(move |piece| (piece, &text[piece.span.range()]))
    }
}

impl Iterator for Scanner<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let rest = self.text.get(self.position..)?;
        let first = rest.chars().next()?;
        let bytes = rest.as_bytes();
        let (kind, length) = match (first, bytes.get(1)) {
            ('-', Some(b'-')) | ('/', Some(b'/')) | ('#', Some(b' ' | b'!')) => {
                (PieceKind::Comment, Some(memchr::memchr(b'\n', bytes).unwrap_or(bytes.len())))
            }
            ('/', Some(b'*')) => (PieceKind::Comment, block_comment_length(bytes)),
            ('\'', _) => (PieceKind::String, quoted_length(bytes)),
            ('"' | '`', _) => (PieceKind::QuotedName, quoted_length(bytes)),
            ('‘', _) => (PieceKind::String, rest.find('’').map(|end| end + '’'.len_utf8())),
            ('“', _) => (PieceKind::QuotedName, rest.find('”').map(|end| end + '”'.len_utf8())),
            _ if is_space(first) => (PieceKind::Space, Some(rest.find(|c| !is_space(c)).unwrap_or(rest.len()))),
            _ if is_word_byte(bytes[0]) => match heredoc_tag(rest) {
                Some(tag) => (PieceKind::String, rest[tag.len()..].find(tag).map(|end| end + 2 * tag.len())),
                None => (PieceKind::Word, Some(bytes.iter().take_while(|&&byte| is_word_byte(byte)).count())),
            },
            _ => (PieceKind::Symbol, Some(first.len_utf8())),
        };
        let start = self.position;
        self.position += length.unwrap_or(rest.len());
        Some(Piece { kind: length.map_or(PieceKind::Unclosed, |_| kind), span: Span::new(start, self.position) })
    }
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

/// Text pasted from a web page brings invisible characters, which ClickHouse skips.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}'..='\u{200D}' | '\u{180E}' | '\u{2060}' | '\u{FEFF}')
}

/// The length of the quoted text that `bytes` starts with. A backslash, or doubling, escapes the quote.
pub(super) fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let quote = bytes[0];
    let mut position = 1;
    loop {
        position += memchr::memchr2(quote, b'\\', bytes.get(position..)?)?;
        if bytes[position] == quote && bytes.get(position + 1) != Some(&quote) {
            return Some(position + 1);
        }
        position += 2;
    }
}

fn block_comment_length(bytes: &[u8]) -> Option<usize> {
    let (mut position, mut depth) = (2, 1);
    while depth > 0 {
        match bytes.get(position..position + 2)? {
            b"/*" => (position, depth) = (position + 2, depth + 1),
            b"*/" => (position, depth) = (position + 2, depth - 1),
            _ => position += 1,
        }
    }
    Some(position)
}

/// The `$tag$` of `$tag$ … $tag$`. Taking an unclosed one for a name would mean a search to the end for each of them.
fn heredoc_tag(text: &str) -> Option<&str> {
    let name = text.strip_prefix('$')?.bytes().take_while(|&byte| byte != b'$' && is_word_byte(byte)).count();
    text.get(..name + 2).filter(|tag| tag.ends_with('$'))
}
