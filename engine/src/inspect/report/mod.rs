//! What one step did, or why it failed and what would mend it.

mod account;
mod failure;

use std::ops::Range;

pub use account::Account;

use super::scene::CardId;
use super::script::Edit;
use super::words::shorten;
use super::workspace::Moment;
use crate::database::{Event, Outcome, PartChange, Rows};
use crate::types::Value;

/// How much of a result is shown as text.
const MOST_ROWS_AS_TEXT: usize = 1000;
const LONGEST_TEXT: usize = 200_000;

crate::plain_data! {
    #[derive(Default)]
    pub struct Report {
        pub headline: String,
        /// What a newcomer should notice.
        pub note: String,
        pub milliseconds: f64,
        pub output: Option<Output>,
        pub reading: Option<Reading>,
        /// Whether it is a SELECT, which can be watched and stepped through.
        pub is_query: bool,
        pub writes: Vec<Write>,
        /// Whether it sent rows to a table, so that there is an insert to step through.
        pub sends_rows: bool,
        /// A name for each merge that the step did.
        pub merges: Vec<String>,
        pub failure: Option<Failure>,
    }

    pub enum Output {
        /// A table, whose rows are asked for a page at a time.
        Rows,
        /// The result in the statement's own `FORMAT`, or a definition.
        Text(String),
    }

    pub struct Reading {
        pub rows: u64,
        pub granules: u64,
        pub total_granules: u64,
        pub parts: u64,
    }

    /// Parts that an insert wrote to one table.
    pub struct Write {
        pub table: CardId,
        pub rows: u64,
        pub parts: Vec<String>,
    }

    pub struct Failure {
        pub code: i32,
        pub name: String,
        pub message: String,
        /// The bytes of the script to underline.
        pub place: Range<usize>,
        /// Whether the script says that this step fails, so that runs go on past it.
        pub expected: bool,
        pub fixes: Vec<Fix>,
    }

    pub struct Fix {
        pub label: String,
        pub edit: Edit,
    }
}

impl Report {
    pub fn of(moment: &Moment) -> Self {
        let (outcome, failure) = (&*moment.outcome, failure::of(moment));
        let Some(record) = moment.record().filter(|_| moment.position > 0 || failure.is_some()) else {
            let note = "Run next runs one statement, and Run all the whole script. This area explains each step.";
            return Self { headline: "Nothing has run yet".into(), note: note.into(), ..Self::default() };
        };
        let merges = outcome.events.iter().filter_map(|event| match event {
            Event::Parts { change: PartChange::Merge, made: Some(part), .. } => Some(part.name.to_string()),
            _ => None,
        });
        Self {
            headline: record.account.headline.clone(),
            note: record.account.note.clone(),
            milliseconds: record.milliseconds,
            output: outcome.result.iter().flatten().map(|rows| output(outcome, rows, record.milliseconds)).next(),
            reading: reading(outcome),
            is_query: matches!(outcome.result, Ok(Some(_))) && super::read_steps::current_query(moment).is_some(),
            writes: writes(outcome),
            sends_rows: moment.position > 0
                && (outcome.progress.rows_written > 0
                    || outcome.events.iter().any(|event| matches!(event, Event::ViewFailure { .. })))
                && (outcome.result.is_ok() || !outcome.events.is_empty()),
            merges: merges.collect(),
            failure,
        }
    }
}

fn output(outcome: &Outcome, rows: &Rows, milliseconds: f64) -> Output {
    if rows.format.is_some() {
        let blocks =
            Vec::from_iter((rows.count() > 0).then(|| super::rows::window(rows.blocks.iter(), 0..MOST_ROWS_AS_TEXT)));
        let start = Outcome { result: Ok(Some(Rows { blocks, ..rows.clone() })), ..outcome.clone() };
        let text = start.write("TSV", milliseconds / 1000.0).unwrap_or_else(|error| error.to_string().into_bytes());
        let cut = if rows.count() > MOST_ROWS_AS_TEXT { "\nOnly the first 1,000 rows are shown." } else { "" };
        return Output::Text(shorten(&String::from_utf8_lossy(&text), LONGEST_TEXT) + cut);
    }
    // One value of several lines, as from SHOW CREATE TABLE, reads badly in a cell.
    let only = rows.blocks.iter().find(|block| block.rows == 1 && rows.count() == 1 && rows.schema.len() == 1);
    match only.map(|block| block.columns[0].value(0)) {
        Some(Value::Bytes(text)) if text.contains(&b'\n') => {
            Output::Text(shorten(&String::from_utf8_lossy(&text), LONGEST_TEXT))
        }
        _ => Output::Rows,
    }
}

fn reading(outcome: &Outcome) -> Option<Reading> {
    outcome.result.as_ref().ok()?.as_ref()?;
    let mut reading = Reading { rows: outcome.progress.rows_read, granules: 0, total_granules: 0, parts: 0 };
    for read in outcome.reads() {
        reading.granules += read.granules_read() as u64;
        reading.total_granules += read.parts.iter().map(|(part, _)| part.granules.count() as u64).sum::<u64>();
        reading.parts += read.parts_read() as u64;
    }
    Some(reading)
}

fn writes(outcome: &Outcome) -> Vec<Write> {
    let mut writes: Vec<Write> = Vec::new();
    for event in &outcome.events {
        let Event::Parts { table, change: PartChange::Insert | PartChange::Attach, made: Some(part), .. } = event
        else {
            continue;
        };
        let table = CardId::of(&outcome.database, table);
        let index = writes.iter().position(|write| write.table == table).unwrap_or_else(|| {
            writes.push(Write { table, rows: 0, parts: Vec::new() });
            writes.len() - 1
        });
        writes[index].rows += part.rows as u64;
        writes[index].parts.push(part.name.to_string());
    }
    writes
}
