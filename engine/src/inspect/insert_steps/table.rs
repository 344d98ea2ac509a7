//! What a table does with a block.

use std::slice;

use super::{Picture, Setting, StageKind, feeders, say};
use crate::database::{Engine, Sorting, Table};
use crate::error::Result;
use crate::inspect::lineage::{Arrival, Link, Station};
use crate::inspect::passage::{Crossing, Passage, Sheet, of_key, table_heads};
use crate::inspect::rows::Pen;
use crate::inspect::sorted_by;
use crate::inspect::words::{count, list, number, shorten};
use crate::storage::Partition;
use crate::types::Block;

/// One block, in the table that it reached.
struct Visit<'a> {
    setting: &'a Setting<'a>,
    arrival: &'a Arrival,
    table: &'a Table,
    name: String,
    pen: Pen<'a>,
}

impl Setting<'_> {
    pub(super) fn in_table(&self, arrival: &Arrival, kind: StageKind) -> Result<Picture> {
        let database = &self.replay.outcome.database;
        let (table, environment) = (database.table(&arrival.table)?, database.environment());
        let visit = Visit { setting: self, arrival, table, name: self.label(&arrival.table), pen: Pen(&environment) };
        match (kind, arrival.sorting.as_deref()) {
            (StageKind::Arrive, _) => visit.arrive(),
            (StageKind::Split, Some(sorting)) => visit.split(sorting),
            (StageKind::Sort, Some(sorting)) => visit.sort(sorting),
            (StageKind::Collapse, Some(sorting)) => visit.collapse(sorting),
            _ => visit.write(),
        }
    }
}

impl<'a> Visit<'a> {
    fn arrive(&self) -> Result<Picture> {
        let (setting, rows) = (self.setting, count(self.arrival.block.rows, "row"));
        let queries: Vec<_> =
            feeders(setting.replay, setting.station).filter_map(|query| setting.replay.query(query)).collect();
        let explanation = match queries.first().and_then(|query| Some((query, query.run.view.as_ref()?))) {
            None => say(
                format!("A block of {rows} arrives at {}.", self.name),
                "An insert travels as blocks: rows in memory, in the order in which they were sent, with \
                 defaults filled in.",
            ),
            Some((query, view)) => {
                let mut notes = vec!["Columns are matched by name.".to_owned()];
                let (mut cast, mut missing) = (Vec::new(), Vec::new());
                for field in self.table.definition.columns.stored() {
                    match query.fields().iter().find(|given| given.name == field.name) {
                        Some(given) if given.data_type == field.data_type => {}
                        Some(_) => {
                            cast.push(format!("{} to {}", field.name, shorten(&field.data_type.to_string(), 40)))
                        }
                        None => missing.push(&field.name),
                    }
                }
                notes.extend((!cast.is_empty()).then(|| format!("It casts {}.", list(&cast))));
                notes.extend(
                    (!missing.is_empty())
                        .then(|| format!("The view does not give {}, so the default is used.", list(&missing))),
                );
                notes
                    .extend((queries.len() > 1).then(|| {
                        format!("The outputs of {} were glued into this one.", count(queries.len(), "block"))
                    }));
                let target = if self.arrival.table.is_inner() { "its own hidden table" } else { &self.name };
                say(
                    format!("The output of {} arrives at {target}, as a block of {rows}.", setting.label(view)),
                    notes.join(" "),
                )
            }
        };
        Ok((explanation, Some(Passage::still(&self.block("The block"), setting.window)?)))
    }

