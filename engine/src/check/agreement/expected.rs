//! What the views give when they are run over their whole sources.

use std::rc::Rc;

use super::Trial;
use crate::check::budget::row_count;
use crate::check::origin::{Contents, Measure, last_name, mentions};
use crate::check::rollup::{Order, Writer, hold, is_null, logical_rows, rule_of, upstream};
use crate::database::{Database, TableId};
use crate::error::Result;
use crate::sql::ast::{AlterCommand, Expr, InsertSource, Literal, Query, Rewriter, Select, StatementKind};
use crate::storage::Rule;
use crate::types::{Block, Schema};

/// What a script's backfills say of how its views are meant.
#[derive(Default)]
pub struct Intent {
    /// Conditions that only keep a view from the rows that a backfill brings.
    pub cut_offs: Vec<Expr>,
    /// Null tables through which another source's old rows were sent.
    detours: Vec<TableId>,
}

impl Trial<'_> {
    pub(super) async fn expected(&self, intent: &Intent, order: Order) -> Result<Vec<Block>> {
        let mut outputs = Vec::new();
        for writer in &self.rollup.writers {
            if !writer.source.as_ref().is_some_and(|source| intent.detours.contains(&source.id)) {
                outputs.push(self.output(writer, intent, order).await?);
            }
        }
        if order == Order::Reversed {
            outputs.reverse();
        }
        self.reading.of_outputs(&self.rollup.target, &outputs, self.meter).await
    }

    /// Whether it is plain that the order of the source's rows cannot matter.
    pub(super) fn ignores_order(&self) -> bool {
        let is_simple = |writer: &Writer| {
            let contents = Contents::of(&writer.query, &self.rollup.database);
            let is_exact = |measure| !matches!(measure, Measure::Finished(_) | Measure::Derived | Measure::State);
            contents.selects.len() == 1
                && contents.selects.iter().all(|select| select.limit.is_none() && select.limit_by.is_none())
                && contents.expressions.iter().all(|expr| expr.as_function().is_none_or(|call| call.window.is_none()))
                && writer.origins.iter().all(|origin| is_exact(origin.measure()))
        };
        matches!(rule_of(&self.rollup.target), Rule::Plain | Rule::Summing(_))
            && self.rollup.writers.iter().all(is_simple)
    }

    /// `None` if the backfills leave the views meaning just what they say.
    pub(super) async fn intent_of_backfills(&self) -> Result<Option<Intent>> {
        let (rollup, mut intent) = (&self.rollup, Intent::default());
        let sources = Vec::from_iter(rollup.writers.iter().filter_map(|writer| writer.source.as_ref()));
        let ways_in = upstream(&rollup.database, &rollup.target.id);
        let (mut backfills, mut staged, mut moves_parts) = (Vec::new(), Vec::new(), false);
        for index in 0..self.position {
            let before = self.history.at(index, self.meter).await?;
            moves_parts |= self.history.kind(index).is_some_and(brings_parts);
            let Some((insert, into)) = self.history.insert(index, &before) else { continue };
            let InsertSource::Query(query) = &insert.source else { continue };
            let read = Contents::of(query, &before).tables;
            if !sources.iter().any(|source| source.id != into && read.contains(&source.id)) {
                continue;
            } else if into != rollup.target.id && sources.iter().any(|source| source.id == into && is_null(source)) {
                intent.detours.push(into.clone());
            }
            // A detour may since have been dropped.
            let was_way_in = upstream(&before, &rollup.target.id).contains(&into);
            let list = if ways_in.contains(&into) || was_way_in { &mut backfills } else { &mut staged };
            list.push(conditions(query, &before));
        }
        backfills.extend(staged.into_iter().filter(|_| moves_parts));
        for condition in rollup.writers.iter().flat_map(|writer| conditions(&writer.query, &rollup.database)) {
            let Some((bounded, limit)) = lower_bound(&condition) else { continue };
            let is_time = limit
                .any(&mut |expr| expr.as_str().is_some_and(|text| text.starts_with(['1', '2']) && text.contains('-')));
            let bounds_above = |other: &Expr| {
                let shares_column = bounded.any(&mut |expr| last_name(expr).is_some_and(|name| mentions(other, name)));
                shares_column && other.as_function().is_some_and(|call| call.name.starts_with("less"))
            };
            if backfills.iter().any(|own| !own.contains(&condition) && (is_time || own.iter().any(bounds_above))) {
                intent.cut_offs.push(condition);
            }
        }
        Ok((!intent.cut_offs.is_empty() || !intent.detours.is_empty()).then_some(intent))
    }

    async fn output(&self, writer: &Writer, intent: &Intent, order: Order) -> Result<(Schema, Vec<Block>)> {
        let (mut database, mut query) = (self.rollup.database.clone(), writer.query.clone());
        WithoutCutOffs(&intent.cut_offs).query(&mut query);

        if let Some(source) = writer.source.as_ref().filter(|source| source.rows().is_some()) {
            let rows = logical_rows(source, self.history, self.position, self.meter).await?;
            self.meter.spend(row_count(&rows)).await?;
            hold(&mut database, &source.id, order.apply(rows));
        }
        let (target, mut environment) = (&self.rollup.target, writer.environment(&database));
        // A view that looks in its own target, as for rows not seen before, would start from nothing.
        if writer.source.is_some() && writer.tables.contains(&target.id) {
            hold(&mut database, &target.id, Vec::new());
        }
        // An aggregate without GROUP BY makes a row of no rows, but only an insert runs it.
        Rc::make_mut(&mut environment.settings).empty_result_for_aggregation_by_empty_set |= target.rows() == Some(0);
        self.meter.select(&query, database.catalog(None)?, &environment).await
    }
}

