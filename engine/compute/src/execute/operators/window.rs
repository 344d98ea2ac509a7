//! Window functions. Rows leave in the window's order.

use std::ops::Range;

use super::frame_aggregates::{FrameAggregate, Latest};
use super::frames::{Layout, Segments};
use super::sort::{SORT_BYTES_PER_ROW, sort_keys};
use super::{Collector, Operator, Pull, Runtime, Stream};
use crate::bail;
use crate::error::Result;
use crate::execute::steps::{OrderKey, Window, WindowCall, WindowFunction};
use crate::expr::gather;
use crate::runtime::memory;
use crate::types::{AggregateFunction, Block, Column, NO_GROUP, SortKey, sort_into_runs};

/// How many rows of frames one block of output may take to compute.
const FRAME_ROWS_PER_BLOCK: usize = 200_000;

/// The input holds `carried` columns, the partition keys, the order keys and the arguments of each call. The output
/// holds the carried columns and the results.
pub fn window(input: Stream, carried: usize, window: &Window, calls: Vec<WindowCall>, runtime: Runtime) -> Stream {
    Box::new(WindowOperator {
        input: Collector::new(input),
        carried,
        partition_keys: window.partition_by.len(),
        order_by: window.order_by.clone(),
        calls: calls
            .into_iter()
            .map(|call| Running { call, arguments: Vec::new(), frames: Vec::new(), latest: None })
            .collect(),
        sorted: None,
        given: 0,
        runtime,
    })
}

struct WindowOperator {
    input: Collector,
    carried: usize,
    partition_keys: usize,
    order_by: Vec<OrderKey>,
    calls: Vec<Running>,
    sorted: Option<(Block, Layout)>,
    given: usize,
    runtime: Runtime,
}

struct Running {
    call: WindowCall,
    arguments: Vec<Column>,
    /// Those of the rows in hand, if the function looks at frames.
    frames: Vec<Range<usize>>,
    latest: Latest,
}

impl Operator for WindowOperator {
    fn pull(&mut self) -> Result<Pull> {
        if let Some(block) = next_block!(self.input) {
            self.sorted = Some(self.arrange(block)?);
        }
        let Some((block, layout)) = self.sorted.as_ref().filter(|sorted| self.given < sorted.0.rows) else {
            return Ok(Pull::Done);
        };
        let mut rows = self.given..block.rows.min(self.given + self.runtime.block_rows);
        for running in &mut self.calls {
            rows.end = running.find_frames(layout, rows.clone());
        }
        self.given = rows.end;
        self.runtime.spend(if rows.end < block.rows { FRAME_ROWS_PER_BLOCK } else { rows.len() });
        let mut output = block.slice(rows.clone());
        for running in &mut self.calls {
            output.columns.push(running.compute(layout, rows.clone())?);
        }
        Ok(Pull::Block(output))
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        let Some(totals) = self.input.input.totals()? else { return Ok(None) };
        // The row of totals is a partition of its own.
        let (mut totals, layout) = self.arrange(totals)?;
        for running in &mut self.calls {
            running.find_frames(&layout, 0..totals.rows);
            totals.columns.push(running.compute(&layout, 0..totals.rows)?);
        }
        Ok(Some(totals))
    }
}

impl WindowOperator {
    fn arrange(&mut self, block: Block) -> Result<(Block, Layout)> {
        memory::reserve(block.rows as u64 * 2 * SORT_BYTES_PER_ROW + block.memory_bytes())?;
        let (partition_by, rest) = block.columns[self.carried..].split_at(self.partition_keys);
        let mut keys: Vec<SortKey> = partition_by.iter().cloned().map(SortKey::ascending).collect();
        let partitions = sort_into_runs(&keys, block.rows);
        keys.extend(sort_keys(&self.order_by, rest));
        let peers = if self.order_by.is_empty() { partitions.clone() } else { sort_into_runs(&keys, block.rows) };
        let is_in_order = peers.order.is_sorted();
        let arranged = |column: &Column| if is_in_order { column.clone() } else { column.take(&peers.order) };
        let mut arguments = rest[self.order_by.len()..].iter().map(arranged);
        for running in &mut self.calls {
            running.arguments = arguments.by_ref().take(running.call.arguments.len()).collect();
            running.latest = None;
        }
        let key = self.order_by.first().map(|key| (arranged(&rest[0]), key.descending));
        let carried = Block::new(block.columns[..self.carried].iter().map(arranged).collect(), block.rows);
        let layout = Layout { partitions: Segments::new(partitions.bounds), peers: Segments::new(peers.bounds), key };
        Ok((carried, layout))
    }
}

