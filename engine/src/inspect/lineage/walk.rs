//! Follows a row back to the blocks that it came in, and then those rows forward to the step on show.

use std::collections::{BTreeMap, HashMap};

use super::sighting::{Effect, Happening, Sighting};
use super::{Arrival, Entry, Home, Replay, Station, Stub, TraceOf, ascending, within};
use crate::database::PartChange;
use crate::error::Result;
use crate::inspect::rows::RowSource;
use crate::inspect::workspace::Moment;
use crate::storage::{Loss, PartId, PartName};
use crate::{bail, error};

/// Whether rows are followed into the views and queries that read them. Upstream of the selected row they are not:
/// what else was made of its sources is not its story.
type Spreads = bool;
/// Sets of rows, ascending, by where they are.
type Rows<Place> = BTreeMap<(Place, Spreads), Vec<u32>>;

pub struct Walk<'a> {
    pub moment: &'a Moment,
    pub selected: Option<(PartId, u32)>,
    pub sightings: Vec<Sighting<'a>>,
    /// The rows that have been followed so far.
    pub parts: Rows<PartId>,
    /// Rows of removed parts, which an ATTACH may bring back.
    removed: Rows<PartId>,
    /// The rows of arriving blocks to go forward from, by statement and station.
    seeds: Rows<(u32, usize)>,
}

impl<'a> Walk<'a> {
    pub async fn from(moment: &'a Moment, question: &TraceOf) -> Result<Self> {
        let mut walk = Self::new(moment);
        let gone = || error!(BadArguments, "The script has changed, and this row is no longer in it");
        let record = moment.records.get(question.position).ok_or_else(gone)?;
        let (row, mut blocks) = (u32::try_from(question.row).map_err(|_| gone())?, Rows::new());
        match &question.source {
            RowSource::Part { table, part } => {
                let (database, name) = (moment.database_at(question.position).await, PartName::parse(part)?);
                let part = database.storage_of(&table.id()).ok().and_then(|table| table.parts.find(&name));
                let id = part.filter(|part| (row as usize) < part.rows).ok_or_else(gone)?.origin.id();
                walk.selected = Some((id, row));
                walk.parts.insert((id, true), vec![row]);
            }
            RowSource::Result => {
                let replay = moment.replay(record.statements_run.checked_sub(1).ok_or_else(gone)?).await?;
                if replay.query(0).is_none_or(|query| row >= query.rows()) {
                    bail!(BadArguments, "Only the rows of a SELECT, other than its totals, can be traced");
                }
                walk.back_through_query(&replay, 0, vec![row], &mut blocks).await;
            }
        }
        walk.go_back(blocks).await?;
        walk.go_forward().await?;
        Ok(walk)
    }

    /// To where the sources of these rows are now.
    pub async fn behind(moment: &'a Moment, rows: Vec<(PartId, Vec<u32>)>) -> Result<Self> {
        let mut walk = Self::new(moment);
        rows.into_iter().for_each(|(part, rows)| add(&mut walk.parts, (part, false), rows));
        walk.go_back(Rows::new()).await?;
        walk.go_forward().await?;
        Ok(walk)
    }

    fn new(moment: &'a Moment) -> Self {
        let (sightings, parts, removed, seeds) = Default::default();
        Self { moment, selected: None, sightings, parts, removed, seeds }
    }

    /// The latest place goes first, so that each is visited once.
    async fn go_back(&mut self, mut blocks: Rows<(u32, usize)>) -> Result<()> {
        loop {
            let last_block = blocks.last_key_value().map(|(((statement, _), _), _)| *statement);
            if let Some(part) = self.parts.last_entry().filter(|part| Some(part.key().0.statement) >= last_block) {
                let ((id, spreads), rows) = part.remove_entry();
                self.back_from_part(id, spreads, &rows, &mut blocks).await?;
            } else if let Some((((statement, station), spreads), rows)) = blocks.pop_last() {
                let replay = self.moment.replay(statement).await?;
                for feed in replay.feeds.iter().filter(|feed| feed.arrival == station) {
                    let fed = within(&rows, feed.arrival_start, feed.rows);
                    if !fed.is_empty() && !replay.query(feed.query).is_some_and(|query| replay.only_generates(query)) {
                        let outputs = fed.into_iter().map(|row| row + feed.query_start).collect();
                        self.back_through_query(&replay, feed.query, outputs, &mut blocks).await;
                    }
                }
                add(&mut self.seeds, ((statement, station), spreads), rows);
            } else {
                return Ok(());
            }
        }
    }

