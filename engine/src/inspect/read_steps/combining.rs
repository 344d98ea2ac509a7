//! Rows that combine as they are read, while the parts stay as they are.

use std::slice;

use crate::aggregates::is_aggregate;
use crate::error;
use crate::error::Result;
use crate::inspect::lineage::{FinalRows, aggregates};
use crate::inspect::merge_steps::Explanation;
use crate::inspect::passage::{Crossing, Passage, Sheet, Window, dropping_clauses, of_key, of_stored_rows};
use crate::inspect::rows::{Pen, heads_of_table};
use crate::inspect::scene::CardId;
use crate::inspect::words::count;
use crate::inspect::workspace::Moment;
use crate::sql::ast::{Expr, Select};
use crate::storage::Purpose;

const PARTS_STAY: &str = "This happens in memory, at every read. The parts stay as they are.";

pub fn merges_states(select: &Select) -> bool {
    let mut merges =
        |expr: &Expr| expr.as_function().is_some_and(|call| is_aggregate(&call.name) && call.name.contains("Merge"));
    select.items.iter().any(|item| item.any(&mut merges))
}

pub fn by_final(moment: &Moment, window: Window) -> Result<(Explanation, Option<Passage>)> {
    let read = moment
        .outcome
        .reads()
        .find(|read| read.is_final)
        .ok_or_else(|| error!(BadArguments, "This query has no FINAL"))?;
    let selected = read.parts.iter().filter(|(_, selection)| !selection.granules.is_empty());
    let stretches: Vec<_> = selected
        .map(|(part, selection)| {
            (part, selection.granules.iter().map(|granules| part.granules.rows(granules.clone())).collect())
        })
        .collect();
    let said =
        |headline: &str| Explanation { headline: headline.into(), workings: Vec::new(), note: PARTS_STAY.into() };
    let (Some((first, _)), Ok(Some(result))) = (stretches.first(), &moment.outcome.result) else {
        return Ok((said("No row is read, so FINAL has nothing to combine."), None));
    };
    if read.has_prewhere {
        return Ok((
            said("FINAL applies the merge rule to the rows that PREWHERE leaves. Which those are cannot be shown."),
            None,
        ));
    }
    let (layout, pen) = (&first.layout, Pen(&result.environment));
    let rows = moment.cached((), || FinalRows::of(&stretches, &result.environment))?;
    let (marked, of_key) =
        of_key(pen, layout, (&rows.input, &rows.combined), Purpose::Final, window)?.unwrap_or_default();
    let explanation = Explanation {
        headline: format!(
            "FINAL applies the merge rule as it reads: {} in, {} out.",
            count(rows.input.rows, "row"),
            count(rows.combined.block.rows, "row")
        ),
        workings: of_key.workings,
        note: format!("{} {PARTS_STAY}", of_key.headline),
    };

    let place = |&input: &u32| (stretches[rows.places[input as usize].0 as usize].0, rows.places[input as usize].1);
    let sheet = |title: String, block| {
        Sheet::of_blocks(title, pen, layout.columns.stored(), slice::from_ref(block), None)
            .headed(&heads_of_table(layout))
    };
    let parts = rows.places.chunk_by(|left, right| left.0 == right.0);
    let before = sheet(CardId::of(moment.database(), &read.table).label(), &rows.input)
        .in_sections(
            parts.map(|places| (stretches[places[0].0 as usize].0.name.to_string(), places.len() as u32)).collect(),
        )
        .marking(|row| moment.inserts_behind([place(&row)].into_iter()));
    let after = sheet("With FINAL".into(), &rows.combined.block)
        .marking(|row| moment.inserts_behind(rows.link.sources_of(row).iter().map(place)));
    Ok((explanation, Some(Crossing { marked: &marked, ..Crossing::new(&before, &after, &rows.link) }.draw(window)?)))
}

pub async fn by_query(moment: &Moment, window: Window) -> Result<(Explanation, Option<Passage>)> {
    let replay = moment.replay_current().await?;
    let query = replay.query(0).ok_or_else(|| error!(BadArguments, "This step is not a query"))?;
    let (select, rows) = (query.run.query.first_select(), count(query.rows(), "row"));
    let output = Sheet::of_blocks("The result", Pen(&query.run.environment), query.fields(), &query.output, None);
    let mut explanation = Explanation { headline: format!("The query gives {rows}."), ..Explanation::default() };
    let tracked = replay.tracked(0).await;
    let drawn = match &tracked {
        Ok(tracked) => of_stored_rows(moment, query, tracked, &output, window)?.map(|drawn| (tracked, drawn)),
        Err(error) => {
            explanation.note = format!("Which rows made which cannot be told: {}.", error.message());
            None
        }
    };
    let Some((tracked, (passage, workings, used))) = drawn else {
        return Ok((explanation, Some(Passage::still(&output, window)?)));
    };
    let (taken, mut notes) = (count(used, "stored row"), Vec::new());
    explanation.headline = match () {
        () if merges_states(select) => format!("The states of {taken} are merged, and finished, into {rows}."),
        () if aggregates(select) => format!("The query groups {taken} into {rows}."),
        () => format!("The query gives {rows}, from {taken}."),
    };
    if used < passage.before.total as usize {
        notes.push(format!("The others are left out{}.", dropping_clauses(select, " by ")));
    }
    notes.extend(aggregates(select).then(|| PARTS_STAY.to_owned()));
    notes.extend((tracked.tables.len() > 1).then(|| "Only the first table that it reads is drawn.".to_owned()));
    notes.extend(tracked.caveats.iter().map(|caveat| caveat.to_string()));
    Ok((Explanation { workings, note: notes.join(" "), ..explanation }, Some(passage)))
}