impl Running {
    /// Gives the end of as many of `rows` as one block can afford.
    fn find_frames(&mut self, layout: &Layout, rows: Range<usize>) -> usize {
        let longest_free = match &self.call.function {
            WindowFunction::Aggregate(function) if self.call.frame.start.is_some() => {
                FrameAggregate { function: &**function, arguments: &self.arguments }.longest_cheap_frame()
            }
            WindowFunction::Aggregate(_) | WindowFunction::Neighbour { .. } | WindowFunction::NthValue => usize::MAX,
            _ => return rows.end,
        };
        self.frames.clear();
        let (mut cost, mut are_free) = (0, true);
        for frame in layout.frames(&self.call.frame, rows.clone()) {
            if self.frames.last() != Some(&frame) {
                // With one frame that is too long, all those of the block are read row by row.
                are_free &= frame.len() <= longest_free;
                if !are_free && cost > FRAME_ROWS_PER_BLOCK as u64 {
                    break;
                }
                cost += frame.len() as u64;
            }
            self.frames.push(frame);
        }
        rows.start + self.frames.len()
    }

    fn compute(&mut self, layout: &Layout, rows: Range<usize>) -> Result<Column> {
        let place = |row: usize| (row - layout.partitions.around(row).start) as u64;
        let size = |row: usize| layout.partitions.around(row).len() as u64;
        let integers = |value: &dyn Fn(usize) -> u64| rows.clone().map(value).collect();
        let floats = |value: &dyn Fn(usize) -> f64| rows.clone().map(value).collect();
        Ok(match self.call.function.clone() {
            WindowFunction::RowNumber => integers(&|row| place(row) + 1),
            WindowFunction::Rank => integers(&|row| place(layout.peers.around(row).start) + 1),
            WindowFunction::DenseRank => integers(&|row| {
                (layout.peers.number(row) - layout.peers.number(layout.partitions.around(row).start) + 1) as u64
            }),
            WindowFunction::PercentRank => {
                floats(&|row| place(layout.peers.around(row).start) as f64 / (size(row) - 1).max(1) as f64)
            }
            WindowFunction::CumulativeDistribution => {
                floats(&|row| (place(layout.peers.around(row).end - 1) + 1) as f64 / size(row) as f64)
            }
            WindowFunction::Tile(tiles) => integers(&|row| {
                let (small, larger) = (size(row) / tiles, size(row) % tiles);
                match place(row).checked_sub(larger * (small + 1)) {
                    Some(past_larger) => larger + past_larger / small + 1,
                    None => place(row) / (small + 1) + 1,
                }
            }),
            WindowFunction::Neighbour { looks_ahead } => self.pick(rows, 0, &|row, _, distance| {
                if looks_ahead { row.saturating_add(distance) } else { row - distance }
            })?,
            WindowFunction::NthValue => self.pick(rows, 1, &|_, start, nth| start.saturating_add(nth - 1))?,
            WindowFunction::Aggregate(function) => self.aggregate(&*function, rows.len())?,
        })
    }

    /// The first argument at the row that `target` gives for (row, start of frame, second argument), if that is in the
    /// frame. Otherwise the third argument, or the default.
    fn pick(&self, rows: Range<usize>, least: i64, target: &dyn Fn(i64, i64, i64) -> i64) -> Result<Column> {
        let distances = self.arguments[1].slice(rows.clone()).split_nulls().1.numbers::<i64>();
        if distances.iter().any(|&distance| distance < least) {
            bail!(BadArguments, "The offset of this window function must be at least {least}");
        }
        let source = |((row, &distance), frame): ((usize, &i64), &Range<usize>)| {
            let target = target(row as i64, frame.start as i64, distance);
            if (frame.start as i64..frame.end as i64).contains(&target) { target as u32 } else { NO_GROUP }
        };
        let sources: Vec<u32> = rows.clone().zip(&*distances).zip(&self.frames).map(source).collect();
        let picked = gather(&self.arguments[0], Some(self.call.column.data_type()), &sources)?;
        let Some(fallback) = self.arguments.get(2) else { return Ok(picked) };
        let place = |(&source, at): (&u32, u32)| if source == NO_GROUP { at + sources.len() as u32 } else { at };
        Ok(Column::concat(&[picked, fallback.slice(rows)]).take(&Vec::from_iter(sources.iter().zip(0..).map(place))))
    }

    fn aggregate(&mut self, function: &dyn AggregateFunction, rows: usize) -> Result<Column> {
        let (mut frames, mut frame_of_row) = (Vec::new(), Vec::with_capacity(rows));
        for frame in &self.frames[..rows] {
            if frames.last() != Some(frame) {
                frames.push(frame.clone());
            }
            frame_of_row.push(frames.len() as u32 - 1);
        }
        let aggregate = FrameAggregate { function, arguments: &self.arguments };
        let only_grow = self.call.frame.start.is_none();
        let results = match aggregate.by_following(&frames, only_grow) {
            Some(results) => results?,
            None if only_grow => aggregate.over_growing(&frames, &mut self.latest)?,
            None => aggregate.over_sliding(&frames)?,
        };
        match results {
            _ if frames.len() == rows => Ok(results),
            // The rows of a frame share its array.
            Column::Array(_) => Ok(Column::dictionary(frame_of_row, results)),
            _ => gather(&results, None, &frame_of_row),
        }
    }
}
