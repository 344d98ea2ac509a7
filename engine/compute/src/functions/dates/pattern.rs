//! Patterns for dates and times: MySQL's `%Y-%m-%d` and Joda's `yyyy-MM-dd`.

use crate::bail;
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Piece {
    Literal(u8),
    /// MySQL's letter for a part, and the digits that Joda asks for.
    Field(u8, Option<usize>),
}

/// The name of the function says which syntax the pattern is in.
pub(super) fn compile(function: &str, pattern: &[u8]) -> Result<Vec<Piece>> {
    if function.contains("Joda") { joda(pattern) } else { mysql(pattern) }
}

fn mysql(pattern: &[u8]) -> Result<Vec<Piece>> {
    let (mut pieces, mut bytes) = (Vec::new(), pattern.iter().copied());
    while let Some(byte) = bytes.next() {
        match (byte == b'%').then(|| bytes.next()) {
            None => pieces.push(Piece::Literal(byte)),
            Some(Some(b'%')) => pieces.push(Piece::Literal(b'%')),
            Some(Some(b'n')) => pieces.push(Piece::Literal(b'\n')),
            Some(Some(b't')) => pieces.push(Piece::Literal(b'\t')),
            Some(Some(b'D')) => pieces.extend(mysql(b"%m/%d/%y")?),
            Some(Some(b'F')) => pieces.extend(mysql(b"%Y-%m-%d")?),
            Some(Some(b'r')) => pieces.extend(mysql(b"%I:%i %p")?),
            Some(Some(b'R')) => pieces.extend(mysql(b"%H:%i")?),
            Some(Some(b'T')) => pieces.extend(mysql(b"%H:%i:%S")?),
            Some(Some(letter)) if b"abcCdefgGhHiIjklmMpQsSuVwWyYz".contains(&letter) => {
                pieces.push(Piece::Field(letter, None))
            }
            Some(Some(letter @ (b'U' | b'v' | b'x' | b'X'))) => {
                bail!(NotImplemented, "ClickHouse does not implement %{}", letter as char)
            }
            Some(_) => bail!(
                BadArguments,
                "The pattern '{}' has a % that stands for nothing",
                String::from_utf8_lossy(pattern)
            ),
        }
    }
    Ok(pieces)
}

fn joda(pattern: &[u8]) -> Result<Vec<Piece>> {
    let (mut pieces, mut is_quoted) = (Vec::new(), false);
    for run in pattern.chunk_by(|left, right| left == right) {
        let letter = match (run[0], run.len()) {
            (b'\'', count) => {
                pieces.extend(std::iter::repeat_n(Piece::Literal(b'\''), count / 2));
                is_quoted ^= count % 2 == 1;
                continue;
            }
            (byte, _) if is_quoted || !byte.is_ascii_alphabetic() => {
                pieces.extend(run.iter().copied().map(Piece::Literal));
                continue;
            }
            (b'y' | b'Y', 2) => b'y',
            (b'M', 3) => b'b',
            (b'M', 4..) => b'M',
            (b'E', 4..) => b'W',
            (other, count) => match b"yYxMdDHhmsSEewaZ".iter().position(|&known| known == other) {
                Some(index) if count <= 9 => b"YYGmdjHIiSfauVpz"[index],
                _ => {
                    return Err(Error::unsupported(format_args!("{} in a Joda pattern", String::from_utf8_lossy(run))));
                }
            },
        };
        pieces.push(Piece::Field(letter, Some(run.len())));
    }
    Ok(pieces)
}
