//! `ORDER BY`, `WITH FILL` and the limits.

use super::Analyzed;
use super::scope::SelectScope;
use crate::error::{At, Error, Result};
use crate::expr::{self, Expr, Scope};
use crate::query::steps::{Amount, Fill, FillKey, OrderKey, Slice, Step, Stride};
use crate::sql::ast;
use crate::types::{DataType, Field, IntervalUnit, Value};
use crate::{bail, error};

pub struct Ordering {
    pub keys: Vec<Expr>,
    pub limit_by: Vec<Expr>,
}

pub fn order_key(expr: Expr, item: &ast::OrderItem) -> Result<OrderKey> {
    if item.collation.is_some() {
        return Err(Error::unsupported("COLLATE").at(item.expr.span));
    }
    if expr.data_type().contains(&|inner| matches!(inner, DataType::Variant(_) | DataType::AggregateFunction(_))) {
        return Err(error!(IllegalColumn, "Values of type {} have no order", expr.data_type()).at(item.expr.span));
    }
    Ok(OrderKey { expr, descending: item.descending, nulls_first: item.nulls_first.unwrap_or(false) })
}

impl SelectScope<'_> {
    pub(super) fn order_and_limit(&mut self, mut result: Analyzed, ordering: Ordering) -> Result<Analyzed> {
        let select = self.select;
        // `ORDER BY ALL` and `ORDER BY *` are one item for many keys.
        let items = select.order_by.iter().chain(select.order_by.last().into_iter().cycle());
        let keys: Vec<OrderKey> =
            ordering.keys.into_iter().zip(items).map(|(key, item)| order_key(key, item)).collect::<Result<_>>()?;
        let mut ties: Vec<Expr> = keys.iter().map(|key| key.expr.clone()).collect();
        if !keys.is_empty() {
            result.step = Step::Sort(Box::new(result.step), keys);
        }
        if let Some(limit_by) = &select.limit_by {
            let slice = self.slice(Some(&limit_by.limit), limit_by.offset.as_ref())?;
            result.step = Step::LimitBy(Box::new(result.step), ordering.limit_by, slice);
        }
        if select.order_by.iter().any(|item| item.fill.is_some()) {
            result = self.fill(result, &mut ties)?;
        }
        if select.limit.is_some() || select.offset.is_some() {
            let slice = self.slice(select.limit.as_ref(), select.offset.as_ref())?;
            if select.with_ties && slice.fixed().is_none() {
                return Err(Error::unsupported("WITH TIES under a negative or fractional LIMIT"));
            }
            result.step = Step::Limit(Box::new(result.step), slice, if select.with_ties { ties } else { Vec::new() });
        }
        Ok(result)
    }

    fn slice(&mut self, limit: Option<&ast::Expr>, offset: Option<&ast::Expr>) -> Result<Slice> {
        let mut amount = |written: Option<&ast::Expr>, default| {
            written.map_or(Ok(Amount::Rows(default)), |written| self.amount(written).at(written.span))
        };
        Ok(Slice { limit: amount(limit, u64::MAX)?, offset: amount(offset, 0)? })
    }

    fn amount(&mut self, written: &ast::Expr) -> Result<Amount> {
        let amount = self.bind(written)?;
        let is_number = amount.data_type().base().is_integer() || amount.data_type().base().is_float();
        Ok(match amount.as_constant().filter(|_| is_number) {
            Some(_) if self.has_placeholders => Amount::Rows(0),
            Some(Value::UInt(rows)) => Amount::Rows(*rows),
            Some(Value::Int(rows @ 0..)) => Amount::Rows(*rows as u64),
            Some(Value::Int(rows)) => Amount::LastRows(rows.unsigned_abs()),
            Some(Value::Float(rows @ 0.0..)) if rows.fract() == 0.0 => Amount::Rows(*rows as u64),
            Some(Value::Float(rows)) if rows.fract() == 0.0 => Amount::LastRows(-rows as u64),
            Some(Value::Float(fraction @ 0.0..1.0)) => Amount::Fraction(*fraction),
            _ => {
                bail!(InvalidLimitExpression, "LIMIT and OFFSET take a constant: a whole number, or a fraction below 1")
            }
        })
    }

    /// Also restates `keys` in terms of the filled result.
    fn fill(&mut self, result: Analyzed, keys: &mut [Expr]) -> Result<Analyzed> {
        let mut fill = Fill { columns: Vec::new(), prefix: Vec::new(), keys: Vec::new(), interpolations: Vec::new() };
        let mut position_of = |source: &Expr| {
            fill.columns.iter().position(|column| column.source == *source).unwrap_or_else(|| {
                fill.columns.push(self.planner.define(source.clone()));
                fill.columns.len() - 1
            })
        };
        let item_positions: Vec<usize> = result.columns.iter().map(&mut position_of).collect();
        let key_positions: Vec<usize> = keys.iter().map(position_of).collect();
        for (item, &position) in self.select.order_by.iter().zip(&key_positions) {
            match &item.fill {
                Some(_) if fill.keys.iter().any(|key| key.position == position) => {
                    bail!(InvalidWithFillExpression, "A key can be filled only once");
                }
                Some(written) => {
                    let data_type = fill.columns[position].column.data_type();
                    fill.keys.push(self.fill_key(written, position, data_type, item.descending).at(item.expr.span)?);
                }
                None if fill.keys.is_empty() => fill.prefix.push(position),
                None => {}
            }
        }
        let columns: Vec<Expr> = item_positions.iter().map(|&position| fill.columns[position].column.clone()).collect();
        let result = Analyzed { columns, ..result };
        fill.interpolations = self.interpolations(&result, &item_positions, &key_positions)?;
        keys.iter_mut().zip(key_positions).for_each(|(key, position)| key.clone_from(&fill.columns[position].column));
        Ok(Analyzed { step: Step::Fill(Box::new(result.step), fill), ..result })
    }

    fn fill_key(
        &mut self,
        fill: &ast::Fill,
        position: usize,
        data_type: &DataType,
        descending: bool,
    ) -> Result<FillKey> {
        let base = data_type.base();
        if !base.is_integer() && !base.is_float() && !base.is_date_or_time() || data_type.is_low_cardinality() {
            bail!(InvalidWithFillExpression, "WITH FILL needs an integer, a float, a date or a time, not {data_type}");
        }
        let mut constant =
            |written: &Option<ast::Expr>| match written.as_ref().map(|written| self.bind(written)).transpose()? {
                Some(bound) if bound.as_constant().is_none() || bound.data_type().base().primitive().is_none() => {
                    bail!(
                        InvalidWithFillExpression,
                        "FROM, TO, STEP and STALENESS must be constant numbers, dates or intervals"
                    )
                }
                Some(bound) if bound.data_type().is_nullable() || bound.data_type().is_low_cardinality() => bail!(
                    InvalidWithFillExpression,
                    "FROM, TO, STEP and STALENESS cannot be of type {}. A subquery needs assumeNotNull around it",
                    bound.data_type()
                ),
                bound => Ok(bound),
            };
        let (from, to) = (constant(&fill.from)?, constant(&fill.to)?);
        let (step, staleness) = (constant(&fill.step)?, constant(&fill.staleness)?);
        if from.is_some() && staleness.is_some() {
            bail!(InvalidWithFillExpression, "WITH FILL takes FROM or STALENESS, not both");
        }
        let step = step.unwrap_or_else(|| Expr::constant(DataType::Int8, Value::Int(if descending { -1 } else { 1 })));
        let advance = |by: &Expr| {
            let direction = if descending { std::cmp::Ordering::Less } else { std::cmp::Ordering::Greater };
            if !self.has_placeholders && by.as_constant().is_some_and(|by| by.cmp(&Value::Int(0)) != direction) {
                bail!(InvalidWithFillExpression, "The step of WITH FILL must go the way of the sorting");
            }
            let is_interval = matches!(by.data_type().base(), DataType::Interval(_));
            let is_too_fine = matches!(by.data_type().base(), DataType::Interval(unit) if matches!(base, DataType::Date | DataType::Date32) && *unit < IntervalUnit::Day);
            if is_too_fine
                || is_interval && !base.is_date_or_time()
                || base.is_integer() && !by.data_type().base().is_integer()
            {
                bail!(InvalidWithFillExpression, "{data_type} cannot be filled in steps of {}", by.data_type());
            }
            let size = by.as_constant().cloned().unwrap_or(Value::Null);
            if is_interval {
                let sum = self
                    .call("plus", vec![Expr::input(0, base.clone()), Expr::input(1, by.data_type().base().clone())])?;
                return Ok(Stride { size, add_interval: Some(self.cast(&sum, base)?) });
            }
            let size = match base {
                DataType::DateTime64 { scale, .. } => {
                    let ticks = self.cast(by, &DataType::Decimal { precision: 18, scale: *scale })?;
                    ticks.as_constant().cloned().unwrap_or(size)
                }
                _ => size,
            };
            Ok(Stride { size, add_interval: None })
        };
        let edge = |bound: Option<Expr>| -> Result<Option<Value>> {
            let Some(bound) = bound else { return Ok(None) };
            let given = bound.data_type().base();
            let is_fitting = match (base, given) {
                (DataType::DateTime64 { .. }, DataType::DateTime(_)) => true,
                _ if given.is_date_or_time() => std::mem::discriminant(base) == std::mem::discriminant(given),
                _ => !base.is_integer() || given.is_integer(),
            };
            if !is_fitting {
                bail!(InvalidWithFillExpression, "{data_type} cannot be filled from or to {given}");
            }
            let is_narrow = base.is_integer() && base.primitive().is_some_and(|primitive| primitive.is_narrow());
            if is_narrow && bound.as_constant().is_some_and(|value| *value > Value::Int(i64::MAX)) {
                bail!(ArgumentOutOfBound, "FROM and TO of WITH FILL must fit an Int64");
            }
            let bound = if base.is_integer() { bound } else { self.cast(&bound, data_type)? };
            Ok(bound.as_constant().cloned())
        };
        let (from, to) = (edge(from)?, edge(to)?);
        if from.as_ref().zip(to.as_ref()).is_some_and(|(from, to)| if descending { from < to } else { from > to }) {
            bail!(InvalidWithFillExpression, "FROM and TO of WITH FILL must go the way of the sorting");
        }
        let is_negative = |edge: &Value| *edge < Value::Int(0);
        if base.primitive().is_some_and(|primitive| !primitive.is_signed()) && from.iter().chain(&to).any(is_negative) {
            bail!(InvalidWithFillExpression, "{data_type} cannot be filled with negative values");
        }
        Ok(FillKey {
            position,
            descending,
            from: from.unwrap_or(Value::Null),
            to: to.unwrap_or(Value::Null),
            step: advance(&step)?,
            staleness: staleness.as_ref().map(advance).transpose()?,
        })
    }

    /// Binds `expr` over the selected columns. Other aliases may be used if they are constants.
    fn bind_over_result(&mut self, expr: &ast::Expr, schema: &[Field]) -> Result<Expr> {
        let mut fields = schema.to_vec();
        let mut constants = Vec::new();
        expr.any(&mut |part| {
            if let Some(name) = part.as_name().filter(|name| fields.iter().all(|field| field.name != *name))
                && let Some(constant) = self.bind(part).ok().filter(|bound| bound.as_constant().is_some())
            {
                fields.push(Field::new(name, constant.data_type().clone()));
                constants.push(constant);
            }
            false
        });
        let bound = expr::bind(expr, &fields, self.environment())?;
        Ok(bound.replace(&mut |part| constants.get(part.as_input()?.checked_sub(schema.len())?).cloned()))
    }

    fn interpolations(&mut self, result: &Analyzed, items: &[usize], keys: &[usize]) -> Result<Vec<(usize, Expr)>> {
        let Some(written) = &self.select.interpolate else { return Ok(Vec::new()) };
        let schema = result.schema();
        if written.is_empty() {
            let others = items.iter().zip(schema).filter(|(position, _)| !keys.contains(position));
            return Ok(others.map(|(&position, field)| (position, Expr::input(position, field.data_type))).collect());
        }
        let mut interpolation = |ast::Interpolation { column, expr }: &ast::Interpolation| {
            let item = result.names.iter().position(|name| name == column);
            let item =
                item.ok_or_else(|| error!(UnknownIdentifier, "INTERPOLATE names {column}, which is not selected"))?;
            if keys.contains(&items[item]) {
                bail!(InvalidWithFillExpression, "{column} is a key of ORDER BY, and cannot be interpolated");
            }
            let value = self.bind_over_result(expr, &schema)?;
            let value = self.cast(&value, &schema[item].data_type)?;
            Ok((items[item], value.renumber(&|item| items[item])))
        };
        written.iter().map(|written| interpolation(written).at(written.expr.span)).collect()
    }
}
