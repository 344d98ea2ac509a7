//! Advice on what sets a view off, and on what it sees then.

use super::{Adviser, Remedy, Written};
use crate::check::Cause;

use crate::check::origin::{Contents, Measure, last_name, mentions, output_name, stem, table_id};
use crate::check::rollup::{Rollup, Writer, hold, logical_rows, name_of, rule_of};
use crate::database::{Database, Table, TableId};
use crate::error::{Result, Span};
use crate::inspect::words;
use crate::sql::ast::{
    Expr, ExprKind, JoinStep, JoinStrictness, Literal, Query, Select, SetOperator, SetQuantifier, TableExpr,
    TableSource, Visitor, WithItem,
};
use crate::sql::{ToSql, quote_identifier};
use crate::storage::{Role, Rule};

impl Adviser<'_> {
    pub(super) async fn on_triggers(&mut self, rollup: &Rollup, writer: &Writer) -> Result<()> {
        let (Some(source), Some(query)) = (&writer.source, self.query_of(writer).await?) else { return Ok(()) };
        let (view, name) = (rollup.name_of(&writer.view.id), rollup.name_of(&source.id));
        // Names in the statement mean what they meant then.
        let then = self.history.at(query.index, self.meter).await?;
        let tables = named_tables(query.syntax, &then);
        let Some(&(from, _)) = tables.iter().find(|(_, id)| *id == source.id) else { return Ok(()) };
        let TableSource::Table(from) = &from.source else { return Ok(()) };
        if source.is_view() {
            let sentence = format!(
                "{view} will never run: {name} is a view, and only an insert into a table sets a materialized view off."
            );
            let target = source
                .materialized_view()
                .filter(|_| source.inner_table().is_none())
                .map(|view| name_of(&view.target, &then));
            let is_qualified = Contents::of(query.syntax, &then)
                .expressions
                .iter()
                .any(|expr| expr.as_name().is_some_and(|name| name.starts_with(&format!("{}.", from.name))));
            let remedy = target
                .filter(|_| !is_qualified)
                .map(|target| (format!("Read its target, {target}"), vec![query.replace(from.span, target)]));
            self.give(Cause::ViewOnView, query.at(from.span), sentence, remedy);
            return Ok(());
        }
        let idle = untriggered(query.syntax, &source.id, &then);
        if let Some((table, id)) = idle.first() {
            let sentence = match query.syntax {
                Query::SetOperation(_) => format!(
                    "Only the first branch of this UNION ever runs, so {view} never reads {} here.",
                    rollup.name_of(id)
                ),
                Query::Select(_) => format!(
                    "Inserts into {} will not set {view} off, and each insert into {name} will copy all of it again.",
                    rollup.name_of(id)
                ),
            };
            let remedy = self.split_union(writer, &query, &then).await?;
            self.give(Cause::UnionBranch, query.at(table.span), sentence, remedy);
        }
        self.on_joins(rollup, writer, &query, &then).await?;
        if counts_every_version(rollup, writer, source) {
            self.give(Cause::Redelivery, query.at(from.span), counts_versions(rollup, writer), None);
        }
        self.on_array_joins(&query);
        self.on_json(rollup, writer, source, &query).await
    }

    /// A join is sound if its other table is filled first, so this speaks only while that is not so.
    async fn on_joins(
        &mut self,
        rollup: &Rollup,
        writer: &Writer,
        query: &Written<'_, Query>,
        then: &Database,
    ) -> Result<()> {
        let mut first_run = self.database.clone();
        for position in query.index + 1..=self.position {
            let database = self.history.at(position, self.meter).await?;
            if database.table(&writer.view.id).is_ok_and(|view| view.view.blocks > 0) {
                first_run = database;
                break;
            }
        }
        let sets_off = |id: &TableId| {
            rollup.writers.iter().any(|writer| writer.source.as_ref().is_some_and(|source| source.id == *id))
        };
        for step in selects(query.syntax).iter().flat_map(|select| &select.from).flat_map(|from| &from.joins) {
            let JoinStep::Table(join) = step else { continue };
            let joined = match &join.table.source {
                TableSource::Subquery(inner) => Contents::of(inner, then).tables,
                _ => Vec::from_iter(table_id(&join.table, then)),
            };
            let is_late = |id: &&TableId| {
                let table = first_run.storage_of(id).ok().filter(|table| table.id != rollup.target.id);
                !sets_off(id) && table.is_some_and(|table| table.rows() == Some(0))
            };
            if let Some(id) = joined.iter().find(is_late).filter(|_| join.strictness != Some(JoinStrictness::Anti)) {
                let (name, source) = (rollup.name_of(id), rollup.source_names());
                let sentence = format!(
                    "Inserts into {name} will not set {} off, so rows of {source} that arrive before their partner are never joined: fill {name} first.",
                    rollup.name_of(&writer.view.id)
                );
                self.give(Cause::LateJoinPartner, query.at(join.table.span), sentence, None);
            }
        }
        Ok(())
    }

    fn on_array_joins(&mut self, query: &Written<Query>) {
        for select in selects(query.syntax) {
            let mut calls = Vec::from_iter(
                select
                    .items
                    .iter()
                    .filter_map(|item| Some((item, last_name(item.arguments_of("arrayJoin")?.first()?)?))),
            );
            calls.dedup_by_key(|(_, array)| *array);
            let is_unrelated = |array: &str| !select.items.iter().any(|item| item.alias.as_deref() == Some(array));
            if let [(_, first), (item, second), ..] = calls[..]
                && is_unrelated(first)
                && is_unrelated(second)
            {
                let sentence = format!(
                    "Two arrayJoin calls pair every element of {first} with every element of {second}, and drop rows where either is empty; one ARRAY JOIN {first}, {second} walks them side by side."
                );
                self.give(Cause::MultipliedRows, query.at(item.span), sentence, None);
            }
        }
    }

    /// JSONExtract makes a default of text that is not JSON, which only the rows can show.
    async fn on_json(
        &mut self,
        rollup: &Rollup,
        writer: &Writer,
        source: &Table,
        query: &Written<'_, Query>,
    ) -> Result<()> {
        let select = writer.query.first_select();
        let contents = Contents::of(query.syntax, self.database);
        let extracts = contents.expressions.iter().filter_map(|expr| {
            let text = expr.as_function().filter(|call| call.name.starts_with("JSONExtract"))?.arguments.first()?;
            source.definition.columns.position(last_name(text)?).map(|_| (expr.span, text))
        });
        let is_guarded =
            contents.call(|name| name == "isvalidjson").is_some() || contents.selects.len() > 1 || writer.is_grouped;
        let Some((span, text)) = extracts.into_iter().next().filter(|_| !is_guarded) else { return Ok(()) };
        let call = |name: &str, argument: Expr| Expr::call(name, vec![argument]);
        let broken = [call("not", call("isValidJSON", text.clone())), call("notEmpty", text.clone())];
        let filter = Expr::call("and", broken.into_iter().chain(select.filter.clone()).collect());
        let probe = Select { filter: Some(filter), limit: Some(Expr::literal(Literal::UInt(1))), ..select.clone() };
        let (mut database, environment) = (self.database.clone(), writer.environment(self.database));
        hold(&mut database, &source.id, logical_rows(source, self.history, self.position, self.meter).await?);
        if !self.meter.select(&probe.into(), database.catalog(None)?, &environment).await?.1.is_empty() {
            let (column, view) = (text.to_sql(), rollup.name_of(&writer.view.id));
            let sentence = format!(
                "Some rows of {} have a {column} that is not valid JSON, and {view} writes zeros and empty strings for them: filter on isValidJSON({column}).",
                rollup.name_of(&source.id)
            );
            self.give(Cause::BrokenJson, query.at(span), sentence, None);
        }
        Ok(())
    }

    /// Ends the view after its first branch, and adds a view for each of the others.
    async fn split_union(
        &self,
        writer: &Writer,
        query: &Written<'_, Query>,
        then: &Database,
    ) -> Result<Option<Remedy>> {
        let (Query::SetOperation(union), Some(creation)) = (query.syntax, self.creation(&writer.view).await?) else {
            return Ok(None);
        };
        let is_plain = union.quantifier == Some(SetQuantifier::All) && union.operator == SetOperator::Union;
        let (Some(to), true) =
            (&creation.syntax.to, is_plain && creation.index == query.index && !creation.syntax.populate)
        else {
            return Ok(None);
        };
        let mut statements = vec![union.operands[0].to_sql()];
        for (branch, number) in union.operands[1..].iter().zip(2..) {
            let mut name = creation.syntax.name.clone();
            name.name = format!("{}_{number}", name.name);
            let Query::Select(select) = branch else { return Ok(None) };
            let mut select = Select {
                with: [query.syntax.first_select().with.clone(), select.with.clone()].concat(),
                ..*select.clone()
            };
            let has_asterisk = select.items.iter().any(|item| matches!(item.kind, ExprKind::Asterisk(_)));
            if has_asterisk || self.database.table(&then.resolve(&name)).is_ok() {
                return Ok(None);
            }
            // A branch's columns go by position, and a view's by name.
            for (position, field) in writer.schema.iter().enumerate() {
                let is_used = |name: &str| select.expressions().iter().any(|expr| mentions(expr, name));
                let Some(item) = select.items.get(position).filter(|item| output_name(item) != field.name) else {
                    continue;
                };
                if is_used(&field.name) || item.alias.as_deref().is_some_and(is_used) {
                    return Ok(None);
                }
                select.items[position].alias = Some(field.name.clone());
            }
            statements.push(format!(
                "CREATE MATERIALIZED VIEW {} TO {} AS\n{}",
                name.to_sql(),
                to.to_sql(),
                Query::from(select).to_sql()
            ));
        }
        let text = self.history.sql(query.index);
        let start = text[..query.syntax.span().start as usize].trim_end_matches(['(', ' ', '\n', '\r', '\t']).len();
        let edit = query.replace(Span::new(start, text.len()), format!("\n{}", statements.join(";\n")));
        Ok(Some((format!("Split it into {}", words::count(statements.len(), "view")), vec![edit])))
    }
}

