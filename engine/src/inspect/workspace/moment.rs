//! The step on show, with the history around it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Record;
use crate::database::{Database, Outcome};
use crate::error::Result;
use crate::inspect::script::{Script, Step};
use crate::runtime::Progress;

pub struct Moment {
    pub script: Rc<Script>,
    /// By position, so the set-up's comes first. Those after `position` are of steps that the user has gone back over.
    pub records: Vec<Rc<Record>>,
    pub position: usize,
    pub outcome: Rc<Outcome>,
    /// The work that has gone on running steps again, to mark rows with their inserts.
    pub rows_replayed: Cell<u64>,
    cache: RefCell<Vec<Rc<dyn Any>>>,
}

impl Moment {
    pub(super) fn new(script: Rc<Script>, records: Vec<Rc<Record>>, position: usize, outcome: Rc<Outcome>) -> Self {
        Self { script, records, position, outcome, rows_replayed: Cell::default(), cache: RefCell::default() }
    }

    pub fn database(&self) -> &Database {
        &self.outcome.database
    }

    pub fn record(&self) -> Option<&Record> {
        self.records.get(self.position).map(Rc::as_ref)
    }

    /// The step that has just run.
    pub fn step(&self) -> Option<&Step> {
        self.script.steps().get(self.position.checked_sub(1)?)
    }

    /// The database after so many steps, replayed if its snapshot is gone.
    pub async fn database_at(&self, position: usize) -> Database {
        let records = &self.records[..self.records.len().min(position + 1)];
        let kept = records.iter().enumerate().rev().find_map(|(index, record)| Some((index + 1, record.outcome()?)));
        let (next, mut database) = kept.map(|(next, outcome)| (next, outcome.database.clone())).unwrap_or_default();
        for record in &records[next..] {
            database = record.replay(database).await.database;
        }
        database
    }

    /// The position just after the step in which the database ran its statement with this number.
    pub fn position_of_statement(&self, statement: u32) -> usize {
        self.records.partition_point(|record| record.statements_run <= statement)
    }

    /// Works something out once for a run of questions. Only the latest key is kept for each type of value.
    pub fn cached<K: PartialEq + 'static, T: 'static>(
        &self,
        key: K,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Rc<T>> {
        let entry = self.cache.borrow().iter().find_map(|entry| entry.clone().downcast::<(K, Rc<T>)>().ok());
        if let Some(entry) = entry.filter(|entry| entry.0 == key) {
            return Ok(entry.1.clone());
        }
        self.cache.borrow_mut().retain(|entry| !entry.is::<(K, Rc<T>)>());
        let value = Rc::new(make()?);
        self.cache.borrow_mut().push(Rc::new((key, value.clone())));
        Ok(value)
    }
}

/// Before anything has run.
impl Default for Moment {
    fn default() -> Self {
        let outcome = Outcome {
            database: Database::default(),
            result: Ok(None),
            events: Vec::new(),
            progress: Progress::default(),
        };
        Self::new(Rc::default(), Vec::new(), 0, Rc::new(outcome))
    }
}
