//! Aggregate functions, their combinators and their states.

pub mod scalar;

use std::rc::Rc;

use crate::error::{Error, Result};
use crate::runtime::Environment;
use crate::types::{AggregateFunction, DataType, MergeLine, Parameter, StateDescription, StateSummary, States};

/// An aggregate or a combinator, for completion and the manual.
#[derive(Debug, Clone, Copy)]
pub struct Listing {
    pub name: &'static str,
    /// One sentence on what its state keeps.
    pub about: &'static str,
}

/// Finds an aggregate by a name such as `sumIfState`, and checks its parameters and arguments.
pub fn bind(
    name: &str,
    _parameters: &[Parameter],
    _arguments: &[DataType],
    _environment: &Environment,
) -> Result<Rc<dyn AggregateFunction>> {
    Err(Error::unsupported(name))
}

/// Whether ClickHouse has an aggregate of this name, combinators included.
pub fn is_aggregate(_name: &str) -> bool {
    false
}

/// The aggregates, without combinators.
pub fn list() -> Vec<Listing> {
    Vec::new()
}

pub fn combinators() -> Vec<Listing> {
    Vec::new()
}

/// `AggregateFunction([version,] name(parameters), arguments…)`.
pub fn state_type(
    _version: Option<u64>,
    name: &str,
    parameters: &[Parameter],
    arguments: &[DataType],
    environment: &Environment,
) -> Result<DataType> {
    bind(name, parameters, arguments, environment).map(DataType::AggregateFunction)
}

/// `SimpleAggregateFunction(name(parameters), arguments…)`.
pub fn simple_state_type(
    name: &str,
    _parameters: &[Parameter],
    _arguments: &[DataType],
    _environment: &Environment,
) -> Result<DataType> {
    Err(Error::unsupported(name))
}

/// The aggregate that merges a SimpleAggregateFunction column: `add` the column to it, then `finalize`.
pub fn simple_aggregate(_data_type: &DataType) -> Result<Option<Rc<dyn AggregateFunction>>> {
    Ok(None)
}

/// The chips and the final value of one state.
pub fn summarize(_function: &dyn AggregateFunction, _states: &dyn States, _row: usize) -> Result<StateSummary> {
    Err(Error::unsupported("describing states"))
}

/// Everything that the page shows of an opened state.
pub fn describe(_function: &dyn AggregateFunction, _states: &dyn States, _row: usize) -> Result<StateDescription> {
    Err(Error::unsupported("describing states"))
}

/// Merges all of `inputs` in row order, and says in one line per chip how they combined.
pub fn explain_merge(_function: &dyn AggregateFunction, _inputs: &dyn States) -> Result<Vec<MergeLine>> {
    Err(Error::unsupported("describing states"))
}