/// The tables of UNION branches that an insert does not run as a block.
pub fn untriggered_branches<'a>(writer: &'a Writer, database: &'a Database) -> Vec<(&'a TableExpr, TableId)> {
    writer.source.as_ref().map_or_else(Vec::new, |source| untriggered(&writer.query, &source.id, database))
}

pub fn counts_versions(rollup: &Rollup, writer: &Writer) -> String {
    let source = writer.source.as_deref();
    let (view, name) = (rollup.name_of(&writer.view.id), rollup.source_names());
    match source.map(|source| (rule_of(source), source.definition.columns.stored())) {
        Some((Rule::Collapsing { sign } | Rule::VersionedCollapsing { sign, .. }, fields)) => format!(
            "{view} sees every row sent to {name}, cancelled ones too, so only sums that are multiplied by {} come out right.",
            quote_identifier(&fields[*sign].name)
        ),
        _ => format!(
            "{view} sees every row sent to {name} before any is replaced, so a row that is sent again or updated counts once more."
        ),
    }
}

fn counts_every_version(rollup: &Rollup, writer: &Writer, source: &Table) -> bool {
    let sign = match rule_of(source) {
        Rule::Replacing { .. } => None,
        Rule::Collapsing { sign } | Rule::VersionedCollapsing { sign, .. } => {
            Some(&source.definition.columns.stored()[*sign].name)
        }
        _ => return false,
    };
    let columns = &rollup.target.definition.columns;
    writer.schema.iter().zip(&writer.origins).any(|(field, origin)| {
        let is_summed = columns
            .position(&field.name)
            .is_some_and(|column| column < columns.stored().len() && rule_of(&rollup.target).role(column) == Role::Sum);
        let counts =
            origin.aggregates().iter().any(|call| ["sum", "count", "avg"].contains(&stem(&call.name).as_str()));
        let is_counted = counts || (is_summed && !writer.is_grouped && origin.measure() != Measure::State);
        is_counted && !sign.is_some_and(|sign| origin.mentions(sign))
    })
}

