//! The checks, as the page asks for them.

use std::rc::Rc;

use super::{Advice, Budget, Check, Fix, History, Scenario, Verdict, advice, agreement, batching, merges, targets};
use crate::database::Database;
use crate::error::{Result, Span};
use crate::inspect::Question;
use crate::inspect::scene::CardId;
use crate::inspect::script::{Document, Edit};
use crate::inspect::workspace::Moment;

crate::plain_data! {
    pub enum VerdictsOn {
        /// Nothing, unless a view writes to it.
        Target(CardId),
        /// A SELECT, on the tables as they stand.
        Query(String),
        /// The step that has just run, if it is a SELECT.
        Step,
    }

    /// For the steps that have run.
    pub struct AdviceSoFar;
}

impl Question for VerdictsOn {
    type Answer = Vec<Verdict>;

    async fn answer(&self, moment: &Moment) -> Result<Vec<Verdict>> {
        let (history, position) = history_of(moment)?;
        let (database, budget) = (moment.database(), Budget::INTERACTIVE);
        Ok(match self {
            Self::Target(card) => {
                let target = &database.storage_of(&card.id())?.id;
                if !targets(database).contains(target) {
                    return Ok(Vec::new());
                }
                let mut verdicts = vec![agreement(&history, position, target, budget).await];
                verdicts.extend(batching(&history, position, target, budget).await);
                verdicts
            }
            Self::Query(sql) => Vec::from_iter(merges(&history, position, sql, budget).await),
            Self::Step if moment.position == 0 => Vec::new(),
            Self::Step => Vec::from_iter(merges(&history, position - 1, history.sql(position - 1), budget).await),
        })
    }
}

impl Question for AdviceSoFar {
    type Answer = Vec<Advice>;

    async fn answer(&self, moment: &Moment) -> Result<Vec<Advice>> {
        let (history, position) = history_of(moment)?;
        Ok(advice(&history, position, Budget::INTERACTIVE).await)
    }
}

impl Scenario {
    /// The document with this scenario's statements written in, run to where its answer shows.
    pub fn load(&self, check: Check, document: &Document) -> Document {
        keeping_position(document, |mut loaded| {
            for addition in self.additions.iter().rev() {
                let mut statements = 0;
                let steps = document.script.steps().iter().take_while(|step| {
                    statements += step.statements.len();
                    statements <= addition.after
                });
                // The query of a merge check is in the script already.
                let query = if check == Check::Batching { format!("\n{};", self.query) } else { String::new() };
                loaded = loaded.with_statements(steps.count(), &format!("{}{query}", addition.sql));
            }
            loaded
        })
    }
}

impl Fix {
    pub fn apply_to(&self, document: &Document) -> Document {
        keeping_position(document, |document| {
            let edits =
                self.edits.iter().rev().map(|edit| Edit { range: edit.place.bytes.clone(), text: edit.text.clone() });
            edits.fold(document, |document, edit| document.edited(&edit))
        })
    }
}

/// Makes a change that adds steps only before the position, and runs those too.
fn keeping_position(document: &Document, change: impl FnOnce(Document) -> Document) -> Document {
    let changed = change(document.clone());
    changed.at((document.position() + changed.script.steps().len()).saturating_sub(document.script.steps().len()))
}

/// The moment's history, with the snapshots that the workspace has kept, and the position in it.
fn history_of(moment: &Moment) -> Result<(Rc<History>, usize)> {
    let records = &moment.records[..moment.records.len().min(moment.position + 1)];
    let history = moment.cached((), || {
        let mut statements: Vec<Span> = Vec::new();
        let setup = records.first().map_or(&[][..], |setup| &setup.statements()[..setup.statements_run as usize]);
        for (step, position) in moment.script.steps().iter().zip(1..) {
            // A step stops at its first failure.
            let ran = records
                .get(position)
                .map_or(usize::MAX, |record| record.statements_run as usize - setup.len() - statements.len());
            statements.extend(step.statements.iter().take(ran));
        }
        let history = History::with_setup(setup, moment.script.text(), &statements);
        history.remember(0, &Database::with_files(moment.database().files.clone()));
        for record in records {
            record.outcome().inspect(|outcome| history.remember(record.statements_run as usize, &outcome.database));
        }
        Ok(history)
    })?;
    Ok((history, records.last().map_or(0, |record| record.statements_run as usize)))
}
