//! Automatic mode: the statements that a server left to itself, and a client that keeps inserting, would run next.

mod generate;

pub use generate::generated_rows_sql;

use super::Question;
use super::scene::CardId;
use super::script::{clock_sql, merge_sql};
use super::workspace::Moment;
use crate::database::{Database, MergeReason};
use crate::error::Result;

/// Makes each row a block of its own, as if it had been sent alone.
const ROW_BY_ROW: &str = "SETTINGS max_block_size = 1, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0";

crate::plain_data! {
    /// Asks for the next statements. The answer is empty when there is nothing to do.
    pub enum Next {
        /// The merges that are due, at most one for each table, and then one second of inserts at some rate.
        Turn { merge: bool, stream: Option<(CardId, u32)> },
        /// Time passing.
        Seconds(u32),
    }
}

impl Question for Next {
    type Answer = String;

    async fn answer(&self, moment: &Moment) -> Result<String> {
        let database = moment.database();
        let (merge, stream) = match self {
            Self::Seconds(seconds) => return Ok(clock_sql(database.now() + i64::from(*seconds))),
            Self::Turn { merge, stream } => (*merge, stream),
        };
        let mut statements = if merge { due_merges(database) } else { Vec::new() };
        if let Some((table, per_second)) = stream {
            let insert = generated_rows_sql(database, table, moment.position as u64 * 1000, (*per_second).into())?;
            statements.push(clock_sql(database.now() + 1));
            statements.push(match per_second {
                1 => format!("{insert};"),
                _ => format!("-- Stands for {per_second} inserts of one row.\n{insert}\n{ROW_BY_ROW};"),
            });
        }
        Ok(statements.join("\n\n"))
    }
}

fn due_merges(database: &Database) -> Vec<String> {
    let tables = database.tables().filter(|table| table.layout().is_some() && !table.parts.merges_stopped);
    let due = tables
        .filter_map(|table| database.propose_merge(&table.id))
        .filter(|it| !matches!(it.reason, MergeReason::NotYetDue { .. }));
    let sql = due.map(|proposal| {
        let parts: Vec<String> = proposal.plan.sources.iter().map(|part| part.name.to_string()).collect();
        merge_sql(&CardId::of(database, &proposal.plan.table), &parts)
    });
    sql.collect()
}