    async fn back_from_part(
        &mut self,
        id: PartId,
        spreads: Spreads,
        rows: &[u32],
        blocks: &mut Rows<(u32, usize)>,
    ) -> Result<()> {
        let Some(entry) = self.moment.entry_of(id) else { return Ok(()) };
        if entry.change != PartChange::Insert {
            let inputs = self.moment.link_of(entry).await?.backward(rows);
            for (part, start) in entry.sources() {
                add(&mut self.parts, (part.id, spreads), within(&inputs, start, part.rows));
            }
            return Ok(());
        }
        let replay = self.moment.replay(id.statement).await?;
        for (station, arrival) in
            (0..replay.stations.len()).filter_map(|station| Some((station, replay.arrival(station)?)))
        {
            for (piece, _) in
                arrival.pieces.iter().filter(|(_, part)| part.as_ref().is_some_and(|part| part.origin.id() == id))
            {
                let sorted: Vec<u32> = rows.iter().map(|row| row + piece.start).collect();
                add(blocks, ((id.statement, station), spreads), arrival.link().backward(&sorted));
            }
        }
        Ok(())
    }

    async fn back_through_query(
        &mut self,
        replay: &Replay,
        station: usize,
        outputs: Vec<u32>,
        blocks: &mut Rows<(u32, usize)>,
    ) {
        let tracked = replay.tracked(station).await;
        let inputs = tracked.as_ref().map_or(Vec::new(), |tracked| tracked.link.backward(&outputs));
        let mut taken = inputs.len();
        if let Some((input, arrival)) =
            replay.query(station).and_then(|query| Some((query.input?, replay.arrival(query.input?)?)))
        {
            let rows = within(&inputs, 0, arrival.block.rows as u32);
            taken = rows.len();
            add(blocks, ((replay.statement, input), false), rows);
        }
        for (part, start) in tracked.iter().flat_map(|tracked| &tracked.tables).flat_map(|table| &table.parts) {
            add(&mut self.parts, (part.origin.id(), false), within(&inputs, *start, part.rows as u32));
        }
        self.see_query(
            replay,
            station,
            Effect::Made { taken, joined: inputs.len() - taken, others: 0, tracked },
            outputs,
        );
    }

    async fn go_forward(&mut self) -> Result<()> {
        let moment = self.moment;
        for (position, record) in moment.records.iter().enumerate().take(moment.position + 1) {
            let mut replayed = None;
            for entry in &record.ledger.entries {
                let statement =
                    entry.made.as_ref().filter(|_| entry.change == PartChange::Insert).map(|made| made.id.statement);
                let Some(statement) = statement else {
                    self.forward_through(position, entry).await?;
                    continue;
                };
                if replayed.replace(statement) != Some(statement) {
                    let is_read = record.ledger.read.iter().any(|part| self.parts.contains_key(&(*part, true)));
                    if is_read
                        || self.seeds.range(((statement, 0), false)..((statement + 1, 0), false)).next().is_some()
                    {
                        self.forward_through_insert(&*moment.replay(statement).await?, is_read).await;
                    }
                }
            }
        }
        Ok(())
    }

    /// A merge, a mutation, a copy or a removal.
    async fn forward_through(&mut self, position: usize, entry: &'a Entry) -> Result<()> {
        for spreads in [false, true] {
            let mut inputs = Vec::new();
            for (part, start) in entry.sources() {
                let key = (part.id, spreads);
                let rows = match entry.change {
                    PartChange::Attach => self.removed.get(&key).or(self.parts.get(&key)).cloned(),
                    PartChange::Removal => {
                        self.parts.remove(&key).inspect(|rows| add(&mut self.removed, key, rows.clone()))
                    }
                    _ => self.parts.remove(&key),
                };
                inputs.extend(rows.into_iter().flatten().map(|row| row + start));
            }
            if inputs.is_empty() {
                continue;
            }
            let mut see = |happening, rows| {
                self.sightings.push(Sighting { position, home: Some(entry.home.clone()), happening, rows })
            };
            let Some(made) = &entry.made else {
                see(Happening::Removed(entry), inputs);
                continue;
            };
            let link = self.moment.link_of(entry).await?;
            // Rows that a lightweight DELETE has hidden were reported then, and are not followed further.
            let (hidden, outputs): (Vec<u32>, Vec<u32>) =
                link.forward(&inputs).into_iter().partition(|&row| made.hides(row));
            let losses = inputs.iter().filter_map(|&row| Some((link.loss_of(row)?, row)));
            let losses = by_loss(losses.chain(link.backward(&hidden).into_iter().map(|row| (Loss::Deleted, row))));
            let taken = inputs.len().saturating_sub(losses.iter().map(|(_, rows)| rows.len()).sum());
            for (loss, rows) in losses {
                see(Happening::Dropped { loss, entry, is_hidden: !hidden.is_empty() }, rows);
            }
            if !outputs.is_empty() {
                let others = link.backward(&outputs).len().saturating_sub(taken);
                see(Happening::Rewritten { entry, link, taken, others }, outputs.clone());
            }
            add(&mut self.parts, (made.id, spreads), outputs);
        }
        Ok(())
    }

