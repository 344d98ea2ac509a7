//! What a column needs to know of aggregate states. The `aggregates` stage implements these traits.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Range;
use std::rc::Rc;

use super::{Chip, Column, DataType, Picture, StateWriter, StringColumn, Value};
use crate::bail;
use crate::error::Result;

/// An aggregate bound to its parameters and argument types: the inside of an `AggregateFunction(…)` type.
pub trait AggregateFunction: Debug {
    fn signature(&self) -> &Signature;
    /// The whole type, as in `AggregateFunction(quantiles(0.9), UInt32)`.
    fn state_type_name(&self) -> String;
    /// Equal for two aggregates exactly when ClickHouse lets the states of one stand for those of the other.
    fn state_layout(&self) -> String;
    fn result_type(&self) -> DataType;
    /// A sentence or two on what a state keeps.
    fn about(&self) -> String;
    /// What a CAST means by this type, if that differs: written without a version, a state of `uniq` has the latest in
    /// a column, but the first in a CAST.
    fn cast_target(&self) -> Option<Rc<dyn AggregateFunction>>;
    /// A column of `count` empty states.
    fn states(&self, count: usize) -> Box<dyn States>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Signature {
    /// As ClickHouse prints it in a type, with its combinators: `quantileIf` for `medianIf`.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub arguments: Vec<DataType>,
}

/// A constant in the first brackets of `quantile(0.9)(price)`.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    pub value: Value,
    pub data_type: DataType,
}

/// Which state each incoming row goes to.
#[derive(Debug, Clone, Copy)]
pub enum Grouping<'a> {
    /// Row `i` goes to state `groups[i]`.
    Each(&'a [u32]),
    /// All rows go to one state, as in a query without GROUP BY.
    All { group: u32, rows: usize },
}

/// A column of states of one aggregate. Copies of a large state share its memory until one of them changes.
pub trait States: Any {
    fn rows(&self) -> usize;
    /// Adds empty states at the end, or drops the last ones.
    fn resize(&mut self, rows: usize);
    /// Feeds the rows of `arguments`, in any encoding, to states that already exist.
    fn add(&mut self, grouping: Grouping, arguments: &[Column]) -> Result<()>;
    /// Merges the rows of `other`, a column of the same layout, into states that already exist, in row order.
    fn merge(&mut self, grouping: Grouping, other: &dyn States) -> Result<()>;
    /// The result of every state, as a column of the aggregate's result type.
    fn finalize(&self) -> Result<Column>;
    fn take(&self, rows: &[u32]) -> Box<dyn States>;
    /// Adds the rows of `other`, a column of the same layout, to the end.
    fn append(&mut self, other: &dyn States);
    /// Writes ClickHouse's bytes for one state, field by field.
    fn write(&self, row: usize, out: &mut StateWriter);
    /// Reads one state from the start of `input`, and adds it to the end.
    fn deserialize(&mut self, input: &mut &[u8]) -> Result<()>;
    /// A quick estimate of the memory that the states take.
    fn memory_bytes(&self) -> u64;
    fn chips(&self, row: usize) -> Vec<Chip>;
    fn picture(&self, row: usize) -> Picture;

    /// Feeds one state the rows whose `keep` is not 0, without copying them. Most aggregates decline, with `false`.
    fn add_masked(&mut self, _group: u32, _arguments: &[Column], _keep: &[u8]) -> bool {
        false
    }

    /// The result for each of a window's frames, without a state for each. Neither end of the frames moves back, and
    /// if they `only_grow`, a state from earlier frames is at hand instead. Most aggregates decline.
    fn over_frames(&self, _arguments: &[Column], _frames: &[Range<usize>], _only_grow: bool) -> Option<Result<Column>> {
        None
    }

    /// [`Self::over_frames`] never declines sliding frames of up to this many rows.
    fn longest_followed_frame(&self) -> usize {
        0
    }

    /// Merges each state of `rows` but the first into a copy of the one before it, in turn.
    fn accumulate(&mut self, _rows: Range<usize>) -> Result<()> {
        Err(crate::error::Error::unsupported("a running total of this aggregate"))
    }

    /// Says how this state can differ from the one that ClickHouse would hold, if it can.
    fn note(&self, _row: usize) -> Option<&'static str> {
        None
    }

    /// The states inside, for a combinator such as -If that keeps nothing of its own.
    fn wrapped(&self) -> Option<&dyn States> {
        None
    }
}

impl dyn AggregateFunction {
    /// Whether a column of `other`'s states can be cast to this aggregate's, as `quantile(0.5)` to `quantiles(0.9)`.
    pub fn accepts_states_of(&self, other: &dyn AggregateFunction) -> bool {
        self.state_layout() == other.state_layout()
    }

    /// The cast that `accepts_states_of` allows.
    pub fn adopt(&self, other: &dyn States) -> Column {
        let mut states = self.states(0);
        states.append(other);
        Column::States(states.into())
    }

    /// The cast from strings that hold the bytes of states.
    pub fn decode(&self, strings: &StringColumn) -> Result<Column> {
        let mut states = self.states(0);
        for mut bytes in strings.iter() {
            states.deserialize(&mut bytes)?;
            if !bytes.is_empty() {
                let (extra, name) = (bytes.len(), self.state_type_name());
                bail!(BadArguments, "{extra} bytes are left over after a state of type {name}");
            }
        }
        Ok(Column::States(states.into()))
    }
}

impl dyn States {
    /// Appends ClickHouse's bytes for one state.
    pub fn serialize(&self, row: usize, out: &mut Vec<u8>) {
        self.write(row, &mut StateWriter::plain(out));
    }
}

impl Debug for dyn States {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "[{} states]", self.rows())
    }
}

impl Grouping<'_> {
    pub fn rows(self) -> usize {
        match self {
            Self::Each(groups) => groups.len(),
            Self::All { rows, .. } => rows,
        }
    }

    #[inline]
    pub fn group_of(self, row: usize) -> usize {
        match self {
            Self::Each(groups) => groups[row] as usize,
            Self::All { group, .. } => group as usize,
        }
    }
}

impl Signature {
    /// The name with its parameters, as in `quantiles(0.5, 0.9)`.
    pub fn spelled(&self) -> String {
        let parameters = self.parameters.iter().map(|parameter| parameter.value.to_literal(&parameter.data_type));
        match Vec::from_iter(parameters).join(", ") {
            none if none.is_empty() => self.name.clone(),
            parameters => format!("{}({parameters})", self.name),
        }
    }
}
