//! `formatRow(format, values…)`: a row as text. It is bound here because the text can hold the names of columns.

use super::scope::SelectScope;
use crate::bail;
use crate::error::Result;
use crate::expr::{Expr, Scope};
use crate::formats::{Format, Output};
use crate::functions::{Function, keeps_low_cardinality};
use crate::runtime::memory;
use crate::sql::ast;
use crate::types::{Block, ColumnBuilder, DataType, Field};

impl SelectScope<'_> {
    pub fn format_row(&mut self, call: &ast::Function) -> Result<Expr> {
        let mut arguments = self.bind_each(&call.arguments)?;
        let [format, _, ..] = &arguments[..] else {
            bail!(NumberOfArgumentsDoesntMatch, "{} takes a format and at least one value", call.name);
        };
        let Some(format) = format.as_constant().and_then(|name| name.as_bytes()) else {
            bail!(IllegalColumn, "The format of {} must be a constant string", call.name);
        };
        let format = Format::named(&String::from_utf8_lossy(format))?;
        if !format.writes_row_by_row() {
            bail!(BadArguments, "{} needs a format that writes a row at a time, such as CSV", call.name);
        }
        let field = |(written, bound): (_, &Expr)| Field::new(self.column_name(written), bound.data_type().clone());
        let schema = Vec::from_iter(call.arguments.iter().zip(&arguments).skip(1).map(field));
        let described = Vec::from_iter(arguments.iter().map(Expr::as_argument));
        let result = match keeps_low_cardinality(&described, &DataType::String) {
            true => DataType::LowCardinality(DataType::String.into()),
            false => DataType::String,
        };
        // The names count as an argument, so that two calls which differ only in them are not taken for one.
        arguments.push(Expr::text(format!("{:?}", Vec::from_iter(schema.iter().map(|field| &field.name)))));
        let (keeps_newline, environment) = (call.name == "formatRow", self.environment().clone());
        let name = if keeps_newline { "formatRow" } else { "formatRowNoNewline" };
        let write = Function::new(name, result, move |columns, rows| {
            let (block, mut texts) =
                (Block::new(columns[1..=schema.len()].to_vec(), rows), ColumnBuilder::new(&DataType::String));
            for row in 0..rows {
                let blocks = &[block.slice(row..row + 1)];
                let output = Output { schema: &schema, blocks, totals: None, statistics: Default::default() };
                let text = format.write(&output, &environment)?;
                texts.push_bytes(text.strip_suffix(b"\n").filter(|_| !keeps_newline).unwrap_or(&text));
                memory::reserve(0)?;
            }
            Ok(texts.finish())
        });
        Expr::custom(write, arguments)
    }
}
