//! Types as they are written. Nothing here knows which types exist.

use super::{Expr, Literal};
use crate::error::Span;

#[derive(Debug, Clone, Default)]
pub struct TypeExpr {
    /// As written. A name of several words, such as `DOUBLE PRECISION` or `INT UNSIGNED`, is in capitals.
    pub name: String,
    pub arguments: Vec<TypeArgument>,
    pub span: Span,
}
equal_by!(TypeExpr { name, arguments; span });

#[derive(Debug, Clone, PartialEq)]
pub enum TypeArgument {
    Type(TypeExpr),
    /// An element of a named `Tuple` or of `Nested`.
    Named(String, TypeExpr),
    /// A precision, a time zone, a state's version, or an enum member without a number.
    Literal(Literal),
    /// `'name' = 1`.
    EnumMember(Vec<u8>, i64),
    /// The function of an `AggregateFunction` or `SimpleAggregateFunction`: `sum`, `quantiles(0.5, 0.9)`.
    Aggregate {
        name: String,
        parameters: Vec<Expr>,
    },
}

impl TypeExpr {
    pub fn new(name: impl Into<String>, arguments: Vec<TypeArgument>) -> Self {
        Self { name: name.into(), arguments, span: Span::default() }
    }
}
