//! AggregatingMergeTree merges the states of rows with one key, in order. Other columns keep the first row's value.

use super::{Role, Rule, holds_states};
use crate::bail;
use crate::error::Result;
use crate::storage::{Columns, TableSettings};

pub fn rule(columns: &Columns, key_columns: &[usize], settings: &TableSettings) -> Result<Rule> {
    let role = |data_type| if holds_states(data_type) { Role::Aggregate } else { Role::First };
    let roles: Vec<Role> = columns.stored().iter().map(|field| role(&field.data_type)).collect();
    let is_loose = |&column: &usize| {
        roles[column] == Role::First && !key_columns.contains(&column) && columns.specs()[column].is_ordinary()
    };
    if let Some(column) = (0..roles.len()).find(is_loose)
        && roles.contains(&Role::Aggregate)
        && !settings.allow_dimensions_outside_sorting_key
    {
        bail!(
            BadArguments,
            "{} is neither an aggregate state nor part of the sorting key, so merges would keep an arbitrary value of \
             it. Add it to ORDER BY, or accept that with SETTINGS allow_dimensions_outside_sorting_key = 1",
            columns.stored()[column].name
        );
    }
    Ok(Rule::Aggregating(roles))
}
