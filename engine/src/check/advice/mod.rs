//! Advice on definitions, which needs no rows: each piece has a place, a sentence and, where it is mechanical, a fix.

mod columns;
mod readers;
mod tables;
mod triggers;

use std::ops::Range;

pub use triggers::{counts_versions, untriggered_branches};

use super::budget::Meter;
use super::origin::output_name;
use super::rollup::{Rollup, Writer, all_targets};
use super::{Advice, Budget, Cause, Fix, History, Replacement};
use crate::database::{Database, Table};
use crate::error::{Result, Span};
use crate::sql::ast::{AlterCommand, ColumnDef, Create, CreateSource, Expr, Query, StatementKind};

/// For the tables and views that exist at `position`, and the SELECTs before it. In the order of the script.
pub async fn advice(history: &History, position: usize, budget: Budget) -> Vec<Advice> {
    let meter = Meter::new(budget);
    let Ok(database) = history.at(position, &meter).await else { return Vec::new() };
    let mut adviser = Adviser { history, position, database: &database, meter: &meter, advice: Vec::new() };
    // A view that cannot be read gets no advice: its target's verdict says why.
    for rollup in all_targets(&database).iter().filter_map(|target| Rollup::of(&database, target).ok()?) {
        adviser.on_columns(&rollup).await.ok();
        for writer in &rollup.writers {
            adviser.on_triggers(&rollup, writer).await.ok();
        }
    }
    for table in database.tables() {
        adviser.on_table(table).await.ok();
    }
    adviser.on_statements().await.ok();
    let mut advice = adviser.advice;
    advice.retain(|advice| !history.is_accepted(&advice.place));
    advice.sort_by_key(|advice| advice.place.start);
    advice
}

struct Adviser<'a> {
    history: &'a History,
    position: usize,
    database: &'a Database,
    meter: &'a Meter,
    advice: Vec<Advice>,
}

/// Part of a statement as it was written, whose spans are in that statement's text.
struct Written<'a, T> {
    index: usize,
    syntax: &'a T,
}

/// Text in place of a range of one statement.
struct Edit {
    index: usize,
    range: Range<usize>,
    text: String,
}

/// A fix's title and edits.
type Remedy = (String, Vec<Edit>);

impl<'a> Adviser<'a> {
    /// Only the first piece of one kind at one place is kept.
    fn give(&mut self, cause: Cause, (index, span): (usize, Span), sentence: String, remedy: Option<Remedy>) {
        let Some(place) = self.history.place_in(index, span.range()) else { return };
        let fix = remedy.and_then(|(title, edits)| {
            let replacement = |edit: Edit| {
                Some(Replacement { place: self.history.place_in(edit.index, edit.range)?, text: edit.text })
            };
            let mut edits: Vec<Replacement> = edits.into_iter().map(replacement).collect::<Option<_>>()?;
            edits.sort_by_key(|edit| (edit.place.start, edit.place.end));
            edits.dedup();
            edits.is_sorted_by(|left, right| left.place.end <= right.place.start).then_some(Fix { title, edits })
        });
        if !self.advice.iter().any(|known| known.cause == cause && known.place == place) {
            self.advice.push(Advice { cause, place, sentence, fix });
        }
    }

    /// The CREATE of a table, or of the view whose inner table it is.
    async fn creation(&self, table: &Table) -> Result<Option<Written<'a, Create>>> {
        let index = self.history.creation_of(table, self.position, self.meter).await?;
        Ok(index.and_then(|index| match self.history.kind(index)? {
            StatementKind::Create(create) => Some(Written { index, syntax: &**create }),
            _ => None,
        }))
    }

    /// The query that a view has now: that of its CREATE, or of its last MODIFY QUERY.
    async fn query_of(&self, writer: &Writer) -> Result<Option<Written<'a, Query>>> {
        let Some(creation) = self.creation(&writer.view).await? else { return Ok(None) };
        let modified = (creation.index..self.position).rev().find_map(|index| {
            let StatementKind::Alter(alter) = self.history.kind(index)? else { return None };
            let query = alter
                .commands
                .iter()
                .find_map(|command| if let AlterCommand::ModifyQuery(query) = command { Some(query) } else { None })?;
            (*alter.table.name == *writer.view.id.name).then_some(Written { index, syntax: query })
        });
        Ok(modified.or(match &creation.syntax.source {
            Some(CreateSource::Query(query)) => Some(Written { index: creation.index, syntax: query }),
            _ => None,
        }))
    }

    fn text(&self, index: usize, span: Span) -> &'a str {
        self.history.sql(index).get(span.range()).unwrap_or_default()
    }
}

impl<'a, T> Written<'a, T> {
    fn at(&self, span: Span) -> (usize, Span) {
        (self.index, span)
    }

    fn replace(&self, span: Span, text: impl Into<String>) -> Edit {
        Edit { index: self.index, range: span.range(), text: text.into() }
    }

    fn insert(&self, offset: u32, text: impl Into<String>) -> Edit {
        self.replace(Span { start: offset, end: offset }, text)
    }

    /// Adds to the name of a call that is written as `name(…)`.
    fn suffix(&self, call: &Expr, suffix: &str) -> Option<Edit> {
        let function = call
            .as_function()
            .filter(|function| !function.operator && !call.parenthesized && !function.name.ends_with("Distinct"))?;
        Some(self.insert(call.span.start + function.name.len() as u32, suffix))
    }
}

impl<'a> Written<'a, Create> {
    fn column(&self, name: &str) -> Option<&'a ColumnDef> {
        self.syntax.columns.iter().find(|column| column.name == name)
    }
}

impl<'a> Written<'a, Query> {
    fn item(&self, name: &str) -> Option<&'a Expr> {
        self.syntax.first_select().items.iter().find(|item| output_name(item) == name)
    }

    /// The item that gives a column, or else the first.
    fn place_of(&self, name: &str) -> (usize, Span) {
        let item = self.item(name).or(self.syntax.first_select().items.first());
        self.at(item.map_or(self.syntax.span(), |item| item.span))
    }
}
