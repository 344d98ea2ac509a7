//! Casts. Where a float would lose digits, ClickHouse casts a number's own text instead of its value.

use super::Parser;
use crate::ast::*;
use crate::error::Result;
use crate::script::is_one_of;
use crate::{ToSql, literal};

impl Parser<'_> {
    /// The inside of `CAST(…)`.
    pub(super) fn cast(&mut self) -> Result<Expr> {
        let mut value = self.expr()?;
        if self.is("AS") && self.is_any(2, "AS ,") {
            self.advance();
            value.alias = Some(self.name()?);
        }
        let data_type = if self.eat(",") {
            self.aliased_expr()?
        } else {
            self.expect("AS")?;
            self.type_as_string()?
        };
        self.keep_digits(&mut value, &data_type);
        Ok(Expr::call("CAST", vec![value, data_type]))
    }

    pub(super) fn type_as_string(&mut self) -> Result<Expr> {
        let data_type = self.data_type()?;
        Ok(Expr::string(data_type.to_sql()).at(data_type.span))
    }

    /// Before `::`, whatever the type: a decimal number, or an array or tuple of such numbers and strings.
    pub(super) fn keep_plain_text(&self, operand: &mut Expr) {
        let is_plain = |expr: &Expr| match &expr.kind {
            _ if expr.alias.is_some() || expr.parenthesized => false,
            ExprKind::Literal(Literal::String(_)) => expr.span != operand.span,
            ExprKind::Function(function) => function.operator && matches!(&*function.name, "array" | "tuple"),
            _ => self.is_plain_number(expr),
        };
        if !operand.any(&mut |expr| !is_plain(expr)) {
            self.replace_by_text(operand);
        }
    }

    /// Numbers, alone or in arrays, that are cast to a decimal or to an integer of more than 64 bits.
    pub(super) fn keep_digits(&self, value: &mut Expr, data_type: &Expr) {
        let mut names = data_type.as_str().unwrap_or_default().split('(').map(|name| name.trim_matches([' ', ')']));
        let leaf = names.find(|name| !is_one_of(name, "Nullable LowCardinality Array")).unwrap_or_default();
        let is_decimal = is_one_of(leaf, "Decimal Decimal32 Decimal64 Decimal128 Decimal256 DEC NUMERIC FIXED");
        if !is_decimal && !is_one_of(leaf, "Int128 Int256 UInt128 UInt256") {
            return;
        }
        let fits = |expr: &Expr| match &expr.kind {
            ExprKind::Literal(Literal::Null) => expr.span != value.span,
            ExprKind::Function(function) => function.operator && function.name == "array",
            _ => {
                let text = &self.stand_in[expr.span.range()];
                let is_out_of_range = text.starts_with('-') && leaf.starts_with('U');
                let is_whole = !(text.contains(['.', 'e', 'E']) || is_out_of_range);
                self.is_plain_number(expr) && (is_decimal || is_whole)
            }
        };
        if !value.any(&mut |expr| !fits(expr)) {
            self.replace_by_text(value);
        }
    }

    fn is_plain_number(&self, expr: &Expr) -> bool {
        let digits = self.stand_in[expr.span.range()].trim_start_matches(['-', ' ']);
        let is_number = matches!(expr.as_literal(), Some(Literal::UInt(_) | Literal::Int(_) | Literal::Float(_)));
        is_number && literal::number(digits).is_some() && !digits.contains(['x', 'X', 'b', 'B', '_'])
    }

    fn replace_by_text(&self, expr: &mut Expr) {
        let text = match expr.kind {
            ExprKind::Literal(_) => self.stand_in[expr.span.range()].replace(' ', ""),
            _ => self.text[expr.span.range()].to_owned(),
        };
        (expr.kind, expr.parenthesized) = (ExprKind::Literal(Literal::String(text.into())), false);
    }
}
