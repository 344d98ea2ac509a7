//! Expressions and types.

use super::{Printer, ToSql};
use crate::ast::*;

const INFIX: [(&str, &str); 23] = [
    ("plus", " + "),
    ("minus", " - "),
    ("multiply", " * "),
    ("divide", " / "),
    ("modulo", " % "),
    ("equals", " = "),
    ("notEquals", " != "),
    ("less", " < "),
    ("lessOrEquals", " <= "),
    ("greater", " > "),
    ("greaterOrEquals", " >= "),
    ("isNotDistinctFrom", " <=> "),
    ("isDistinctFrom", " IS DISTINCT FROM "),
    ("and", " AND "),
    ("or", " OR "),
    ("like", " LIKE "),
    ("notLike", " NOT LIKE "),
    ("ilike", " ILIKE "),
    ("notILike", " NOT ILIKE "),
    ("in", " IN "),
    ("notIn", " NOT IN "),
    ("globalIn", " GLOBAL IN "),
    ("globalNotIn", " GLOBAL NOT IN "),
];

/// How a call is written.
enum Form<'a> {
    Infix(&'static str),
    Prefix(&'static str, &'a Expr),
    Postfix(&'static str, &'a Expr),
    Subscript(&'a Expr, &'a Expr),
    Element(&'a Expr, &'a Expr),
    List(&'static str, &'static str),
    Call,
}

impl ToSql for Expr {
    fn print(&self, printer: &mut Printer) {
        let plain_tuple = self.alias.is_none() && is_tuple_of_literals(self);
        let is_lambda = matches!(self.kind, ExprKind::Lambda(_));
        let brackets = (self.parenthesized && !plain_tuple) || is_lambda || (printer.among_arguments && is_in(self));
        printer.bracketed_if(brackets, self).alias(self);
    }
}

impl Printer {
    /// The expression without its alias.
    fn bracketed_if(&mut self, brackets: bool, expr: &Expr) -> &mut Self {
        self.push_if(brackets, "(");
        match &expr.kind {
            ExprKind::Literal(literal) => self.node(literal),
            ExprKind::Identifier(parts) => self.path(parts),
            ExprKind::Function(function) => self.node(&**function),
            ExprKind::Lambda(lambda) => {
                let several = lambda.parameters.len() != 1;
                self.push_if(several, "(").names(&lambda.parameters).push_if(several, ")");
                self.push(" -> ").operand(&lambda.body)
            }
            ExprKind::Subquery(query) => self.subquery(query),
            ExprKind::Asterisk(asterisk) => self.node(&**asterisk),
            ExprKind::Parameter(parameter) => {
                self.push("{").name(&parameter.name).push(":").push(&parameter.data_type.to_sql()).push("}")
            }
        };
        self.push_if(brackets, ")")
    }

    fn alias(&mut self, expr: &Expr) -> &mut Self {
        match &expr.alias {
            Some(alias) => self.push(" AS ").name(alias),
            None => self,
        }
    }

    fn path(&mut self, parts: &[String]) -> &mut Self {
        for (index, part) in parts.iter().enumerate() {
            self.push_if(index > 0, ".").name(part);
        }
        self
    }

    /// An operator's operand, which is in brackets if it is an operation itself.
    pub(super) fn operand(&mut self, expr: &Expr) -> &mut Self {
        self.operand_bracketed_if(false, expr)
    }

    fn operand_bracketed_if(&mut self, forced: bool, expr: &Expr) -> &mut Self {
        let is_operation = expr.as_function().is_some_and(|call| !matches!(form(call), Form::List(..) | Form::Call));
        if expr.alias.is_some() {
            self.push("(").bracketed_if(false, expr).alias(expr).push(")")
        } else if forced || is_operation {
            self.bracketed_if(true, expr)
        } else {
            self.node(expr)
        }
    }

