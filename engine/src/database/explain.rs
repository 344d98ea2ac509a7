//! EXPLAIN: what the indexes leave of each table that a query reads.

use std::rc::Rc;

use super::read::Reader;
use super::show::rows_of;
use super::{Event, Read};
use crate::error::{Error, Result};
use crate::runtime::Environment;
use crate::sql::ast::{self, ExplainKind};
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
    Ok(events.into_iter().filter_map(|event| if let Event::Read(read) = event { Some(read) } else { None }).collect())
}

fn estimate(reads: &[Read]) -> (Schema, Vec<Block>) {
    let is_bare_count = |read: &Read| {
        read.skips_matching_granules && read.granules_read() == 0 && read.steps.iter().all(|step| step.keys.is_empty())
    };
    let mut tables = std::collections::BTreeMap::<_, [u64; 3]>::new();
    for read in reads.iter().filter(|read| !read.parts.is_empty() && !is_bare_count(read)) {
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
    for step in &read.steps {
        let survivors = read
            .parts
            .iter()
            .filter(|(_, selection)| selection.skipped_by.is_none_or(|skipped_by| skipped_by > step.kind));
        let granules = survivors.clone().map(|(part, selection)| match step.kind {
            StepKind::PrimaryKey => selection.granules.iter().map(|granules| granules.len()).sum(),
            _ => part.granules.count(),
        });
        let after = (survivors.count(), granules.sum());
        lines.push(format!(
            "    {}",
            if step.kind == StepKind::MinMax { "Min-Max".to_owned() } else { format!("{:?}", step.kind) }
        ));
        lines.extend((!step.keys.is_empty()).then(|| "      Keys:".to_owned()));
        lines.extend(step.keys.iter().map(|key| format!("        {key}")));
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
