//! A refreshable view is meant to lag, so its target is held to what its refreshes gave.

use std::rc::Rc;

use super::{Intent, Trial, note_exclusions};
use crate::bail;
use crate::check::compare::Comparison;
use crate::check::rollup::{has_ttl, is_refreshed};
use crate::check::{Cause, Parting, Status, Verdict, history::opening};
use crate::database::{Database, Event};
use crate::error::Result;
use crate::sql::ast::StatementKind;

pub async fn judge(trial: &Trial<'_>, verdict: &mut Verdict) -> Result<()> {
    let Trial { rollup, history, meter, reading, .. } = trial;
    let (target, sources) = (&rollup.target, rollup.source_names());
    for view in rollup.writers.iter().map(|writer| &writer.view) {
        let name = rollup.name_of(&view.id);
        if !is_refreshed(view) {
            bail!(NotImplemented, "{} is written both on a schedule and, by {name}, on each insert", rollup.name());
        } else if let Some(error) = &view.view.refresh_error {
            bail!(RefreshFailed, "The last refresh of {name} failed: {}", error.message());
        } else if view.view.last_success.is_none() {
            bail!(NotImplemented, "{name} has not been refreshed yet");
        }
    }
    let current = trial.compare(&Intent::default()).await?;
    if current.mismatches.is_empty() {
        trial.describe(&Intent::default(), &current, verdict);
        verdict.conclude(Status::Passed, format!("Agrees with {sources}"));
        return Ok(());
    }

    let appends = rollup
        .writers
        .iter()
        .all(|writer| writer.view.definition.sql.refresh.as_ref().is_some_and(|refresh| refresh.append));
    let views = Vec::from_iter(rollup.writers.iter().map(|writer| writer.view.id.clone()));
    let (mut written, mut refreshes) = (Vec::new(), Vec::new());
    for index in history.changes_to(&views, trial.position, meter).await?.into_iter().rev() {
        let events = history.trace(index, meter).await?.events;
        let arrivals = events.into_iter().filter_map(|event| match event {
            Event::Arrival { table, block, .. } if table == target.id => Some(block),
            _ => None,
        });
        let (before, after) = (history.at(index, meter).await?, history.at(index + 1, meter).await?);
        let address = |database: &Database| database.table(&target.id).ok().map(Rc::as_ptr);
        if address(&before) != address(&after) {
            let fields = after.table(&target.id)?.definition.columns.stored().to_vec();
            written.insert(0, (fields, arrivals.collect()));
            refreshes.push(index);
            if !appends {
                break;
            }
        }
    }
    let expected = reading.of_outputs(target, &written, meter).await?;
    let comparison = Comparison::new(&reading.shape, &expected, &reading.of_table(target, meter).await?, meter).await?;
    if comparison.mismatches.is_empty()
        || has_ttl(target) && comparison.differing().all(|key| comparison.direction(key).is_lt())
    {
        verdict.conclude(
            Status::Passed,
            format!("Agrees with {sources} as of {}", if appends { "each refresh" } else { "its last refresh" }),
        );
        verdict.notes.push(format!(
            "{} holds what its view wrote on schedule, which is not what the view would give now.",
            rollup.name()
        ));
        note_exclusions(reading, &comparison.excused, verdict);
        return Ok(());
    }
    trial.report(&comparison, verdict);
    let mut edits = history.changes_to(std::slice::from_ref(&target.id), trial.position, meter).await?;
    edits.retain(|index| refreshes.last().is_some_and(|first| index > first) && !refreshes.contains(index));
    let merges =
        |index: &usize| matches!(history.kind(*index), Some(StatementKind::Optimize(_) | StatementKind::System(_)));
    let edit = edits
        .into_iter()
        .find(|index| !merges(index))
        .map(|index| (index, Cause::TargetEdited, format!("This changed {} between refreshes.", rollup.name())));
    let flaw =
        || rollup.flaws().into_iter().next().and_then(|flaw| Some((*refreshes.first()?, flaw.cause, flaw.sentence)));
    verdict.partings.extend(edit.or_else(flaw).map(|(index, cause, sentence)| Parting {
        place: history.place(index),
        statement: opening(history.sql(index)),
        cause,
        sentence,
    }));
    Ok(())
}
