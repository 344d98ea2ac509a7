//! One statement, run again with every block on its way recorded.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::{Entry, Link, Tracked};
use crate::database::{Event, Outcome, PartChange, QueryRun, Sorting, TableId};
use crate::error::{Code, Error, Result};
use crate::inspect::words::number;
use crate::inspect::workspace::Moment;
use crate::runtime::{Work, memory};
use crate::storage::{Part, Purpose};
use crate::types::{Block, Field};
use crate::{bail, error};

/// A traced statement holds on to every block, so there is a limit.
const MOST_ROWS: u64 = 20_000_000;
/// Replays are kept for the next question, until they hold this much between them.
const KEPT_BYTES: u64 = 400 << 20;

pub struct Replay {
    pub statement: u32,
    pub outcome: Outcome,
    /// Each is listed after those that feed it, in the order in which they happened.
    pub stations: Vec<Station>,
    pub feeds: Vec<Feed>,
    bytes: u64,
    tracked: RefCell<HashMap<usize, Result<Rc<Tracked>>>>,
}

pub enum Station {
    Query(Query),
    Arrival(Arrival),
    /// A view, or the write of its output, failed.
    Failure {
        view: TableId,
        error: Error,
    },
}

pub struct Query {
    pub run: Rc<QueryRun>,
    /// The station whose block a view ran on.
    pub input: Option<usize>,
    pub output: Vec<Block>,
}

/// A block that reached a table.
pub struct Arrival {
    pub table: TableId,
    pub block: Block,
    pub insert: u32,
    /// Whether the table took it without an error.
    pub is_accepted: bool,
    pub sorting: Option<Rc<Sorting>>,
    /// The rows of the sorted block that each partition got, and its part, unless that was dropped as a duplicate.
    pub pieces: Vec<(Range<u32>, Option<Rc<Part>>)>,
    link: OnceCell<Link>,
}

/// Consecutive rows of a query's output, which are consecutive rows of an arriving block.
pub struct Feed {
    pub query: usize,
    pub query_start: u32,
    pub arrival: usize,
    pub arrival_start: u32,
    pub rows: u32,
}

impl Moment {
    /// Runs the statement with this number again, unless it is still remembered.
    pub async fn replay(&self, statement: u32) -> Result<Rc<Replay>> {
        let position = self.position_of_statement(statement);
        let Some(record) = self.records.get(position) else { bail!(BadArguments, "That step has not run") };
        if let Some(known) = record.ledger.replays.borrow().iter().find(|replay| replay.statement == statement) {
            return Ok(known.clone());
        } else if record.ledger.rows_written > MOST_ROWS {
            bail!(BadArguments, "Step {position} wrote over {} rows, too many to follow one by one", number(MOST_ROWS));
        }
        let (mut database, first) = match position.checked_sub(1) {
            Some(before) => (self.database_at(before).await, self.records[before].statements_run),
            None => Default::default(),
        };
        let earlier = (statement - first) as usize;
        for sql in &record.statements()[..earlier] {
            database = database.start(sql).await.database;
        }
        // Small statements never pause by themselves, and a trace may run a thousand of them.
        Work::default().spend(usize::MAX).await?;
        let used = memory::used();
        let outcome = database.start_traced(&record.statements()[earlier]).await;
        if outcome.result.as_ref().is_err_and(|error| error.code() == Code::MemoryLimitExceeded) {
            bail!(MemoryLimitExceeded, "There is not enough memory to follow the rows of step {position} one by one");
        }
        for pair in outcome.events.windows(2) {
            if let [Event::Moved(moves), Event::Parts { made: Some(made), .. }] = pair
                && let Some(entry) = record.ledger.entry_of(made.origin.id())
            {
                entry.link.replace(Some(Rc::new(Link::of_moves(moves))));
            }
        }
        let replay = Rc::new(Replay::new(statement, outcome, memory::used().saturating_sub(used)));
        if !replay.stations.is_empty() {
            self.make_room_for(&replay);
            record.ledger.replays.borrow_mut().push(replay.clone());
        }
        Ok(replay)
    }

    /// The step on show, or its last statement.
    pub async fn replay_current(&self) -> Result<Rc<Replay>> {
        let statement = self.record().and_then(|record| record.statements_run.checked_sub(1));
        self.replay(statement.ok_or_else(|| error!(BadArguments, "Nothing has run yet"))?).await
    }

    /// How the rows of an entry's parts became those of the part that it made.
    pub async fn link_of(&self, entry: &Entry) -> Result<Rc<Link>> {
        match &entry.made {
            Some(made) if entry.change == PartChange::Attach => {
                return Ok(Rc::new(Link::of_order((0..made.rows).collect())));
            }
            Some(made) if entry.link.borrow().is_none() => drop(self.replay(made.id.statement).await?),
            _ => {}
        }
        Ok(entry.link.borrow().clone().unwrap_or_default())
    }

    fn make_room_for(&self, replay: &Replay) {
        let mut bytes = replay.bytes;
        for replays in self.records.iter().rev().map(|record| &record.ledger.replays).filter(|_| replay.bytes > 1 << 16)
        {
            replays.borrow_mut().retain(|kept| {
                bytes += kept.bytes;
                bytes <= KEPT_BYTES
            });
        }
    }
}

