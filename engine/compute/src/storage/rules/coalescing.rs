//! CoalescingMergeTree keeps each column's last value that is not NULL. A column that cannot be NULL so takes the last
//! row's value, even 0 or ''. Columns left out of the engine's list keep the first row's.

use super::{Arguments, Role, Rule, holds_states};
use crate::error::Result;
use crate::storage::TableSettings;
use crate::types::{Column, Runs};

pub fn rule(arguments: &Arguments, key_columns: &[usize], settings: &TableSettings) -> Result<Rule> {
    let listed = arguments.listed(key_columns, settings.allow_coalescing_columns_in_partition_or_order_key)?;
    let roles = arguments.fields.iter().zip(listed).map(|(field, is_listed)| match is_listed {
        false => Role::First,
        true if holds_states(&field.data_type) => Role::Aggregate,
        true => Role::LastNotNull,
    });
    Ok(Rule::Coalescing(roles.collect()))
}

pub fn last_not_null(column: &Column, runs: &Runs) -> Column {
    let nulls = column.split_nulls().0;
    let has_value = |&row: &u32| nulls.as_ref().is_none_or(|nulls| nulls[row as usize] == 0);
    column.take(&Vec::from_iter(runs.iter().map(|rows| rows.iter().copied().rfind(has_value).unwrap_or(rows[0]))))
}
