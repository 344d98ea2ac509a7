//! Glues small blocks together until they are large enough to write. Blocks are never split.

use crate::types::Block;

/// A block, and the traced view runs that it came from.
pub type Batch = (Block, Vec<usize>);

pub struct Squash {
    /// 0 means that the measure does not count. If neither does, every block is large enough.
    min_rows: u64,
    min_bytes: u64,
    blocks: Vec<Block>,
    sources: Vec<usize>,
    rows: u64,
    bytes: u64,
}

impl Squash {
    pub fn new(min_rows: u64, min_bytes: u64) -> Self {
        Self { min_rows, min_bytes, blocks: Vec::new(), sources: Vec::new(), rows: 0, bytes: 0 }
    }

    /// The batches that are ready after adding `block`. One that is large enough by itself is not glued to others.
    pub fn add(&mut self, block: Block, source: Option<usize>) -> Vec<Batch> {
        let (rows, bytes) = (block.rows as u64, block.memory_bytes());
        let mut ready = Vec::new();
        if self.is_enough(rows, bytes) {
            ready.extend(self.flush());
        }
        self.blocks.push(block);
        self.sources.extend(source.filter(|source| self.sources.last() != Some(source)));
        (self.rows, self.bytes) = (self.rows + rows, self.bytes + bytes);
        if self.is_enough(self.rows, self.bytes) {
            ready.extend(self.flush());
        }
        ready
    }

    pub fn flush(&mut self) -> Option<Batch> {
        let Self { blocks, sources, rows, .. } = std::mem::replace(self, Self::new(self.min_rows, self.min_bytes));
        (rows > 0).then(|| (Block::concat(&blocks), sources))
    }

    fn is_enough(&self, rows: u64, bytes: u64) -> bool {
        let reaches = |amount: u64, least: u64| least > 0 && amount >= least;
        (self.min_rows, self.min_bytes) == (0, 0) || reaches(rows, self.min_rows) || reaches(bytes, self.min_bytes)
    }
}
