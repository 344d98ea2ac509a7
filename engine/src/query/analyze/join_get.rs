//! `joinGet(table, column, keys…)`: looks a key up in a table of the Join engine.

use std::cell::RefCell;

use super::from::table_name;
use super::scope::SelectScope;
use crate::bail;
use crate::error::Result;
use crate::expr::{Expr, Scope, SubqueryResult, SubqueryUse, gather};
use crate::functions::{Function, cast};
use crate::sql::ast;
use crate::types::{Column, GroupIndex, NO_GROUP};

impl SelectScope<'_> {
    pub fn join_get(&mut self, call: &ast::Function) -> Result<Expr> {
        let [table, column, keys @ ..] = &call.arguments[..] else {
            bail!(NumberOfArgumentsDoesntMatch, "{} takes a table, a column and a key", call.name);
        };
        let table = table.as_name().map_or_else(|| self.constant_text(table), Ok)?;
        let (column, keys) = (self.constant_text(column)?, self.bind_each(keys)?);
        let SubqueryResult::Rows(schema, rows) = self.subquery(&ast::Expr::identifier(&table), SubqueryUse::In)? else {
            bail!(LogicalError, "A table cannot depend on the query that reads it");
        };
        let Some(positions) = self.planner.catalog.join_keys(&table_name(&table), self.environment()) else {
            bail!(IllegalTypeOfArgument, "{} needs a table with ENGINE = Join(ANY, LEFT, …)", call.name);
        };
        let Some(position) = schema.iter().position(|field| field.name == column) else {
            bail!(NoSuchColumnInTable, "The table {table} has no column {column}");
        };
        if keys.len() != positions.len() {
            bail!(NumberOfArgumentsDoesntMatch, "The key of {table} has {} columns", positions.len());
        }
        for (key, field) in keys.iter().zip(positions.iter().map(|&position| &schema[position])) {
            if key.data_type().base() != field.data_type.base() {
                bail!(TypeMismatch, "The key {} is {}, not {}", field.name, field.data_type, key.data_type());
            }
        }
        let stored = &schema[position].data_type;
        let (name, result) =
            if call.name == "joinGet" { ("joinGet", stored.clone()) } else { ("joinGetOrNull", stored.nullable()) };
        let mut index = GroupIndex::default();
        let first_rows = index.insert(&without_nulls(&rows.project(&positions).columns), rows.rows).first_rows;
        let values = cast(&rows.columns[position].take(&first_rows), stored, &result, self.environment())?;
        let index = RefCell::new(index);
        let look_up = Function::new(name, result.clone(), move |columns, rows| {
            let keys = &columns[2..];
            let mut found = index.borrow_mut().find(&without_nulls(keys), rows);
            for nulls in keys.iter().filter_map(|key| key.split_nulls().0) {
                found.iter_mut().zip(&*nulls).filter(|(_, null)| **null != 0).for_each(|(row, _)| *row = NO_GROUP);
            }
            gather(&values, Some(&result), &found)
        });
        Expr::custom(look_up, [Expr::text(table), Expr::text(column)].into_iter().chain(keys).collect())
    }

    fn constant_text(&mut self, written: &ast::Expr) -> Result<String> {
        match self.bind(written)?.as_constant().and_then(|value| value.as_bytes()) {
            Some(text) => Ok(String::from_utf8_lossy(text).into_owned()),
            None => bail!(IllegalTypeOfArgument, "The names of the table and the column must be constant strings"),
        }
    }
}

fn without_nulls(keys: &[Column]) -> Vec<Column> {
    keys.iter().map(|key| key.split_nulls().1).collect()
}
