//! The statements that read or fill a column of states.

use super::{Adviser, Edit, Written};
use crate::check::Cause;
use crate::check::origin::{Contents, is_aggregate_call, last_name, mentions, output_name, stem};
use crate::check::rollup::{Rollup, rule_of};
use crate::database::{Database, TableId};
use crate::error::Result;
use crate::inspect::words;
use crate::sql::ast::{CreateSource, Expr, ExprKind, InsertSource, Query, StatementKind, TableSource};
use crate::sql::{ToSql, quote_identifier};
use crate::storage::Role;
use crate::types::DataType;
use crate::types::text::{Style, to_text};

impl Adviser<'_> {
    pub(super) async fn on_statements(&mut self) -> Result<()> {
        for index in 0..self.position {
            let before = self.history.at(index, self.meter).await?;
            match self.history.kind(index) {
                Some(StatementKind::Query(query)) => {
                    self.on_quantile_levels(&Written { index, syntax: query }, &before)
                }
                Some(StatementKind::Create(create)) if let Some(CreateSource::Query(query)) = &create.source => {
                    self.on_quantile_levels(&Written { index, syntax: query }, &before);
                }
                _ => self.on_partial_insert(index, &before),
            }
            self.meter.pause(0).await?;
        }
        Ok(())
    }

    /// The edits that keep the script working once `column` holds the states of `call`. `None` if there are statements
    /// that this cannot see to.
    pub(super) fn adapt_readers(
        &self,
        rollup: &Rollup,
        column: &str,
        call: &Expr,
        created: usize,
    ) -> Option<Vec<Edit>> {
        let function = call.as_function()?;
        let name = if function.name.eq_ignore_ascii_case("countDistinct") { "uniqExact" } else { &function.name };
        let parameters =
            if function.parameters.is_empty() { String::new() } else { format!("({})", function.parameters.to_sql()) };
        let is_target = |id: &TableId| self.database.storage_of(id).is_ok_and(|table| table.id == rollup.target.id);
        let mut edits = Vec::new();
        for index in created + 1..self.history.len() {
            let names_it = |query: &Query| Contents::of(query, self.database).tables.iter().any(is_target);
            match self.history.kind(index)? {
                StatementKind::Query(query) if names_it(query) => {
                    edits.extend(self.adapt_select(
                        &Written { index, syntax: query },
                        column,
                        &format!("{name}Merge{parameters}"),
                    )?);
                }
                StatementKind::Insert(insert) => match &insert.source {
                    InsertSource::Query(query) if names_it(query) => return None,
                    _ if !self.history.insert(index, self.database).is_some_and(|(_, into)| is_target(&into)) => {}
                    InsertSource::Query(Query::Select(select)) => {
                        let listed = insert.columns.iter().position(|listed| last_name(listed) == Some(column));
                        let item = select.items.get(listed.or(rollup.target.definition.columns.position(column))?)?;
                        let own = item
                            .as_function()
                            .filter(|own| own.name == function.name && own.arguments == function.arguments);
                        edits.extend(self.to_state(&Written { index, syntax: own? }, item, "State")?);
                    }
                    _ => return None,
                },
                StatementKind::Create(create) => match &create.source {
                    Some(CreateSource::Query(query)) if names_it(query) => return None,
                    Some(CreateSource::Table(name) | CreateSource::Clone(name))
                        if is_target(&self.database.resolve(name)) =>
                    {
                        return None;
                    }
                    _ => {}
                },
                StatementKind::Alter(ast) if is_target(&self.database.resolve(&ast.table)) => return None,
                StatementKind::Delete { table, filter, .. }
                    if is_target(&self.database.resolve(table)) && mentions(filter, column) =>
                {
                    return None;
                }
                _ => {}
            }
        }
        Some(edits)
    }

    /// In a SELECT of one table, an aggregate of the column becomes `merge`, and the bare column is finalized.
    fn adapt_select(&self, query: &Written<Query>, column: &str, merge: &str) -> Option<Vec<Edit>> {
        let Query::Select(select) = query.syntax else { return None };
        let is_simple = matches!(&select.tables()[..], [table] if matches!(table.source, TableSource::Table(_)));
        if !is_simple || Contents::of(query.syntax, self.database).selects.len() > 1 {
            return None;
        }
        // Where an item takes the column's name, other clauses mean that item.
        let owner = select.items.iter().find(|item| item.alias.as_deref() == Some(column));
        let (mut waiting, mut edits) = (owner.map_or_else(|| select.expressions(), |owner| vec![owner]), Vec::new());
        while let Some(expr) = waiting.pop() {
            match &expr.kind {
                ExprKind::Function(call)
                    if is_aggregate_call(call)
                        && matches!(&call.arguments[..], [only] if last_name(only) == Some(column)) =>
                {
                    edits.push(
                        query
                            .replace(expr.span, format!("{merge}({})", self.text(query.index, call.arguments[0].span))),
                    );
                }
                ExprKind::Asterisk(asterisk)
                    if asterisk.transformers.is_empty() && select.items.iter().any(|item| std::ptr::eq(item, expr)) =>
                {
                    if select.order_by_all {
                        return None;
                    }
                    let name = quote_identifier(column);
                    edits
                        .push(query.insert(expr.span.end, format!(" REPLACE (finalizeAggregation({name}) AS {name})")));
                }
                _ if last_name(expr) == Some(column) => {
                    edits.push(
                        query.replace(expr.span, format!("finalizeAggregation({})", self.text(query.index, expr.span))),
                    );
                }
                _ => waiting.extend(expr.children()),
            }
        }
        Some(edits)
    }

    fn on_quantile_levels(&mut self, query: &Written<Query>, database: &Database) {
        let contents = Contents::of(query.syntax, database);
        let tables = Vec::from_iter(contents.tables.iter().filter_map(|id| database.table(id).ok()));
        if tables.iter().any(|table| table.is_view() && table.materialized_view().is_none()) {
            return;
        }
        for (expr, call) in contents.expressions.iter().filter_map(|expr| Some((*expr, expr.as_function()?))) {
            let [argument] = &call.arguments[..] else { continue };
            let is_bare =
                call.name.starts_with("quantile") && call.name.ends_with("Merge") && call.parameters.is_empty();
            let mut fields = tables.iter().flat_map(|table| table.definition.columns.stored());
            let field = fields.find(|field| is_bare && last_name(argument) == Some(&field.name));
            let Some(DataType::AggregateFunction(state)) = field.map(|field| &field.data_type) else { continue };
            let [level] = &state.signature().parameters[..] else { continue };
            let level = to_text(&level.value, &level.data_type, Style::Plain);
            let wants_median =
                ["median", "50"].iter().any(|word| output_name(expr).contains(word) && expr.alias.is_some());
            if level != "0.5" && stem(&call.name) == stem(&state.signature().name) && !wants_median {
                let sentence = format!(
                    "{} takes its level from this query and not from the column, so it gives the median, not the {level} quantile.",
                    call.name
                );
                let remedy = query
                    .suffix(expr, &format!("({level})"))
                    .map(|edit| (format!("Ask for the level {level}"), vec![edit]));
                self.give(Cause::QuantileLevel, query.at(expr.span), sentence, remedy);
            }
        }
    }

    /// CoalescingMergeTree passes over only NULLs, so a column that is left out must be able to hold one.
    fn on_partial_insert(&mut self, index: usize, database: &Database) {
        let Some((insert, into)) = self.history.insert(index, database) else { return };
        let (Ok(table), Some(first), Some(last)) =
            (database.table(&into), insert.columns.first(), insert.columns.last())
        else {
            return;
        };
        if insert.columns.iter().any(|column| last_name(column).is_none()) {
            return;
        }
        let columns = &table.definition.columns;
        let overwritten = columns.specs().iter().enumerate().filter(|(column, spec)| {
            let is_listed = insert.columns.iter().any(|listed| listed.as_name().as_ref() == Some(&spec.field.name));
            spec.kind.is_none()
                && !is_listed
                && !spec.field.data_type.is_nullable()
                && rule_of(table).role(*column) == Role::LastNotNull
        });
        let names = Vec::from_iter(overwritten.map(|(_, spec)| quote_identifier(&spec.field.name)));
        if !names.is_empty() {
            let sentence = format!(
                "This insert leaves out {}, which cannot be NULL, so a merge will put the default in place of the earlier value.",
                words::list(&names)
            );
            self.give(Cause::UnfilledColumn, (index, first.span.to(last.span)), sentence, None);
        }
    }
}
