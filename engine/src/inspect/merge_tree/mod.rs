//! Every part that a table has had, and what its merges have cost.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Question;
use super::scene::{CardId, StepKind};
use super::workspace::Moment;
use crate::database::{PartChange, PartEvent};
use crate::error::Result;
use crate::storage::PartName;

/// Past these, the oldest parts and some of the steps are left out of the pictures.
const MOST_NODES: usize = 800;
const MOST_COUNTS: usize = 600;

crate::plain_data! {
    /// Asks for a table's history up to this moment.
    pub struct MergeTreeOf(pub CardId);

    pub struct MergeTree {
        pub nodes: Vec<Node>,
        /// How many parts there have been, drawn or not.
        pub parts: usize,
        /// How many parts started a line of descent. Spans count these.
        pub width: u32,
        /// Active parts after each step, from before the first.
        pub part_counts: Vec<u32>,
        pub rows_inserted: u64,
        /// By inserts, merges and mutations together.
        pub rows_written: u64,
    }

    /// A part, drawn under the parts that it replaced.
    pub struct Node {
        pub name: String,
        pub rows: u64,
        pub span: Range<u32>,
        /// From its own row of the picture down to that of the part that replaced it.
        pub depth: Range<u32>,
        pub active: bool,
        /// The position just after the step that made it.
        pub born: usize,
        pub insert: Option<u32>,
    }
}

impl Question for MergeTreeOf {
    type Answer = MergeTree;

    async fn answer(&self, moment: &Moment) -> Result<MergeTree> {
        let events: Vec<&PartEvent> = moment.database().storage_of(&self.0.id())?.parts.history().collect();
        let rows_made = |event: &&PartEvent| event.made.as_ref().map_or(0, |(_, rows)| *rows as u64);
        let (mut nodes, width) = nodes(moment, &events);
        let parts = nodes.len();
        nodes.drain(..parts.saturating_sub(MOST_NODES));
        Ok(MergeTree {
            nodes,
            parts,
            width,
            part_counts: part_counts(moment, &events),
            rows_inserted: events.iter().filter(|event| event.change == PartChange::Insert).map(rows_made).sum(),
            rows_written: events.iter().filter(|event| event.change != PartChange::Attach).map(rows_made).sum(),
        })
    }
}

/// Oldest first, with the width of the tree.
fn nodes(moment: &Moment, events: &[&PartEvent]) -> (Vec<Node>, u32) {
    let roots = events.iter().filter(|event| event.retired.is_empty()).filter_map(|event| event.made.as_ref());
    let roots: BTreeMap<&PartName, ()> = roots.map(|(name, _)| (name, ())).collect();
    let columns: BTreeMap<&PartName, u32> = roots.into_keys().zip(0..).collect();
    let (mut nodes, mut active): (Vec<Node>, BTreeMap<&PartName, usize>) = Default::default();
    for event in events {
        let parents: Vec<usize> = event.retired.iter().filter_map(|part| active.remove(&part.name)).collect();
        parents.iter().for_each(|&parent| nodes[parent].active = false);
        let Some((name, rows)) = &event.made else { continue };
        let column = columns.get(name).copied().unwrap_or_default();
        let spans = parents.iter().map(|&parent| nodes[parent].span.clone());
        let born = moment.position_of_statement(event.statement);
        let insert = match moment.records.get(born).map(|record| record.account.summary.kind) {
            Some(StepKind::Insert(number)) => Some(number),
            _ => None,
        };
        let depth = parents.iter().map(|&parent| nodes[parent].depth.end).max().unwrap_or_default();
        let span = spans.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end));
        parents.iter().for_each(|&parent| nodes[parent].depth.end = depth);
        active.insert(name, nodes.len());
        nodes.push(Node {
            name: name.to_string(),
            rows: *rows as u64,
            span: span.unwrap_or(column..column + 1),
            depth: depth..depth + 1,
            active: true,
            born,
            insert,
        });
    }
    (nodes, columns.len() as u32)
}

fn part_counts(moment: &Moment, events: &[&PartEvent]) -> Vec<u32> {
    let (mut events, mut count) = (events.iter().peekable(), 0_u32);
    let after = |position| {
        while let Some(event) = events.next_if(|event| moment.position_of_statement(event.statement) <= position) {
            count = (count + u32::from(event.made.is_some())).saturating_sub(event.retired.len() as u32);
        }
        count
    };
    let counts: Vec<u32> = (0..=moment.position).map(after).collect();
    let (earlier, now) = counts.split_at(moment.position);
    let peaks = earlier.chunks(earlier.len() / MOST_COUNTS + 1).filter_map(|stretch| stretch.iter().max());
    peaks.chain(now).copied().collect()
}
