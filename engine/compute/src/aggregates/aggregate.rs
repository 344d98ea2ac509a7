//! An aggregate written for one state, and the adapter that makes a column of such states.

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use crate::error::Result;
use crate::runtime::memory;
use crate::types::{
    Chip, Column, ColumnBuilder, DataType, Grouping, Picture, Runs, SortKey, StateWriter, States, Value, all_rows,
    rows_where, sort,
};

/// A browser switches to a function's optimized code only between calls.
const ROWS_PER_CALL: usize = 4096;

pub trait Aggregate: 'static {
    /// Must be cheap to clone: a state that grows goes in an `Rc`, and is changed through `Rc::make_mut`.
    type State: Clone + Default;

    /// No argument is NULL, unless the aggregate is registered as respecting NULLs.
    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()>;
    fn merge(&self, state: &mut Self::State, other: &Self::State);
    /// NULL stands for zero or an empty value where the result type is not nullable.
    fn finalize(&self, state: &Self::State) -> Result<Value>;
    fn write(&self, state: &Self::State, out: &mut StateWriter);
    /// Must refuse any bytes that would let another method panic.
    fn read(&self, input: &mut &[u8]) -> Result<Self::State>;
    /// The same number of chips for every state, so that those of several states line up.
    fn chips(&self, state: &Self::State) -> Vec<Chip>;

    fn picture(&self, state: &Self::State) -> Picture {
        fields_of(self.chips(state))
    }

    fn note(&self, _state: &Self::State) -> Option<&'static str> {
        None
    }

    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }

    /// A faster `finalize` for a whole column.
    fn finalize_all(&self, _states: &[Self::State]) -> Option<Result<Column>> {
        None
    }

    /// See [`States::add_masked`].
    fn add_masked(&self, _state: &mut Self::State, _arguments: &[Column], _keep: &[u8]) -> bool {
        false
    }

    /// See [`States::over_frames`].
    fn over_frames(&self, _arguments: &[Column], _frames: &[Range<usize>], _only_grow: bool) -> Option<Result<Column>> {
        None
    }

    /// See [`States::longest_followed_frame`].
    fn longest_followed_frame(&self) -> usize {
        0
    }
}

pub struct StateColumn<A: Aggregate> {
    aggregate: Rc<A>,
    result_type: DataType,
    pub states: Vec<A::State>,
}

impl<A: Aggregate> StateColumn<A> {
    pub fn new(aggregate: A, result_type: DataType) -> Self {
        Self { aggregate: Rc::new(aggregate), result_type, states: Vec::new() }
    }
}

impl<A: Aggregate> States for StateColumn<A> {
    fn rows(&self) -> usize {
        self.states.len()
    }

    fn resize(&mut self, rows: usize) {
        self.states.resize(rows, A::State::default());
    }

    fn add(&mut self, grouping: Grouping, arguments: &[Column]) -> Result<()> {
        if grouping.rows() == 0 {
            return Ok(());
        }
        self.aggregate.add(&mut self.states, grouping, arguments)
    }

    fn add_masked(&mut self, group: u32, arguments: &[Column], keep: &[u8]) -> bool {
        self.aggregate.add_masked(&mut self.states[group as usize], arguments, keep)
    }

    fn over_frames(&self, arguments: &[Column], frames: &[Range<usize>], only_grow: bool) -> Option<Result<Column>> {
        self.aggregate.over_frames(arguments, frames, only_grow)
    }

    fn longest_followed_frame(&self) -> usize {
        self.aggregate.longest_followed_frame()
    }

    fn merge(&mut self, grouping: Grouping, other: &dyn States) -> Result<()> {
        let (size, others) = (other.memory_bytes(), &same_layout::<Self>(other).states);
        memory::reserve(size)?;
        let mut merge = |row: usize| self.aggregate.merge(&mut self.states[grouping.group_of(row)], &others[row]);
        match grouping {
            // A large state is best finished while it is in the cache.
            Grouping::Each(groups) if std::mem::needs_drop::<A::State>() && size > 512 * groups.len() as u64 => {
                sort(&[SortKey::ascending(groups.to_vec().into())], groups.len(), usize::MAX)
                    .into_iter()
                    .for_each(|row| merge(row as usize));
            }
            _ => (0..others.len()).for_each(merge),
        }
        Ok(())
    }

    fn accumulate(&mut self, rows: Range<usize>) -> Result<()> {
        for row in rows.skip(1) {
            let mut so_far = self.states[row - 1].clone();
            self.aggregate.merge(&mut so_far, &self.states[row]);
            self.states[row] = so_far;
            memory::reserve(0)?;
        }
        Ok(())
    }

