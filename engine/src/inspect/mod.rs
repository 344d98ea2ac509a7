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
pub mod download;
pub mod export;
pub mod insert_steps;
pub mod merge_steps;
pub mod merge_tree;
pub mod saved;
pub mod states;
pub mod vocabulary;

use crate::error::Result;

/// A request for detail. Long answers should pause, as statements do, so that clicks are heard meanwhile.
pub trait Question {
    type Answer;

    fn answer(&self, moment: &workspace::Moment) -> impl Future<Output = Result<Self::Answer>>;
}