    fn split(&self, sorting: &Sorting) -> Result<Picture> {
        let (key, order) = (&sorting.layout.partition_key, split_order(sorting));
        let keyed = |title| self.block(title).with_key(self.pen, key, "partition", &self.arrival.block);
        let after = keyed("By partition").taking(&order).in_sections(sections(sorting));
        let headline = match sorting.partitions.len() {
            1 => format!("Every row has the same {key}, so the block stays in one piece."),
            pieces => format!("The block is split by {key} into {}.", count(pieces, "partition")),
        };
        let (before, link) = (keyed("As sent"), Link::of_order(order.clone()));
        let passage =
            Crossing { pages_input: true, ..Crossing::new(&before, &after, &link) }.draw(self.setting.window)?;
        Ok((
            say(headline, "Each partition gets a part of its own, and parts of different partitions never merge."),
            Some(passage),
        ))
    }

    fn sort(&self, sorting: &Sorting) -> Result<Picture> {
        let (key, order, sorted) = (&sorting.layout.sorting_key, split_order(sorting), &sorting.combined.runs.order);
        let keyed = |title, rows| {
            self.block(title)
                .with_key(self.pen, key, "key", &self.arrival.block)
                .led_by(|column| column.role == "key")
                .taking(rows)
                .in_sections(sections(sorting))
        };
        let places = places_in(&order);
        let link = Link::of_order(sorted.iter().map(|&row| places[row as usize]).collect());
        let headline = match order == *sorted {
            true => format!("The rows are sorted by {key}. They were in that order already."),
            false => format!("The rows are sorted by {key}."),
        };
        let note = "Every part is sorted by the table's ORDER BY. That lets a read skip rows, and a merge find \
                    equal keys in one pass.";
        let passage =
            Crossing::new(&keyed("Unsorted", &order), &keyed("Sorted", sorted), &link).draw(self.setting.window)?;
        Ok((say(headline, note), Some(passage)))
    }

    fn collapse(&self, sorting: &Sorting) -> Result<Picture> {
        let (combined, engine) = (&sorting.combined, self.table.definition.engine_name());
        let (sorted, places) = (&combined.runs.order, places_in(&combined.runs.order));
        let mut link = Link::default();
        for output in 0..combined.block.rows as u32 {
            link.push(self.arrival.link().sources_of(output).iter().map(|&row| places[row as usize]));
        }
        let mut window = self.setting.window;
        window.focus = window.focus.and_then(|row| sorted.get(row as usize).copied());
        let (members, of_key) =
            of_key(self.pen, &sorting.layout, (&self.arrival.block, combined), sorting.purpose, window)?.unzip();
        let marked: Vec<u32> = members.iter().flatten().map(|&row| places[row as usize]).collect();

        let (rows_in, rows_out) = (count(sorted.len(), "row"), number(combined.block.rows as u64));
        let headline = match sorted.len() == combined.block.rows {
            true => format!("{engine} applies its merge rule within the block, and every row stays."),
            false => format!("{engine} applies its merge rule within the block: {rows_in} in, {rows_out} out."),
        };
        let mut explanation = say(headline, "Rows of the same keys in other parts are untouched until a merge.");
        if let Some(of_key) = of_key.filter(|_| {
            members.as_ref().is_some_and(|rows| rows.len() > 1 || link.used().binary_search(&marked[0]).is_err())
        }) {
            (explanation.workings, explanation.note) =
                (of_key.workings, format!("{} {}", of_key.headline, explanation.note));
        }
        let before = self.block("Sorted").taking(sorted).in_sections(sections(sorting));
        let pieces = sections(sorting)
            .into_iter()
            .zip(&sorting.partitions)
            .map(|((name, _), (_, rows))| (name, rows.len() as u32));
        let after = self.sheet("Collapsed", &combined.block).in_sections(pieces.collect());
        Ok((explanation, Some(Crossing { marked: &marked, ..Crossing::new(&before, &after, &link) }.draw(window)?)))
    }

