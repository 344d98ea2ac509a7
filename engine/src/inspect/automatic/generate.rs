//! Made-up rows for any table.

use crate::bail;
use crate::database::Database;
use crate::error::Result;
use crate::inspect::scene::CardId;
use crate::sql::{quote_identifier, quote_string};
use crate::storage::Role;
use crate::types::{DataType, Field};

/// Keys repeat, so that merges have something to combine.
const KEY_VALUES: usize = 4;

/// An `INSERT … SELECT`, without its semicolon. The rows are a function of `seed`. Columns with a default keep it.
pub fn generated_rows_sql(database: &Database, table: &CardId, seed: u64, rows: u64) -> Result<String> {
    let storage = database.storage_of(&table.id())?;
    let (mut names, mut values) = (Vec::new(), Vec::new());
    for (column, spec) in storage.definition.columns.specs().iter().enumerate().filter(|(_, spec)| spec.kind.is_none())
    {
        let role = storage.layout().map_or(Role::Carried, |layout| layout.rule.role(column));
        let is_key = storage.layout().is_some_and(|layout| layout.is_key_column(column));
        if let Some(value) = value_sql(&spec.field, column, &role, is_key) {
            names.push(quote_identifier(&spec.field.name));
            values.push(value);
        }
    }
    if names.is_empty() {
        bail!(BadArguments, "No column of {} has a type for which values can be made up", table.label());
    }
    Ok(format!(
        "INSERT INTO {} ({})\nSELECT {}\nFROM numbers({seed}, {rows})",
        table.sql,
        names.join(", "),
        values.join(", ")
    ))
}

fn value_sql(field: &Field, column: usize, role: &Role, is_key: bool) -> Option<String> {
    let below = |limit: usize| format!("intHash32(number + {column}) % {limit}");
    Some(match (role, field.data_type.base()) {
        (Role::Sign, _) => "1".into(),
        (Role::IsDeleted, _) => "0".into(),
        (_, DataType::Date | DataType::Date32) => "today()".into(),
        (_, data_type) if data_type.is_date_or_time() => "now()".into(),
        (Role::Version, _) => "number".into(),
        (_, DataType::Bool) => below(2),
        (_, data_type) if data_type.is_decimal() => format!("{} / 10", below(10)),
        (_, data_type) if data_type.is_number() => format!("1 + {}", below(if is_key { KEY_VALUES } else { 100 })),
        (_, DataType::String) => {
            format!("concat({}, toString(1 + {}))", quote_string(format!("{} ", field.name)), below(KEY_VALUES))
        }
        (_, DataType::Uuid) => "generateUUIDv4()".into(),
        (_, DataType::Enum(members)) => {
            let names: Vec<String> =
                members.members.iter().take(KEY_VALUES).map(|(name, _)| quote_string(name)).collect();
            format!("[{}][1 + {}]", names.join(", "), below(names.len()))
        }
        _ => return None,
    })
}
