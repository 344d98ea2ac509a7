//! SQL text to a syntax tree with spans, and back.
//!
//! Nothing here knows which tables, functions or types exist. A mistake is code 62; valid ClickHouse that the tree
//! cannot hold is code 48.

pub mod ast;
mod literal;
mod parser;
mod print;
pub mod scan;
mod script;
mod tokens;

use mergescope_types::{bail, error, types};

pub use parser::{MAX_DEPTH, parse_expression, parse_query, parse_structure, parse_type};
pub use print::{ToSql, column_name, column_name_with, quote_identifier, quote_string};
pub use script::{find_missing_semicolon, parse_statement, split_script};
pub use tokens::MAX_STATEMENT_BYTES;
