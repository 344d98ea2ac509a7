//! The names of result columns, in which operators are calls: `plus(b, 1)`.

use super::Printer;
use crate::ast::*;

/// The expression's alias, or else the name that ClickHouse gives it.
pub fn column_name(expr: &Expr) -> String {
    column_name_with(expr, &mut |_| None)
}

/// As [`column_name`], but `rename` may name any part that has no alias. Only the caller knows whether `t.k` is named
/// `k`, and which number a subquery has.
pub fn column_name_with(expr: &Expr, rename: &mut dyn FnMut(&Expr) -> Option<String>) -> String {
    let mut printer = Printer::default();
    write_name(&mut printer, expr, rename);
    printer.text
}

fn write_name(printer: &mut Printer, expr: &Expr, rename: &mut dyn FnMut(&Expr) -> Option<String>) {
    if let Some(name) = expr.alias.clone().or_else(|| rename(expr)) {
        printer.push(&name);
        return;
    }
    let mut inner = |printer: &mut Printer, expr: &Expr| write_name(printer, expr, rename);
    match &expr.kind {
        ExprKind::Literal(literal) => printer.node(literal),
        ExprKind::Identifier(parts) => printer.push(&parts.join(".")),
        ExprKind::Lambda(lambda) => {
            inner(printer.push("lambda(tuple(").push(&lambda.parameters.join(", ")).push("), "), &lambda.body);
            printer.push(")")
        }
        ExprKind::Function(function) => {
            let counts_rows = function.name.eq_ignore_ascii_case("count") && function.arguments == [Expr::asterisk()];
            let arguments = if counts_rows { &[] } else { &function.arguments[..] };
            match &*function.name {
                "array" => printer.push("[").separated(arguments, inner).push("]"),
                "tuple" => printer.push("(").separated(arguments, inner).push(")"),
                name => {
                    printer.push(name);
                    if !function.parameters.is_empty() {
                        printer.push("(").separated(&function.parameters, &mut inner).push(")");
                    }
                    printer.push("(").separated(arguments, &mut inner).push(")").over(function, &mut inner)
                }
            }
        }
        ExprKind::Subquery(_) | ExprKind::Asterisk(_) | ExprKind::Parameter(_) => printer.node(expr),
    };
}
