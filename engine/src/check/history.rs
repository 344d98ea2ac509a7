//! A script's statements, and the database after each. A *position* is a number of statements that have run.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::budget::Meter;
use super::{Addition, Place, rollup};
use crate::database::{Database, Event, Outcome, Table, TableId};
use crate::error::{Result, Span};
use crate::inspect::words;
use crate::sql::ast::{AlterCommand, Insert, InsertTarget, StatementKind};
use crate::sql::{parse_statement, split_script};
use crate::types::Block;

pub struct History {
    script: Rc<str>,
    steps: Rc<[Step]>,
    /// By position. A missing one is rebuilt by replay.
    snapshots: RefCell<Vec<Option<Database>>>,
    /// For the statements that have been replayed to find out: the blocks that reached each table.
    arrivals: RefCell<Vec<Option<Arrivals>>>,
    /// Whether this is the history in which no TTL ever removes anything.
    keeps_expired: bool,
}

type Arrivals = Rc<[(TableId, Block)]>;

struct Step {
    sql: String,
    /// Where it starts in the script. `None` for a set-up statement.
    offset: Option<usize>,
    kind: OnceCell<Option<StatementKind>>,
}

impl History {
    pub fn new(script: &str) -> Self {
        Self::with_setup(&[], script, &split_script(script))
    }

