//! An insert, one stage at a time: through its table, along each view, and on into their targets.

mod table;
#[cfg(test)]
mod tests;
mod view;

use std::rc::Rc;

use super::Question;
use super::lineage::{Replay, Station};
use super::merge_steps::Explanation;
use super::passage::{Passage, Window};
use super::scene::CardId;
use super::spotlight::{Light, PartLight, Spotlight};
use super::workspace::Moment;
use crate::bail;
use crate::database::TableId;
use crate::error::Result;
use crate::storage::Purpose;

const QUICK_ROWS: u64 = 50_000;

crate::plain_data! {
    /// Asks for the stages of the current step.
    pub struct InsertStages {
        /// Gives none for a large insert, which would have to run again.
        pub only_if_quick: bool,
    }

    /// Asks what happens at one of them.
    pub struct InsertAt {
        pub stage: u32,
        pub window: Window,
    }

    pub struct StageName {
        /// The table or view in which it happens.
        pub place: String,
        pub kind: StageKind,
        /// Which of the statement's blocks is on its way, from 0.
        pub block: u32,
    }

    #[derive(Copy, Eq)]
    pub enum StageKind {
        /// The query of an INSERT SELECT, a POPULATE or a refresh.
        Select,
        Arrive,
        Split,
        Sort,
        Collapse,
        Write,
        Filter,
        Group,
        Compute,
        Fail,
    }

    pub struct InsertStage {
        pub stage: u32,
        pub explanation: Explanation,
        pub passage: Option<Passage>,
        pub spotlight: Rc<Spotlight>,
    }
}

/// What every stage is worked out from.
struct Setting<'a> {
    moment: &'a Moment,
    replay: &'a Replay,
    station: usize,
    window: Window,
}

type Picture = (Explanation, Option<Passage>);

impl Question for InsertStages {
    type Answer = Vec<StageName>;

    async fn answer(&self, moment: &Moment) -> Result<Vec<StageName>> {
        if self.only_if_quick && moment.outcome.progress.rows_written > QUICK_ROWS {
            return Ok(Vec::new());
        }
        let (replay, mut blocks) = (moment.replay_current().await?, 0_u32);
        let name = |(station, kind)| {
            let is_fed_by_a_view = |query| replay.query(query).is_some_and(|query| query.input.is_some());
            let starts_block = kind == StageKind::Arrive && !feeders(&replay, station).any(is_fed_by_a_view);
            blocks += u32::from(starts_block);
            let place = place(&replay, station).map_or("Query".to_owned(), |id| card(&replay, id).label());
            StageName { place, kind, block: blocks.saturating_sub(1) }
        };
        Ok(stages(&replay).into_iter().map(name).collect())
    }
}

impl Question for InsertAt {
    type Answer = InsertStage;

    async fn answer(&self, moment: &Moment) -> Result<InsertStage> {
        let replay = moment.replay_current().await?;
        let stages = stages(&replay);
        let Some(&(station, kind)) = stages.get(self.stage as usize) else {
            bail!(BadArguments, "This step has no such stage")
        };
        let setting = Setting { moment, replay: &replay, station, window: self.window };
        let (explanation, passage) = match &replay.stations[station] {
            Station::Arrival(arrival) => setting.in_table(arrival, kind)?,
            Station::Query(query) => setting.in_query(query, kind).await?,
            Station::Failure { view, error } => setting.failure(view, error),
        };
        Ok(InsertStage { stage: self.stage, explanation, passage, spotlight: Rc::new(setting.spotlight(kind)) })
    }
}

impl StageKind {
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Its name, and what its card says meanwhile.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Select => ("Select", "The query reads"),
            Self::Arrive => ("Arrive", "The block arrives"),
            Self::Split => ("Split", "The block is split"),
            Self::Sort => ("Sort", "The block is sorted"),
            Self::Collapse => ("Collapse", "The block is collapsed"),
            Self::Write => ("Write", "The block is written"),
            Self::Filter => ("Filter", "The block is filtered"),
            Self::Group => ("Group", "The block is grouped"),
            Self::Compute => ("Compute", "The block goes through"),
            Self::Fail => ("Fail", "The view fails"),
        }
    }
}

