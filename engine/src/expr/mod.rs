//! Typed expressions, bound to the columns of a block.

mod node;

pub use node::{Call, Expr, ExprKind, Set};

use crate::error::{Error, Result};
use crate::runtime::Environment;
use crate::sql::ast;
use crate::types::{DataType, Field, Value};

/// Binds an expression without tables or aggregates, such as a key, a default or a TTL. Input `i` is `columns[i]`.
pub fn bind(_expr: &ast::Expr, _columns: &[Field], _environment: &Environment) -> Result<Expr> {
    Err(Error::unsupported("expressions"))
}

pub fn evaluate_constant(_expr: &ast::Expr, _environment: &Environment) -> Result<(DataType, Value)> {
    Err(Error::unsupported("expressions"))
}

/// `Nested(a T, b U)` gives `Array(Tuple(a T, b U))`.
pub fn resolve_type(_written: &ast::TypeExpr, _environment: &Environment) -> Result<DataType> {
    Err(Error::unsupported("types"))
}
