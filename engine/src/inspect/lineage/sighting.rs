//! One thing that happened to the traced rows, and how to say and draw it.

use std::rc::Rc;

use super::{Entry, Home, Hop, Link, Stub, Tracked, aggregates};
use crate::database::{Database, Engine, PartChange, Table};
use crate::error::{Error, Result};
use crate::inspect::passage::{dropping_clauses, table_heads};
use crate::inspect::rows::{Change, Pen, Row, Tone, heads, heads_of_table, rows_of_part, window};
use crate::inspect::words::{count, list, one_line};
use crate::inspect::workspace::Moment;
use crate::storage::{Loss, Part, PartId};

const ROWS_SHOWN: usize = 3;

pub struct Sighting<'a> {
    pub position: usize,
    /// None for the query whose result was selected.
    pub home: Option<Home>,
    pub happening: Happening<'a>,
    pub rows: Vec<u32>,
}

/// `at` is a statement and a station of its replay.
pub enum Happening<'a> {
    /// The rows are the block's. `parts` has how many rows each part got of them.
    Arrived {
        at: (u32, usize),
        parts: Vec<(Stub, usize)>,
        duplicates: usize,
        losses: Vec<(Loss, usize)>,
    },
    /// The rows are the query's output.
    Queried {
        at: (u32, usize),
        effect: Effect,
    },
    /// The rows are the new part's, made of `taken` traced rows and some `others`.
    Rewritten {
        entry: &'a Entry,
        link: Rc<Link>,
        taken: usize,
        others: usize,
    },
    /// The rows are among those of the entry's parts.
    Dropped {
        entry: &'a Entry,
        loss: Loss,
        is_hidden: bool,
    },
    Removed(&'a Entry),
    Failed(Error),
}

pub enum Effect {
    /// From `taken` traced rows, `joined` rows of other tables, and `others` that are not traced.
    Made {
        taken: usize,
        joined: usize,
        others: usize,
        tracked: Result<Rc<Tracked>>,
    },
    Filtered(usize),
}

