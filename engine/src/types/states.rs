//! What a column needs to know of aggregate states. The `aggregates` stage implements these traits.

use std::any::Any;
use std::fmt::Debug;

use super::DataType;

/// An aggregate bound to its parameters and argument types: the inside of an `AggregateFunction(…)` type.
pub trait AggregateFunction: Debug {
    /// The whole type, as in `AggregateFunction(quantiles(0.9), UInt32)`.
    fn state_type_name(&self) -> String;
    fn result_type(&self) -> DataType;
    /// A column of `count` empty states.
    fn states(&self, count: usize) -> Box<dyn States>;
}

/// A column of states of one aggregate.
pub trait States: Any + Debug {
    fn rows(&self) -> usize;
    fn take(&self, rows: &[u32]) -> Box<dyn States>;
    /// Adds the rows of `other`, a column of the same aggregate, to the end.
    fn append(&mut self, other: &dyn States);
    /// Writes ClickHouse's bytes for one state.
    fn serialize(&self, row: usize, out: &mut Vec<u8>);
    /// A quick estimate of the memory that the states take.
    fn memory_bytes(&self) -> u64;
}
