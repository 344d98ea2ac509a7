//! The inserts behind a row. A part knows its own, so only the merges of different inserts have to be run again.

use std::rc::Rc;

use super::{Entry, Link, Stub};
use crate::database::PartChange;
use crate::error::Result;
use crate::inspect::workspace::Moment;
use crate::runtime::run_to_end;
use crate::storage::{Part, PartId};

/// The inserts worth naming for one row.
pub const MOST_INSERTS: usize = 4;
/// The rows worth following to find them.
const MOST_VISITS: usize = 4000;
/// The rows that may be gone through again for one scene.
const ROW_BUDGET: u64 = 30_000;

impl Moment {
    /// The first few inserts behind any of these rows. None if that would take long: [`Moment::learn_inserts`] does.
    pub fn inserts_behind<'a>(&self, rows: impl Iterator<Item = (&'a Rc<Part>, u32)>) -> Vec<u32> {
        let stubs: Vec<(Stub, u32)> = rows.take(MOST_VISITS).map(|(part, row)| (Stub::of(part), row)).collect();
        self.search(stubs.iter().rev().map(|(part, row)| (part, *row)).collect()).unwrap_or_default()
    }

    /// The part and row that a row was before this step, or the first of those that it was folded from.
    pub fn predecessor(&self, part: &Part, row: u32) -> Option<(String, u64)> {
        let entry = self.record()?.ledger.entry_of(part.origin.id()).filter(|entry| !entry.from.is_empty())?;
        let (source, row) = entry.locate(*self.quick_link(entry)?.sources_of(row).first()?)?;
        Some((source.name.to_string(), row.into()))
    }

    /// Runs again all that [`Moment::inserts_behind`] needs for a part, however long that takes.
    pub async fn learn_inserts(&self, part: &Part) -> Result<()> {
        let mut waiting = vec![Stub::of(part)];
        while let Some(part) = waiting.pop() {
            if let Some(entry) = self.entry_of(part.id).filter(|_| part.inserts.len() > 1) {
                self.link_of(entry).await?;
                waiting.extend(entry.from.iter().cloned());
            }
        }
        Ok(())
    }

    pub(super) fn entry_of(&self, part: PartId) -> Option<&Entry> {
        self.records.get(self.position_of_statement(part.statement))?.ledger.entry_of(part)
    }

    /// Oldest rows first, from the end of `waiting`.
    fn search<'a>(&'a self, mut waiting: Vec<(&'a Stub, u32)>) -> Option<Vec<u32>> {
        let mut inserts: Vec<u32> = Vec::new();
        for _ in 0..MOST_VISITS {
            let Some((part, row)) = waiting.pop().filter(|_| inserts.len() < MOST_INSERTS) else { break };
            if part.inserts.len() <= 1 {
                inserts.extend(part.inserts.first().filter(|insert| !inserts.contains(insert)));
                continue;
            }
            let entry = self.entry_of(part.id)?;
            if entry.change == PartChange::Attach {
                waiting.push((entry.from.first()?, row));
                continue;
            }
            let link = self.quick_link(entry)?;
            waiting.extend(link.sources_of(row).iter().take(64).rev().filter_map(|&input| entry.locate(input)));
        }
        inserts.sort_unstable();
        Some(inserts)
    }

    fn quick_link(&self, entry: &Entry) -> Option<Rc<Link>> {
        if entry.link.borrow().is_none() {
            let position = self.position_of_statement(entry.made.as_ref()?.id.statement);
            let spent = self.rows_replayed.get() + self.records[position].ledger.cost;
            if spent > ROW_BUDGET
                || position.checked_sub(1).is_some_and(|before| self.records[before].outcome().is_none())
            {
                return None;
            }
            self.rows_replayed.set(spent);
        }
        run_to_end(self.link_of(entry)).ok()
    }
}
