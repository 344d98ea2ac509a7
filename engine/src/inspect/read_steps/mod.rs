//! A read, one stage at a time: what each index skips, what FINAL combines, and what the query makes of the rest.

mod combining;
mod comparisons;
mod scan;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub use scan::MARKS_SHOWN;

use super::Question;
use super::lineage::aggregates;
use super::merge_steps::Explanation;
use super::passage::{Passage, Window};
use super::rows::RowWindow;
use super::spotlight::Spotlight;
use super::workspace::Moment;
use crate::database::{Outcome, Read};
use crate::error;
use crate::error::Result;
use crate::sql::ast::{self, StatementKind};
use crate::sql::parse_statement;

/// A query may scan any number of tables.
const MOST_SCANS: usize = 6;

crate::plain_data! {
    /// Asks what the current step's query does at one stage, beside another query if one is given.
    pub struct ReadAt {
        pub stage: ReadStage,
        pub other: Option<String>,
        pub window: Window,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum ReadStage {
        Parts,
        Partitions,
        Granules,
        Final,
        /// With the name that suits the query.
        Result,
    }

    pub struct ReadStep {
        pub stage: ReadStage,
        /// Those that this query has, with their names.
        pub stages: Vec<(ReadStage, String)>,
        pub explanation: Explanation,
        pub scans: Vec<Scan>,
        pub passage: Option<Passage>,
        pub spotlight: Rc<Spotlight>,
    }

    /// One table, as far as the indexes have got with it.
    pub struct Scan {
        pub which: WhichScan,
        pub title: String,
        /// Such as `2 of 5 parts, 20 of 61 granules`.
        pub tally: String,
        pub reason: String,
        pub parts: Vec<PartScan>,
        /// The parts that are not listed, in words.
        pub others: String,
    }

    pub struct WhichScan {
        pub other: Option<String>,
        pub index: usize,
    }

    pub struct PartScan {
        pub name: String,
        /// The partition, for the first part listed of each, unless its name starts with that.
        pub partition: Option<String>,
        pub granules: u32,
        /// The granules that are still to be read, and those that are counted from the index alone.
        pub read: Vec<Range<u32>>,
        pub counted: Vec<Range<u32>>,
        pub verdict: String,
    }

    /// Asks for the marks of a part's granules. Without a place, it is where the reading starts.
    pub struct MarksOf {
        pub scan: WhichScan,
        pub place: Option<(String, u32)>,
    }

    pub struct Marks {
        pub part: String,
        pub granules: RowWindow,
    }

    /// Asks for queries worth comparing with the current step's.
    pub struct Comparisons;

    pub struct Comparison {
        pub label: String,
        pub sql: String,
    }
}

impl Question for ReadAt {
    type Answer = ReadStep;

    async fn answer(&self, moment: &Moment) -> Result<ReadStep> {
        let other = match &self.other {
            Some(sql) => Some(outcome_of(moment, sql).await?),
            None => None,
        };
        let which = |other: &Option<String>, index| WhichScan { other: other.clone(), index };
        let own = moment.outcome.reads().take(MOST_SCANS).enumerate().map(|(index, read)| (which(&None, index), read));
        let others = other.iter().flat_map(|outcome| outcome.reads().take(MOST_SCANS).enumerate());
        let reads: Vec<(WhichScan, &Read)> =
            own.chain(others.map(|(index, read)| (which(&self.other, index), read))).collect();

        let stages = stages(moment, reads.iter().any(|(_, read)| scan::has_partitions(read)));
        let stage =
            stages.iter().map(|(stage, _)| *stage).find(|stage| *stage >= self.stage).unwrap_or(ReadStage::Result);
        let (mut spotlight, mut scans) = (Spotlight::default(), Vec::new());
        for (which, read) in reads {
            scan::light(moment, read, stage, &mut spotlight);
            scans.extend((stage <= ReadStage::Granules).then(|| scan::of(moment, which, read, stage)).transpose()?);
        }
        let (explanation, passage) = match stage {
            ReadStage::Final => combining::by_final(moment, self.window)?,
            ReadStage::Result => combining::by_query(moment, self.window).await?,
            _ => (scan::explain(moment, stage), None),
        };
        Ok(ReadStep { stage, stages, explanation, scans, passage, spotlight: Rc::new(spotlight) })
    }
}

impl Question for MarksOf {
    type Answer = Marks;

    async fn answer(&self, moment: &Moment) -> Result<Marks> {
        let outcome = match &self.scan.other {
            Some(sql) => outcome_of(moment, sql).await?,
            None => moment.outcome.clone(),
        };
        let read =
            outcome.reads().nth(self.scan.index).ok_or_else(|| error!(BadArguments, "This step has no such read"))?;
        scan::marks(moment, read, self.place.as_ref())
    }
}

impl Question for Comparisons {
    type Answer = Vec<Comparison>;

    async fn answer(&self, moment: &Moment) -> Result<Vec<Comparison>> {
        Ok(comparisons::of(moment))
    }
}

/// The query that a statement is, if it is one.
pub fn query_in(sql: &str) -> Option<ast::Query> {
    if let StatementKind::Query(query) = parse_statement(sql).ok()?.kind { Some(query) } else { None }
}

pub fn current_query(moment: &Moment) -> Option<ast::Query> {
    query_in(moment.record()?.statements().last()?)
}

fn stages(moment: &Moment, has_partitions: bool) -> Vec<(ReadStage, String)> {
    let last = match current_query(moment).as_ref().map(ast::Query::first_select) {
        Some(select) if combining::merges_states(select) => "Merge states",
        Some(select) if aggregates(select) => "Group",
        _ => "Result",
    };
    let stages = [
        (ReadStage::Parts, "Parts", true),
        (ReadStage::Partitions, "Skip partitions", has_partitions),
        (ReadStage::Granules, "Skip granules", true),
        (ReadStage::Final, "FINAL", moment.outcome.reads().any(|read| read.is_final)),
        (ReadStage::Result, last, true),
    ];
    stages.into_iter().filter(|(.., exists)| *exists).map(|(stage, name, _)| (stage, name.to_owned())).collect()
}

async fn outcome_of(moment: &Moment, sql: &str) -> Result<Rc<Outcome>> {
    let slot = moment.cached(sql.to_owned(), || Ok(OnceCell::<Rc<Outcome>>::new()))?;
    if let Some(known) = slot.get() {
        return Ok(known.clone());
    }
    let outcome = moment.database().start(sql).await;
    outcome.result.as_ref().map_err(Clone::clone)?;
    Ok(slot.get_or_init(|| Rc::new(outcome)).clone())
}
