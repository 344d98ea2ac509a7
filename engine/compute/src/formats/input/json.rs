//! Rows that are JSON objects or arrays.

use std::ops::Range;

use super::Reader;
use super::delimited::{Cell, CellKind};
use crate::error;
use crate::error::{Code, Error, Result};
use crate::types::text::Json;

impl<'a> Reader<'a> {
    /// The rows may also be the elements of one array.
    pub(super) fn json_object_row(&mut self) -> Result<bool> {
        let Some(Json::Object(members)) = self.next_json('{', &[',', '[', ']'])? else { return Ok(false) };
        let row = self.rows;
        for (index, (key, json)) in members.into_iter().enumerate() {
            let place = self.place_of(json);
            let column = match self.columns.get(index) {
                Some(usual) if usual.field.name == key => Some(index),
                _ => self.destination(key.as_bytes(), place.clone())?,
            };
            let Some(column) = column else { continue };
            let stored = match self.columns[column].filled > row {
                true => Err(error!(IncorrectData, "The row has the key {key} twice")),
                false => self.columns[column].push_json(json, row),
            };
            stored.map_err(|fault| self.unreadable(fault, Code::CannotParseInputAssertionFailed, place, column))?;
        }
        Ok(true)
    }

    pub(super) fn json_array_record(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<bool> {
        let Some(Json::Array(items)) = self.next_json('[', &[','])? else { return Ok(false) };
        let cell =
            |json: &'a str| Cell { text: json.as_bytes().into(), kind: CellKind::Json, place: self.place_of(json) };
        cells.extend(items.into_iter().map(cell));
        Ok(true)
    }

    fn next_json(&mut self, opening: char, between: &[char]) -> Result<Option<Json<'a>>> {
        let rest = self.text[self.position..].trim_start_matches(|c: char| c.is_whitespace() || between.contains(&c));
        self.position = self.text.len() - rest.len();
        let first_line = || rest.lines().next().unwrap_or(rest);
        if rest.is_empty() {
            return Ok(None);
        }
        if !rest.starts_with(opening) {
            let fault = error!(CannotParseInputAssertionFailed, "A row must start with {opening}");
            return Err(self.locate(fault, self.place_of(first_line()), None));
        }
        let (code, problem) = match Json::first(rest).map(|row| (Json::open(row), row.len())) {
            Ok((Some(json), length)) => {
                self.position += length;
                return Ok(Some(json));
            }
            Err(fault) if fault.is_eof() => (Code::CannotReadAllData, "is never closed"),
            _ => (Code::CannotParseQuotedString, "is not valid JSON"),
        };
        Err(self.locate(Error::new(code, format_args!("The row {problem}")), self.place_of(first_line()), None))
    }

    /// Where a piece of the text lies in it.
    fn place_of(&self, piece: &str) -> Range<usize> {
        let start = piece.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + piece.len()
    }
}