    fn call(&mut self, function: &Function) -> &mut Self {
        self.name(&function.name).unless_empty("(", &function.parameters, ")").push("(");
        let outer = self.among_arguments;
        self.among_arguments |= function.arguments.len() > 1;
        for (index, argument) in function.arguments.iter().enumerate() {
            match argument.kind {
                ExprKind::Lambda(_) if index == 0 && !argument.parenthesized => {
                    self.bracketed_if(false, argument).alias(argument)
                }
                _ => self.push_if(index > 0, ", ").node(argument),
            };
        }
        self.among_arguments = outer;
        self.push(")").push(match function.nulls {
            Some(NullsAction::Respect) => " RESPECT NULLS",
            Some(NullsAction::Ignore) => " IGNORE NULLS",
            None => "",
        });
        self.over(function, &mut |printer, expr| _ = printer.node(expr))
    }

    pub(super) fn over(&mut self, function: &Function, print: &mut dyn FnMut(&mut Self, &Expr)) -> &mut Self {
        match function.window.as_deref() {
            Some(Window { base: Some(name), partition_by, order_by, frame: None })
                if partition_by.is_empty() && order_by.is_empty() =>
            {
                self.push(" OVER ").name(name)
            }
            Some(window) => self.push(" OVER ").window(window, print),
            None => self,
        }
    }

    pub(super) fn window(&mut self, window: &Window, print: &mut dyn FnMut(&mut Self, &Expr)) -> &mut Self {
        let start = self.push("(").text.len();
        let clause =
            |printer: &mut Self, keyword: &str| _ = printer.push_if(printer.text.len() > start, " ").push(keyword);
        if let Some(base) = &window.base {
            self.name(base);
        }
        if !window.partition_by.is_empty() {
            clause(self, "PARTITION BY ");
            self.separated(&window.partition_by, &mut *print);
        }
        if !window.order_by.is_empty() {
            clause(self, "ORDER BY ");
            self.separated(&window.order_by, |printer, item| {
                print(printer, &item.expr);
                printer.direction(item);
            });
        }
        if let Some(frame) = &window.frame {
            let units = match frame.units {
                FrameUnits::Rows => "ROWS",
                FrameUnits::Range => "RANGE",
                FrameUnits::Groups => "GROUPS",
            };
            clause(self, units);
            self.push(" BETWEEN ").frame_bound(&frame.start, print).push(" AND ").frame_bound(&frame.end, print);
        }
        self.push(")")
    }

    fn frame_bound(&mut self, bound: &FrameBound, print: &mut dyn FnMut(&mut Self, &Expr)) -> &mut Self {
        if let FrameBound::Preceding(offset) | FrameBound::Following(offset) = bound {
            print(self, offset);
        }
        self.push(match bound {
            FrameBound::UnboundedPreceding => "UNBOUNDED PRECEDING",
            FrameBound::Preceding(_) => " PRECEDING",
            FrameBound::CurrentRow => "CURRENT ROW",
            FrameBound::Following(_) => " FOLLOWING",
            FrameBound::UnboundedFollowing => "UNBOUNDED FOLLOWING",
        })
    }
}

impl ToSql for Function {
    fn print(&self, printer: &mut Printer) {
        match form(self) {
            Form::Infix(operator) => {
                for (index, operand) in self.arguments.iter().enumerate() {
                    let is_atom = matches!(operand.kind, ExprKind::Literal(_) | ExprKind::Identifier(_));
                    let is_set = index == 1 && operator.ends_with(" IN ");
                    printer.push_if(index > 0, operator).operand_bracketed_if(is_set && is_atom, operand);
                }
                printer
            }
            Form::Prefix(operator, operand) => {
                let forced = match operand.kind {
                    ExprKind::Literal(_) => operator == "-",
                    ExprKind::Subquery(_) => operator != "-",
                    _ => false,
                };
                printer.push(operator).operand_bracketed_if(forced, operand)
            }
            Form::Postfix(operator, operand) => printer.operand(operand).push(operator),
            Form::Subscript(array, index) => printer.operand(array).push("[").node(index).push("]"),
            Form::Element(tuple, index) => {
                let is_list = tuple.arguments_of("tuple").or(tuple.arguments_of("array")).is_some();
                let forced = !is_list && !matches!(tuple.kind, ExprKind::Identifier(_));
                printer.operand_bracketed_if(forced, tuple).push(".").node(index)
            }
            Form::List(opening, closing) => printer.push(opening).node(&self.arguments[..]).push(closing),
            Form::Call => printer.call(self),
        };
    }
}

