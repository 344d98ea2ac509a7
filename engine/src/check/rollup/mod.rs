//! A target, and the views that write to it.

mod flaws;
mod reading;
mod rows;

use std::rc::Rc;

pub use flaws::{Flaw, overflow_sentence};
pub use reading::{Reading, is_narrow};
pub use rows::{FEW_ROWS, Order, by_name, hold, logical_rows, merged, stored_rows};

use super::budget::Meter;
use super::origin::{Contents, Origin, is_grouped};
use super::{Check, History, Verdict};
use crate::database::{Database, Engine, Table, TableId};
use crate::error::Result;
use crate::inspect::words;
use crate::query;
use crate::runtime::Environment;
use crate::sql::ast::{Query, TtlAction};
use crate::sql::quote_identifier;
use crate::storage::Rule;
use crate::types::Schema;

pub struct Rollup {
    pub database: Database,
    pub target: Rc<Table>,
    /// In order of creation. There is at least one.
    pub writers: Vec<Writer>,
}

pub struct Writer {
    pub view: Rc<Table>,
    /// All of it, though only the first branch of a UNION ever runs.
    pub query: Query,
    /// The table that is meant to set it off. `None` for a refreshable view.
    pub source: Option<Rc<Table>>,
    /// The tables that the query names, and those behind its plain views.
    pub tables: Vec<TableId>,
    pub schema: Schema,
    pub origins: Vec<Origin>,
    pub is_grouped: bool,
}

impl Rollup {
    /// `None` unless the table exists and a view writes to it.
    pub fn of(database: &Database, target: &TableId) -> Result<Option<Self>> {
        let Ok(target) = database.storage_of(target) else { return Ok(None) };
        let writers: Vec<Writer> = views_into(database, &target.id)
            .into_iter()
            .map(|view| Writer::new(view, database))
            .collect::<Result<_>>()?;
        Ok((!writers.is_empty()).then(|| Self { database: database.clone(), target: target.clone(), writers }))
    }

    pub fn name(&self) -> String {
        self.name_of(&self.target.id)
    }

    pub fn name_of(&self, id: &TableId) -> String {
        name_of(id, &self.database)
    }

