//! A table's definition: its CREATE statement in the form that ClickHouse stores, checked and bound.
//!
//! ALTER edits the statement and builds the definition again, so every rule is checked in one place.

mod codecs;
mod columns;
mod engine;
mod view;

use std::rc::Rc;

pub use columns::{column_definition, flatten_nested};
pub use view::MaterializedView;
pub(super) use {engine::name_argument, view::has_parameters, view::qualify_tables};

pub use super::projections::Projection;
use crate::error::Result;
use crate::runtime::Environment;
use crate::sql::ast::{self, CreateKind};
use crate::storage::{Columns, Layout};

#[derive(Debug)]
pub struct Definition {
    /// Every column has its type, and every table its database. A table's name is not kept up to date here.
    pub sql: ast::Create,
    pub columns: Rc<Columns>,
    pub engine: Engine,
    pub projections: Vec<Projection>,
}

#[derive(Debug, Clone)]
pub enum Engine {
    MergeTree(Rc<Layout>),
    Null,
    Memory,
    /// Log, TinyLog, StripeLog, and Join with ALL: rows in order of arrival, which cannot be altered.
    Log,
    /// Set, and Join with ANY: only the first row for each value of these columns.
    Distinct(Vec<usize>),
    /// Reads the tables of a database whose names match.
    Merge {
        database: String,
        pattern: String,
    },
    View(Rc<ast::Query>),
    MaterializedView(MaterializedView),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    Create,
    /// Spares the checks that ClickHouse makes only on CREATE.
    Alter,
}

impl Definition {
    pub(super) fn new(mut sql: ast::Create, occasion: Occasion, environment: &Environment) -> Result<Self> {
        let columns = Rc::new(columns::bind(&mut sql, occasion, environment)?);
        let engine = match sql.kind {
            CreateKind::Table => engine::bind(&mut sql, &columns, occasion, environment)?,
            CreateKind::View => Engine::View(Rc::new(view::query_of(&sql)?.clone())),
            CreateKind::MaterializedView => Engine::MaterializedView(MaterializedView::new(&sql)?),
        };
        let projections = match &engine {
            Engine::MergeTree(layout) => Projection::all_of(&sql.projections, layout, environment)?,
            _ => Vec::new(),
        };
        Ok(Self { sql, columns, engine, projections })
    }

    /// As written, so with any Replicated or Shared prefix.
    pub fn engine_name(&self) -> &str {
        match (&self.engine, &self.sql.storage.engine) {
            (Engine::MaterializedView(_), _) => "MaterializedView",
            (_, Some(engine)) => &engine.name,
            (_, None) => "View",
        }
    }

    /// The single-node engine that runs in place of a Replicated or Shared one.
    pub fn single_node_twin(&self) -> Option<&str> {
        engine::single_node_twin(self.engine_name())
    }

    /// The SELECT of a view of either kind.
    pub fn query(&self) -> Option<&ast::Query> {
        view::query_of(&self.sql).ok()
    }
}