    fn finalize(&self) -> Result<Column> {
        self.aggregate.finalize_all(&self.states).unwrap_or_else(|| {
            build_column(&self.result_type, self.rows(), &|row| self.aggregate.finalize(&self.states[row]))
        })
    }

    fn take(&self, rows: &[u32]) -> Box<dyn States> {
        let states = rows.iter().map(|&row| self.states[row as usize].clone()).collect();
        Box::new(Self { aggregate: self.aggregate.clone(), result_type: self.result_type.clone(), states })
    }

    fn append(&mut self, other: &dyn States) {
        self.states.extend_from_slice(&same_layout::<Self>(other).states);
    }

    fn write(&self, row: usize, out: &mut StateWriter) {
        self.aggregate.write(&self.states[row], out);
    }

    fn deserialize(&mut self, input: &mut &[u8]) -> Result<()> {
        self.states.push(self.aggregate.read(input)?);
        Ok(())
    }

    fn memory_bytes(&self) -> u64 {
        let heap: u64 = self.states.iter().map(|state| self.aggregate.heap_bytes(state) as u64).sum();
        heap + size_of_val(self.states.as_slice()) as u64
    }

    fn chips(&self, row: usize) -> Vec<Chip> {
        self.aggregate.chips(&self.states[row])
    }

    fn picture(&self, row: usize) -> Picture {
        self.aggregate.picture(&self.states[row])
    }

    fn note(&self, row: usize) -> Option<&'static str> {
        self.aggregate.note(&self.states[row])
    }
}

/// Calls `update` for each of `inputs` in turn, with the state that its row goes to.
#[inline]
pub fn feed<S, I: IntoIterator>(
    states: &mut [S],
    grouping: Grouping,
    inputs: I,
    mut update: impl FnMut(&mut S, I::Item),
) {
    for (row, input) in inputs.into_iter().enumerate() {
        update(&mut states[grouping.group_of(row)], input);
    }
}

/// Like [`feed`], for states that lie all over the memory. It gives `update` all the rows of a state together, unless
/// most states get none.
pub fn feed_together<S>(states: &mut [S], grouping: Grouping, update: &mut dyn FnMut(&mut S, &[u32])) {
    match grouping {
        Grouping::All { group, rows } => {
            all_rows(rows).chunks(ROWS_PER_CALL).for_each(|rows| update(&mut states[group as usize], rows));
        }
        Grouping::Each(groups) if states.len() <= 2 * groups.len() => {
            for (rows, state) in Runs::of_groups(groups, states.len()).iter().zip(states) {
                rows.chunks(ROWS_PER_CALL).for_each(|rows| update(state, rows));
            }
        }
        Grouping::Each(groups) => {
            groups.iter().zip(0..).for_each(|(&group, row)| update(&mut states[group as usize], &[row]))
        }
    }
}

/// Adds only the rows whose `keep` is not 0.
pub fn add_where(states: &mut dyn States, grouping: Grouping, arguments: &[Column], keep: &[u8]) -> Result<()> {
    if matches!(grouping, Grouping::All { group, .. } if states.add_masked(group, arguments, keep)) {
        return Ok(());
    }
    let rows = rows_where(keep);
    if rows.len() == keep.len() {
        return states.add(grouping, arguments);
    }
    let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.take(&rows)));
    add_rows_of(states, grouping, &rows, &arguments)
}

/// Adds row `i` of `arguments` to the state that `grouping` gives to row `owners[i]`.
pub fn add_rows_of(states: &mut dyn States, grouping: Grouping, owners: &[u32], arguments: &[Column]) -> Result<()> {
    match grouping {
        Grouping::All { group, .. } => states.add(Grouping::All { group, rows: owners.len() }, arguments),
        Grouping::Each(groups) => {
            let groups = Vec::from_iter(owners.iter().map(|&row| groups[row as usize]));
            states.add(Grouping::Each(&groups), arguments)
        }
    }
}

/// The concrete column beneath any combinators that keep nothing of their own.
pub fn same_layout<T: States>(states: &dyn States) -> &T {
    (innermost(states) as &dyn Any).downcast_ref().expect("binding checked that the states have one layout")
}

pub fn build_column(data_type: &DataType, rows: usize, value: &dyn Fn(usize) -> Result<Value>) -> Result<Column> {
    let mut builder = ColumnBuilder::new(data_type);
    for row in 0..rows {
        builder.push(&value(row)?);
        memory::reserve(0)?;
    }
    Ok(builder.finish())
}

pub fn fields_of(chips: Vec<Chip>) -> Picture {
    Picture::Fields(chips.into_iter().map(|chip| (chip.label, chip.text)).collect())
}

fn innermost(states: &dyn States) -> &dyn States {
    states.wrapped().map_or(states, innermost)
}
