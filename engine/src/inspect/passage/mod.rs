//! Rows before and after one stage of an insert or a read, with a thread from each to those that it became.

mod query;
mod sheet;
mod workings;

use std::rc::Rc;

pub use query::of_stored_rows;
pub use sheet::{Sheet, table_heads};
pub use workings::{Input, dropping_clauses, mentions, of_group, of_key};

use super::lineage::{Link, ascending};
use super::rows::{Cell, CellKind, Change, ColumnHead, Row, Tone};
use super::words::number;
use crate::error::Result;

/// Up to this many rows a side, every row is drawn.
const FEW_ROWS: u32 = 40;
pub const PAGE_ROWS: u32 = 20;

crate::plain_data! {
    pub struct Passage {
        pub before: Side,
        pub after: Option<Side>,
        /// The indexes of a drawn row before, and of a drawn row that it went into.
        pub threads: Vec<(u32, u32)>,
        /// The rows to page through. 0 if all are drawn.
        pub paged_rows: u32,
    }

    pub struct Side {
        pub title: String,
        pub columns: Rc<[ColumnHead]>,
        pub total: u32,
        pub sections: Vec<Section>,
    }

    /// Rows of one partition or part. It has no name if the side is all of a piece.
    pub struct Section {
        pub name: String,
        pub total: u32,
        pub rows: Vec<Row>,
    }

    /// The rows that the user has asked to see.
    #[derive(Copy, Default)]
    pub struct Window {
        pub first: u32,
        /// A row before, whose arithmetic is to be shown.
        pub focus: Option<u32>,
    }
}

/// How the rows of one sheet became those of another.
pub struct Crossing<'a> {
    pub before: &'a Sheet<'a>,
    pub after: &'a Sheet<'a>,
    /// Inputs past the end of `before` are from elsewhere, and are not drawn.
    pub link: &'a Link,
    /// Whether pages go through the rows before, so that those that are dropped are seen too.
    pub pages_input: bool,
    /// The rows before that are being explained.
    pub marked: &'a [u32],
    /// The tone of a row that goes nowhere.
    pub unused: &'a dyn Fn(u32) -> Tone,
}

impl Passage {
    pub fn still(sheet: &Sheet, window: Window) -> Result<Self> {
        let paged_rows = if sheet.rows() > FEW_ROWS { sheet.rows() } else { 0 };
        let before =
            sheet.side(&page(sheet.rows(), paged_rows > 0, window), "row", |row| (label(&[row]), Tone::Plain))?;
        Ok(Self { before, after: None, threads: Vec::new(), paged_rows })
    }
}

impl<'a> Crossing<'a> {
    pub fn new(before: &'a Sheet<'a>, after: &'a Sheet<'a>, link: &'a Link) -> Self {
        Self { before, after, link, pages_input: false, marked: &[], unused: &|_| Tone::Lost }
    }

    pub fn draw(&self, window: Window) -> Result<Passage> {
        let (before, after, link) = (self.before, self.after, self.link);
        let is_paged = before.rows().max(after.rows()) > FEW_ROWS;
        let sources = |output: u32| link.sources_of(output).iter().copied().filter(|&input| input < before.rows());
        let pages_input = self.pages_input || after.rows() == 0;
        let (inputs, outputs) = if !is_paged {
            (page(before.rows(), false, window), page(after.rows(), false, window))
        } else if pages_input {
            let inputs = page(before.rows(), true, window);
            let outputs = link.forward(&inputs).into_iter().take(FEW_ROWS as usize).collect();
            (inputs, outputs)
        } else {
            let outputs = page(after.rows(), true, window);
            let each = (PAGE_ROWS as usize / outputs.len().max(1)).clamp(2, 5);
            (ascending(outputs.iter().flat_map(|&output| sources(output).take(each)).collect()), outputs)
        };
        let is_drawn = |input: &u32| inputs.binary_search(input).is_ok();
        let used = link.used();
        let is_marked = |input: u32| self.marked.binary_search(&input).is_ok();
        let input_margin = |input: u32| match used.binary_search(&input) {
            Ok(_) => (label(&[input]), if is_marked(input) { Tone::Current } else { Tone::Plain }),
            Err(_) => (format!("{} ✕", label(&[input])), (self.unused)(input)),
        };
        let output_margin = |output: u32| {
            let inputs = ascending(sources(output).collect());
            (label(&inputs), if inputs.iter().any(|&input| is_marked(input)) { Tone::Current } else { Tone::Plain })
        };
        let threads =
            outputs.iter().flat_map(|&output| sources(output).filter(is_drawn).map(move |input| (input, output)));
        let paged_rows = if pages_input { before.rows() } else { after.rows() };
        Ok(Passage {
            before: before.side(&inputs, "row", input_margin)?,
            after: Some(after.side(&outputs, "from", output_margin)?),
            threads: threads.take(200).collect(),
            paged_rows: if is_paged && paged_rows > PAGE_ROWS { paged_rows } else { 0 },
        })
    }
}

/// A cell that is not a column's own.
pub fn text_cell(text: impl Into<String>) -> Cell {
    Cell { text: text.into(), kind: CellKind::Value, change: Change::None }
}

pub fn text_head(name: &str, role: &str) -> ColumnHead {
    ColumnHead { name: name.into(), data_type: String::new(), role: role.into(), numeric: false, holds_states: false }
}

fn page(rows: u32, is_paged: bool, window: Window) -> Vec<u32> {
    let first = window.first.min(rows.saturating_sub(1));
    if is_paged { (first..rows.min(first + PAGE_ROWS)).collect() } else { (0..rows).collect() }
}

/// Row numbers, from 1.
fn label(rows: &[u32]) -> String {
    match rows {
        [] => "–".to_owned(),
        [row] => number(u64::from(*row) + 1),
        _ if rows.len() <= 3 && rows[rows.len() - 1] < 999 => {
            Vec::from_iter(rows.iter().map(|row| label(&[*row]))).join("+")
        }
        _ => format!("{} rows", number(rows.len() as u64)),
    }
}
