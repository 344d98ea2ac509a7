//! Subqueries inside expressions, and recursive `WITH` queries: what is run while a query is still being analyzed.

use std::rc::Rc;

use super::from::table_name;
use super::scope::{Expansion, SelectScope};
use super::{Analyzed, Context, NamedQuery, Planner};
use crate::error::{Error, Result};
use crate::expr::{Expr, Names, SubqueryResult, SubqueryUse};
use crate::query::operators::{Pull, concat};
use crate::query::steps::{Correlated, Definition, Slice};
use crate::query::{MemoryTable, Plan};
use crate::sql::ast;
use crate::types::{Block, Column, DataType, supertype};
use crate::{bail, error};

/// How much work subqueries may do before analysis is interrupted, so that the statement can pause.
const ROWS_WITHOUT_PAUSE: usize = 100_000;
/// ClickHouse's `max_recursive_cte_evaluation_depth`.
const MAX_ROUNDS: usize = 1000;

impl SelectScope<'_> {
    pub(super) fn run_subquery(&mut self, expr: &ast::Expr, usage: SubqueryUse) -> Result<SubqueryResult> {
        let table_query;
        let query = match &expr.kind {
            ast::ExprKind::Subquery(query) => {
                self.subquery_names.push((expr.span, format!("_subquery_{}", self.planner.attempt.subqueries + 1)));
                self.planner.attempt.subqueries += u32::from(usage == SubqueryUse::Exists);
                &**query
            }
            _ => {
                let from = ast::TableSource::Table(table_name(&expr.as_name().unwrap_or_default())).into();
                table_query =
                    ast::Select { items: vec![ast::Expr::asterisk()], from: Some(from), ..Default::default() }.into();
                &table_query
            }
        };
        self.planner.count_table()?;
        let mut context = self.context.clone();
        context.outer_sources.push(self.sources.clone());
        let (first_own_column, seen) = (self.planner.attempt.columns, self.planner.attempt.correlated.len());
        let mut analyzed = self.planner.analyze_nested(query, context, &self.names)?;
        analyzed.step = match usage {
            SubqueryUse::Scalar => analyzed.step.limit(Slice::first(2)),
            SubqueryUse::In => analyzed.step.distinct(analyzed.columns.clone()),
            SubqueryUse::Exists => {
                (analyzed.names, analyzed.columns) = (vec![String::new()], vec![Expr::flag(true)]);
                analyzed.step.limit(Slice::first(1))
            }
        };
        let mut outer = self.planner.attempt.correlated[seen..].to_vec();
        outer.retain(|column| column.as_input() < Some(first_own_column));
        if !outer.is_empty() {
            return self.correlate(analyzed, outer, usage).map(SubqueryResult::PerRow);
        }
        let schema = analyzed.schema();
        if self.planner.runs_subqueries {
            let rows = self.planner.run(&analyzed, &self.context)?;
            if usage == SubqueryUse::Exists {
                // ClickHouse names it by its value.
                self.subquery_names.push((expr.span, rows.rows.to_string()));
            }
            return Ok(SubqueryResult::Rows(schema, rows));
        }
        let placeholders = schema.iter().map(|field| Column::defaults(&field.data_type, 1)).collect();
        self.has_placeholders = true;
        Ok(SubqueryResult::Rows(schema, Block::new(placeholders, 1)))
    }

    fn correlate(&mut self, analyzed: Analyzed, outer: Vec<Expr>, usage: SubqueryUse) -> Result<Expr> {
        let ([result], false) = (&analyzed.columns[..], usage == SubqueryUse::In) else {
            return Err(Error::unsupported("a correlated subquery after IN, or with several columns"));
        };
        let data_type = if usage == SubqueryUse::Scalar { result.data_type().nullable() } else { DataType::UInt8 };
        let column = self.planner.new_column(&data_type);
        self.expansions.push(Expansion::Subquery(Correlated {
            result: Definition { column: column.clone(), source: result.cast(&data_type, &self.context.environment)? },
            outer: outer.into_iter().map(|column| Definition { source: column.clone(), column }).collect(),
            query: Rc::new(analyzed.step),
        }));
        Ok(column)
    }
}

