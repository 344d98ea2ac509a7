//! The `ARRAY JOIN` clause.

use std::rc::Rc;

use super::scope::SelectScope;
use super::sources::Named;
use crate::error;
use crate::error::Result;
use crate::expr::{Binder, Expr, Scope, subcolumn};
use crate::query::steps::{ArrayJoin, Definition, Step};
use crate::sql::ast;
use crate::types::DataType;

impl SelectScope<'_> {
    /// An array without an alias gives its own name to its element.
    pub fn array_join(&mut self, step: Step, join: &ast::ArrayJoin) -> Result<Step> {
        self.planner.count_table()?;
        let mut arrays: Vec<Definition> = Vec::new();
        let mut names: Vec<(String, bool)> = Vec::new();
        for written in &self.expand_lists(&join.arrays)? {
            for (name, source) in self.joined_arrays(written)? {
                let Some(element) = self.element_type(&source) else {
                    let error = error!(TypeMismatch, "ARRAY JOIN takes an array or a map, not {}", source.data_type());
                    return Err(error.at(written.span));
                };
                names.push((name, written.alias.is_some()));
                arrays.push(Definition { column: self.planner.new_column(&element), source });
            }
        }
        for ((name, is_alias), array) in names.into_iter().zip(&arrays) {
            if is_alias || !self.replace_column(&array.source, &array.column) {
                self.names.drop_own_alias(&name);
                Rc::make_mut(&mut self.sources).shared.insert(0, (name, array.column.clone()));
            }
            Rc::make_mut(&mut self.sources).elements.push(array.column.clone());
        }
        let step = self.expand_for(step, arrays.iter().map(|array| &array.source));
        Ok(Step::ArrayJoin(Box::new(step), ArrayJoin { arrays, keeps_empty: join.left }))
    }

    /// The array that `written` gives. For a `Nested`, its columns come first, so that only those in use are read.
    fn joined_arrays(&mut self, written: &ast::Expr) -> Result<Vec<Named>> {
        let whole = Binder(self).bind_ignoring_alias(written)?;
        self.forbid_aggregates(&whole, "ARRAY JOIN")?;
        let name = self.column_name(written);
        let mut arrays: Vec<(String, Expr)> = Vec::new();
        if let (Some(DataType::Tuple(tuple)), ast::ExprKind::Identifier(parts), None) =
            (self.element_type(&whole), &written.kind, whole.as_input())
        {
            for member in tuple.names.iter().map(std::slice::from_ref) {
                let column = match self.column(&[parts, member].concat())? {
                    None => subcolumn(whole.clone(), member, self.environment())?,
                    stored => stored,
                };
                arrays.extend(column.map(|column| (format!("{name}.{}", member[0]), column)));
            }
        }
        arrays.push((name, whole));
        Ok(arrays)
    }
}