    /// As in `till and web`.
    pub fn source_names(&self) -> String {
        let mut names = Vec::new();
        for writer in &self.writers {
            let first = || writer.tables.iter().find(|id| self.database.table(id).is_ok());
            let source = writer.source.as_ref().map(|source| &source.id).or_else(first).cloned();
            let branches = super::advice::untriggered_branches(writer, &self.database).into_iter().map(|(_, id)| id);
            for name in source.into_iter().chain(branches).map(|id| self.name_of(&id)) {
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
        if names.is_empty() { "its query".to_owned() } else { words::list(&names) }
    }

    /// The target, its views, and all that they read.
    pub fn involved(&self) -> Vec<TableId> {
        let read = self.writers.iter().flat_map(|writer| &writer.tables);
        let stored = read.filter_map(|id| self.database.storage_of(id).ok());
        stored
            .chain(self.writers.iter().map(|writer| &writer.view))
            .chain([&self.target])
            .map(|table| table.id.clone())
            .collect()
    }

    /// Each view that writes the column, with where it takes it from.
    pub fn origins_of(&self, column: &str) -> impl Iterator<Item = (&Writer, &Origin)> {
        self.writers.iter().filter_map(move |writer| Some((writer, &writer.origins[writer.position(column)?])))
    }

    pub fn is_refreshed(&self) -> bool {
        self.writers.iter().any(|writer| is_refreshed(&writer.view))
    }
}

impl Writer {
    pub fn position(&self, column: &str) -> Option<usize> {
        self.schema.iter().position(|field| field.name == column)
    }

    pub fn environment(&self, database: &Database) -> Environment {
        Environment { database: self.view.id.database.clone(), ..database.environment() }
    }

    fn new(view: &Rc<Table>, database: &Database) -> Result<Self> {
        let query = view.definition.query().cloned().unwrap_or_else(|| Query::Select(Box::default()));
        let source = view.materialized_view().and_then(|view| database.table(view.source.as_ref()?).ok()).cloned();
        let environment = Environment { database: view.id.database.clone(), ..database.environment() };
        let schema = query::describe(&query, database.catalog(None)?, &environment)
            .map_err(|error| error.during(format_args!("reading the view {}", name_of(&view.id, database))))?;
        Ok(Self {
            view: view.clone(),
            tables: Contents::of(&query, database).tables,
            origins: Origin::all(&query, &schema, database),
            is_grouped: is_grouped(&query, database),
            query,
            source,
            schema,
        })
    }
}

/// The tables that keep what views write, in the order in which their first views were made.
pub fn targets(database: &Database) -> Vec<TableId> {
    let mut targets = all_targets(database);
    targets.retain(|id| database.table(id).map_or(true, |table| !is_null(table)));
    targets
}

/// Null tables too, and targets that are gone.
pub fn all_targets(database: &Database) -> Vec<TableId> {
    let mut targets = Vec::new();
    for view in views(database) {
        let written = view.materialized_view().map(|view| &view.target);
        let target = database.storage_of(&view.id).map(|table| &table.id).ok().or(written);
        targets.extend(target.filter(|id| !targets.contains(*id)).cloned());
    }
    targets
}

/// A verdict on a target that has yet to be reached, placed at the target's first view.
pub async fn open_verdict(
    check: Check,
    target: &TableId,
    history: &History,
    position: usize,
    meter: &Meter,
) -> Verdict {
    let database = history.at(position, meter).await.unwrap_or_default();
    let is_writer = |view: &&Rc<Table>| view.materialized_view().is_some_and(|view| view.target == *target);
    let creation = match views(&database).into_iter().find(is_writer) {
        Some(view) => history.creation_of(view, position, meter).await.unwrap_or_default(),
        None => None,
    };
    Verdict::new(check, name_of(target, &database), creation.and_then(|index| history.place(index)))
}

/// The table, and every table from which an insert would reach it.
pub fn upstream(database: &Database, id: &TableId) -> Vec<TableId> {
    let (mut tables, mut next) = (vec![id.clone()], 0);
    while let Some(id) = tables.get(next).cloned() {
        for view in views_into(database, &id) {
            let source = view.materialized_view().and_then(|view| view.source.as_ref());
            tables.extend(source.filter(|source| !tables.contains(source)).cloned());
        }
        next += 1;
    }
    tables
}

pub fn views_into<'a>(database: &'a Database, target: &TableId) -> Vec<&'a Rc<Table>> {
    let mut views = views(database);
    views.retain(|view| database.storage_of(&view.id).is_ok_and(|table| table.id == *target));
    views
}

/// As the user would write it.
pub fn name_of(id: &TableId, database: &Database) -> String {
    let id = database.public_name(id);
    if *id.database == *database.current_database() { quote_identifier(&id.name) } else { id.to_string() }
}

pub fn rule_of(table: &Table) -> &Rule {
    table.layout().map_or(&Rule::Plain, |layout| &layout.rule)
}

pub fn is_null(table: &Table) -> bool {
    matches!(table.definition.engine, Engine::Null)
}

pub fn is_refreshed(view: &Rc<Table>) -> bool {
    view.definition.sql.refresh.is_some()
}

/// Whether rows or values of the table can expire.
pub fn has_ttl(table: &Table) -> bool {
    let sql = &table.definition.sql;
    sql.storage.ttl.iter().any(|rule| matches!(rule.action, TtlAction::Delete | TtlAction::GroupBy { .. }))
        || sql.columns.iter().any(|column| column.ttl.is_some())
}

fn views(database: &Database) -> Vec<&Rc<Table>> {
    let mut views = Vec::from_iter(database.tables().filter(|table| table.materialized_view().is_some()));
    views.sort_by_key(|view| view.created_by);
    views
}
