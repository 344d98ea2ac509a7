//! Where a failure is in the script, and the edits that would mend it.

use super::{Failure, Fix};
use crate::error::{Code, Error};
use crate::inspect::samples;
use crate::inspect::scene::CardId;
use crate::inspect::script::{Edit, Step, merge_sql};
use crate::inspect::words::list;
use crate::inspect::workspace::Moment;
use crate::sql::ast::{StatementKind, System};
use crate::sql::{find_missing_semicolon, parse_statement};

pub fn of(moment: &Moment) -> Option<Failure> {
    let record = moment.record()?;
    let error = record.error.as_ref()?;
    let mut failure = Failure {
        code: error.code().number().into(),
        name: error.code().name().to_string(),
        message: error.message().to_owned(),
        place: 0..0,
        expected: false,
        fixes: Vec::new(),
    };
    let Some(step) = moment.step() else {
        return Some(Failure { message: format!("In the hidden set-up: {}", failure.message), ..failure });
    };
    let statement = step.statements.get(record.succeeded)?.range();
    let sql = &moment.script.text()[statement.clone()];
    let within = error.span().map(|span| span.range()).filter(|span| sql.get(span.clone()).is_some());
    failure.place = within.map_or(step.range.clone(), |span| statement.start + span.start..statement.start + span.end);
    failure.expected = step.expected_to_fail;
    let semicolon =
        find_missing_semicolon(sql).map(|offset| fix("Add the semicolon", Edit::insert(statement.start + offset, ";")));
    failure.fixes.extend(semicolon.into_iter().chain(sample(moment, error)).chain(other_merge(moment, step, sql)));
    Some(failure)
}

fn sample(moment: &Moment, error: &Error) -> Option<Fix> {
    let missing = error.subject().filter(|_| matches!(error.code(), Code::UnknownTable | Code::UnknownDatabase))?;
    let sample = samples::supplying(missing)?;
    Some(fix(
        format!("Add a made-up {}", sample.name),
        Edit::insert(moment.script.lead_in(moment.position - 1), format!("{}\n", sample.sql)),
    ))
}

/// For a merge whose parts are gone: the one that Merge next would do now, or none at all.
fn other_merge(moment: &Moment, step: &Step, sql: &str) -> Option<Fix> {
    let StatementKind::System(System::ScheduleMerge { table, .. }) = parse_statement(sql).ok()?.kind else {
        return None;
    };
    let database = moment.database();
    let table = database.find(&table).ok().filter(|table| !table.parts.merges_stopped)?;
    let replace = |text| Edit { range: step.range.clone(), text };
    let Some(proposal) = database.propose_merge(&table.id) else {
        return Some(fix("Remove this merge", replace(String::new())));
    };
    let parts: Vec<String> = proposal.plan.sources.iter().map(|part| part.name.to_string()).collect();
    Some(fix(format!("Merge {} instead", list(&parts)), replace(merge_sql(&CardId::of(database, &table.id), &parts))))
}

fn fix(label: impl Into<String>, edit: Edit) -> Fix {
    Fix { label: label.into(), edit }
}
