//! SQL text to a syntax tree with spans, and back.

pub mod ast;

use crate::error::{Error, Result, Span};
use ast::{Expr, Query, Statement, TypeExpr};

/// Parses one statement, which may end in a semicolon.
pub fn parse_statement(_text: &str) -> Result<Statement> {
    Err(Error::unsupported("parsing"))
}

pub fn parse_query(_text: &str) -> Result<Query> {
    Err(Error::unsupported("parsing"))
}

pub fn parse_expression(_text: &str) -> Result<Expr> {
    Err(Error::unsupported("parsing"))
}

pub fn parse_type(_text: &str) -> Result<TypeExpr> {
    Err(Error::unsupported("parsing"))
}

/// Parses `a UInt8, b String`, as table functions take it.
pub fn parse_structure(_text: &str) -> Result<Vec<ast::ColumnDef>> {
    Err(Error::unsupported("parsing"))
}

/// The statements of a script, without their semicolons or the comments between them.
pub fn split_script(_script: &str) -> Vec<Span> {
    Vec::new()
}

/// Where a semicolon would turn a statement that fails to parse into two.
pub fn find_missing_semicolon(_text: &str) -> Option<usize> {
    None
}

/// The name of the column that an expression makes, such as `plus(b, 1)`, or its alias.
pub fn column_name(_expr: &Expr) -> String {
    String::new()
}

/// Prints a node as ClickHouse does.
pub trait ToSql {
    fn to_sql(&self) -> String {
        String::new()
    }

    fn to_multiline_sql(&self) -> String {
        String::new()
    }
}

impl ToSql for Expr {}
impl ToSql for [Expr] {}
impl ToSql for Query {}
impl ToSql for TypeExpr {}
impl ToSql for ast::TableName {}
impl ToSql for ast::Create {}
impl ToSql for ast::Storage {}
impl ToSql for ast::AlterCommand {}

/// A name, in backquotes if it needs them.
pub fn quote_identifier(name: &str) -> String {
    name.to_owned()
}

pub fn quote_string(_text: impl AsRef<[u8]>) -> String {
    String::new()
}
