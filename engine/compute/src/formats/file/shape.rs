//! What a file's first rows show: its syntax, where its table starts, and whether that has a header.

use std::ops::Range;

use super::doubt::HEADER;
use super::position_of_name;
use super::records::{Records, Syntax};
use super::source::Text;
use super::spelling::{is_nothing, is_typed};
use super::survey::Sighting;
use crate::bail;
use crate::error::{Error, Result};
use crate::formats::{Format, Header, Layout};
use crate::runtime::Settings;
use crate::types::Field;

const SAMPLE_ROWS: usize = 100;
/// Where two fit equally well, the later wins: commas also come inside numbers.
const DELIMITERS: [u8; 4] = *b"|,;\t";
/// What follows a backslash in the TSV that ClickHouse writes.
const ESCAPED: [char; 8] = ['t', 'n', 'r', 'b', 'f', '0', '\'', 'N'];

#[derive(Clone, PartialEq)]
pub struct Shape {
    pub syntax: Syntax,
    pub header: Option<Vec<String>>,
    /// The offset of the first row of data.
    pub start: usize,
    /// The offset of a last row that is left out.
    pub end: Option<usize>,
}

struct Line {
    place: Range<usize>,
    cells: Vec<String>,
}

impl Shape {
    pub fn of(text: &Text, format: &str, expected: &[Field], settings: &Settings) -> Result<Self> {
        let body = text.trim_start_matches('\u{FEFF}');
        let format = if format.eq_ignore_ascii_case("auto") { apparent_format(&text.name, body) } else { format };
        let Format { layout, header } = Format::named(format)?;
        let (stated, body) = stated_delimiter(body);
        let start = text.len() - body.len();
        let syntax = match layout {
            Layout::JsonEachRow => return Ok(Self { syntax: Syntax::Json, header: None, start, end: None }),
            Layout::Csv | Layout::Tsv | Layout::TsvRaw if header != Header::NamesAndTypes => {
                let given = match settings.format_csv_delimiter.as_bytes() {
                    b"," => stated,
                    &[delimiter] => Some(delimiter),
                    _ => bail!(BadArguments, "format_csv_delimiter must be one character"),
                };
                delimited_syntax(text, start, layout, given)
            }
            _ => return Err(Error::unsupported(format_args!("reading a file in the format {format}"))),
        };
        let (lines, fault) = sample(text, syntax, start);
        fault.map_or(Ok(()), Err)?;
        let lines = &lines[title_length(&lines, syntax)..];
        let Some((first, below)) = lines.split_first() else {
            return Ok(Self { syntax, header: None, start, end: None });
        };
        let is_data = HEADER.answer(&settings.mergescope_file_first_row)?;
        let is_header = is_data.map(|is_data| !is_data).or((header == Header::Names).then_some(true));
        let is_header = is_header.or_else(|| first.is_header(below, expected)).ok_or_else(|| {
            HEADER.raise(text, &Sighting::new(first.place.start, &first.cells.join(", ")), "can be names or data")
        })?;
        if !is_header {
            return Ok(Self { syntax, header: None, start: first.place.start, end: None });
        } else if let [second, below @ ..] = below
            && second.is_all_text()
            && second.labelled_columns(below) > 1
        {
            let problem = "has words above numbers or dates, like a second header or a row of units. Remove it";
            return Err(text.fault(second.place.start, problem));
        }
        Ok(Self { syntax, header: Some(first.cells.clone()), start: first.place.end, end: None })
    }
}

impl Line {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn is_all_text(&self) -> bool {
        !self.cells.iter().any(|cell| is_typed(cell))
    }

    /// How many of its cells are words above a column of numbers, dates or truth values.
    fn labelled_columns(&self, below: &[Line]) -> usize {
        let is_label = |(column, cell): &(usize, &String)| {
            let values = below.iter().filter_map(|line| line.cells.get(*column)).filter(|value| !is_nothing(value));
            let balance: isize = values.map(|value| if is_typed(value) { 1 } else { -1 }).sum();
            !is_nothing(cell) && !is_typed(cell) && balance > 0
        };
        self.cells.iter().enumerate().filter(is_label).count()
    }

    /// `None` if it can be either.
    fn is_header(&self, below: &[Line], expected: &[Field]) -> Option<bool> {
        let known = expected.iter().filter(|field| position_of_name(&self.cells, &field.name).is_some()).count();
        if known * 2 > expected.len().min(self.cells.len()) {
            return Some(true);
        }
        let has_labels = self.labelled_columns(below) > 0;
        (has_labels == self.is_all_text()).then_some(has_labels)
    }
}