impl Setting<'_> {
    fn spotlight(&self, kind: StageKind) -> Spotlight {
        let (replay, mut spotlight) = (self.replay, Spotlight::default());
        let read = replay.outcome.reads().map(|read| &read.table).next();
        let here = place(replay, self.station).or(read).map(|id| card(replay, id));
        here.iter().for_each(|here| spotlight.add(here.clone(), kind.words().1, Vec::new()));
        for (station, arrival) in
            (self.station..replay.stations.len()).filter_map(|station| Some((station, replay.arrival(station)?)))
        {
            let (light, note) = match station == self.station && kind == StageKind::Write {
                true => (Light::Lit, "just written"),
                false => (Light::Pending, "not written yet"),
            };
            let parts = arrival.parts().map(|part| PartLight::new(&part.name, light, note));
            spotlight.add(card(replay, &arrival.table), "", parts.collect());
        }
        let fired_by = replay.query(self.station).and_then(|query| query.input);
        let from = feeders(replay, self.station).filter(|_| kind == StageKind::Arrive).chain(fired_by);
        let arrows = from.filter_map(|station| Some((card(replay, place(replay, station)?), here.clone()?)));
        Spotlight { arrows: Some(arrows.collect()), ..spotlight }
    }

    fn label(&self, id: &TableId) -> String {
        card(self.replay, id).label()
    }
}

/// Each with its station.
fn stages(replay: &Replay) -> Vec<(usize, StageKind)> {
    use StageKind::*;
    let kinds = |station: &Station| match station {
        Station::Failure { .. } => vec![Fail],
        Station::Query(query) if query.input.is_none() => vec![Select],
        Station::Query(query) => {
            let select = query.run.query.first_select();
            let filter = (select.filter.is_some() || select.prewhere.is_some()).then_some(Filter);
            filter.into_iter().chain([if super::lineage::aggregates(select) { Group } else { Compute }]).collect()
        }
        Station::Arrival(arrival) => {
            let sorting = arrival.sorting.as_deref();
            let happens = [
                (Arrive, true),
                (Split, sorting.is_some_and(|sorting| !sorting.layout.partition_key.is_empty())),
                (Sort, sorting.is_some_and(|sorting| !sorting.layout.sorting_key.is_empty())),
                (Collapse, sorting.is_some_and(|sorting| sorting.purpose != Purpose::Sort)),
                (Write, true),
            ];
            happens.into_iter().filter(|(_, happens)| *happens).map(|(kind, _)| kind).collect()
        }
    };
    let of_station = |(index, station)| kinds(station).into_iter().map(move |kind| (index, kind));
    replay.stations.iter().enumerate().flat_map(of_station).collect()
}

/// None for a statement's own query.
fn place(replay: &Replay, station: usize) -> Option<&TableId> {
    match &replay.stations[station] {
        Station::Arrival(arrival) => Some(&arrival.table),
        Station::Query(query) => query.run.view.as_ref(),
        Station::Failure { view, .. } => Some(view),
    }
}

/// The queries whose output is the block at a station.
fn feeders(replay: &Replay, station: usize) -> impl Iterator<Item = usize> {
    let first = replay.feeds.partition_point(|feed| feed.arrival < station);
    replay.feeds[first..].iter().take_while(move |feed| feed.arrival == station).map(|feed| feed.query)
}

fn card(replay: &Replay, id: &TableId) -> CardId {
    CardId::of(&replay.outcome.database, id)
}

fn say(headline: String, note: impl Into<String>) -> Explanation {
    Explanation { headline, workings: Vec::new(), note: note.into() }
}