impl Replay {
    /// Which input rows are behind each row that the query at a station gave, or why that cannot be told.
    pub async fn tracked(&self, station: usize) -> Result<Rc<Tracked>> {
        if let Some(known) = self.tracked.borrow().get(&station) {
            return known.clone();
        }
        let Some(query) = self.query(station) else { bail!(LogicalError, "No query ran there") };
        let tracked = Tracked::checked(&query.run, &query.output).await.map(Rc::new).map_err(|error| {
            let from_projection = self.outcome.reads().any(|read| read.projection.is_some());
            if from_projection {
                error!(NotImplemented, "it read a projection, not the table's own rows")
            } else {
                error
            }
        });
        self.tracked.borrow_mut().insert(station, tracked.clone());
        tracked
    }

    /// Whether it is the statement's own query, and read no part: there are then no stored rows behind its own.
    pub fn only_generates(&self, query: &Query) -> bool {
        query.input.is_none() && self.outcome.reads().next().is_none()
    }

    pub fn query(&self, station: usize) -> Option<&Query> {
        if let Station::Query(query) = self.stations.get(station)? { Some(query) } else { None }
    }

    pub fn arrival(&self, station: usize) -> Option<&Arrival> {
        if let Station::Arrival(arrival) = self.stations.get(station)? { Some(arrival) } else { None }
    }

    fn new(statement: u32, mut outcome: Outcome, bytes: u64) -> Self {
        let events = std::mem::take(&mut outcome.events);
        let mut replay =
            Self { statement, outcome, stations: Vec::new(), feeds: Vec::new(), bytes, tracked: RefCell::default() };
        // Events name one another by their places among all events, and stations by theirs among stations.
        let (mut station_of, mut own_query) = (Vec::new(), None);
        for event in events {
            station_of.push(replay.stations.len());
            match event {
                Event::Query(run) => {
                    own_query = Some(replay.stations.len());
                    replay.stations.push(Station::Query(Query { run, input: None, output: Vec::new() }));
                }
                Event::Selected(block) => {
                    if let Some(Station::Query(query)) = own_query.map(|station| &mut replay.stations[station]) {
                        query.output.push(block);
                    }
                }
                Event::ViewRun { run, arrival, output } => {
                    replay.stations.push(Station::Query(Query { run, input: Some(station_of[arrival]), output }));
                }
                Event::Arrival { table, block, from, insert } => {
                    let own = own_query.filter(|_| from.is_empty());
                    replay.feed(from.iter().map(|&run| station_of[run]).chain(own), block.rows as u32);
                    let (pieces, link) = Default::default();
                    let arrival = Arrival { table, block, insert, is_accepted: false, sorting: None, pieces, link };
                    replay.stations.push(Station::Arrival(arrival));
                }
                // A failure is reported again by each view on the way back to the statement.
                Event::ViewFailure { view, error } if !replay.passes_on_failure(&error) => {
                    replay.stations.push(Station::Failure { view, error });
                }
                Event::Read(_) => replay.outcome.events.push(event),
                event => {
                    if let Some(Station::Arrival(arrival)) = replay.stations.last_mut() {
                        arrival.note(event);
                    }
                }
            }
        }
        replay
    }

    fn passes_on_failure(&self, next: &Error) -> bool {
        let Some(Station::Failure { error, .. }) = self.stations.last() else { return false };
        next.message() != error.message() && next.message().starts_with(error.message())
    }

    /// Fills the next station's block with the rows of these queries that no earlier block took.
    fn feed(&mut self, queries: impl Iterator<Item = usize>, rows: u32) {
        let mut arrival_start = 0;
        for query in queries {
            let taken =
                self.feeds.iter().rev().take_while(|feed| feed.arrival > query).find(|feed| feed.query == query);
            let query_start = taken.map_or(0, |feed| feed.query_start + feed.rows);
            let rows = (self.query(query).map_or(0, Query::rows) - query_start).min(rows - arrival_start);
            self.feeds.push(Feed { query, query_start, arrival: self.stations.len(), arrival_start, rows });
            arrival_start += rows;
        }
    }
}

impl Query {
    pub fn rows(&self) -> u32 {
        self.output.iter().map(|block| block.rows as u32).sum()
    }

    pub fn fields(&self) -> &[Field] {
        &self.run.schema
    }
}

impl Arrival {
    /// From the block's rows to those of the sorted block.
    pub fn link(&self) -> &Link {
        self.link.get_or_init(|| match self.sorting.as_deref() {
            Some(Sorting { purpose: Purpose::Sort, combined, .. }) => Link::of_order(combined.kept.clone()),
            Some(Sorting { layout, combined, .. }) => Link::of_rule(&layout.rule, combined),
            None => Link::default(),
        })
    }

    pub fn parts(&self) -> impl Iterator<Item = &Rc<Part>> {
        self.pieces.iter().filter_map(|(_, part)| part.as_ref())
    }

    fn note(&mut self, event: Event) {
        let part = match event {
            Event::Accepted(sorting) => return (self.is_accepted, self.sorting) = (true, sorting),
            Event::Parts { change: PartChange::Insert, made, .. } => made,
            Event::Duplicate { .. } => None,
            _ => return,
        };
        let written = self.sorting.iter().flat_map(|sorting| &sorting.partitions).filter(|(_, rows)| !rows.is_empty());
        if let Some((_, rows)) = { written }.nth(self.pieces.len()) {
            self.pieces.push((rows.start as u32..rows.end as u32, part));
        }
    }
}
