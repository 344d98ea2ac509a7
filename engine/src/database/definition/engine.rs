//! Checks a table's engine and the clauses after it, and fills in what was left out.

use std::rc::Rc;

use super::{Engine, Occasion};
use crate::database::merges::ttl;
use crate::error::{At, Error, Result};
use crate::runtime::Environment;
use crate::sql::ast::{self, Expr, Literal};
use crate::storage::{Columns, Key, Layout, Rule, SkipIndex, TableSettings};
use crate::types::DataType;
use crate::{bail, error, expr};

/// The beginnings of the names of ClickHouse's other engines, which reach outside the server or wrap other tables.
const ELSEWHERE: &[&str] = &[
    "Alias",
    "ArrowStream",
    "Azure",
    "BigQuery",
    "Buffer",
    "COSN",
    "DeltaLake",
    "Dictionary",
    "Distributed",
    "Elasticsearch",
    "EmbeddedRocksDB",
    "Executable",
    "File",
    "GCS",
    "GenerateRandom",
    "GraphiteMergeTree",
    "HDFS",
    "Hudi",
    "Iceberg",
    "JDBC",
    "Kafka",
    "KeeperMap",
    "Loop",
    "MaterializedPostgreSQL",
    "MongoDB",
    "MySQL",
    "NATS",
    "ODBC",
    "OSS",
    "Paimon",
    "PostgreSQL",
    "RabbitMQ",
    "Redis",
    "Remote",
    "S3",
    "SQLite",
    "TimeSeries",
    "URL",
    "YTsaurus",
];

pub fn single_node_twin(engine: &str) -> Option<&str> {
    engine.strip_prefix("Replicated").or(engine.strip_prefix("Shared"))
}

pub fn bind(
    sql: &mut ast::Create,
    columns: &Rc<Columns>,
    occasion: Occasion,
    environment: &Environment,
) -> Result<Engine> {
    let name = if sql.temporary { "Memory" } else { &environment.settings.default_table_engine };
    if name == "None" && sql.storage.engine.is_none() {
        bail!(EngineRequired, "The table needs an ENGINE, since default_table_engine is None");
    }
    let default = ast::Engine { name: name.to_owned(), ..Default::default() };
    let mut engine = sql.storage.engine.get_or_insert(default).clone();
    if let Some(twin) = single_node_twin(&engine.name) {
        engine.name = twin.to_owned();
        // The path in Keeper and the replica's name.
        engine.arguments.retain(|argument| argument.as_str().is_none());
    }
    if Rule::ENGINES.contains(&engine.name.as_str()) {
        return merge_tree(sql, &engine, columns, occasion, environment)
            .map(|layout| Engine::MergeTree(Rc::new(layout)));
    }
    let bound = without_parts(&engine, columns, environment).at(engine.span)?;
    let others = ast::Storage { engine: None, settings: Vec::new(), ..sql.storage.clone() };
    if !others.is_empty()
        || !sql.indexes.is_empty()
        || !sql.projections.is_empty()
        || sql.columns.iter().any(|column| column.ttl.is_some())
    {
        let error = error!(
            BadArguments,
            "The engine {} takes no keys, TTL, indexes or projections: only the MergeTree family does", engine.name
        );
        return Err(error.at(sql.storage.span));
    }
    for setting in sql
        .storage
        .settings
        .iter()
        .filter(|setting| !matches!(setting.name.as_str(), "persistent" | "compress" | "disk"))
    {
        if setting.name.ends_with("_to_keep") || setting.name.starts_with("join_") {
            return Err(Error::unsupported(format_args!("the table setting {}", setting.name)).at(setting.span));
        }
        expr::with_settings(environment, std::slice::from_ref(setting))?;
    }
    Ok(bound)
}