fn untriggered<'a>(query: &'a Query, source: &TableId, database: &'a Database) -> Vec<(&'a TableExpr, TableId)> {
    let first_table = |branch: &'a Query| named_tables(branch, database).into_iter().next();
    let (mut query, mut is_top) = (query, true);
    loop {
        if let Query::SetOperation(operation) = query
            && (is_top || operation.operator == SetOperator::Union)
        {
            let later = operation.operands[1..].iter().filter_map(first_table);
            return later.filter(|(_, id)| is_top || id != source).collect();
        }
        let select = query.first_select();
        let common = |name: &str| {
            select.with.iter().find_map(|item| match item {
                WithItem::Query { name: own, query, .. } if own == name => Some(query),
                _ => None,
            })
        };
        (query, is_top) = match select.from.as_ref().map(|from| &from.first.source) {
            Some(TableSource::Subquery(inner)) => (inner, false),
            Some(TableSource::Table(name))
                if name.database.is_none()
                    && let Some(inner) = common(&name.name) =>
            {
                (inner, false)
            }
            _ => return Vec::new(),
        };
    }
}

/// The SELECTs in the query's own text.
fn selects(query: &Query) -> Vec<&Select> {
    struct Collector<'a>(Vec<&'a Select>);
    impl<'a> Visitor<'a> for Collector<'a> {
        fn select(&mut self, select: &'a Select) {
            self.0.push(select);
            self.walk_select(select);
        }
    }
    let mut collector = Collector(Vec::new());
    collector.query(query);
    collector.0
}

fn named_tables<'a>(query: &'a Query, database: &Database) -> Vec<(&'a TableExpr, TableId)> {
    let tables = selects(query).into_iter().flat_map(Select::tables);
    tables
        .filter_map(|table| Some((table, table_id(table, database).filter(|id| database.table(id).is_ok())?)))
        .collect()
}
