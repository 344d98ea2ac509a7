//! JSON and JSONCompact: one indented document, with the columns before the rows and statistics after them.

use super::{Output, Row, make_room};
use crate::error::Result;
use crate::formats::Layout;
use crate::runtime::Environment;
use crate::types::text::{Json, JsonIndex, Style, write_float, write_string};
use crate::types::{DataType, append_bytes};

pub fn write(output: &Output, layout: Layout, environment: &Environment) -> Result<Vec<u8>> {
    let (schema, writers) = (output.schema, output.writers(Style::Json, environment)?);
    let write_row = |(block, row): Row, depth: usize, out: &mut Vec<u8>| {
        let write_cell = |column: usize, out: &mut Vec<u8>| {
            let start = out.len();
            writers[column].write(&block.columns[column], row, out);
            if !out[start..].is_ascii() {
                let bytes = out.split_off(start);
                write_valid_text(&bytes, out);
            }
        };
        if layout == Layout::JsonCompact {
            out.push(b'[');
            for column in 0..schema.len() {
                append_bytes(out, if column > 0 { b", " } else { b"" });
                write_cell(column, out);
            }
            return out.push(b']');
        }
        write_lines(b"{}", schema.len(), depth, out, &|column, out| {
            write_key(schema[column].name.as_bytes(), out);
            let data_type = &schema[column].data_type;
            if !spreads(data_type) {
                return write_cell(column, out);
            }
            let mut cell = Vec::new();
            write_cell(column, &mut cell);
            match JsonIndex::default().read(&cell, 0) {
                Ok(json) => write_indented(json, data_type, depth + 1, out),
                Err(_) => append_bytes(out, &cell),
            }
        });
    };

    let mut out = b"{\n\t\"meta\":\n\t".to_vec();
    write_lines(b"[]", schema.len(), 1, &mut out, &|column, out| {
        let members = [("name", &schema[column].name), ("type", &schema[column].data_type.to_string())];
        write_lines(b"{}", members.len(), 2, out, &|index, out| {
            write_key(members[index].0.as_bytes(), out);
            write_string(members[index].1.as_bytes(), Style::Json, out);
        });
    });
    out.extend(b",\n\n\t\"data\":\n\t[\n");
    for (index, row) in output.rows().enumerate() {
        make_room(&out)?;
        out.extend(if index > 0 { ",\n\t\t" } else { "\t\t" }.bytes());
        write_row(row, 2, &mut out);
    }
    out.extend(b"\n\t]");
    if let Some(totals) = output.totals_row() {
        out.extend(if layout == Layout::Json { ",\n\n\t\"totals\":\n\t" } else { ",\n\n\t\"totals\": " }.bytes());
        write_row(totals, 1, &mut out);
    }
    let statistics = output.statistics;
    out.extend(format!(",\n\n\t\"rows\": {}", output.row_count()).bytes());
    if let Some(rows) = statistics.rows_before_limit {
        out.extend(format!(",\n\n\t\"rows_before_limit_at_least\": {rows}").bytes());
    }
    if environment.settings.output_format_write_statistics {
        out.extend(b",\n\n\t\"statistics\":\n\t{\n\t\t\"elapsed\": ");
        write_float(statistics.elapsed_seconds, false, &mut out);
        let (rows, bytes) = (statistics.rows_read, statistics.bytes_read);
        out.extend(format!(",\n\t\t\"rows_read\": {rows},\n\t\t\"bytes_read\": {bytes}\n\t}}").bytes());
    }
    out.extend(b"\n}\n");
    Ok(out)
}

/// Tuples, maps and arrays of containers take several lines.
fn spreads(data_type: &DataType) -> bool {
    let is_container =
        |data_type: &DataType| matches!(data_type.base(), DataType::Array(_) | DataType::Tuple(_) | DataType::Map(_));
    is_container(data_type) && !matches!(data_type.base(), DataType::Array(element) if !is_container(element))
}

fn write_indented(json: Json, data_type: &DataType, depth: usize, out: &mut Vec<u8>) {
    let (base, children) = (data_type.base(), data_type.base().children());
    let child = |index: usize| &children[if matches!(base, DataType::Tuple(_)) { index } else { children.len() - 1 }];
    let (items, members) = (Vec::from_iter(json.values()), Vec::from_iter(json.members()));
    if !spreads(data_type) || items.is_empty() {
        return out.extend(json.raw());
    }
    write_lines(if json.is_object() { b"{}" } else { b"[]" }, items.len(), depth, out, &|index, out| {
        members.get(index).inspect(|(key, _)| write_key(key, out));
        write_indented(items[index], child(index), depth + 1, out);
    });
}

fn write_lines(
    brackets: &[u8; 2],
    count: usize,
    depth: usize,
    out: &mut Vec<u8>,
    write_item: &dyn Fn(usize, &mut Vec<u8>),
) {
    let new_line =
        |depth: usize, out: &mut Vec<u8>| out.extend(std::iter::once(b'\n').chain(std::iter::repeat_n(b'\t', depth)));
    out.push(brackets[0]);
    for index in 0..count {
        out.extend((index > 0).then_some(b','));
        new_line(depth + 1, out);
        write_item(index, out);
    }
    new_line(depth, out);
    out.push(brackets[1]);
}

fn write_key(key: &[u8], out: &mut Vec<u8>) {
    write_string(key, Style::Json, out);
    out.extend(b": ");
}

/// A whole run of bytes that are not UTF-8 becomes one replacement character.
fn write_valid_text(bytes: &[u8], out: &mut Vec<u8>) {
    for chunk in bytes.utf8_chunks() {
        append_bytes(out, chunk.valid().as_bytes());
        if !chunk.invalid().is_empty() && !chunk.valid().is_empty() {
            append_bytes(out, "\u{FFFD}".as_bytes());
        }
    }
}