impl Planner {
    /// False if analysis was not interrupted.
    pub async fn finish_interrupted_subquery(&mut self) -> Result<bool> {
        let Some((mut plan, mut blocks)) = self.interrupted.take() else { return Ok(false) };
        while let Some(block) = plan.next().await? {
            blocks.push(block);
        }
        self.keep_result(&plan, &blocks)?;
        Ok(true)
    }

    fn run(&mut self, analyzed: &Analyzed, context: &Context) -> Result<Block> {
        if self.attempt.results_used == self.results.len() {
            let (mut plan, mut blocks) = (self.start(analyzed, &context.environment)?, Vec::new());
            loop {
                self.meter.set(self.meter.get().saturating_add(10));
                if self.meter.get() > ROWS_WITHOUT_PAUSE {
                    self.interrupted = Some((plan, blocks));
                    return Err(error!(LogicalError, "A subquery has yet to finish"));
                }
                match plan.stream.pull()? {
                    Pull::Block(block) => blocks.push(block),
                    Pull::Busy => {}
                    Pull::Done => break,
                }
            }
            self.keep_result(&plan, &blocks)?;
        }
        self.attempt.results_used += 1;
        Ok(self.results[self.attempt.results_used - 1].clone())
    }

    fn keep_result(&mut self, plan: &Plan, blocks: &[Block]) -> Result<()> {
        self.results.push(if blocks.is_empty() { Block::empty(&plan.schema) } else { concat(blocks)? });
        Ok(())
    }

    /// Runs the first operand, then the others again and again over the rows that the round before gave.
    pub(super) fn run_recursive(
        &mut self,
        named: &NamedQuery,
        operands: &[ast::Query],
        context: &Context,
        names: &Names,
    ) -> Result<MemoryTable> {
        let mut schema = self.analyze_nested(&operands[0], context.clone(), names)?.schema();
        schema.iter_mut().zip(&named.columns).for_each(|(field, name)| field.name.clone_from(name));
        let (mut all, mut latest, tables) = (Vec::new(), Vec::new(), self.attempt.tables);
        let mut round = 0;
        while round == 0 || !latest.is_empty() {
            if round >= MAX_ROUNDS {
                bail!(TooDeepRecursion, "The recursive query {} has not ended after {MAX_ROUNDS} rounds", named.name);
            }
            self.attempt.tables = tables;
            let mut context = context.clone();
            context.named_queries.push(Rc::new(NamedQuery {
                name: named.name.clone(),
                columns: Vec::new(),
                query: ast::Select::default().into(),
                latest_round: Some(Rc::new(MemoryTable::new(schema.clone(), std::mem::take(&mut latest)))),
                ..*named
            }));
            let analyze = |operand| self.analyze_nested(operand, context.clone(), names);
            let mut parts = operands.iter().map(analyze).collect::<Result<Vec<_>>>()?;
            if parts.iter().any(|part| part.columns.len() != schema.len()) {
                bail!(
                    UnionAllResultStructuresMismatch,
                    "The parts of {} have different numbers of columns",
                    named.name
                );
            }
            if round == 0 {
                let before = schema.clone();
                for (position, field) in schema.iter_mut().enumerate() {
                    field.data_type = supertype(&Vec::from_iter(
                        parts.iter().map(|part| part.columns[position].data_type().clone()),
                    ))?;
                }
                if schema != before {
                    continue;
                }
                parts.truncate(usize::from(self.runs_subqueries));
            } else {
                parts.remove(0);
            }
            for mut part in parts {
                for (column, field) in part.columns.iter_mut().zip(&schema) {
                    *column = column.cast(&field.data_type, &context.environment)?;
                }
                latest.extend(Some(self.run(&part, &context)?).filter(|block| block.rows > 0));
            }
            all.extend_from_slice(&latest);
            round += 1;
        }
        Ok(MemoryTable::new(schema, all))
    }
}
