//! Rows as text, a window at a time.

mod draw;

use std::ops::Range;
use std::rc::Rc;

pub use draw::{Pen, heads, heads_of_table};

use super::Question;
use super::scene::CardId;
use super::workspace::Moment;
use crate::database::Rows;
use crate::error;
use crate::error::Result;
use crate::storage::{Part, PartName};
use crate::types::{Block, Field};

/// A grid says how many more there are.
pub const MOST_COLUMNS_DRAWN: usize = 250;

crate::plain_data! {
    pub struct ColumnHead {
        pub name: String,
        pub data_type: String,
        /// What a merge does with the column, such as `key`, `summed` or `avg state`. May be empty.
        pub role: String,
        pub numeric: bool,
        pub holds_states: bool,
    }

    pub struct Row {
        pub index: u64,
        /// The first few of the inserts that it came from, where they are known.
        pub inserts: Vec<u32>,
        /// The part and row that it was before the merge that wrote it, where that is known.
        pub was: Option<(String, u64)>,
        pub tone: Tone,
        pub cells: Vec<Cell>,
    }

    #[derive(Copy, Eq)]
    pub enum Tone {
        Plain,
        /// The row that is being explained.
        Current,
        /// Already dealt with.
        Past,
        /// Hidden by a lightweight DELETE.
        Lost,
    }

    pub struct Cell {
        /// The value. For a state, the value that it would finish as.
        pub text: String,
        pub kind: CellKind,
        pub change: Change,
    }

    pub enum CellKind {
        Value,
        Null,
        /// `chips` are such as `sum 300`, and `bytes` is the start of the state in hexadecimal.
        State { chips: Vec<String>, bytes: String },
    }

    #[derive(Copy, Eq)]
    pub enum Change {
        None,
        Changed,
        Lost,
    }

    /// Asks for some rows.
    pub struct RowsOf {
        pub source: RowSource,
        pub first: u64,
        pub count: u32,
    }

    pub enum RowSource {
        /// The current step's result.
        Result,
        /// An active part.
        Part { table: CardId, part: String },
    }

    pub struct RowWindow {
        pub columns: Rc<[ColumnHead]>,
        pub total: u64,
        pub rows: Vec<Row>,
    }
}

/// What a [`RowSource`] stands for at one moment.
pub enum Found<'a> {
    Result(&'a Rows),
    Part(&'a Rc<Part>),
}

impl Question for RowsOf {
    type Answer = RowWindow;

    async fn answer(&self, moment: &Moment) -> Result<RowWindow> {
        let found = self.source.find(moment)?;
        let total = found.count() as u64;
        let rows = self.first.min(total) as usize..self.first.saturating_add(self.count.into()).min(total) as usize;
        let (columns, rows) = match found {
            Found::Result(result) => {
                let block = found.block(moment, rows.clone())?;
                (heads(&result.schema), Pen(&result.environment).rows(&result.schema, &block, rows.start)?)
            }
            Found::Part(part) => {
                moment.learn_inserts(part).await?;
                (heads_of_table(&part.layout), rows_of_part(moment, part, rows)?)
            }
        };
        Ok(RowWindow { columns, total, rows })
    }
}

/// Rows as they are stored, each with where it came from.
pub fn rows_of_part(moment: &Moment, part: &Rc<Part>, range: Range<usize>) -> Result<Vec<Row>> {
    let block = Found::Part(part).block(moment, range.clone())?;
    let mut rows = Pen(&moment.database().environment()).rows(part.layout.columns.stored(), &block, range.start)?;
    for (row, index) in rows.iter_mut().zip(range) {
        row.inserts = moment.inserts_behind([(part, index as u32)].into_iter());
        row.was = moment.predecessor(part, index as u32);
        if part.visible.as_ref().is_some_and(|visible| visible[index] == 0) {
            row.tone = Tone::Lost;
        }
    }
    Ok(rows)
}

impl RowSource {
    pub fn find<'a>(&self, moment: &'a Moment) -> Result<Found<'a>> {
        let found = match self {
            Self::Result => moment.outcome.result.as_ref().ok().and_then(|rows| rows.as_ref().map(Found::Result)),
            Self::Part { table, part } => {
                moment.database().storage_of(&table.id())?.parts.find(&PartName::parse(part)?).map(Found::Part)
            }
        };
        found.ok_or_else(|| error!(BadArguments, "These rows are not there at this step"))
    }
}

impl Found<'_> {
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Result(result) => &result.schema,
            Self::Part(part) => part.layout.columns.stored(),
        }
    }

    /// A result's totals count as its last row.
    pub fn count(&self) -> usize {
        match self {
            Self::Result(result) => result.count() + usize::from(result.totals.is_some()),
            Self::Part(part) => part.rows,
        }
    }

    /// `rows` must be within the count.
    pub fn block(&self, moment: &Moment, rows: Range<usize>) -> Result<Block> {
        match self {
            Self::Result(result) => Ok(window(result.blocks.iter().chain(&result.totals), rows)),
            Self::Part(part) => Ok(part.block(&moment.database().environment())?.slice(rows)),
        }
    }
}

/// Some rows of blocks laid end to end.
pub fn window<'a>(blocks: impl Iterator<Item = &'a Block>, rows: Range<usize>) -> Block {
    let mut start = 0;
    let pieces = blocks.filter_map(|block| {
        let piece = rows.start.saturating_sub(start)..rows.end.saturating_sub(start).min(block.rows);
        start += block.rows;
        (!piece.is_empty()).then(|| block.slice(piece))
    });
    Block::concat(&pieces.collect::<Vec<_>>())
}
