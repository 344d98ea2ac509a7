//! What the page draws, as plain data.
//!
//! A [`workspace::Workspace`] runs a [`script::Document`] and keeps the database after each step. It shows one
//! [`workspace::Moment`] at a time, whose [`scene::Scene`] is small whatever the data. Any further detail is a
//! [`Question`] about that moment, worked out only when it is on screen.

/// Declares types that travel between the engine and the page.
#[macro_export]
macro_rules! plain_data {
    ($($item:item)+) => {
        $(#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)] $item)+
    };
}

pub mod words;

pub mod samples;
pub mod script;

pub mod lineage;
pub mod passage;
pub mod report;
pub mod rows;
pub mod scene;
pub mod spotlight;
pub mod workspace;

pub mod automatic;
pub mod chart;
pub mod download;
pub mod export;
pub mod forms;
pub mod insert_steps;
pub mod lessons;
pub mod merge_steps;
pub mod merge_tree;
pub mod read_steps;
pub mod saved;
pub mod states;
pub mod vocabulary;
pub mod watch;

use crate::error::Result;
use crate::types::{SortKey, sort};

/// A request for detail. Long answers should pause, as statements do, so that clicks are heard meanwhile.
pub trait Question {
    type Answer;

    fn answer(&self, moment: &workspace::Moment) -> impl Future<Output = Result<Self::Answer>>;
}

/// A stable sort by the engine's own routine: each use of the standard one adds kilobytes to the download.
fn sorted_by<T>(items: Vec<T>, key: impl Fn(&T) -> u64) -> Vec<T> {
    let order = sort(&[SortKey::ascending(items.iter().map(key).collect())], items.len(), items.len());
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|index| items[index as usize].take()).collect()
}