impl ToSql for Asterisk {
    fn print(&self, printer: &mut Printer) {
        printer.path(&self.qualifier).push_if(!self.qualifier.is_empty(), ".");
        match &self.matcher {
            Matcher::All => printer.push("*"),
            Matcher::Pattern(pattern) => printer.push("COLUMNS(").string(pattern).push(")"),
            Matcher::List(columns) => printer.push("COLUMNS(").node(&columns[..]).push(")"),
        };
        for transformer in &self.transformers {
            match transformer {
                Transformer::Except { columns, strict } => {
                    let several = columns.len() != 1;
                    printer.push(" EXCEPT ").push_if(*strict, "STRICT ");
                    printer.push_if(several, "(").names(columns).push_if(several, ")")
                }
                Transformer::ExceptPattern(pattern) => printer.push(" EXCEPT ").string(pattern),
                Transformer::Replace { replacements, strict } => {
                    printer.push(" REPLACE ").push_if(*strict, "STRICT ").unless_empty("(", replacements, ")")
                }
                Transformer::Apply(function) => match function.as_function() {
                    Some(call) => printer.push(" APPLY ").name(&call.name).unless_empty("(", &call.parameters, ")"),
                    None => printer.push(" APPLY ").node(function),
                },
            };
        }
    }
}

impl ToSql for TypeExpr {
    fn print(&self, printer: &mut Printer) {
        // Only a name that was written in backquotes has other characters.
        match self.name.split(' ').all(|word| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')) {
            true => printer.push(&self.name),
            false => printer.backquoted(&self.name),
        };
        match self.name == "Tuple" && self.arguments.len() > 1 {
            true => printer.push("(").lines("", &self.arguments, |printer, element| element.print(printer)).push(")"),
            false => printer.unless_empty("(", &self.arguments, ")"),
        };
    }
}

impl ToSql for TypeArgument {
    fn print(&self, printer: &mut Printer) {
        match self {
            Self::Type(data_type) => printer.node(data_type),
            Self::Named(name, data_type) => printer.name(name).push(" ").node(data_type),
            Self::Literal(literal) => printer.node(literal),
            Self::EnumMember(name, number) => printer.string(name).push(" = ").show(number),
            Self::Aggregate { name, parameters } => printer.name(name).unless_empty("(", parameters, ")"),
        };
    }
}

fn form(function: &Function) -> Form<'_> {
    match (&*function.name, &function.arguments[..]) {
        _ if !function.operator => Form::Call,
        ("array", _) => Form::List("[", "]"),
        ("tuple", [_, _, ..]) => Form::List("(", ")"),
        ("not", [operand]) => Form::Prefix("NOT ", operand),
        ("negate", [operand]) => Form::Prefix("-", operand),
        ("isNull", [operand]) => Form::Postfix(" IS NULL", operand),
        ("isNotNull", [operand]) => Form::Postfix(" IS NOT NULL", operand),
        ("arrayElement", [array, index]) => Form::Subscript(array, index),
        ("tupleElement", [tuple, index])
            if matches!(index.as_literal(), Some(Literal::UInt(_))) && tuple.as_literal().is_none() =>
        {
            Form::Element(tuple, index)
        }
        (name, [_, _, ..]) => {
            INFIX.iter().find(|(function, _)| *function == name).map_or(Form::Call, |(_, text)| Form::Infix(text))
        }
        _ => Form::Call,
    }
}

fn is_in(expr: &Expr) -> bool {
    expr.as_function().is_some_and(|call| matches!(form(call), Form::Infix(operator) if operator.ends_with(" IN ")))
}

fn is_tuple_of_literals(expr: &Expr) -> bool {
    expr.as_function().is_some_and(|call| matches!(form(call), Form::List("(", _)))
        && expr.tuple_elements().iter().all(|element| element.as_literal().is_some())
}