fn merge_tree(
    sql: &mut ast::Create,
    engine: &ast::Engine,
    columns: &Rc<Columns>,
    occasion: Occasion,
    environment: &Environment,
) -> Result<Layout> {
    let is_reserved =
        |column: &&ast::ColumnDef| matches!(&*column.name, "_row_exists" | "_block_number" | "_block_offset");
    if let Some(column) = sql.columns.iter().find(is_reserved) {
        return Err(error!(IllegalColumn, "The name {} is kept for a hidden column", column.name).at(column.span));
    }
    let storage = &mut sql.storage;
    let mut settings = TableSettings::default();
    for setting in std::mem::take(&mut storage.settings) {
        if settings.set(&setting.name, &expr::setting_text(&setting)?).at(setting.span)? {
            storage.settings.push(setting);
        } else {
            // A query setting may stand among the table's.
            expr::with_settings(environment, &[setting])?;
        }
    }
    // The last two are not a server's defaults, but they are what this table does: no statistics, and LZ4.
    let always_shown = [
        ("index_granularity", Expr::literal(Literal::UInt(settings.index_granularity))),
        ("auto_statistics_types", Expr::string("")),
        ("default_compression_codec", Expr::string("LZ4")),
    ];
    for (name, value) in always_shown {
        if !storage.settings.iter().any(|setting| setting.name == name) {
            storage.settings.push(ast::Setting { name: name.to_owned(), value, span: Default::default() });
        }
    }
    settings.allow_dimensions_outside_sorting_key |= occasion == Occasion::Alter;
    let order_by =
        storage.order_by.take().or_else(|| storage.primary_key.clone()).filter(|key| !key.tuple_elements().is_empty());
    storage.order_by = Some(order_by.unwrap_or_else(|| Expr::call("tuple", Vec::new())));
    let mut layout = Layout::new(columns.clone(), engine, storage, settings)?;
    if let Some(sample) = &storage.sample_by {
        let key = Key::bind(std::slice::from_ref(sample), columns.stored(), &layout.settings)?;
        if !layout.primary_key.expressions.contains(&key.expressions[0]) {
            return Err(error!(BadArguments, "SAMPLE BY {key} must be part of the primary key").at(sample.span));
        }
        let is_unsigned =
            |of: &DataType| of.is_integer() && of.primitive().is_some_and(|of| !of.is_signed() && of.is_narrow());
        if !is_unsigned(key.expressions[0].data_type()) {
            return Err(error!(IllegalTypeOfColumnForFilter, "SAMPLE BY needs an unsigned integer").at(sample.span));
        }
    }
    for index in &sql.indexes {
        if layout.skip_indexes.iter().any(|other| other.name == index.name) {
            bail!(IllegalColumn, "There is already an index named {}", index.name);
        }
        layout.skip_indexes.push(SkipIndex::new(index, columns)?);
    }
    ttl::check(sql, &layout, environment)?;
    Ok(layout)
}

fn without_parts(engine: &ast::Engine, columns: &Columns, environment: &Environment) -> Result<Engine> {
    let name = engine.name.as_str();
    Ok(match (name, &engine.arguments[..]) {
        ("Null", []) => Engine::Null,
        ("Memory", []) => Engine::Memory,
        ("Log" | "TinyLog" | "StripeLog", []) => Engine::Log,
        ("Set", []) => Engine::Distinct((0..columns.stored().len()).collect()),
        ("Join", [strictness, _, keys @ ..]) if !keys.is_empty() => {
            let position = |key: &Expr| {
                let position = key.as_name().and_then(|name| columns.position(&name));
                position
                    .ok_or_else(|| error!(NoSuchColumnInTable, "A join key must be a column of the table").at(key.span))
            };
            let keys = keys.iter().map(position).collect::<Result<_>>()?;
            if strictness.as_name().is_some_and(|word| word.eq_ignore_ascii_case("ALL")) {
                Engine::Log
            } else {
                Engine::Distinct(keys)
            }
        }
        ("Merge", [database, pattern]) => Engine::Merge {
            database: name_argument(database, environment)?,
            pattern: name_argument(pattern, environment)?,
        },
        ("Null" | "Memory" | "Log" | "TinyLog" | "StripeLog" | "Set" | "Join" | "Merge", arguments) => {
            bail!(NumberOfArgumentsDoesntMatch, "The engine {name} does not take {} arguments", arguments.len())
        }
        _ => {
            refuse_if_elsewhere(engine)?;
            bail!(UnknownStorage, "There is no table engine named {name}")
        }
    })
}

pub fn refuse_if_elsewhere(engine: &ast::Engine) -> Result<()> {
    match ELSEWHERE.iter().any(|start| engine.name.starts_with(start)) {
        true => Err(Error::unsupported(format_args!("the table engine {}", engine.name)).at(engine.span)),
        false => Ok(()),
    }
}

/// An argument that names something: a bare word, or an expression that gives a string.
pub fn name_argument(argument: &Expr, environment: &Environment) -> Result<String> {
    if let Some(name) = argument.as_name() {
        return Ok(name);
    }
    match expr::evaluate_constant(argument, environment)?.1.as_bytes() {
        Some(bytes) => Ok(String::from_utf8_lossy(bytes).into_owned()),
        None => Err(error!(BadArguments, "Expected a name or a string").at(argument.span)),
    }
}
