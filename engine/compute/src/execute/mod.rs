//! What a planned query is made of: the tables that it reads, its steps, and the operators that run them.

pub mod catalog;
pub mod operators;
pub mod steps;
pub mod tables;

use catalog::{Blocks, MemoryTable, ScanRequest, Table, TableColumn};

pub fn block_rows(environment: &crate::runtime::Environment) -> usize {
    environment.settings.max_block_size.clamp(1, 1 << 24) as usize
}
