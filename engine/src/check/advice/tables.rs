//! Advice on a table by itself.

use super::Adviser;
use super::columns::widen;
use crate::check::Cause;
use crate::check::budget::row_count;
use crate::check::rollup::{is_narrow, merged, name_of, overflow_sentence, stored_rows, views_into};
use crate::database::Table;
use crate::error::Result;
use crate::sql::quote_identifier;
use crate::storage::{Role, Rule};

impl Adviser<'_> {
    pub(super) async fn on_table(&mut self, table: &Table) -> Result<()> {
        let Some(layout) = table.layout().filter(|layout| layout.rule != Rule::Plain) else { return Ok(()) };
        let Some(written) = self.creation(table).await? else { return Ok(()) };
        let fields = layout.columns.stored();
        if views_into(self.database, &table.id).is_empty() {
            for (column, field) in fields.iter().enumerate() {
                if let Some(declared) = written
                    .column(&field.name)
                    .filter(|_| layout.rule.role(column) == Role::Sum && is_narrow(&field.data_type, 32))
                {
                    self.give(
                        Cause::NarrowType,
                        written.at(declared.span),
                        overflow_sentence(field),
                        widen(&written, field),
                    );
                }
            }
        }
        // A partition that follows the version puts a newer row elsewhere. Snapshots by day do that on purpose, but
        // they have the day in their key; and where no row has moved yet, the version may never cross a partition.
        if let (Rule::Replacing { version: Some(version), .. }, Some(partition)) =
            (&layout.rule, &written.syntax.storage.partition_by)
            && layout.min_max_key.has_column(*version)
            && !layout.sorting_key.inputs().contains(version)
        {
            let rows = stored_rows(table, &self.database.environment())?;
            if row_count(&merged(table, rows.clone(), true, self.meter).await?)
                > row_count(&merged(table, rows, false, self.meter).await?)
            {
                let sentence = format!(
                    "A new {} has moved rows of {} to another partition, and merges never cross partitions, so their old versions will stay for good.",
                    quote_identifier(&fields[*version].name),
                    name_of(&table.id, self.database)
                );
                self.give(Cause::SplitVersions, written.at(partition.span), sentence, None);
            }
        }
        Ok(())
    }
}
