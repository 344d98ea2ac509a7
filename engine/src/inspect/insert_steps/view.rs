//! What a view does with a block, and what a statement's own query gives.

use std::slice;

use super::{Picture, Setting, StageKind, say};
use crate::database::TableId;
use crate::error::{Error, Result};
use crate::inspect::lineage::{Arrival, Link, Query, Station, Tracked, within};
use crate::inspect::passage::{Crossing, Input, Passage, Sheet, dropping_clauses, mentions, of_group, of_stored_rows};
use crate::inspect::rows::{Pen, Tone};
use crate::inspect::words::{count, list, number, shorten};
use crate::sql::ToSql;
use crate::sql::ast::{GroupBy, Select};

impl Setting<'_> {
    pub(super) async fn in_query(&self, query: &Query, kind: StageKind) -> Result<Picture> {
        let fed = self.replay.feeds.iter().find(|feed| feed.query == self.station).map(|feed| feed.arrival);
        let insert = query.input.or(fed).and_then(|station| self.replay.arrival(station)).map(|arrival| arrival.insert);
        let output = Sheet::of_blocks("Rows out", Pen(&query.run.environment), query.fields(), &query.output, insert);
        let Some(arrival) = query.input.and_then(|station| self.replay.arrival(station)) else {
            return self.own_query(query, &output).await;
        };
        let view = query.run.view.as_ref().map(|view| self.label(view)).unwrap_or_default();
        match self.replay.tracked(self.station).await {
            Ok(tracked) => self.in_view(&view, query, arrival, &tracked, &output, kind).await,
            Err(error) => {
                let headline = format!(
                    "{view} takes {} and gives {}.",
                    count(arrival.block.rows, "row"),
                    number(query.rows().into())
                );
                let input = self.input(query, arrival)?;
                let passage = Passage {
                    after: Some(Passage::still(&output, self.window)?.before),
                    ..Passage::still(&input, self.window)?
                };
                Ok((
                    say(headline, format!("Which rows made which cannot be told: {}.", error.message())),
                    Some(passage),
                ))
            }
        }
    }

    pub(super) fn failure(&self, view: &TableId, error: &Error) -> Picture {
        let written = self.replay.stations[..self.station].iter().filter_map(|station| match station {
            Station::Arrival(arrival) if self.was_kept(arrival) => Some(self.label(&arrival.table)),
            _ => None,
        });
        let mut tables: Vec<String> = Vec::new();
        written.for_each(|table| tables.extend((!tables.contains(&table)).then_some(table)));
        let is_refresh =
            self.replay.outcome.database.table(view).is_ok_and(|view| view.definition.sql.refresh.is_some());
        let note = match &self.replay.outcome.result {
            _ if is_refresh => "A refresh that fails changes nothing.".to_owned(),
            Ok(_) => {
                "With materialized_views_ignore_errors the insert goes on, and this view's target misses these rows."
                    .to_owned()
            }
            Err(_) if tables.is_empty() => "The INSERT fails here.".to_owned(),
            Err(_) => format!(
                "The INSERT fails here, but nothing is undone: what was written to {} stays. Sending it again \
                 would write those rows twice, unless the table deduplicates.",
                list(&tables)
            ),
        };
        (say(format!("{} fails: {}", self.label(view), error.message()), note), None)
    }

    fn was_kept(&self, arrival: &Arrival) -> bool {
        let keeps_blocks =
            self.replay.outcome.database.table(&arrival.table).is_ok_and(|table| !table.blocks.is_empty());
        arrival.parts().next().is_some() || (arrival.is_accepted && keeps_blocks)
    }

    /// The query of an INSERT SELECT, a POPULATE or a refresh.
    async fn own_query(&self, query: &Query, output: &Sheet<'_>) -> Result<Picture> {
        let rows = count(query.rows(), "row");
        let mut explanation = match &query.run.view {
            None => {
                say(format!("The SELECT gives {rows}."), "They come in blocks, which are inserted like any other rows.")
            }
            Some(view) => say(
                format!("{} runs its query once, over all that its source holds, and gives {rows}.", self.label(view)),
                "This is one query over the whole table, not one for each insert.",
            ),
        };
        if !self.replay.only_generates(query) {
            match self.replay.tracked(self.station).await {
                Ok(tracked) => {
                    if let Some((passage, workings, _)) =
                        of_stored_rows(self.moment, query, &tracked, output, self.window)?
                    {
                        explanation.workings = workings;
                        return Ok((explanation, Some(passage)));
                    }
                }
                Err(error) => {
                    explanation.note += &format!(" Which rows made which cannot be told: {}.", error.message())
                }
            }
        }
        Ok((explanation, Some(Passage::still(output, self.window)?)))
    }

    async fn in_view(
        &self,
        view: &str,
        query: &Query,
        arrival: &Arrival,
        tracked: &Tracked,
        output: &Sheet<'_>,
        kind: StageKind,
    ) -> Result<Picture> {
        let (select, rows_in, link) = (query.run.query.first_select(), arrival.block.rows as u32, &tracked.link);
        let (early, late) = split_clauses(select);
        // Without the clauses that act on its result, the query shows which rows passed WHERE, and all the groups.
        let uncut = if late.is_empty() { None } else { Tracked::of(&query.run, &early.clone().into()).await.ok() };
        let uncut = uncut.as_ref().map_or(link, |(tracked, _)| &tracked.link);
        let (passed, input) = (within(&uncut.used(), 0, rows_in), self.input(query, arrival)?);
        let source = self.label(&arrival.table);
        let sees = format!("The view sees this block alone, as it was sent: not the rest of {source}.");
        if kind == StageKind::Filter {
            let headline = format!(
                "{view} keeps {} of {}{}.",
                number(passed.len() as u64),
                count(rows_in, "row"),
                dropping_clauses(&early, ": ")
            );
            let (kept, link) =
                (self.input(query, arrival)?.titled("Rows kept").taking(&passed), Link::of_order(passed.clone()));
            let passage = Crossing { pages_input: true, ..Crossing::new(&input, &kept, &link) }.draw(self.window)?;
            return Ok((say(headline, sees), Some(passage)));
        }

        let (taken, made) = (
            count(passed.len(), "row"),
            count(uncut.outputs(), if kind == StageKind::Group { "group" } else { "row" }),
        );
        let mut headline = match &select.group_by {
            Some(GroupBy::Keys(keys)) => {
                format!("{view} groups {taken} by {} into {made}.", shorten(&keys.to_sql(), 80))
            }
            _ if kind == StageKind::Group => format!("{view} folds {taken} into {made}."),
            _ => format!("{view} turns {taken} into {made}."),
        };
        let was_filtered = select.filter.is_some() || select.prewhere.is_some();
        if !was_filtered && passed.len() < rows_in as usize {
            headline += &format!(
                " It leaves out {}{}.",
                count(rows_in as usize - passed.len(), "row"),
                dropping_clauses(&early, ": ")
            );
        }
        if uncut.outputs() != query.rows() {
            headline += &format!(" After {late}, it gives {}.", count(query.rows(), "row"));
        }
        let joined = list(&Vec::from_iter(tracked.tables.iter().map(|table| self.label(&table.id))));
        let mut notes = vec![sees];
        notes.extend(
            (!joined.is_empty())
                .then(|| format!("It reads all of {joined} as that stands now; later changes there run nothing.")),
        );
        notes.extend((query.rows() == 0).then(|| "With no rows out, nothing reaches its target.".to_owned()));
        notes.extend(tracked.caveats.iter().map(|caveat| caveat.to_string()));
        let mut explanation = say(headline, notes.join(" "));
        let mut marked = Vec::new();
        if kind == StageKind::Group {
            let fields = query.run.database.table(&arrival.table)?.definition.columns.stored();
            let rows = Input { fields, rows: rows_in, take: &|rows| Ok(arrival.block.take(rows)) };
            (marked, explanation.workings) = of_group(
                Pen(&query.run.environment),
                select,
                &rows,
                (query.fields(), &query.output),
                link,
                self.window,
            )?;
        }
        let unused = |row| if was_filtered && passed.binary_search(&row).is_err() { Tone::Past } else { Tone::Lost };
        let crossing = Crossing { marked: &marked, unused: &unused, ..Crossing::new(&input, output, link) };
        Ok((explanation, Some(crossing.draw(self.window)?)))
    }

    fn input<'a>(&self, query: &'a Query, arrival: &'a Arrival) -> Result<Sheet<'a>> {
        let fields = query.run.database.table(&arrival.table)?.definition.columns.stored();
        Ok(Sheet::of_blocks(
            "Rows in",
            Pen(&query.run.environment),
            fields,
            slice::from_ref(&arrival.block),
            Some(arrival.insert),
        )
        .led_by(|column| mentions(query.run.query.first_select(), &column.name)))
    }
}

/// A SELECT without the clauses that cut its result down, and those clauses in words.
fn split_clauses(select: &Select) -> (Select, String) {
    let mut early = select.clone();
    let (having, qualify, limit_by, limit) =
        (early.having.take(), early.qualify.take(), early.limit_by.take(), early.limit.take());
    (early.offset, early.with_ties) = (None, false);
    (
        early,
        dropping_clauses(&Select { having, qualify, limit_by, limit, ..Select::default() }, "")
            .replace(", or ", " and "),
    )
}
