//! What a server does in the background and by its own clock, asked for by statement instead.

use std::rc::Rc;

use super::comment;
use super::statements::Facts;
use crate::database::{Database, Event, Outcome, PartChange, Table, TableId};
use crate::inspect::scene::CardId;
use crate::inspect::script::clock_text;
use crate::sql::ToSql;
use crate::sql::ast::{self, System};
use crate::storage::Part;

/// A server refreshes in the background, and waiting for a refresh that fails is an error.
pub fn wait_for(view: &Table, database: &Database) -> String {
    match view.view.refresh_error {
        None => format!("\nSYSTEM WAIT VIEW {};", CardId::of(database, &view.id).sql),
        Some(_) => String::new(),
    }
}

/// A server has no virtual clock, so what moving it did is asked for instead.
pub fn set(settings: &[ast::Setting], Facts { before, outcome, has_run }: Facts) -> Option<String> {
    let others = Vec::from_iter(settings.iter().filter(|setting| setting.name != "mergescope_clock").cloned());
    if others.len() == settings.len() {
        return None;
    }
    let after = &outcome.database;
    let time = if has_run { format!("stands at {}", clock_text(after.now())) } else { "moves".to_owned() };
    let mut text = comment(&format!("The workspace's clock {time} here."));
    if !others.is_empty() {
        text += &format!("SET {};\n", others.to_sql());
    }
    text += &clear_gaps(outcome);
    let mut refreshed: Vec<&Table> = Vec::new();
    for view in after.tables().filter(|view| has_refreshed(view, before)) {
        refreshed.insert(refreshed.partition_point(|other| other.created_by < view.created_by), view);
    }
    for view in refreshed {
        text += &format!("SYSTEM REFRESH VIEW {};{}\n", CardId::of(after, &view.id).sql, wait_for(view, after));
    }
    Some(text)
}

fn has_refreshed(view: &Table, before: &Database) -> bool {
    before.table(&view.id).is_ok_and(|old| old.view.last_refresh != view.view.last_refresh)
}

/// A server merges across the place of a removed part only once it has cleared that part away, which it does on a
/// timer, or when a partition is dropped: the first drop retires empty parts, and the second deletes them.
pub fn clear_gaps(outcome: &Outcome) -> String {
    let leaves_gap = |table: &TableId, part: &Rc<Part>| {
        let parts = outcome.database.table(table).map_or(&[][..], |table| &table.parts.active);
        part.rows == 0 || parts.iter().any(|other| other.name.partition_id == part.name.partition_id)
    };
    let mut tables = Vec::from_iter(outcome.events.iter().filter_map(|event| match event {
        Event::Parts { table, change: PartChange::Removal, retired, .. } => {
            retired.iter().any(|part| leaves_gap(table, part)).then_some(table)
        }
        _ => None,
    }));
    tables.dedup();
    let drops =
        |table| format!("ALTER TABLE {table} DROP PARTITION ID 'none'; -- only clears away old parts\n").repeat(2);
    tables.into_iter().map(drops).collect()
}

/// Without a name these statements would stop every table on the server, not just the workspace's.
pub fn for_own_tables(system: &System, database: &Database) -> Option<String> {
    let has_parts: fn(&Table) -> bool = |table| table.layout().is_some();
    let refreshes: fn(&Table) -> bool = |view| view.definition.sql.refresh.is_some();
    let (start, what, applies_to) = match system {
        System::Merges { start, table: None } => (start, "MERGES", has_parts),
        System::TtlMerges { start, table: None } => (start, "TTL MERGES", has_parts),
        System::Views { start, view: None } => (start, "VIEW", refreshes),
        _ => return None,
    };
    let verb = if *start { "START" } else { "STOP" };
    let tables = database.tables().filter(|table| applies_to(table));
    Some(tables.map(|table| format!("SYSTEM {verb} {what} {};\n", table.id)).collect())
}
