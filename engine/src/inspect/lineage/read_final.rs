//! What FINAL does to the rows that it reads, worked out by the same rule.

use std::ops::Range;
use std::rc::Rc;

use super::{InputTable, Link};
use crate::error::Result;
use crate::runtime::{Environment, memory};
use crate::storage::{Combined, Part, Purpose, combine_parts};
use crate::types::Block;

pub struct FinalRows {
    pub input: Block,
    /// For each input row, its part among those given, and its place there.
    pub places: Vec<(u32, u32)>,
    pub combined: Combined,
    pub link: Link,
}

impl FinalRows {
    /// `stretches` are the rows read from each part. There must be a part.
    pub fn of(stretches: &[(&Rc<Part>, Vec<Range<usize>>)], environment: &Environment) -> Result<Self> {
        let (mut blocks, mut places, mut partitions) = (Vec::new(), Vec::new(), Vec::new());
        for ((part, ranges), index) in stretches.iter().zip(0..) {
            let is_visible = |&row: &usize| part.visible.as_ref().is_none_or(|visible| visible[row] != 0);
            let rows: Vec<u32> = ranges.iter().cloned().flatten().filter(is_visible).map(|row| row as u32).collect();
            let block = part.block(environment)?;
            memory::reserve(3 * block.memory_bytes())?;
            blocks.push(block.keep(&rows));
            places.extend(rows.iter().map(|&row| (index, row)));
            let first = stretches.partition_point(|(other, _)| other.name.partition_id < part.name.partition_id);
            partitions.resize(places.len(), first as u32);
        }
        let (layout, input) = (&stretches[0].0.layout, Block::concat(&blocks));
        let sections = environment.settings.do_not_merge_across_partitions_select_final.then(|| partitions.into());
        let sources =
            Vec::from_iter(stretches.iter().zip(&blocks).map(|((part, _), block)| (part.name.level, block.rows)));
        let combined = combine_parts(layout, &input, &sources, sections, Purpose::Final)?;
        Ok(Self { link: Link::of_rule(&layout.rule, &combined), input, places, combined })
    }
}

/// A row that FINAL gives carries the number of one of its rows. This puts all of them in its place.
pub fn widen(link: &Link, table: &InputTable, environment: &Environment) -> Result<Link> {
    let whole: Vec<_> = table.parts.iter().map(|(part, _)| (part, Vec::from_iter(Some(0..part.rows)))).collect();
    let rows = FinalRows::of(&whole, environment)?;
    let number = |input: &u32| {
        let (part, row) = rows.places[*input as usize];
        table.parts[part as usize].1 + row
    };
    let mut output_of = vec![None; table.rows().end as usize];
    for output in 0..rows.link.outputs() {
        rows.link.sources_of(output).iter().for_each(|input| output_of[number(input) as usize] = Some(output));
    }
    let mut widened = Link::default();
    for output in 0..link.outputs() {
        widened.push(link.sources_of(output).iter().flat_map(|&source| {
            let folded = output_of.get(source as usize).copied().flatten().map(|row| rows.link.sources_of(row));
            folded.into_iter().flatten().map(number).chain(folded.is_none().then_some(source))
        }));
    }
    Ok(widened)
}
