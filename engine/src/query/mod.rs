//! Plans and runs `SELECT`.
//!
//! `analyze` turns the syntax tree into a tree of steps, in which every column has a number of its own. `build` walks
//! that tree from the top, asking each step only for what is read above it, and makes a pipeline of `operators`.

mod analyze;
mod build;

use std::rc::Rc;

use mergescope_compute::execute::{catalog, operators, steps, tables};

pub use build::stored_query;
pub use catalog::{
    Blocks, Catalog, ColumnKind, MemoryTable, Projection, Relation, ScanRequest, Table, TableColumn, View,
};

pub use tables::{TABLE_FUNCTIONS, report_read, structure_of};

use crate::error::Result;
use crate::expr::Expr;
use crate::runtime::{Environment, Work};
use crate::sql::ast;
use crate::types::{Block, Field, Schema};
use analyze::Planner;
use operators::{Counter, Meter, Pull, Stream};

/// A query that is ready to run.
pub struct Plan {
    schema: Schema,
    stream: Stream,
    meter: Meter,
    rows_before_limit: Counter,
    work: Rc<Work>,
}

/// Runs the scalar and `IN` subqueries of `query`, and prepares the rest.
pub async fn plan(query: &ast::Query, catalog: Rc<dyn Catalog>, environment: &Environment) -> Result<Plan> {
    let mut planner = Planner::new(catalog, true);
    loop {
        let attempt = planner.plan(query, environment);
        if !planner.finish_interrupted_subquery().await? {
            return attempt;
        }
    }
}

/// The columns of a query's result. Nothing is read.
pub fn describe(query: &ast::Query, catalog: Rc<dyn Catalog>, environment: &Environment) -> Result<Schema> {
    Planner::new(catalog, false).describe(query, environment)
}

/// Like [`crate::expr::bind`], for expressions that may hold subqueries, as in a mutation or `VALUES`.
pub async fn bind_with_subqueries(
    expr: &ast::Expr,
    columns: &[Field],
    catalog: Rc<dyn Catalog>,
    environment: &Environment,
) -> Result<Expr> {
    let mut planner = Planner::new(catalog, true);
    loop {
        let attempt = planner.bind(expr, columns, environment);
        if !planner.finish_interrupted_subquery().await? {
            return attempt;
        }
    }
}

impl Plan {
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The next block of the result, which is never empty.
    pub async fn next(&mut self) -> Result<Option<Block>> {
        loop {
            let pulled = self.stream.pull()?;
            self.work.spend(self.meter.take()).await?;
            match pulled {
                Pull::Block(block) => return Ok(Some(block)),
                Pull::Busy => {}
                Pull::Done => return Ok(None),
            }
        }
    }

    /// How many rows have reached the outermost `LIMIT`, if the query has one.
    pub fn rows_before_limit(&self) -> Option<u64> {
        self.rows_before_limit.get()
    }

    /// The row of `WITH TOTALS`, once [`Plan::next`] has given `None`.
    pub fn totals(&mut self) -> Result<Option<Block>> {
        self.stream.totals()
    }
}