    fn write(&self) -> Result<Picture> {
        let (arrival, name) = (self.arrival, &self.name);
        let parts: Vec<_> = arrival.parts().cloned().collect();
        let views: Vec<String> = self.setting.replay.stations[self.setting.station..]
            .iter()
            .filter_map(|station| if let Station::Query(query) = station { Some(query) } else { None })
            .filter(|query| query.input == Some(self.setting.station))
            .filter_map(|query| Some(self.setting.label(query.run.view.as_ref()?)))
            .collect();
        let onward = if views.is_empty() {
            String::new()
        } else {
            format!("The block, as it was sent, goes on to {}.", list(&views))
        };
        let (headline, note) = match (&self.table.definition.engine, &parts[..]) {
            _ if !arrival.is_accepted => (format!("{name} refuses the block."), self.refusal()),
            (Engine::Null, _) => (format!("{name} is a Null table, so it keeps nothing."), onward),
            (Engine::MergeTree(_), []) if arrival.pieces.is_empty() => {
                ("No row is left, so no part is written.".to_owned(), onward)
            }
            (Engine::MergeTree(_), []) => {
                (format!("{name} has been sent this very block before, and drops it as a duplicate."), onward)
            }
            (Engine::MergeTree(_), [first, ..]) => {
                let duplicates = arrival.pieces.len() - parts.len();
                let dropped = if duplicates > 0 {
                    format!(" In {} the block is dropped as a duplicate.", count(duplicates, "other partition"))
                } else {
                    String::new()
                };
                let (part, written) = (
                    &first.name,
                    if parts.len() == 1 { "a new part".to_owned() } else { count(parts.len(), "new part") },
                );
                let reading = format!(
                    "{part} reads: partition {}, blocks {1} to {1}, level {2}.",
                    part.partition_id, part.min_block, part.level
                );
                (
                    format!("The rows are written as {written} of {name}.{dropped}"),
                    format!("Older parts are not touched. The name {reading} {onward}"),
                )
            }
            _ => (format!("{name} has no parts: the rows are added to those it holds."), onward),
        };
        let sheet = if parts.is_empty() {
            self.block("The block")
        } else {
            Sheet::of_parts("Written", self.setting.moment, parts)
        };
        Ok((say(headline, note.trim()), Some(Passage::still(&sheet, self.setting.window)?)))
    }

    fn refusal(&self) -> String {
        let replay = self.setting.replay;
        match (replay.stations.get(self.setting.station + 1), &replay.outcome.result) {
            (Some(Station::Failure { error, .. }), _) | (_, Err(error)) => error.message().to_owned(),
            _ => String::new(),
        }
    }

    fn block(&self, title: &str) -> Sheet<'a> {
        self.sheet(title, &self.arrival.block)
    }

    fn sheet<'b>(&self, title: &str, block: &'b Block) -> Sheet<'b>
    where
        'a: 'b,
    {
        let fields = self.table.definition.columns.stored();
        Sheet::of_blocks(title, self.pen, fields, slice::from_ref(block), Some(self.arrival.insert))
            .headed(&table_heads(self.table))
    }
}

/// The block's rows by partition, and otherwise as they were sent.
fn split_order(sorting: &Sorting) -> Vec<u32> {
    let rows = (0..sorting.combined.runs.order.len() as u32).collect();
    if sorting.sections.is_empty() { rows } else { sorted_by(rows, |&row| sorting.sections[row as usize].into()) }
}

/// The name of each partition, and how many rows of the block belong to it.
fn sections(sorting: &Sorting) -> Vec<(String, u32)> {
    let key = &sorting.layout.partition_key;
    let mut sizes = vec![
        if sorting.sections.is_empty() { sorting.combined.runs.order.len() as u32 } else { 0 };
        sorting.partitions.len()
    ];
    sorting.sections.iter().for_each(|&section| sizes[section as usize] += 1);
    let name = |(partition, _): &(Partition, _)| {
        if key.is_empty() { String::new() } else { format!("Partition {}", partition.text(key)) }
    };
    sorting.partitions.iter().map(name).zip(sizes).collect()
}

/// Where each row is in an order of them all.
fn places_in(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&row, place)| places[row as usize] = place);
    places
}
