//! Properties that the states of every aggregate must have, and what the page is told of them.

mod descriptions;
mod properties;

use std::rc::Rc;

use mergescope_engine::database::Database;
use mergescope_engine::types::{AggregateFunction, Column, DataType, States};

/// The aggregate and the states in the only column of a query.
fn states_of(query: &str) -> (Rc<dyn AggregateFunction>, Rc<dyn States>) {
    let outcome = Database::default().start(query).finish();
    let rows = outcome.result.unwrap_or_else(|error| panic!("{query}\n{error}")).unwrap();
    let DataType::AggregateFunction(function) = &rows.schema[0].data_type else { panic!("{query} gives no states") };
    let columns = Vec::from_iter(rows.blocks.iter().map(|block| block.columns[0].clone()));
    (function.clone(), Column::concat(&columns).states())
}

/// Turns `quantile(0.9)(x)` into `quantileState(0.9)(x)`.
fn with_state(call: &str) -> String {
    call.replacen('(', "State(", 1)
}