    /// `setup` runs first, and is no part of the script.
    pub fn with_setup(setup: &[String], script: &str, statements: &[Span]) -> Self {
        let step = |sql: &str, offset| Step { sql: sql.to_owned(), offset, kind: OnceCell::new() };
        let written = statements.iter().map(|span| step(&script[span.range()], Some(span.start as usize)));
        Self::of(script.into(), setup.iter().map(|sql| step(sql, None)).chain(written).collect(), false)
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Spares a replay.
    pub fn remember(&self, position: usize, database: &Database) {
        if let Some(snapshot) = self.snapshots.borrow_mut().get_mut(position) {
            *snapshot = Some(database.clone());
        }
    }

    /// The database before any statement. Remember one at position 0 to give the script its files.
    pub(super) fn start(&self) -> Database {
        self.snapshots.borrow()[0].clone().unwrap_or_default()
    }

    pub fn sql(&self, index: usize) -> &str {
        &self.steps[index].sql
    }

    /// `None` if it does not parse.
    pub(super) fn kind(&self, index: usize) -> Option<&StatementKind> {
        let Step { sql, kind, .. } = &self.steps[index];
        kind.get_or_init(|| parse_statement(sql).ok().map(|statement| statement.kind)).as_ref()
    }

    /// The INSERT at `index`, with the table that takes its rows.
    pub(super) fn insert(&self, index: usize, before: &Database) -> Option<(&Insert, TableId)> {
        let StatementKind::Insert(insert) = self.kind(index)? else { return None };
        let InsertTarget::Table(name) = &insert.target else { return None };
        Some((insert, before.storage_of(&before.resolve(name)).ok()?.id.clone()))
    }

    pub(super) async fn at(&self, position: usize, meter: &Meter) -> Result<Database> {
        let known = |at: usize| Some((at, self.snapshots.borrow()[at].clone()?));
        let (start, mut database) = (0..=position).rev().find_map(known).unwrap_or_default();
        for index in start..position {
            if !(self.keeps_expired && self.kind(index).is_some_and(applies_ttl)) {
                database = meter.run(database.start(self.sql(index))).await?.database;
            }
            if self.keeps_expired {
                let expires = |table: &Table| rollup::has_ttl(table) && !table.parts.ttl_merges_stopped;
                database.change_tables(|table| table.parts.ttl_merges_stopped = true, expires);
            }
            self.remember(index + 1, &database);
        }
        Ok(database)
    }

    /// Runs a statement again, recording every block.
    pub(super) async fn trace(&self, index: usize, meter: &Meter) -> Result<Outcome> {
        meter.run(self.at(index, meter).await?.start_traced(self.sql(index))).await
    }

    /// The statements before `position` that made, changed or removed one of `tables`.
    pub(super) async fn changes_to(&self, tables: &[TableId], position: usize, meter: &Meter) -> Result<Vec<usize>> {
        let (mut before, mut changes) = (self.at(0, meter).await?, Vec::new());
        for index in 0..position {
            let after = self.at(index + 1, meter).await?;
            let address = |database: &Database, id| database.table(id).ok().map(Rc::as_ptr);
            changes.extend(tables.iter().any(|id| address(&before, id) != address(&after, id)).then_some(index));
            before = after;
            meter.pause(0).await?;
        }
        Ok(changes)
    }

    /// Every block that a table had been sent by `position`.
    pub(super) async fn sent_to(&self, table: &Table, position: usize, meter: &Meter) -> Result<Vec<Block>> {
        let (mut blocks, fields) = (Vec::new(), table.definition.columns.stored());
        for index in 0..position {
            let before = self.at(index, meter).await?;
            let Some(old) = before.tables().find(|old| old.uuid == table.uuid) else { continue };
            let upstream = rollup::upstream(&before, &old.id);
            let may_send = match self.kind(index) {
                Some(StatementKind::Create(create)) => {
                    create.to.is_some() && (create.populate || create.refresh.is_some())
                }
                Some(StatementKind::Set(_) | StatementKind::System(_)) => before.tables().any(rollup::is_refreshed),
                _ => self.insert(index, &before).is_some_and(|(_, into)| upstream.contains(&into)),
            };
            if !may_send {
                continue;
            }
            for (_, block) in self.arrivals_of(index, meter).await?.iter().filter(|(id, _)| *id == old.id) {
                blocks.push(if old.definition.columns.stored() == fields {
                    block.clone()
                } else {
                    rollup::by_name(old.definition.columns.stored(), block, table, &before.environment())?
                });
            }
        }
        Ok(blocks)
    }

    /// The same script, on a server whose TTLs never fire.
    pub(super) fn without_expiry(&self) -> Self {
        let history = Self::of(self.script.clone(), self.steps.clone(), true);
        history.remember(0, &self.start());
        history
    }

    /// The statement that made a table, whatever it was then called.
    pub(super) async fn creation_of(&self, table: &Table, position: usize, meter: &Meter) -> Result<Option<usize>> {
        for index in (0..position).rev().filter(|&index| matches!(self.kind(index), Some(StatementKind::Create(_)))) {
            let exists = |database: Database| database.tables().any(|other| other.uuid == table.uuid);
            if exists(self.at(index + 1, meter).await?) && !exists(self.at(index, meter).await?) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    pub(super) fn place(&self, index: usize) -> Option<Place> {
        self.place_in(index, 0..self.sql(index).len())
    }

    /// `range` is in the text of the statement.
    pub(super) fn place_in(&self, index: usize, range: Range<usize>) -> Option<Place> {
        let offset = self.steps[index].offset?;
        let bytes = offset + range.start..offset + range.end;
        let (before, units) = (self.script.get(..bytes.start)?, |text: &str| text.encode_utf16().count());
        let start = units(before);
        Some(Place {
            line: before.matches('\n').count() + 1,
            column: before.rsplit('\n').next()?.chars().count() + 1,
            start,
            end: start + units(self.script.get(bytes.clone())?),
            bytes,
        })
    }

    /// The comments between a statement and the one before it.
    pub(super) fn comments_before(&self, index: usize) -> &str {
        let end_of = |step: &Step| Some(step.offset? + step.sql.len());
        let start = self.steps[..index].last().and_then(end_of).unwrap_or(0);
        self.steps[index].offset.map_or("", |offset| &self.script[start..offset])
    }

    /// The statement that holds a byte of the script.
    pub(super) fn index_of(&self, place: &Place) -> usize {
        self.steps
            .partition_point(|step| step.offset.is_none_or(|offset| offset <= place.bytes.start))
            .saturating_sub(1)
    }

    pub(super) fn addition(&self, position: usize, sql: String) -> Addition {
        let end = |index: usize| self.place_in(index, self.sql(index).len()..self.sql(index).len());
        let line = position.checked_sub(1).and_then(end).map_or(0, |place| place.line);
        Addition { after: position.saturating_sub(self.first_position()), line, sql }
    }

    /// The first position at which a statement could be written.
    pub(super) fn first_position(&self) -> usize {
        self.steps.partition_point(|step| step.offset.is_none())
    }

    fn of(script: Rc<str>, steps: Rc<[Step]>, keeps_expired: bool) -> Self {
        let (snapshots, arrivals) = (vec![None; steps.len() + 1].into(), vec![None; steps.len()].into());
        Self { script, steps, snapshots, arrivals, keeps_expired }
    }

    async fn arrivals_of(&self, index: usize, meter: &Meter) -> Result<Arrivals> {
        if let Some(known) = &self.arrivals.borrow()[index] {
            return Ok(known.clone());
        }
        let events = self.trace(index, meter).await?.events;
        let arrivals = events.into_iter().filter_map(|event| match event {
            Event::Arrival { table, block, .. } => Some((table, block)),
            _ => None,
        });
        Ok(self.arrivals.borrow_mut()[index].insert(arrivals.collect()).clone())
    }
}

/// The start of a statement, on one line.
pub fn opening(sql: &str) -> String {
    words::shorten(&Vec::from_iter(sql.split_whitespace().take(40)).join(" "), 80)
}

fn applies_ttl(kind: &StatementKind) -> bool {
    let applies = |command| matches!(command, &AlterCommand::ModifyTtl(_) | &AlterCommand::MaterializeTtl { .. });
    matches!(kind, StatementKind::Alter(alter) if alter.commands.iter().all(applies))
}
