//! Vertical, and what it shares with Pretty: text for people to read.

use unicode_width::UnicodeWidthChar;

use super::{Output, Row, make_room};
use crate::error::Result;
use crate::functions::readable_quantity;
use crate::runtime::Environment;
use crate::types::text::{Style, Writer};
use crate::types::{DataType, Field, is_bare_name};

/// The formats for people show no more rows than this.
pub const MAX_ROWS: usize = 1000;

pub fn write(output: &Output, environment: &Environment, out: &mut Vec<u8>) -> Result<()> {
    let writers = output.writers(Style::Plain, environment)?;
    let names: Vec<_> = output.schema.iter().map(|field| heading(field, 0)).collect();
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

/// The name of an expression that is much wider than both 24 cells and the `widest` value loses its middle.
pub fn heading(field: &Field, widest: usize) -> String {
    let name = String::from_utf8_lossy(&show_controls(field.name.as_bytes(), b"\x1B")).into_owned();
    let (room, characters) = (widest.max(24), Vec::from_iter(name.chars()));
    if characters.len() <= room + 4 || is_bare_name(&name) {
        return name;
    }
    let (start, end) = (&characters[..room / 2], &characters[characters.len() - (room - 1) / 2..]);
    start.iter().chain(&['⋯']).chain(end).collect()
}

/// ` -- 12.35 million`, for a number above a million.
pub fn number_tip(schema: &[Field], (block, row): Row, column: usize) -> String {
    let number = match schema[column].data_type.base() {
        DataType::Decimal { scale, .. } => block.columns[column].value(row).to::<f64>() / 10_f64.powi((*scale).into()),
        base if base.is_number() => block.columns[column].value(row).to(),
        _ => 0.0,
    };
    // A number of 19 or 20 digits is probably a hash.
    if !number.is_finite() || number.abs() <= 1e6 || (1e18..2e19).contains(&number.abs()) {
        return String::new();
    }
    format!(" -- {}", readable_quantity(number))
}

/// How many cells of a terminal one line takes, when it starts in cell `start`.
pub fn width(line: &[u8], start: usize) -> usize {
    let (mut end, mut in_escape) = (start, false);
    for character in line.utf8_chunks().flat_map(|chunk| chunk.valid().chars()) {
        match character {
            '\x1B' => in_escape = true,
            _ if in_escape => in_escape = !character.is_ascii_alphabetic(),
            '\t' => end += 8 - end % 8,
            // ClickHouse counts the older emoji as narrow.
            '\u{231A}'..='\u{2B55}' | '\u{1F300}'..='\u{1F6FF}' => end += 1,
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
