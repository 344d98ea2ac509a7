//! EXPLAIN: what the indexes leave of each table that a query reads.

use std::rc::Rc;

use super::read::Reader;
use super::show::rows_of;
use super::{Event, Read};
use crate::error::{Error, Result};
use crate::runtime::Environment;
use crate::sql::ast::{self, ExplainKind, Visitor};
use crate::storage::StepKind;
use crate::types::{Block, DataType, Schema, Value};
use crate::{expr, query};

pub async fn explain(
    explain: &ast::Explain,
    reader: Rc<Reader>,
    environment: &Environment,
) -> Result<(Schema, Vec<Block>)> {
    let shows_indexes = explain
        .options
        .iter()
        .any(|option| option.name == "indexes" && expr::setting_text(option).is_ok_and(|value| value != "0"));
    match explain.kind {
        ExplainKind::Estimate => Ok(estimate(&reads_of(&explain.query, &reader, environment).await?)),
        ExplainKind::Plan if shows_indexes => {
            let lines = reads_of(&explain.query, &reader, environment)
                .await?
                .iter()
                .flat_map(index_lines)
                .map(|line| vec![Value::text(line)])
                .collect();
            Ok(rows_of(&[("explain", DataType::String)], lines))
        }
        _ => Err(Error::unsupported("EXPLAIN other than EXPLAIN ESTIMATE and EXPLAIN indexes = 1")),
    }
}

/// Subqueries run while the query is planned; the query itself then runs on no rows.
async fn reads_of(query: &ast::Query, reader: &Reader, environment: &Environment) -> Result<Vec<Read>> {
    let dry = Rc::new(Reader::new(reader.database.clone(), Default::default()));
    let mut plan = query::plan(query, dry.clone(), environment).await?;
    dry.is_dry.set(true);
    while plan.next().await?.is_some() {}
    let events = dry.events.take();
    reader.events.borrow_mut().extend(events.iter().cloned());
    let reads = events.into_iter().filter_map(|event| if let Event::Read(read) = event { Some(read) } else { None });
    let reads = Vec::from_iter(reads);
    match reads.iter().find_map(|read| read.unused_index.clone().or_else(|| index_for_first_rows(query, read))) {
        Some(index) => Err(Error::unsupported(format_args!("EXPLAIN of a query that could use {index}"))),
        _ => Ok(reads),
    }
}

/// For `ORDER BY x LIMIT n`, ClickHouse reads only the granules that a minmax index on `x` ranks first.
fn index_for_first_rows(query: &ast::Query, read: &Read) -> Option<String> {
    struct FirstKeys(Vec<String>);
    impl Visitor<'_> for FirstKeys {
        fn select(&mut self, select: &ast::Select) {
            let is_of_rows = select.limit.is_some() && select.filter.is_none() && select.group_by.is_none();
            self.0.extend(select.order_by.first().filter(|_| is_of_rows).and_then(|key| key.expr.as_name()));
            self.walk_select(select);
        }
    }
    let mut keys = FirstKeys(Vec::new());
    keys.query(query);
    let mut indexes = read.parts.first()?.0.layout.skip_indexes.iter().filter(|index| index.type_name == "minmax");
    let index = indexes.find(|index| matches!(&index.key.names[..], [only] if keys.0.contains(only)))?;
    Some(format!("the index {} to find the first rows", index.name))
}

fn estimate(reads: &[Read]) -> (Schema, Vec<Block>) {
    let is_only_counted = |read: &Read| {
        read.granules_read() == 0 && read.parts.iter().any(|(_, selection)| !selection.granules.is_empty())
    };
    let mut tables = std::collections::BTreeMap::<_, [u64; 3]>::new();
    for read in reads.iter().filter(|read| !read.parts.is_empty() && !is_only_counted(read)) {
        let counts = [read.parts_read() as u64, read.rows_read(), read.granules_read() as u64];
        tables.entry(&read.table).or_default().iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
    let rows = tables.into_iter().map(|(id, counts)| {
        [&*id.database, &*id.name].map(Value::text).into_iter().chain(counts.map(Value::UInt)).collect()
    });
    let (text, number) = (DataType::String, DataType::UInt64);
    rows_of(
        &[
            ("database", text.clone()),
            ("table", text),
            ("parts", number.clone()),
            ("rows", number.clone()),
            ("marks", number),
        ],
        rows.collect(),
    )
}

fn index_lines(read: &Read) -> Vec<String> {
    let source = read.projection.clone().unwrap_or_else(|| read.table.to_string());
    let mut lines = vec![
        format!("ReadFromMergeTree ({source})"),
        format!("  Parts: {} | Granules: {}", read.parts_read(), read.granules_read()),
        "  Indexes:".to_owned(),
    ];
    let mut before = (read.parts.len(), read.parts.iter().map(|(part, _)| part.granules.count()).sum::<usize>());
    let mut skip_indexes = 0;
    for step in &read.steps {
        skip_indexes += usize::from(step.kind == StepKind::Skip);
        let granules = read.parts.iter().map(|(part, selection)| match step.kind {
            StepKind::PrimaryKey | StepKind::Skip => selection.granules_left.get(skip_indexes).copied().unwrap_or(0),
            kind if selection.skipped_by.is_some_and(|skipped_by| skipped_by <= kind) => 0,
            _ => part.granules.count(),
        });
        let after = (granules.clone().filter(|&granules| granules > 0).count(), granules.sum());
        lines.push(format!(
            "    {}",
            if step.kind == StepKind::MinMax { "Min-Max".to_owned() } else { format!("{:?}", step.kind) }
        ));
        if let Some((name, description)) = &step.skip_index {
            lines.extend([format!("      Name: {name}"), format!("      Description: {description}")]);
        } else if !step.keys.is_empty() {
            lines.push("      Keys:".to_owned());
            lines.extend(step.keys.iter().map(|key| format!("        {key}")));
        }
        lines.push(format!("      Condition: {}", step.condition));
        lines.push(format!("      Parts: {}/{}", after.0, before.0));
        lines.push(format!("      Granules: {}/{}", after.1, before.1));
        if step.kind == StepKind::PrimaryKey && !step.keys.is_empty() {
            lines.push(format!(
                "      Search Algorithm: {} search",
                if step.is_one_range { "binary" } else { "generic exclusion" }
            ));
        }
        before = after;
    }
    lines.push(format!(
        "    Ranges: {}",
        read.parts.iter().map(|(_, selection)| selection.granules.len()).sum::<usize>()
    ));
    lines
}
