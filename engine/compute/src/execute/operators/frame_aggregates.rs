//! An aggregate over each of a window's frames. Neither end of the frames ever moves back.

use std::ops::Range;

use crate::error::Result;
use crate::expr::gather;
use crate::runtime::memory;
use crate::types::{AggregateFunction, Column, DataType, Grouping, Signature, SortKey, States, all_rows, sort};

/// Aggregates whose states stay small, and come out the same whether rows are added or merged, unless they add floats.
const MERGE_EXACTLY: &str = "count min max any anyLast argMin argMax groupBitOr groupBitAnd groupBitXor sum avg";

/// ClickHouse adds a frame's new rows as one block. With fewer rows than this, an empty state cannot tell.
const FEWEST_IN_LANES: usize = 16;

/// In how many frames a row must lie, on average, for sorting or numbering all rows to pay.
const LEAST_OVERLAP_TO_FOLLOW: u64 = 8;

const LONGEST_CHEAP_FRAME: usize = 1 << 20;

/// A frame and its state, which a later frame extends if it starts at the same row.
pub type Latest = Option<(Range<usize>, Box<dyn States>)>;

/// The result for each frame, and the state of the last.
type Grown = (Column, Box<dyn States>);

pub struct FrameAggregate<'a> {
    pub function: &'a dyn AggregateFunction,
    /// For all rows of the window.
    pub arguments: &'a [Column],
}

