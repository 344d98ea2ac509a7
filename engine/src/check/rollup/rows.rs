//! A table's rows: as they are stored, and as they will be once merged.

use std::rc::Rc;

use super::is_null;
use crate::check::History;
use crate::check::budget::{Meter, SLICE_ROWS, row_count, slices};
use crate::check::compare::Keys;
use crate::database::{Database, Definition, Engine, Table, TableId};
use crate::error::Result;
use crate::functions;
use crate::runtime::{Environment, Random, memory};
use crate::storage::{Purpose, Rule};
use crate::types::{Block, Field, Runs};

/// The order in which a query is shown a table's rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Stored,
    Reversed,
    Shuffled(u64),
}

/// So few rows are shuffled as well as reversed.
pub const FEW_ROWS: u64 = 100_000;
const SHUFFLES: u64 = 8;

impl Order {
    /// The orders to try, to find out whether order matters to a query that takes so many rows of work.
    pub fn others(work: u64) -> impl Iterator<Item = Self> {
        [Self::Reversed].into_iter().chain((0..if work < FEW_ROWS { SHUFFLES } else { 0 }).map(Self::Shuffled))
    }

    pub fn apply(self, blocks: Vec<Block>) -> Vec<Block> {
        let backwards = |block: &Block| block.take(&Vec::from_iter((0..block.rows as u32).rev()));
        match self {
            Self::Shuffled(seed) if !blocks.is_empty() => {
                let (all, random) = (Block::concat(&blocks), Random::seeded(seed));
                let mut rows = Vec::from_iter(0..all.rows as u32);
                (1..rows.len()).rev().for_each(|row| rows.swap(row, (random.next() % (row as u64 + 1)) as usize));
                rows.chunks(SLICE_ROWS).map(|rows| all.take(rows)).collect()
            }
            Self::Reversed => Vec::from_iter(slices(&blocks)).iter().rev().map(backwards).collect(),
            _ => blocks,
        }
    }
}

/// Makes a table a Memory table that holds these blocks of its stored columns.
pub fn hold(database: &mut Database, id: &TableId, blocks: Vec<Block>) {
    let change = |table: &mut Table| {
        let (sql, columns) = (table.definition.sql.clone(), table.definition.columns.clone());
        table.definition = Rc::new(Definition { sql, columns, engine: Engine::Memory, projections: Vec::new() });
        table.blocks = slices(&blocks).collect();
    };
    database.change_tables(change, |table| table.id == *id);
}

/// Oldest part first, within each partition.
pub fn stored_rows(table: &Table, environment: &Environment) -> Result<Vec<Block>> {
    let parts = table.parts.active.iter().map(|part| part.visible_block(environment));
    parts.chain(table.blocks.iter().cloned().map(Ok)).collect()
}

/// What a table stands for: its rows once merged, or for a Null table all that it was sent.
pub async fn logical_rows(table: &Table, history: &History, position: usize, meter: &Meter) -> Result<Vec<Block>> {
    if is_null(table) {
        return history.sent_to(table, position, meter).await;
    }
    let environment = history.at(position, meter).await?.environment();
    merged(
        table,
        stored_rows(table, &environment)?,
        environment.settings.do_not_merge_across_partitions_select_final,
        meter,
    )
    .await
}

/// What FINAL makes of these rows, though unsorted and with pauses. Totals of different partitions stay apart, since
/// they are read by grouping; versions of a row stay apart only with `by_partition`.
pub async fn merged(table: &Table, blocks: Vec<Block>, by_partition: bool, meter: &Meter) -> Result<Vec<Block>> {
    let Some(layout) = table.layout().filter(|layout| layout.rule != Rule::Plain && row_count(&blocks) > 0) else {
        return Ok(blocks);
    };
    memory::reserve(blocks.iter().map(|block| 3 * block.memory_bytes()).sum())?;
    let by_partition = by_partition || matches!(layout.rule, Rule::Summing(_) | Rule::Aggregating(_));
    let partition = layout.partition_key.expressions.iter().filter(|_| by_partition);
    let key = Vec::from_iter(layout.sorting_key.expressions.iter().chain(partition));
    let mut keys = Keys::new(&Vec::from_iter(key.iter().map(|expr| Field::new("", expr.data_type().clone()))));
    let mut ids = Vec::new();
    for block in slices(&blocks) {
        let columns = key.iter().map(|expr| expr.evaluate(&block)).collect::<Result<_>>()?;
        ids.extend(keys.number(&[Block::new(columns, block.rows)], meter).await?);
    }
    let (all, Runs { order, bounds }) = (Block::concat(&blocks), Runs::of_groups(&ids, keys.count()));
    let (mut output, mut first) = (Vec::new(), 0);
    while first + 1 < bounds.len() {
        let start = bounds[first];
        let last = (bounds.partition_point(|&bound| bound <= start + SLICE_ROWS as u32) - 1).max(first + 1);
        let input = all.take(&order[start as usize..bounds[last] as usize]);
        let bounds = bounds[first..=last].iter().map(|bound| bound - start).collect();
        let runs = Runs { order: (0..input.rows as u32).collect(), bounds };
        output.push(layout.rule.apply(layout.columns.stored(), &input, &runs, Purpose::Final)?.1);
        meter.pause(input.rows * input.columns.len()).await?;
        first = last;
    }
    Ok(output)
}

/// The stored columns that a view would make of `block`.
pub fn by_name(schema: &[Field], block: &Block, table: &Table, environment: &Environment) -> Result<Block> {
    let columns = &table.definition.columns;
    let given = columns.fields().iter().map(|field| {
        let position = schema.iter().position(|own| own.name == field.name);
        position
            .map(|at| functions::cast(&block.columns[at], &schema[at].data_type, &field.data_type, environment))
            .transpose()
    });
    columns.complete(given.collect::<Result<_>>()?, block.rows, environment).into_stored()
}
