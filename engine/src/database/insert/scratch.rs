//! Changes that no statement makes, for experiments on a copy of a database.

use std::rc::Rc;

use super::pipeline::Pipeline;
use crate::database::execution::Execution;
use crate::database::{Database, Table, TableId};
use crate::error::Result;
use crate::types::Block;

impl Database {
    /// Sends one block of stored columns to a table and its views, however many partitions it touches.
    pub(crate) async fn with_block(mut self, table: &TableId, block: Block) -> Result<Self> {
        Rc::make_mut(&mut self.settings).max_partitions_per_insert_block = 0;
        let mut execution = Execution::new(self, false);
        let mut pipeline = Pipeline::new(&mut execution, table, true, false)?;
        pipeline.push(&mut execution, block).await?;
        pipeline.finish(&mut execution).await?;
        Ok(execution.database)
    }

    pub(crate) fn change_tables(&mut self, change: impl Fn(&mut Table), wanted: impl Fn(&Table) -> bool) {
        for table in Vec::from_iter(self.tables().filter(|table| wanted(table)).cloned()) {
            let mut table = Rc::unwrap_or_clone(table);
            change(&mut table);
            self.put(table);
        }
    }
}