/// The parts of every WHERE and PREWHERE that are joined by AND.
fn conditions(query: &Query, database: &Database) -> Vec<Expr> {
    let mut waiting: Vec<&Expr> = Contents::of(query, database)
        .selects
        .iter()
        .flat_map(|select| [&select.prewhere, &select.filter])
        .flatten()
        .collect();
    let mut conditions = Vec::new();
    while let Some(condition) = waiting.pop() {
        match condition.arguments_of("and") {
            Some(parts) => waiting.extend(parts),
            None => conditions.push(condition.clone()),
        }
    }
    conditions
}

/// The two sides of `column >= constant`.
fn lower_bound(condition: &Expr) -> Option<(&Expr, &Expr)> {
    let call = condition.as_function()?;
    let (bounded, limit) = match (call.name.as_str(), &call.arguments[..]) {
        ("greater" | "greaterOrEquals", [bounded, limit]) | ("less" | "lessOrEquals", [limit, bounded]) => {
            (bounded, limit)
        }
        _ => return None,
    };
    (!limit.any(&mut |expr| last_name(expr).is_some())).then_some((bounded, limit))
}

fn brings_parts(kind: &StatementKind) -> bool {
    use AlterCommand::{AttachPartition, MovePartition, ReplacePartition};
    let brings = |command: &AlterCommand| {
        matches!(command, AttachPartition { .. } | MovePartition { .. } | ReplacePartition { .. })
    };
    matches!(kind, StatementKind::Exchange(_))
        || matches!(kind, StatementKind::Alter(alter) if alter.commands.iter().any(brings))
}

struct WithoutCutOffs<'a>(&'a [Expr]);

impl Rewriter for WithoutCutOffs<'_> {
    fn select(&mut self, select: &mut Select) {
        for condition in [&mut select.prewhere, &mut select.filter].into_iter().flatten() {
            condition.rewrite(&mut |expr| {
                if self.0.contains(expr) {
                    *expr = Expr::literal(Literal::UInt(1));
                }
            });
        }
        self.walk_select(select);
    }
}
