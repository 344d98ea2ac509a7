//! Plans and runs `SELECT`.

mod catalog;

use std::rc::Rc;

pub use catalog::{
    Blocks, Catalog, ColumnKind, MemoryTable, Projection, Relation, ScanRequest, Table, TableColumn, View,
};

use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::runtime::Environment;
use crate::sql::ast;
use crate::types::{Block, Field, Schema};

/// A query that is ready to run.
pub struct Plan {
    schema: Schema,
}

/// Runs the scalar and `IN` subqueries of `query`, and prepares the rest.
pub async fn plan(_query: &ast::Query, _catalog: Rc<dyn Catalog>, _environment: &Environment) -> Result<Plan> {
    Err(Error::unsupported("queries"))
}

/// The columns of a query's result. Nothing is read.
pub fn describe(_query: &ast::Query, _catalog: Rc<dyn Catalog>, _environment: &Environment) -> Result<Schema> {
    Err(Error::unsupported("queries"))
}

/// Like [`crate::expr::bind`], for expressions that may hold subqueries, as in a mutation or `VALUES`.
pub async fn bind_with_subqueries(
    _expr: &ast::Expr,
    _columns: &[Field],
    _catalog: Rc<dyn Catalog>,
    _environment: &Environment,
) -> Result<Expr> {
    Err(Error::unsupported("queries"))
}

impl Plan {
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The next block of the result, which is never empty.
    pub async fn next(&mut self) -> Result<Option<Block>> {
        Ok(None)
    }

    /// The row of `WITH TOTALS`, once [`Plan::next`] has given `None`.
    pub fn totals(&mut self) -> Result<Option<Block>> {
        Ok(None)
    }
}
