//! `UNION`, `INTERSECT` and `EXCEPT`.

use super::{Analyzed, Context, Planner};
use crate::error::{At, Result};
use crate::expr::{Expr, Names};
use crate::query::steps::{Combination, Step};
use crate::sql::ast::{self, SetOperator, SetQuantifier};
use crate::types::supertype_or_variant;
use crate::{bail, error};

impl Planner {
    pub(super) fn set_operation(
        &mut self,
        operation: &ast::SetOperation,
        mut context: Context,
        outer_names: &Names,
    ) -> Result<Analyzed> {
        let is_distinct = is_distinct(operation, &context)?;
        let mut names = outer_names.for_subquery();
        let mut operands: Vec<Analyzed> = Vec::new();
        for query in &operation.operands {
            let operand = self.analyze(query, &context, &names)?;
            if let Some(first) = operands.first().filter(|first| first.columns.len() != operand.columns.len()) {
                let (wanted, given) = (first.columns.len(), operand.columns.len());
                let error = match operation.operator {
                    SetOperator::Union => {
                        error!(UnionAllResultStructuresMismatch, "This has {given} columns, not {wanted}")
                    }
                    _ => error!(IntersectOrExceptResultStructuresMismatch, "This has {given} columns, not {wanted}"),
                };
                return Err(error.at(query.span()));
            }
            if operands.is_empty() {
                context.declare_named_queries(query.first_select())?;
                for item in &query.first_select().with {
                    if let ast::WithItem::Expr(expr) = item {
                        names.declare_aliases(expr);
                    }
                }
            }
            operands.push(operand);
        }
        let mut columns: Vec<Expr> = Vec::new();
        for position in 0..operands[0].columns.len() {
            let types: Vec<_> = operands.iter().map(|operand| operand.columns[position].data_type().clone()).collect();
            let common = if types.iter().all(|other| *other == types[0]) {
                types[0].clone()
            } else {
                supertype_or_variant(&types)?
            };
            for (operand, query) in operands.iter_mut().zip(&operation.operands) {
                operand.columns[position] =
                    operand.columns[position].cast(&common, &context.environment).at(query.span())?;
            }
            columns.push(self.new_column(&common));
        }
        let names = std::mem::take(&mut operands[0].names);
        let step_of = |(index, operand): (usize, Analyzed)| match is_distinct && index == 0 {
            true if operation.operator != SetOperator::Union => {
                (operand.step.distinct(operand.columns.clone()), operand.columns)
            }
            _ => (operand.step, operand.columns),
        };
        let operands = operands.into_iter().enumerate().map(step_of).collect();
        let mut step = Step::Combine(Combination { operator: operation.operator, operands, columns: columns.clone() });
        if is_distinct && operation.operator == SetOperator::Union {
            step = step.distinct(columns.clone());
        }
        Ok(Analyzed { step, names, columns })
    }
}

fn is_distinct(operation: &ast::SetOperation, context: &Context) -> Result<bool> {
    let settings = &context.environment.settings;
    let default_mode = match operation.operator {
        SetOperator::Union => &settings.union_default_mode,
        SetOperator::Intersect => &settings.intersect_default_mode,
        SetOperator::Except => &settings.except_default_mode,
    };
    if operation.quantifier.is_none() && default_mode.is_empty() {
        bail!(ExpectedAllOrDistinct, "Write UNION ALL to keep repeated rows, or UNION DISTINCT to drop them");
    }
    Ok(operation.quantifier.map_or(default_mode == "DISTINCT", |quantifier| quantifier == SetQuantifier::Distinct))
}