    async fn forward_through_insert(&mut self, replay: &Replay, is_read: bool) {
        let statement = replay.statement;
        let mut spreading = HashMap::<usize, Vec<u32>>::new();
        for (station, event) in replay.stations.iter().enumerate() {
            match event {
                Station::Arrival(arrival) => {
                    for spreads in [false, true] {
                        if let Some(rows) = self.seeds.remove(&((statement, station), spreads)) {
                            self.write(replay, station, arrival, spreads, &rows);
                            spreading.extend(spreads.then_some((station, rows)));
                        }
                    }
                }
                Station::Query(query) => {
                    let inputs = query.input.and_then(|input| spreading.get(&input)).cloned().unwrap_or_default();
                    if is_read || !inputs.is_empty() {
                        self.forward_through_query(replay, station, inputs, query.input.is_some()).await;
                    }
                }
                Station::Failure { view, error } if !spreading.is_empty() => self.sightings.push(Sighting {
                    position: self.moment.position_of_statement(statement),
                    home: Some(Home::of(&replay.outcome.database, view)),
                    happening: Happening::Failed(error.clone()),
                    rows: Vec::new(),
                }),
                Station::Failure { .. } => {}
            }
        }
    }

    async fn forward_through_query(&mut self, replay: &Replay, station: usize, mut inputs: Vec<u32>, is_fired: bool) {
        let (tracked, from_block) = (replay.tracked(station).await, inputs.len());
        for (part, start) in tracked.iter().flat_map(|tracked| &tracked.tables).flat_map(|table| &table.parts) {
            inputs.extend(self.parts.get(&(part.origin.id(), true)).into_iter().flatten().map(|row| row + start));
        }
        let outputs = tracked.as_ref().map_or(Vec::new(), |tracked| tracked.link.forward(&inputs));
        // Every insert looks through a joined table, which is no news unless it finds the row.
        if (is_fired && from_block == 0 && outputs.is_empty()) || (inputs.is_empty() && tracked.is_ok()) {
            return;
        }
        for feed in replay.feeds.iter().filter(|feed| feed.query == station) {
            let rows = within(&outputs, feed.query_start, feed.rows).into_iter().map(|row| row + feed.arrival_start);
            add(&mut self.seeds, ((replay.statement, feed.arrival), true), rows.collect());
        }
        let all = tracked.as_ref().map_or(Vec::new(), |tracked| tracked.link.backward(&outputs));
        let taken = inputs.iter().filter(|row| all.binary_search(row).is_ok()).count();
        if taken < inputs.len() && tracked.is_ok() {
            self.see_query(replay, station, Effect::Filtered(inputs.len() - taken), Vec::new());
        }
        if taken > 0 || tracked.is_err() {
            self.see_query(
                replay,
                station,
                Effect::Made { taken, joined: 0, others: all.len() - taken, tracked },
                outputs,
            );
        }
    }

    fn write(&mut self, replay: &Replay, station: usize, arrival: &Arrival, spreads: Spreads, rows: &[u32]) {
        let (link, home) = (arrival.link(), Home::of(&replay.outcome.database, &arrival.table));
        let (sorted, mut parts, mut duplicates) = (link.forward(rows), Vec::new(), 0);
        for (piece, part) in &arrival.pieces {
            let rows = within(&sorted, piece.start, piece.len() as u32);
            match part {
                Some(part) if !rows.is_empty() => {
                    parts.push((Stub::of(part), rows.len()));
                    add(&mut self.parts, (part.origin.id(), spreads), rows);
                }
                _ => duplicates += rows.len(),
            }
        }
        let losses = by_loss(rows.iter().filter_map(|&row| Some((link.loss_of(row)?, row))));
        let losses = losses.into_iter().map(|(loss, rows)| (loss, rows.len())).collect();
        self.sightings.push(Sighting {
            position: self.moment.position_of_statement(replay.statement),
            home: Some(home),
            happening: Happening::Arrived { at: (replay.statement, station), parts, duplicates, losses },
            rows: rows.to_vec(),
        });
    }

    fn see_query(&mut self, replay: &Replay, station: usize, effect: Effect, rows: Vec<u32>) {
        let Some(query) = replay.query(station) else { return };
        let fed = replay.feeds.iter().find(|feed| feed.query == station).and_then(|feed| replay.arrival(feed.arrival));
        let owner = query.run.view.as_ref().or(fed.map(|arrival| &arrival.table));
        self.sightings.push(Sighting {
            position: self.moment.position_of_statement(replay.statement),
            home: owner.map(|id| Home::of(&replay.outcome.database, id)),
            happening: Happening::Queried { at: (replay.statement, station), effect },
            rows,
        });
    }
}

fn add<Place: Ord>(sets: &mut Rows<Place>, key: (Place, Spreads), rows: Vec<u32>) {
    if !rows.is_empty() {
        let set = sets.entry(key).or_default();
        *set = if set.is_empty() { rows } else { ascending([std::mem::take(set), rows].concat()) };
    }
}

fn by_loss(losses: impl Iterator<Item = (Loss, u32)>) -> Vec<(Loss, Vec<u32>)> {
    let mut sets: Vec<(Loss, Vec<u32>)> = Vec::new();
    for (loss, row) in losses {
        match sets.iter_mut().find(|(other, _)| *other == loss) {
            Some((_, rows)) => rows.push(row),
            None => sets.push((loss, vec![row])),
        }
    }
    sets
}
