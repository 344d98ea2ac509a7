//! What differs between two results of one query.

use std::collections::{HashMap, HashSet};

use crate::database::Rows;
use crate::error::Result;
use crate::inspect::passage::{text_cell, text_head};
use crate::inspect::rows::{CellKind, Change, Pen, Row, RowWindow, Tone, heads, window};
use crate::inspect::sorted_by;
use crate::inspect::words::{count, list, number, shorten};

const ROWS_SHOWN: usize = 12;
const ROWS_COMPARED: usize = 1000;

/// The rows to show, and the change in words.
pub fn between(before: Option<&Rows>, now: &Rows) -> Result<(RowWindow, String)> {
    let (mut rows, total) = (draw(now)?, now.count());
    let before = before.filter(|before| before.schema == now.schema);
    let old = before.map_or_else(|| Ok(rows.clone()), draw)?;
    let (width, mut notes) = (now.schema.len(), vec![String::new(); rows.len()]);
    // Rows are paired by the fewest leading columns that tell them apart, or else only if they are equal.
    let is_key = |&columns: &usize| {
        [&old, &rows]
            .iter()
            .all(|rows| HashSet::<_>::from_iter(rows.iter().map(|row| identity(row, columns))).len() == rows.len())
    };
    let key = (0..width).find(is_key).unwrap_or(width);
    let mut unpaired = HashMap::<String, Vec<&Row>>::new();
    old.iter().rev().for_each(|row| unpaired.entry(identity(row, key)).or_default().push(row));
    let (mut changed, mut new) = (0, 0);
    for (row, note) in rows.iter_mut().zip(&mut notes) {
        let Some(earlier) = unpaired.get_mut(&identity(row, key)).and_then(Vec::pop) else {
            row.cells.iter_mut().for_each(|cell| cell.change = Change::Changed);
            (*note, new) = ("new".to_owned(), new + 1);
            continue;
        };
        let mut was = Vec::new();
        for (cell, earlier) in row.cells.iter_mut().zip(&earlier.cells).filter(|(cell, earlier)| cell != earlier) {
            cell.change = Change::Changed;
            was.push(shorten(&earlier.text, 24));
        }
        if !was.is_empty() {
            (*note, changed) = (format!("was {}", was.join(", ")), changed + 1);
        }
    }
    let gone: Vec<Row> = unpaired.into_values().flatten().map(|row| Row { tone: Tone::Lost, ..row.clone() }).collect();
    let gone = sorted_by(gone, |row| row.index);

    let counts = [(changed, "changed"), (new, "new"), (gone.len(), "gone")].into_iter().filter(|(rows, _)| *rows > 0);
    let mut change = list(&Vec::from_iter(counts.map(|(rows, how)| format!("{} {how}", count(rows, "row")))));
    let earlier_total = before.map_or(total, Rows::count);
    if total.max(earlier_total) > ROWS_COMPARED && (total != earlier_total || !change.is_empty()) {
        change = format!(
            "{} before; only the first {} are compared",
            count(earlier_total, "row"),
            number(ROWS_COMPARED as u64)
        );
    }
    let mut shown = sorted_by(rows.into_iter().zip(notes).collect(), |(_, note)| note.is_empty().into());
    shown.truncate(ROWS_SHOWN);
    shown = sorted_by(shown, |(row, _)| row.index);
    shown.extend(
        gone.into_iter()
            .take(ROWS_SHOWN / 2)
            .zip(total as u64..)
            .map(|(row, index)| (Row { index, ..row }, "gone".to_owned())),
    );
    let has_notes = shown.iter().any(|(_, note)| !note.is_empty());
    let columns = heads(&now.schema).iter().cloned().chain(has_notes.then(|| text_head("Change", ""))).collect();
    let rows = shown.into_iter().map(|(mut row, note)| {
        row.cells.extend(has_notes.then(|| text_cell(if note.is_empty() { " ".to_owned() } else { note })));
        row
    });
    Ok((RowWindow { columns, total: total as u64, rows: rows.collect() }, change))
}

fn draw(rows: &Rows) -> Result<Vec<Row>> {
    Pen(&rows.environment).rows(&rows.schema, &window(rows.blocks.iter(), 0..ROWS_COMPARED), 0)
}

fn identity(row: &Row, columns: usize) -> String {
    let cells = row.cells[..columns].iter().map(|cell| match &cell.kind {
        CellKind::Value => format!("={}\n", cell.text),
        CellKind::Null => "\n".to_owned(),
        CellKind::State { chips, bytes } => format!("{} {bytes} {}\n", cell.text, chips.concat()),
    });
    cells.collect()
}
