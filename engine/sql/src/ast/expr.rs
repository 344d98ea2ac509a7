//! Expressions.

use super::{OrderItem, Query, TypeExpr};
use crate::error::Span;

#[derive(Debug, Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub alias: Option<String>,
    /// Written in brackets of its own, which ClickHouse keeps when it prints a statement.
    pub parenthesized: bool,
    /// Without the alias.
    pub span: Span,
}
equal_by!(Expr { kind, alias; parenthesized, span });

#[derive(Debug, Clone, PartialEq)]
pub enum ExprKind {
    Literal(Literal),
    /// `a`, `t.a` or `db.t.n.a`: never empty.
    Identifier(Vec<String>),
    Function(Box<Function>),
    Lambda(Box<Lambda>),
    /// A scalar subquery, the right side of `IN`, or the argument of `exists` or `view`.
    Subquery(Box<Query>),
    /// `*`, `t.*` or `COLUMNS(…)`.
    Asterisk(Box<Asterisk>),
    /// `{name:Type}`.
    Parameter(Box<Parameter>),
}

/// A number is `UInt` unless it is negative, and `Float` beyond 64 bits. `[1, 2]` and `(1, 2)` are calls of `array`
/// and `tuple`. As in ClickHouse, `1.10::T` is `CAST('1.10', 'T')`, so that no digit is lost.
#[derive(Debug, Clone, PartialEq)]
pub enum Literal {
    Null,
    Bool(bool),
    UInt(u64),
    Int(i64),
    Float(f64),
    String(Vec<u8>),
}

/// A call. `a + b` is `plus(a, b)`, `CAST(x AS T)` is `CAST(x, 'T')`, `x.1` is `tupleElement(x, 1)`, `INTERVAL 1 DAY`
/// is `toIntervalDay(1)` and `count(DISTINCT x)` is `countDistinct(x)`. `count(*)` keeps its asterisk.
#[derive(Debug, Clone, Default)]
pub struct Function {
    /// In the letter case in which it was written.
    pub name: String,
    /// The `0.9` of `quantile(0.9)(x)`.
    pub parameters: Vec<Expr>,
    pub arguments: Vec<Expr>,
    pub window: Option<Box<Window>>,
    pub nulls: Option<NullsAction>,
    /// Written as an operator, and printed as one.
    pub operator: bool,
}
equal_by!(Function { name, parameters, arguments, window, nulls; operator });

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NullsAction {
    Respect,
    Ignore,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Lambda {
    pub parameters: Vec<String>,
    pub body: Expr,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub data_type: TypeExpr,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Asterisk {
    /// The `db.t` of `db.t.*`.
    pub qualifier: Vec<String>,
    pub matcher: Matcher,
    pub transformers: Vec<Transformer>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Matcher {
    #[default]
    All,
    /// `COLUMNS('regexp')`.
    Pattern(String),
    /// `COLUMNS(a, b)`: identifiers.
    List(Vec<Expr>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Transformer {
    Except {
        columns: Vec<String>,
        strict: bool,
    },
    ExceptPattern(String),
    /// Each expression's alias names the column that it replaces.
    Replace {
        replacements: Vec<Expr>,
        strict: bool,
    },
    /// A lambda, or a function without arguments: `APPLY sum`, `APPLY quantile(0.9)` (0.9 is a parameter).
    Apply(Expr),
}

/// What follows `OVER`, or `WINDOW name AS`. `OVER w` has only `base`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Window {
    pub base: Option<String>,
    pub partition_by: Vec<Expr>,
    pub order_by: Vec<OrderItem>,
    pub frame: Option<Frame>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    pub units: FrameUnits,
    pub start: FrameBound,
    pub end: FrameBound,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FrameUnits {
    Rows,
    Range,
    Groups,
}

#[derive(Debug, Clone, PartialEq)]
pub enum FrameBound {
    UnboundedPreceding,
    Preceding(Expr),
    CurrentRow,
    Following(Expr),
    UnboundedFollowing,
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, alias: None, parenthesized: false, span }
    }

    pub fn literal(literal: Literal) -> Self {
        Self::new(ExprKind::Literal(literal), Span::default())
    }

    pub fn string(text: impl Into<Vec<u8>>) -> Self {
        Self::literal(Literal::String(text.into()))
    }

    pub fn identifier(name: impl Into<String>) -> Self {
        Self::new(ExprKind::Identifier(vec![name.into()]), Span::default())
    }

    pub fn call(name: impl Into<String>, arguments: Vec<Expr>) -> Self {
        Function { name: name.into(), arguments, ..Function::default() }.into()
    }

    /// A call that prints as its operator, if it has one.
    pub fn operator(name: impl Into<String>, arguments: Vec<Expr>) -> Self {
        Function { name: name.into(), arguments, operator: true, ..Function::default() }.into()
    }

    pub fn asterisk() -> Self {
        Self::new(ExprKind::Asterisk(Box::default()), Span::default())
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = span;
        self
    }

    pub fn aliased(mut self, alias: impl Into<String>) -> Self {
        self.alias = Some(alias.into());
        self
    }

    pub fn as_literal(&self) -> Option<&Literal> {
        match &self.kind {
            ExprKind::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    /// The text of a string literal, if it is UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        match self.as_literal()? {
            Literal::String(bytes) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    pub fn as_function(&self) -> Option<&Function> {
        match &self.kind {
            ExprKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The arguments, if this is a call of `name`.
    pub fn arguments_of(&self, name: &str) -> Option<&[Expr]> {
        self.as_function().filter(|function| function.name == name).map(|function| &function.arguments[..])
    }

    /// An identifier's parts, joined by dots.
    pub fn as_name(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Identifier(parts) => Some(parts.join(".")),
            _ => None,
        }
    }

    /// The elements of a tuple, or else the expression itself: the columns of a key.
    pub fn tuple_elements(&self) -> &[Expr] {
        self.arguments_of("tuple").unwrap_or(std::slice::from_ref(self))
    }
}

impl From<Function> for Expr {
    fn from(function: Function) -> Self {
        Self::new(ExprKind::Function(Box::new(function)), Span::default())
    }
}
