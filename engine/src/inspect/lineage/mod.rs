//! Where a row came from and where it went.
//!
//! Parts keep no record of that. Each step keeps a [`Ledger`] of the parts that it touched, and only the steps on a
//! row's way are run again, traced, when somebody asks.

mod badges;
mod ledger;
mod link;
mod numbering;
mod read_final;
mod replay;
mod sighting;
mod sources;
mod story;
#[cfg(test)]
mod tests;
mod tracked;
mod walk;

use std::rc::Rc;

pub use badges::MOST_INSERTS;
pub use ledger::{Entry, Home, Ledger, Stub};
pub use link::{Link, ascending, within};
pub use numbering::aggregates;
pub use read_final::FinalRows;
pub use replay::{Arrival, Query, Replay, Station};
pub use sources::light_sources;
pub use tracked::{InputTable, Tracked};

use super::Question;
use super::rows::{ColumnHead, Row, RowSource};
use super::spotlight::Spotlight;
use super::workspace::Moment;
use crate::error::Result;

crate::plain_data! {
    /// Asks for a row's story, up to the step on show.
    pub struct TraceOf {
        /// The position at which the row was selected. It may since have merged, or not be written yet.
        pub position: usize,
        pub source: RowSource,
        pub row: u64,
    }

    pub struct Trace {
        /// The story in a sentence or two.
        pub summary: String,
        /// Upstream first.
        pub lanes: Vec<Lane>,
        pub spotlight: Rc<Spotlight>,
    }

    /// What happened in one table or view.
    pub struct Lane {
        pub name: String,
        pub is_view: bool,
        pub hops: Vec<Hop>,
        /// Where its rows are now. Empty for a view.
        pub now: String,
        /// Whether none is left.
        pub is_gone: bool,
    }

    #[derive(Default)]
    pub struct Hop {
        /// The position just after the step.
        pub position: usize,
        pub sentence: String,
        pub is_loss: bool,
        /// How many hops before this one are left out.
        pub skipped: usize,
        pub columns: Rc<[ColumnHead]>,
        /// The first few of `total`.
        pub rows: Vec<Row>,
        pub total: usize,
    }
}

impl Question for TraceOf {
    type Answer = Trace;

    async fn answer(&self, moment: &Moment) -> Result<Trace> {
        story::tell(walk::Walk::from(moment, self).await?).await
    }
}
