//! The rows of a table that a query read, and the rows that it made of them.

use std::rc::Rc;

use super::{Crossing, Input, Passage, Sheet, Window, mentions, of_group};
use crate::error::Result;
use crate::inspect::lineage::{Link, Query, Tracked, aggregates, within};
use crate::inspect::merge_steps::Working;
use crate::inspect::rows::{Pen, Tone};
use crate::inspect::scene::CardId;
use crate::inspect::workspace::Moment;
use crate::storage::Part;
use crate::types::Block;

/// Draws the first table that the query reads beside `output`. Also gives the arithmetic of one group, and how many of
/// the table's rows are behind the output.
pub fn of_stored_rows(
    moment: &Moment,
    query: &Query,
    tracked: &Tracked,
    output: &Sheet,
    window: Window,
) -> Result<Option<(Passage, Vec<Working>, usize)>> {
    let Some(table) = tracked.tables.first() else { return Ok(None) };
    let (environment, select, rows) = (&query.run.environment, query.run.query.first_select(), table.rows());
    let parts: Vec<Rc<Part>> = table.parts.iter().map(|(part, _)| part.clone()).collect();
    let take = |rows: &[u32]| {
        let of_part = |(part, start): &(Rc<Part>, u32)| {
            let rows = within(rows, *start, part.rows as u32);
            (!rows.is_empty()).then(|| Ok(part.block(environment)?.take(&rows)))
        };
        Ok(Block::concat(&table.parts.iter().filter_map(of_part).collect::<Result<Vec<_>>>()?))
    };
    let input = Input { fields: parts[0].layout.columns.stored(), rows: rows.end, take: &take };
    let link: &Link = &tracked.link;
    let (marked, mut workings) = match aggregates(select) {
        true => of_group(Pen(environment), select, &input, (query.fields(), &query.output), link, window)?,
        false => Default::default(),
    };
    // FINAL or a view stands between the stored rows and those that the aggregates saw.
    if table.is_final || !table.is_named {
        workings.clear();
    }
    let stored = Sheet::of_parts(CardId::of(&query.run.database, &table.id).label(), moment, parts.clone())
        .led_by(|column| mentions(select, &column.name));
    let passage =
        Crossing { marked: &marked, unused: &|_| Tone::Past, ..Crossing::new(&stored, output, link) }.draw(window)?;
    Ok(Some((passage, workings, link.used().partition_point(|&row| row < rows.end))))
}