impl Sighting<'_> {
    pub fn is_loss(&self) -> bool {
        match &self.happening {
            Happening::Arrived { duplicates, losses, .. } => *duplicates > 0 || !losses.is_empty(),
            Happening::Queried { effect, .. } => matches!(effect, Effect::Filtered(_)),
            Happening::Rewritten { .. } => false,
            Happening::Dropped { .. } | Happening::Removed(_) | Happening::Failed(_) => true,
        }
    }

    pub async fn hop(&self, moment: &Moment, selected: Option<(PartId, u32)>) -> Result<Hop> {
        let mut hop =
            Hop { position: self.position, is_loss: self.is_loss(), total: self.rows.len(), ..Hop::default() };
        let (shown, rows) = (&self.rows[..self.rows.len().min(ROWS_SHOWN)], count(self.rows.len(), "row"));
        hop.sentence = match &self.happening {
            Happening::Arrived { at, parts, duplicates, losses } => {
                let replay = moment.replay(at.0).await?;
                let Some(arrival) = replay.arrival(at.1) else { return Ok(hop) };
                let (database, environment) = (&replay.outcome.database, replay.outcome.database.environment());
                let table = database.table(&arrival.table)?;
                hop.columns = table_heads(table);
                hop.rows = Pen(&environment).rows(table.definition.columns.stored(), &arrival.block.take(shown), 0)?;
                hop.rows.iter_mut().for_each(|row| row.inserts = vec![arrival.insert]);
                let fate = if arrival.is_accepted {
                    written(table, self.rows.len(), parts, *duplicates, losses)
                } else {
                    "but the table refused the block".into()
                };
                let feeder =
                    replay.feeds.iter().find(|feed| feed.arrival == at.1).and_then(|feed| replay.query(feed.query));
                match feeder.is_some_and(|query| query.run.view.is_some()) {
                    true => format!("The view sent {rows}, {fate}."),
                    false => format!("Insert {} brought {rows}, {fate}.", arrival.insert),
                }
            }
            Happening::Queried { at, effect } => {
                let replay = moment.replay(at.0).await?;
                let Some(query) = replay.query(at.1) else { return Ok(hop) };
                let (pen, select) = (Pen(&query.run.environment), query.run.query.first_select());
                hop.columns = heads(query.fields());
                for &row in shown {
                    let block = window(query.output.iter(), row as usize..row as usize + 1);
                    hop.rows.extend(pen.rows(query.fields(), &block, row as usize)?);
                }
                let subject = if query.run.view.is_some() { "The view" } else { "The SELECT" };
                match effect {
                    Effect::Filtered(rows) => {
                        format!("{subject} left out {}{}.", count(*rows, "row"), dropping_clauses(select, ": "))
                    }
                    Effect::Made { tracked: Err(error), .. } => format!(
                        "{subject} ran, but which rows made which cannot be told: {error}.",
                        error = error.message()
                    ),
                    Effect::Made { tracked: Ok(_), taken: 0, joined: 0, .. } => {
                        format!("{subject} made {rows} from no stored row.")
                    }
                    Effect::Made { tracked: Ok(tracked), taken, joined, others } => {
                        let verb = if aggregates(select) { "grouped" } else { "turned" };
                        let with =
                            [(*joined, "joined row"), (*others, "other row")].into_iter().find(|(rows, _)| *rows > 0);
                        let with = with.map_or(String::new(), |(rows, noun)| format!(", with {},", count(rows, noun)));
                        format!(
                            "{subject} {verb} {}{with} into {rows}. {}",
                            count(*taken, "row"),
                            tracked.caveats.join(" ")
                        )
                    }
                }
            }
            Happening::Rewritten { entry, link, taken, others } => {
                let Some(made) = &entry.made else { return Ok(hop) };
                let places = shown.iter().map(|&row| (made, row));
                draw(moment, self.position, places, selected, &mut hop).await?;
                let with = if *others > 0 { format!(" with {}", count(*others, "other")) } else { String::new() };
                match entry.change {
                    PartChange::Attach => format!("Attached as {}, by {}.", made.name, self.statement(moment)),
                    PartChange::Mutation => {
                        let firsts = shown.iter().filter_map(|&row| entry.locate(*link.sources_of(row).first()?));
                        let mut before = Hop::default();
                        draw(moment, self.position.saturating_sub(1), firsts, None, &mut before).await?;
                        format!(
                            "{} rewrote the part as {}{}.",
                            self.statement(moment),
                            made.name,
                            mark_changes(&before.rows, &mut hop)
                        )
                    }
                    _ if taken + others == self.rows.len() => format!("A merge copied {rows} into {}.", made.name),
                    _ => format!("A merge combined {}{with} into {rows} of {}.", count(*taken, "row"), made.name),
                }
            }
            Happening::Dropped { entry, .. } | Happening::Removed(entry) => {
                let places = shown.iter().filter_map(|&row| entry.locate(row));
                draw(moment, self.position.saturating_sub(1), places, None, &mut hop).await?;
                hop.rows.iter_mut().for_each(|row| row.tone = Tone::Lost);
                let made = entry.made.as_ref().map(|made| made.name.to_string()).unwrap_or_default();
                match self.happening {
                    Happening::Dropped { loss: Loss::Deleted, is_hidden: true, .. } => {
                        format!("{} hid {rows}, which the next merge drops.", self.statement(moment))
                    }
                    Happening::Dropped { loss: Loss::Deleted, .. } => {
                        format!("{} deleted {rows}.", self.statement(moment))
                    }
                    Happening::Dropped { loss, .. } => {
                        format!("On the way into {made}, {}.", lost(loss, self.rows.len()))
                    }
                    _ => format!("{} removed {rows}, with the whole part.", self.statement(moment)),
                }
            }
            Happening::Failed(error) => format!("The view failed: {}", error.message()),
        };
        hop.rows.iter_mut().zip(0..).for_each(|(row, index)| row.index = index);
        Ok(hop)
    }

    fn statement(&self, moment: &Moment) -> String {
        let sql = moment
            .records
            .get(self.position)
            .filter(|_| self.position > 0)
            .and_then(|record| record.statements().first());
        sql.map_or("The set-up".to_owned(), |sql| one_line(sql, 64))
    }
}

