//! What each step did to parts, without their rows: enough to know which steps to run again.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Link, Replay};
use crate::database::{Database, Event, Outcome, PartChange, TableId};
use crate::inspect::scene::CardId;
use crate::storage::{Part, PartId, PartName};
use crate::types::Buffer;

pub struct Ledger {
    pub entries: Vec<Entry>,
    /// The parts from which a step that wrote rows has read any.
    pub read: Vec<PartId>,
    pub rows_written: u64,
    /// About how many rows' worth of work it is to do its merges and mutations again.
    pub cost: u64,
    pub(super) replays: RefCell<Vec<Rc<Replay>>>,
}

/// One change to the parts of a table.
pub struct Entry {
    pub home: Home,
    pub change: PartChange,
    /// The parts that were merged, mutated, copied or removed.
    pub from: Vec<Stub>,
    pub made: Option<Stub>,
    /// From the rows of `from`, end to end, to those of `made`. Known once the statement has run again.
    pub(super) link: RefCell<Option<Rc<Link>>>,
}

/// A table or view, in a form that outlasts a rename. A view and its inner table are one.
#[derive(Clone, PartialEq)]
pub struct Home {
    pub created_by: u32,
    /// Its name at the time.
    pub card: CardId,
}

#[derive(Clone)]
pub struct Stub {
    pub id: PartId,
    pub name: PartName,
    pub rows: u32,
    pub inserts: Rc<[u32]>,
    visible: Option<Buffer<u8>>,
}

impl Ledger {
    pub fn of(outcome: &Outcome) -> Self {
        let entry = |event: &Event| {
            let Event::Parts { table, change, retired, made } = event else { return None };
            // A refresh that fails puts back the parts that it had removed.
            let is_active = |part: &Rc<Part>| {
                outcome
                    .database
                    .table(table)
                    .is_ok_and(|table| table.parts.find(&part.name).is_some_and(|active| Rc::ptr_eq(active, part)))
            };
            if retired.iter().any(is_active) {
                return None;
            }
            let copied = made.iter().filter(|_| *change == PartChange::Attach).flat_map(|copy| {
                copy.origin.parents.iter().map(|(name, id)| Stub { id: *id, name: name.clone(), ..Stub::of(copy) })
            });
            let from = retired.iter().map(|part| Stub::of(part)).chain(copied).collect();
            let made = made.as_deref().map(Stub::of);
            Some(Entry {
                home: Home::of(&outcome.database, table),
                change: *change,
                from,
                made,
                link: RefCell::default(),
            })
        };
        let entries: Vec<Entry> = outcome.events.iter().filter_map(entry).collect();
        let inserts = entries.iter().any(|entry| entry.change == PartChange::Insert);
        let selections = outcome.reads().filter(|_| inserts).flat_map(|read| &read.parts);
        let read = selections.filter(|(_, selection)| selection.skipped_by.is_none()).map(|(part, _)| part.origin.id());
        let rewritten: u64 = entries.iter().flat_map(|entry| &entry.from).map(|part| u64::from(part.rows) + 100).sum();
        Self {
            read: read.collect(),
            cost: rewritten + outcome.progress.rows_read,
            entries,
            rows_written: outcome.progress.rows_written,
            replays: RefCell::default(),
        }
    }

    pub fn entry_of(&self, part: PartId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.made.as_ref().is_some_and(|made| made.id == part))
    }

    /// Drops all that can be worked out again. Says whether there was any.
    pub fn forget(&self) -> bool {
        let links = self.entries.iter().filter_map(|entry| entry.link.take()).count();
        links + self.replays.take().len() > 0
    }
}

impl Entry {
    /// Each part of `from`, with the number of its first row among them all.
    pub fn sources(&self) -> impl Iterator<Item = (&Stub, u32)> {
        self.from.iter().scan(0, |start, part| Some((part, std::mem::replace(start, *start + part.rows))))
    }

    pub fn locate(&self, input: u32) -> Option<(&Stub, u32)> {
        self.sources().find(|(part, start)| input < start + part.rows).map(|(part, start)| (part, input - start))
    }
}

impl Home {
    pub fn of(database: &Database, id: &TableId) -> Self {
        Self {
            created_by: database.table(id).map_or(u32::MAX, |table| table.created_by),
            card: CardId::of(database, id),
        }
    }
}

impl Stub {
    pub fn of(part: &Part) -> Self {
        let (name, inserts, visible) = (part.name.clone(), part.origin.inserts.clone(), part.visible.clone());
        Self { id: part.origin.id(), name, rows: part.rows as u32, inserts, visible }
    }

    /// Whether a lightweight DELETE has hidden the row.
    pub fn hides(&self, row: u32) -> bool {
        self.visible.as_ref().is_some_and(|visible| visible.get(row as usize) == Some(&0))
    }
}