fn apparent_format(name: &str, body: &str) -> &'static str {
    let name = name.to_ascii_lowercase();
    let starts_an_object = body.trim_start_matches(|c: char| c.is_whitespace() || c == '[').starts_with('{');
    match name.trim_end_matches(".gz").rsplit('.').next() {
        Some("json" | "jsonl" | "ndjson") => "JSONEachRow",
        Some("tsv" | "tab") => "TSV",
        Some("csv") => "CSV",
        _ if starts_an_object => "JSONEachRow",
        _ => "CSV",
    }
}

/// Takes off a first line such as `sep=;`, which is there for Excel.
fn stated_delimiter(body: &str) -> (Option<u8>, &str) {
    match body.as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] => (Some(*delimiter), &body[5..]),
        _ => (None, body),
    }
}

fn delimited_syntax(text: &Text, start: usize, layout: Layout, given: Option<u8>) -> Syntax {
    let csv = |delimiter| Syntax::Delimited { delimiter, has_quotes: true, has_escapes: false };
    if layout != Layout::Csv {
        // ClickHouse escapes with backslashes and never quotes; spreadsheets do the opposite.
        let mut after_backslashes = text.split("\\\\").flat_map(|piece| piece.split('\\').skip(1));
        let has_escapes = layout == Layout::Tsv && after_backslashes.all(|rest| rest.starts_with(ESCAPED));
        let mut opened = text[start..].split(['\t', '\n', '\r']).filter_map(|field| field.strip_prefix('"'));
        let is_quoted =
            |inner: &str| inner.replace("\"\"", "").split_once('"').is_none_or(|(_, after)| after.is_empty());
        let has_quotes = layout == Layout::Tsv && (!text.contains('"') || opened.all(is_quoted));
        return Syntax::Delimited { delimiter: b'\t', has_quotes, has_escapes };
    }
    let fit = |&delimiter: &u8| {
        let (width, count) = usual_width(&sample(text, csv(delimiter), start).0);
        if width > 1 { count } else { 0 }
    };
    csv(given.or_else(|| DELIMITERS.into_iter().max_by_key(fit).filter(|best| fit(best) > 0)).unwrap_or(b','))
}

/// The first lines, and the fault that ended them early, if one did.
fn sample(text: &Text, syntax: Syntax, start: usize) -> (Vec<Line>, Option<Error>) {
    let (mut records, mut lines) = (Records::new(text, syntax, start..text.len()), Vec::new());
    loop {
        let (offset, cells) = match records.next() {
            Ok(Some(row)) if lines.len() < SAMPLE_ROWS => {
                (row.offset, row.cells.iter().map(|cell| cell.text.trim().to_owned()).collect())
            }
            other => return (lines, other.err()),
        };
        lines.push(Line { place: offset..records.rest.start, cells });
    }
}

/// The commonest number of cells, the later of equals, and how many lines have it.
fn usual_width(lines: &[Line]) -> (usize, usize) {
    let count = |width| lines.iter().filter(|line| line.cells.len() == width).count();
    lines.iter().map(|line| (line.cells.len(), count(line.cells.len()))).max_by_key(|found| found.1).unwrap_or_default()
}

/// How many lines of titles and notes come before the table.
fn title_length(lines: &[Line], syntax: Syntax) -> usize {
    let width = usual_width(lines).0;
    let fullest = lines.iter().filter(|line| line.cells.len() == width).map(Line::filled).max().unwrap_or_default();
    // A column of row numbers often has no name.
    let names_all =
        |line: &Line| line.is_all_text() && line.filled() + usize::from(line.cells[0].is_empty()) >= fullest;
    let is_heading = |&at: &usize| {
        let (header, has_labels) = (&lines[at], lines[at].labelled_columns(&lines[at + 1..]) > 0);
        let is_title = |line: &Line| {
            let is_sparse = line.cells.len() < header.cells.len() || line.filled() * 2 <= header.filled();
            if has_labels {
                is_sparse || line.filled() < header.filled().min(3)
            } else {
                is_sparse && line.is_all_text()
            }
        };
        header.cells.len() <= width && lines[..at].iter().all(is_title)
    };
    lines.iter().position(names_all).filter(is_heading).unwrap_or_else(|| {
        // One column of numbers with decimal commas looks like two columns under a title.
        let may_be_one_column = width <= 2 && matches!(syntax, Syntax::Delimited { delimiter: b',', .. });
        lines.iter().take_while(|line| line.cells.len() == 1 && width > 1 && !may_be_one_column).count()
    })
}
