//! Vertical, and what it shares with Pretty: text for people to read.

use unicode_width::UnicodeWidthChar;

use super::{Output, Row, make_room};
use crate::error::Result;
use crate::runtime::Environment;
use crate::types::text::{Style, Writer};
use crate::types::{DataType, Field};

/// The formats for people show no more rows than this.
pub const MAX_ROWS: usize = 1000;

pub fn write(output: &Output, environment: &Environment, out: &mut Vec<u8>) -> Result<()> {
    let writers = output.writers(Style::Plain, environment)?;
    let names: Vec<_> = output.schema.iter().map(|field| heading(output.schema, field, 0)).collect();
    let name_width = names.iter().map(|name| width(name.as_bytes(), 0)).max().unwrap_or(0);
    let write_row = |title: &str, row: Row, out: &mut Vec<u8>| {
        out.extend(format!("{title}\n{}\n", "─".repeat(title.len())).bytes());
        for (column, name) in names.iter().enumerate() {
            out.extend(format!("{name}: {}", " ".repeat(name_width - width(name.as_bytes(), 0))).bytes());
            out.extend(cell(&writers[column], row, column));
            out.extend(number_tip(output.schema, row, column).bytes().chain([b'\n']));
        }
    };
    for (index, row) in output.rows().take(MAX_ROWS).enumerate() {
        make_room(out)?;
        out.extend((index > 0).then_some(b'\n'));
        // ClickHouse's underline grows a digit one row early.
        let title = format!("Row {}:", index + 1);
        let start = out.len() + title.len() + 1;
        write_row(&title, row, out);
        if (index + 2).ilog10() > (index + 1).ilog10() {
            out.splice(start..start, "─".bytes());
        }
    }
    if output.row_count() > MAX_ROWS {
        out.extend(format!("\nShowed first {MAX_ROWS}.\n").bytes());
    }
    if let Some(totals) = output.totals_row() {
        out.extend(b"\n\n");
        write_row("Totals:", totals, out);
    }
    Ok(())
}

pub fn cell(writer: &Writer, (block, row): Row, column: usize) -> Vec<u8> {
    let mut text = Vec::new();
    writer.write(&block.columns[column], row, &mut text);
    show_controls(&text, b"\t\n\x1B")
}

/// A column's name. Among many columns, a long one loses its middle, unless the values are as wide.
pub fn heading(schema: &[Field], field: &Field, value_width: usize) -> String {
    let name = String::from_utf8_lossy(&show_controls(field.name.as_bytes(), b"\x1B")).into_owned();
    let (characters, limit): (Vec<char>, _) = (name.chars().collect(), value_width.max(24));
    if schema.len() <= 5 || width(name.as_bytes(), 0) <= limit + 4 || characters.len() <= limit {
        return name;
    }
    let (start, end) = (&characters[..limit / 2], &characters[characters.len() - (limit - 1) / 2..]);
    start.iter().chain(&['⋯']).chain(end).collect()
}

/// ` -- 12.35 million`, for a number above a million.
pub fn number_tip(schema: &[Field], (block, row): Row, column: usize) -> String {
    let mut number = match schema[column].data_type.base() {
        DataType::Decimal { scale, .. } => block.columns[column].value(row).to::<f64>() / 10_f64.powi((*scale).into()),
        base if base.is_number() => block.columns[column].value(row).to(),
        _ => 0.0,
    };
    if !number.is_finite() || number.abs() <= 1e6 {
        return String::new();
    }
    let mut unit = "";
    for larger in
        ["thousand", "million", "billion", "trillion", "quadrillion", "quintillion", "sextillion", "septillion"]
    {
        if number.abs() >= 1000.0 {
            (number, unit) = (number / 1000.0, larger);
        }
    }
    format!(" -- {number:.2} {unit}")
}

/// How many cells of a terminal one line takes, when it starts in cell `start`.
pub fn width(line: &[u8], start: usize) -> usize {
    let (mut end, mut in_escape) = (start, false);
    for character in line.utf8_chunks().flat_map(|chunk| chunk.valid().chars()) {
        match character {
            '\x1B' => in_escape = true,
            _ if in_escape => in_escape = !character.is_ascii_alphabetic(),
            '\t' => end += 8 - end % 8,
            _ => end += character.width().unwrap_or(0),
        }
    }
    end - start
}

/// Replaces control characters, other than `kept`, with Unicode's pictures of them.
fn show_controls(text: &[u8], kept: &[u8]) -> Vec<u8> {
    let mut shown = Vec::with_capacity(text.len());
    for &byte in text {
        match byte.is_ascii_control() && !kept.contains(&byte) {
            true => shown.extend([0xE2, 0x90, 0x80 + byte.min(0x21)]),
            false => shown.push(byte),
        }
    }
    shown
}
