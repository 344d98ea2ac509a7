//! The tables and table functions that need no database.

mod numbers;
mod random;
mod values;

use std::rc::Rc;

use super::{MemoryTable, Table};
use crate::error::{Error, Result};
use crate::expr::{Expr, resolve_type};
use crate::runtime::Environment;
use crate::sql;
use crate::types::{Block, Column, DataType, Field, Schema};

/// Makes a table from the arguments of a call.
pub type TableFunction = fn(&[Expr], &Environment) -> Result<Rc<dyn Table>>;

pub const TABLE_FUNCTIONS: &[(&str, TableFunction)] = &[
    ("numbers", numbers::numbers),
    ("numbers_mt", numbers::numbers),
    ("zeros", numbers::zeros),
    ("zeros_mt", numbers::zeros),
    ("generate_series", numbers::generate_series),
    ("generateSeries", numbers::generate_series),
    ("generateRandom", random::generate_random),
    ("values", values::values),
    ("null", values::null),
];

/// The beginnings of the names of ClickHouse's other table functions.
const LACKING: &str = "arrowstream azureBlob bigquery cluster cosn deltaLake dictionary elasticsearch eval executable \
    file format fuzz gcs hdfs hudi iceberg input jdbc loop merge mongodb mysql obfuscate odbc oss paimon postgresql \
    primes prometheus redis remote s3 sqlite timeSeries url viewExplain viewIfPermitted ytsaurus";

pub fn function(name: &str) -> Option<TableFunction> {
    let is_named = |known: &str| known == name || known == "values" && name.eq_ignore_ascii_case(known);
    TABLE_FUNCTIONS.iter().find(|function| is_named(function.0)).map(|function| function.1)
}

pub fn is_known_to_clickhouse(name: &str) -> bool {
    LACKING.split(' ').any(|start| name.starts_with(start))
}

pub fn system_table(name: &str) -> Option<Rc<dyn Table>> {
    match name {
        "one" => Some(one()),
        "numbers" | "numbers_mt" | "zeros" | "zeros_mt" => function(name)?(&[], &Environment::default()).ok(),
        _ => None,
    }
}

/// What a query without `FROM` reads.
pub fn one() -> Rc<dyn Table> {
    let row = Block::new(vec![Column::from(vec![0_u8])], 1);
    Rc::new(MemoryTable::new(vec![Field::new("dummy", DataType::UInt8)], vec![row]))
}

/// The columns that a string such as `'a UInt8, b String'` lists.
fn structure(argument: &Expr, environment: &Environment) -> Result<Schema> {
    let Some(text) = argument.as_constant().and_then(|value| value.as_bytes()) else {
        crate::bail!(BadArguments, "The structure of a table function is a string such as 'a UInt8, b String'");
    };
    structure_of(&String::from_utf8_lossy(text), environment)
}

pub fn structure_of(text: &str, environment: &Environment) -> Result<Schema> {
    let field = |column: sql::ast::ColumnDef| {
        let written = column.data_type.ok_or_else(|| crate::error!(SyntaxError, "{} needs a type", column.name))?;
        Ok(Field::new(column.name, resolve_type(&written, environment)?))
    };
    let columns = sql::parse_structure(text);
    columns.and_then(|columns| columns.into_iter().map(field).collect()).map_err(Error::without_span)
}

pub fn report_read(environment: &Environment, block: &Block) {
    environment.work.report(|progress| {
        progress.rows_read += block.rows as u64;
        progress.bytes_read += block.memory_bytes();
    });
}
