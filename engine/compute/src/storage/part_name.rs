//! Names such as `202401_1_5_2_7`: partition, lowest and highest block number, level and, if any, mutation.

use std::fmt::{Display, Formatter};
use std::rc::Rc;

use crate::error;
use crate::error::Result;

/// Sorts as ClickHouse lists parts: by partition ID as text, then by block.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartName {
    pub partition_id: Rc<str>,
    pub min_block: u64,
    pub max_block: u64,
    /// The length of the longest chain of merges behind the part.
    pub level: u32,
    /// The block number of the last mutation, or 0.
    pub mutation: u64,
}

impl PartName {
    pub fn fresh(partition_id: Rc<str>, block: u64, level: u32) -> Self {
        Self { partition_id, min_block: block, max_block: block, level, mutation: 0 }
    }

    /// The name of the part that merging one or more parts makes.
    pub fn merged<'a>(mut sources: impl Iterator<Item = &'a PartName>) -> Option<Self> {
        let first = sources.next()?.clone();
        let merged = sources.fold(first, |merged, source| Self {
            min_block: merged.min_block.min(source.min_block),
            max_block: merged.max_block.max(source.max_block),
            level: merged.level.max(source.level),
            mutation: merged.mutation.max(source.mutation),
            ..merged
        });
        Some(Self { level: merged.level + 1, ..merged })
    }

    pub fn parse(text: &str) -> Result<Self> {
        let parsed = || {
            let (partition_id, numbers) = text.split_once('_')?;
            let numbers: Vec<u64> = numbers.split('_').map(|number| number.parse().ok()).collect::<Option<_>>()?;
            let (&[min_block, max_block, level], mutation @ ([] | [_])) = numbers.split_first_chunk()? else {
                return None;
            };
            let (level, mutation) = (level.try_into().ok()?, mutation.first().copied().unwrap_or(0));
            Some(Self { partition_id: partition_id.into(), min_block, max_block, level, mutation })
        };
        parsed()
            .ok_or_else(|| error!(BadDataPartName, "'{text}' is not the name of a part. Those look like 'all_1_1_0'"))
    }

    /// Whether every block of `other` is among this part's.
    pub fn covers(&self, other: &PartName) -> bool {
        self.partition_id == other.partition_id
            && self.min_block <= other.min_block
            && other.max_block <= self.max_block
    }

    /// Mutations with a higher number than this have yet to be applied to the part.
    pub fn data_version(&self) -> u64 {
        if self.mutation == 0 { self.min_block } else { self.mutation }
    }
}

impl Display for PartName {
    fn fmt(&self, out: &mut Formatter) -> std::fmt::Result {
        write!(out, "{}_{}_{}_{}", self.partition_id, self.min_block, self.max_block, self.level)?;
        if self.mutation == 0 { Ok(()) } else { write!(out, "_{}", self.mutation) }
    }
}