impl FrameAggregate<'_> {
    fn is_small(&self) -> bool {
        let name = &self.function.signature().name;
        MERGE_EXACTLY.split(' ').any(|exact| exact == name.strip_suffix("If").unwrap_or(name))
    }

    fn adds_floats(&self) -> bool {
        let Signature { name, arguments, .. } = self.function.signature();
        let only_compares = self.is_small() && !name.starts_with("sum") && !name.starts_with("avg");
        !only_compares && arguments.iter().any(|argument| argument.contains(&DataType::is_float))
    }

    fn merges_exactly(&self) -> bool {
        self.is_small() && !self.adds_floats()
    }

    /// Sliding frames up to this long cost little more than short ones.
    pub fn longest_cheap_frame(&self) -> usize {
        if self.merges_exactly() {
            return LONGEST_CHEAP_FRAME;
        }
        self.function.states(0).longest_followed_frame().min(LONGEST_CHEAP_FRAME)
    }

    /// For frames that overlap much, if the aggregate can follow rows into and out of them.
    pub fn by_following(&self, frames: &[Range<usize>], only_grow: bool) -> Option<Result<Column>> {
        let span = frames[0].start..frames[frames.len() - 1].end;
        if rows_in(frames) <= LEAST_OVERLAP_TO_FOLLOW * span.len() as u64 {
            return None;
        }
        let frames = Vec::from_iter(frames.iter().map(|frame| frame.start - span.start..frame.end - span.start));
        self.function.states(0).over_frames(&self.rows(span), &frames, only_grow)
    }

    /// For frames whose start moves.
    pub fn over_sliding(&self, frames: &[Range<usize>]) -> Result<Column> {
        let span = frames[0].start..frames[frames.len() - 1].end;
        let levels = frames.iter().map(Range::len).max().unwrap_or(0).max(1).ilog2() + 1;
        if rows_in(frames) > 2 * u64::from(levels) * span.len() as u64 && self.merges_exactly() {
            return self.by_doubling(frames, span, levels);
        }
        let mut states = self.function.states(frames.len());
        self.add(&mut *states, frames, true)?;
        states.finalize()
    }

    /// Makes the states of every 1, 2, 4… rows in turn, and merges each frame from those that its length is the sum of.
    fn by_doubling(&self, frames: &[Range<usize>], span: Range<usize>, levels: u32) -> Result<Column> {
        let (mut states, mut level) = (self.function.states(frames.len()), self.function.states(span.len()));
        let places = all_rows(span.len());
        level.add(Grouping::Each(&places), &self.rows(span.clone()))?;
        for width in (0..levels).map(|exponent| 1_usize << exponent) {
            if width > 1 {
                let later = level.take(&places[width / 2..level.rows()]);
                level.resize(later.rows());
                level.merge(Grouping::Each(&places[..later.rows()]), &*later)?;
            }
            let takers = frames.iter().zip(0..).filter(|(frame, _)| frame.len() & width != 0);
            let next = |frame: &Range<usize>| (frame.start - span.start + (frame.len() & (width - 1))) as u32;
            let (pieces, groups): (Vec<u32>, Vec<u32>) = takers.map(|(frame, group)| (next(frame), group)).unzip();
            states.merge(Grouping::Each(&groups), &*level.take(&pieces))?;
        }
        states.finalize()
    }

    /// For frames that start with their partition. Each extends the one before it, if that has the same start.
    pub fn over_growing(&self, frames: &[Range<usize>], latest: &mut Latest) -> Result<Column> {
        let (before, mut states) = latest.take().unwrap_or_else(|| (0..0, self.function.states(0)));
        states.resize(usize::from(before.start == frames[0].start));
        let new_rows = |(before, frame): (&Range<usize>, &Range<usize>)| {
            if before.start == frame.start { before.end..frame.end } else { frame.clone() }
        };
        let new_rows = Vec::from_iter([&before].into_iter().chain(frames).zip(frames).map(new_rows));
        let (mut chains, mut next) = (Vec::new(), 0);
        for chain in frames.chunk_by(|left, right| left.start == right.start) {
            chains.push(next..next + chain.len());
            next += chain.len();
        }
        let are_short = || new_rows.iter().all(|rows| rows.len() < FEWEST_IN_LANES);
        let over = if self.merges_exactly() || self.is_small() && are_short() {
            Self::by_accumulating
        } else {
            Self::in_rounds
        };
        let (results, last) = over(self, &new_rows, chains, states)?;
        *latest = Some((frames[frames.len() - 1].clone(), last));
        Ok(results)
    }

    /// Makes a state of each frame's new rows, and merges those forward.
    fn by_accumulating(
        &self,
        new_rows: &[Range<usize>],
        chains: Vec<Range<usize>>,
        mut first: Box<dyn States>,
    ) -> Result<Grown> {
        let mut states = self.function.states(new_rows.len());
        self.add(&mut *states, new_rows, true)?;
        first.resize(1);
        first.append(&*states);
        for chain in chains {
            first.accumulate(chain.start + usize::from(chain.start > 0)..chain.end + 1)?;
        }
        Ok((first.finalize()?.slice(1..first.rows()), first.take(&[new_rows.len() as u32])))
    }

    /// All partitions take their next frame together.
    fn in_rounds(
        &self,
        new_rows: &[Range<usize>],
        chains: Vec<Range<usize>>,
        mut states: Box<dyn States>,
    ) -> Result<Grown> {
        // The longest come first, so that those which are left are always the first few.
        let lengths = SortKey::ascending(chains.iter().map(|chain| !(chain.len() as u32)).collect());
        let order = sort(&[lengths], chains.len(), usize::MAX);
        states.resize(chains.len());
        states = states.take(&order);
        let mut chains = Vec::from_iter(order.iter().map(|&chain| chains[chain as usize].clone()));
        let (mut results, mut places, mut given) = (Vec::new(), vec![0; new_rows.len()], 0);
        let (mut rows, mut last) = (Vec::new(), self.function.states(0));
        for round in 0..chains[0].len() {
            rows.clear();
            for at in chains.iter().map(|chain| chain.start + round) {
                rows.push(new_rows[at].clone());
                (places[at], given) = (given, given + 1);
            }
            self.add(&mut *states, &rows, false)?;
            results.push(states.finalize()?);
            while let Some(finished) = chains.pop_if(|chain| chain.len() == round + 1) {
                if finished.end == new_rows.len() {
                    last = states.take(&[chains.len() as u32]);
                }
            }
            states.resize(chains.len());
            memory::reserve(0)?;
        }
        Ok((Column::concat(&results).take(&places), last))
    }

    fn rows(&self, rows: Range<usize>) -> Vec<Column> {
        self.arguments.iter().map(|argument| argument.slice(rows.clone())).collect()
    }

    /// Gives each state its rows: as a block where that can matter or is quicker, and else together with those of others.
    fn add(&self, states: &mut dyn States, rows: &[Range<usize>], are_empty: bool) -> Result<()> {
        let name = &self.function.signature().name;
        let fewest_as_block = match () {
            // The first of equal keys wins here, unlike in other blocks.
            _ if name.starts_with("arg") => usize::MAX,
            _ if name.starts_with("sumKahan") || !are_empty && self.adds_floats() => 2,
            _ => FEWEST_IN_LANES,
        };
        let first = rows[0].start;
        if rows.iter().zip(first..).all(|(own, row)| *own == (row..row + 1)) {
            return states.add(Grouping::Each(&all_rows(rows.len())), &self.rows(first..first + rows.len()));
        }
        let (mut sources, mut groups) = (Vec::new(), Vec::new());
        for (rows, group) in rows.iter().zip(0..) {
            if rows.len() >= fewest_as_block {
                states.add(Grouping::All { group, rows: rows.len() }, &self.rows(rows.clone()))?;
            } else {
                sources.extend(rows.start as u32..rows.end as u32);
                groups.resize(sources.len(), group);
            }
        }
        let arguments = self.arguments.iter().map(|argument| gather(argument, None, &sources));
        states.add(Grouping::Each(&groups), &arguments.collect::<Result<Vec<_>>>()?)
    }
}

fn rows_in(frames: &[Range<usize>]) -> u64 {
    frames.iter().map(|frame| frame.len() as u64).sum()
}
