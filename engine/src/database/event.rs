//! What a statement did, for the page to show.

use std::ops::Range;
use std::rc::Rc;

use super::{Database, PartChange, TableId};
use crate::error::Error;
use crate::runtime::Environment;
use crate::sql::ast;
use crate::storage::{Combined, IndexStep, Layout, Moves, Part, PartSelection, Partition, Purpose};
use crate::types::{Block, Schema};

/// Events refer to earlier ones by their position in the statement's list.
#[derive(Debug, Clone)]
pub enum Event {
    /// Parts were written, replaced or removed. `table` is the one that holds them, which may be an inner table.
    Parts {
        table: TableId,
        change: PartChange,
        retired: Vec<Rc<Part>>,
        made: Option<Rc<Part>>,
    },
    /// A block was not written to a partition, because the table had been sent the same block before.
    Duplicate {
        table: TableId,
        partition_id: Rc<str>,
    },
    Read(Read),
    /// Only when traced: a block of the stored columns reached a table, before any sorting. Its parts follow.
    Arrival {
        table: TableId,
        block: Block,
        /// The view runs whose outputs, end to end, are the block. None if it came from the statement itself.
        from: Vec<usize>,
        /// The number that its rows carry.
        insert: u32,
    },
    /// Only when traced: the table took the latest arrival and, if it has parts, sorted it.
    Accepted(Option<Rc<Sorting>>),
    /// Only when traced: where the rows of the parts that the next event retires went, hidden rows included.
    Moved(Moves),
    /// Only when traced: the statement's own query started.
    Query(Rc<QueryRun>),
    /// Only when traced: that query gave a block.
    Selected(Block),
    /// Only when traced: a view ran on the block of an earlier arrival.
    ViewRun {
        run: Rc<QueryRun>,
        arrival: usize,
        output: Vec<Block>,
    },
    /// A view, or the write of its output, failed.
    ViewFailure {
        view: TableId,
        error: Error,
    },
}

/// All that it takes to run a query again as it ran.
#[derive(Debug)]
pub struct QueryRun {
    pub query: ast::Query,
    pub schema: Schema,
    /// The materialized view whose query it is.
    pub view: Option<TableId>,
    /// The block that stood in for the view's source.
    pub inserted: Option<(TableId, Block)>,
    pub database: Database,
    pub environment: Environment,
}

/// A block on its way to becoming parts.
#[derive(Debug)]
pub struct Sorting {
    pub layout: Rc<Layout>,
    pub purpose: Purpose,
    /// In order of first appearance, each with its rows in `combined`.
    pub partitions: Vec<(Partition, Range<usize>)>,
    /// The partition of each row of the block. Empty if there is only one.
    pub sections: Vec<u32>,
    pub combined: Combined,
}

/// One scan of a MergeTree table.
#[derive(Debug, Clone)]
pub struct Read {
    pub table: TableId,
    /// The projection whose parts were read instead of the table's.
    pub projection: Option<String>,
    pub is_final: bool,
    pub has_prewhere: bool,
    pub steps: Vec<IndexStep>,
    /// Something by which ClickHouse might have skipped more.
    pub unused_index: Option<String>,
    /// Every active part, and what the indexes left of it.
    pub parts: Vec<(Rc<Part>, PartSelection)>,
    /// The query only counts, so granules that match whole were counted without being read.
    pub skips_matching_granules: bool,
}

impl Read {
    /// The granules of one part that were read.
    pub fn granules_of<'a>(&self, selection: &'a PartSelection) -> impl Iterator<Item = usize> + use<'a> {
        let skipped: &[usize] = if self.skips_matching_granules { &selection.matching_granules } else { &[] };
        selection.granules.iter().cloned().flatten().filter(|granule| skipped.binary_search(granule).is_err())
    }

    pub fn parts_read(&self) -> usize {
        self.parts.iter().filter(|(_, selection)| self.granules_of(selection).next().is_some()).count()
    }

    pub fn granules_read(&self) -> usize {
        self.parts.iter().map(|(_, selection)| self.granules_of(selection).count()).sum()
    }

    pub fn rows_read(&self) -> u64 {
        let rows = |(part, selection): &(Rc<Part>, PartSelection)| -> u64 {
            self.granules_of(selection).map(|granule| part.granules.rows(granule..granule + 1).len() as u64).sum()
        };
        self.parts.iter().map(rows).sum()
    }
}