/// The active part with this identity, and its table.
pub fn find_part(database: &Database, id: PartId) -> Option<(&Rc<Table>, &Rc<Part>)> {
    database.tables().find_map(|table| Some((table, table.parts.active.iter().find(|part| part.origin.id() == id)?)))
}

/// Rows of parts that were active at a position.
async fn draw(
    moment: &Moment,
    position: usize,
    places: impl Iterator<Item = (&Stub, u32)>,
    selected: Option<(PartId, u32)>,
    hop: &mut Hop,
) -> Result<()> {
    let database = moment.database_at(position).await;
    for (stub, row) in places {
        let Some((_, part)) = find_part(&database, stub.id) else { continue };
        moment.learn_inserts(part).await?;
        hop.columns = heads_of_table(&part.layout);
        let tone = if selected == Some((stub.id, row)) { Tone::Current } else { Tone::Plain };
        hop.rows.extend(
            rows_of_part(moment, part, row as usize..row as usize + 1)?.into_iter().map(|row| Row { tone, ..row }),
        );
    }
    Ok(())
}

fn mark_changes(before: &[Row], hop: &mut Hop) -> String {
    let mut changed: Vec<&str> = Vec::new();
    for (old, new) in before.iter().zip(&mut hop.rows).filter(|(old, new)| old.cells.len() == new.cells.len()) {
        for ((_, new), column) in
            old.cells.iter().zip(&mut new.cells).zip(hop.columns.iter()).filter(|((old, new), _)| old != new)
        {
            new.change = Change::Changed;
            changed.extend((!changed.contains(&&*column.name)).then_some(&*column.name));
        }
    }
    if changed.is_empty() { String::new() } else { format!(", and changed {}", list(&changed)) }
}

fn written(table: &Table, rows: usize, parts: &[(Stub, usize)], duplicates: usize, losses: &[(Loss, usize)]) -> String {
    let mut fates: Vec<String> = Vec::new();
    let (stored, names): (usize, Vec<String>) =
        (parts.iter().map(|(_, rows)| rows).sum(), parts.iter().map(|(part, _)| part.name.to_string()).collect());
    match table.definition.engine {
        Engine::Null => return "which a Null table does not keep".into(),
        Engine::MergeTree(_) if stored == rows => fates.push(format!("written to {}", list(&names))),
        Engine::MergeTree(_) if stored > 0 => {
            fates.push(format!("written as {} of {}", count(stored, "row"), list(&names)))
        }
        Engine::MergeTree(_) => {}
        _ => return "which are not followed further, as this table has no parts".into(),
    }
    fates.extend((duplicates > 0).then(|| "but the block was dropped as a duplicate".into()));
    fates.extend(losses.iter().map(|&(loss, rows)| format!("but within the block {}", lost(loss, rows))));
    fates.join(", ")
}

fn lost(loss: Loss, rows: usize) -> String {
    let was = if rows == 1 { "was" } else { "were" };
    let how = match loss {
        Loss::Replaced => format!("{was} replaced by a later version of the same key"),
        Loss::Tombstone => format!("{was} dropped, as the latest version of the key is marked as deleted"),
        Loss::Cancelled => format!("{was} cancelled among the rows of the same key"),
        Loss::AllZero => format!("summed to zero with the rest of the key, and {was} dropped"),
        Loss::Expired => "expired under the table's TTL".into(),
        Loss::Duplicate => format!("{was} dropped by DEDUPLICATE"),
        Loss::Deleted => format!("{was} deleted"),
    };
    format!("{} {how}", count(rows, "row"))
}
