//! A merge, one key at a time.

mod ancestry;
mod explain;
mod stepper;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use ancestry::Ancestry;
pub use explain::Run;

use super::Question;
use super::lineage::light_sources;
use super::rows::{ColumnHead, Row};
use super::scene::CardId;
use super::spotlight::Spotlight;
use super::workspace::Moment;
use crate::error::Result;
use stepper::Stepper;

crate::plain_data! {
    /// Asks what a merge does at one key.
    pub struct MergeAt {
        pub merge: WhichMerge,
        pub seek: Seek,
    }

    pub enum WhichMerge {
        /// One of those that the current step did.
        Done(usize),
        /// What merging these parts would do.
        Planned { table: CardId, parts: Vec<String> },
    }

    pub enum Seek {
        /// The key with this index. Past the last key is the finished part.
        Key(u32),
        /// The first key, from this index on, at which rows combine or vanish.
        Combining(u32),
        /// The first key at or after this value of the sorting key, with commas between columns.
        Value(String),
    }

    pub struct MergeStep {
        pub table: CardId,
        pub columns: Rc<[ColumnHead]>,
        /// Equal to `keys` once the merge is finished.
        pub key: u32,
        pub keys: u32,
        /// Whether a later key combines rows.
        pub combines_later: bool,
        /// The input parts, or in a wide merge those that hold this key.
        pub inputs: Vec<PartWindow>,
        pub input_count: usize,
        pub output: PartWindow,
        pub explanation: Explanation,
        /// The rows of this key, in whichever of these parts are on the stage, and those behind them in other tables.
        pub spotlight: Rc<Spotlight>,
    }

    /// The rows of a part around its cursor.
    pub struct PartWindow {
        pub name: String,
        pub total: u64,
        pub rows: Vec<Row>,
    }

    #[derive(Default)]
    pub struct Explanation {
        pub headline: String,
        pub workings: Vec<Working>,
        pub note: String,
    }

    /// A line of arithmetic: `total`, `300 + 900`, `1200`.
    pub struct Working {
        pub subject: String,
        pub calculation: String,
        pub result: String,
    }
}

impl Question for MergeAt {
    type Answer = MergeStep;

    async fn answer(&self, moment: &Moment) -> Result<MergeStep> {
        let stepper = moment.cached(self.merge.clone(), || Stepper::new(moment, &self.merge))?;
        let mut step = stepper.step(moment, stepper.seek(&self.seek)?)?;
        light_sources(moment, stepper.inputs_of(step.key), Rc::make_mut(&mut step.spotlight)).await;
        Ok(step)
    }
}
