//! Where a failure is in the script, and the edits that would mend it.

use super::{Failure, Fix};
use crate::error::{Code, Error};
use crate::inspect::samples;
use crate::inspect::scene::CardId;
use crate::inspect::script::{Edit, Step, merge_sql};
use crate::inspect::words::{list, shorten};
use crate::inspect::workspace::Moment;
use crate::sql::ast::{CreateKind, StatementKind, System};
use crate::sql::{find_missing_semicolon, parse_statement};

/// A message may quote a value of any size.
const LONGEST_MESSAGE: usize = 10_000;

pub fn of(moment: &Moment) -> Option<Failure> {
    let record = moment.record()?;
    let error = record.error.as_ref()?;
    let mut failure = Failure {
        code: error.code().number().into(),
        name: error.code().name().to_string(),
        message: shorten(error.message(), LONGEST_MESSAGE),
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
    let (script, failed) = (&moment.script, moment.position - 1);
    let start = script.lead_in(failed);
    let definitions = script.steps()[failed..].iter().take_while(|step| is_definition(script.text_of(step)));
    let edit = match (definitions.last().filter(|_| sample.views_come_first), sample.sql.find("INSERT INTO")) {
        (Some(last), Some(rows)) if script.text_of(last).ends_with(';') => {
            let ((tables, rows), range) = (sample.sql.split_at(rows), start..last.range.end);
            Edit { text: format!("{tables}{}\n\n{}", &script.text()[range.clone()], rows.trim_end()), range }
        }
        _ => Edit::insert(start, format!("{}\n", sample.sql)),
    };
    Some(fix(format!("Add a made-up {}", sample.name), edit))
}

/// Whether it creates a table or view without reading any rows.
fn is_definition(sql: &str) -> bool {
    let Ok(StatementKind::Create(create)) = parse_statement(sql).map(|statement| statement.kind) else { return false };
    !create.populate && (create.kind != CreateKind::Table || create.source.is_none())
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
