//! The arithmetic behind one row of a passage.

use super::{PAGE_ROWS, Window};
use crate::aggregates::{explain_merge, is_aggregate};
use crate::error::Result;
use crate::inspect::lineage::{Link, ascending};
use crate::inspect::merge_steps::{Explanation, Run, Working};
use crate::inspect::rows::{self, CellKind, Pen};
use crate::inspect::words::{count, number, shorten};
use crate::sql::ToSql;
use crate::sql::ast::{self, JoinStep, Select, TableSource};
use crate::storage::{Combined, Fate, Layout, Purpose};
use crate::types::{Block, DataType, Field};

const MOST_TERMS: usize = 6;
/// Merging states again, only to show the sums, is worth it for so many.
const MOST_STATES: usize = 10_000;

/// What a rule did with the key of the row in focus, or else with the first key that it changed. Also gives its rows.
pub fn of_key(
    pen: Pen,
    layout: &Layout,
    (input, combined): (&Block, &Combined),
    purpose: Purpose,
    window: Window,
) -> Result<Option<(Vec<u32>, Explanation)>> {
    let runs = &combined.runs;
    let start = combined.kept.get(window.first as usize).filter(|_| window.first > 0);
    let from = start.and_then(|row| runs.iter().position(|run| run.contains(row))).unwrap_or(0);
    let focused = window.focus.and_then(|row| runs.iter().find(|run| run.contains(&row)));
    let near = || runs.iter().skip(from).take(if input.rows > 100 { PAGE_ROWS as usize } else { usize::MAX });
    let eventful = || near().find(|run| run.len() > 1 || (input.rows <= 100 && !combined.kept.contains(&run[0])));
    let Some(members) = focused.or_else(eventful) else { return Ok(None) };
    let (input, fields) = (input.take(members), layout.columns.stored());
    let (fates, mut folded) = layout.rule.explain(fields, &input, purpose)?;
    if fates.contains(&Fate::AllZero) {
        folded = layout.rule.explain(fields, &input, Purpose::Final)?.1;
    }
    let first_part = format!("row {}", number(u64::from(members[0]) + 1));
    let run = Run { layout, pen, input: &input, fates: &fates, folded: &folded, first_part: &first_part };
    let mut explanation = run.explain()?;
    if purpose == Purpose::Final {
        // The words of a merge speak of rows that are written or gone for good.
        let (rows, shown) = (count(members.len(), "row"), number(folded.rows as u64));
        explanation.headline = format!("Of {rows} with {}, FINAL makes {shown}.", run.key()?);
        explanation.note.clear();
    }
    Ok(Some((members.to_vec(), explanation)))
}

/// The rows of a query's input, to be drawn from.
pub struct Input<'a> {
    pub fields: &'a [Field],
    pub rows: u32,
    pub take: &'a dyn Fn(&[u32]) -> Result<Block>,
}

/// How each aggregate of a SELECT came out for the group of the row in focus, or else for the first group on the page
/// that has several rows. Also gives its rows.
pub fn of_group(
    pen: Pen,
    select: &Select,
    input: &Input,
    (fields, output): (&[Field], &[Block]),
    link: &Link,
    window: Window,
) -> Result<(Vec<u32>, Vec<Working>)> {
    let focused = window.focus.and_then(|row| link.forward(&[row]).first().copied());
    let mut page = window.first..link.outputs().min(window.first.saturating_add(PAGE_ROWS));
    let first = page.clone().next();
    let Some(group) = focused.or_else(|| page.find(|&group| link.sources_of(group).len() > 1)).or(first) else {
        return Ok(Default::default());
    };
    let sources = link.sources_of(group);
    let members = ascending(sources.iter().copied().filter(|&row| row < input.rows).collect());
    // Only over a bare table is a name sure to mean the column, and each row sure to count once.
    let is_direct = select
        .from
        .as_ref()
        .is_some_and(|from| from.joins.is_empty() && matches!(from.first.source, TableSource::Table(_)));
    if !is_direct || select.items.len() != fields.len() || members.len() != sources.len() || members.is_empty() {
        return Ok((members, Vec::new()));
    }
    let result = rows::window(output.iter(), group as usize..group as usize + 1);
    let shown = (input.take)(&members[..if members.len() > MOST_TERMS { MOST_TERMS / 2 } else { members.len() }])?;
    let mut workings = Vec::new();
    for ((item, field), column) in select.items.iter().zip(fields).zip(&result.columns) {
        let Some(call) = item.as_function().filter(|call| call.window.is_none() && is_aggregate(&call.name)) else {
            continue;
        };
        let name = call.arguments.first().filter(|_| call.arguments.len() == 1).and_then(ast::Expr::as_name);
        let is_shadowed =
            select.items.iter().any(|other| !std::ptr::eq(other, item) && other.alias.is_some() && other.alias == name);
        let argument = input.fields.iter().position(|field| Some(&field.name) == name.as_ref() && !is_shadowed);
        let cell = pen.cell(&field.data_type, column, 0)?;
        let result =
            if let CellKind::State { chips, .. } = cell.kind { chips.join(", ") } else { shorten(&cell.text, 60) };
        let mut subject = if item.alias.is_some() { field.name.clone() } else { call.name.clone() };
        let terms = match argument.map(|position| (position, &input.fields[position].data_type)) {
            Some((position, DataType::AggregateFunction(function)))
                if call.name.contains("Merge") && members.len() <= MOST_STATES =>
            {
                let lines = explain_merge(&**function, &*(input.take)(&members)?.columns[position].states())?;
                let is_finished = matches!(&lines[..], [only] if only.result == result);
                workings.extend(lines.into_iter().map(|line| {
                    let label = if is_finished { "" } else { &line.label };
                    let calculation = format!("{label} {} {}", line.inputs, line.sign).trim_start().to_owned();
                    Working { subject: std::mem::take(&mut subject), calculation, result: line.result }
                }));
                workings.extend((!is_finished).then(|| Working { subject, calculation: "which gives".into(), result }));
                continue;
            }
            Some((position, data_type)) if !matches!(data_type, DataType::AggregateFunction(_)) => {
                let terms = (0..shown.rows).map(|row| pen.literal(data_type, &shown.columns[position], row));
                let more = (members.len() > shown.rows).then(|| Ok("…".to_owned()));
                terms.chain(more).collect::<Result<Vec<_>>>()?.join(", ")
            }
            _ => count(members.len(), "row"),
        };
        workings.push(Working { subject, calculation: format!("{}({terms}) →", call.name), result });
    }
    Ok((members, workings))
}

/// Whether a SELECT names a column anywhere.
pub fn mentions(select: &Select, column: &str) -> bool {
    let mut is_column = |expr: &ast::Expr| match &expr.kind {
        ast::ExprKind::Identifier(parts) => parts.last().is_some_and(|name| name == column),
        _ => false,
    };
    select.expressions().iter().any(|expr| expr.any(&mut is_column))
}

/// The clauses of a SELECT that can leave rows out, after `prefix`. Empty if it has none.
pub fn dropping_clauses(select: &Select, prefix: &str) -> String {
    let mut clauses: Vec<String> = Vec::new();
    if let Some(from) = &select.from {
        clauses.extend(matches!(from.first.source, TableSource::Subquery(_)).then(|| "its subquery".into()));
        clauses.extend(from.first.is_final.then(|| "FINAL".into()));
        clauses.extend(from.joins.iter().filter_map(|join| match join {
            JoinStep::Array(join) => (!join.left).then(|| "ARRAY JOIN of an empty array".into()),
            JoinStep::Table(join) => {
                (join.kind != ast::JoinKind::Left || join.strictness.is_some()).then(|| "its JOIN".into())
            }
        }));
    }
    let conditions = [
        ("PREWHERE", &select.prewhere),
        ("WHERE", &select.filter),
        ("HAVING", &select.having),
        ("QUALIFY", &select.qualify),
    ];
    for (word, condition) in conditions {
        clauses.extend(condition.iter().map(|condition| format!("{word} {}", shorten(&condition.to_sql(), 80))));
    }
    clauses.extend((select.limit.is_some() || select.limit_by.is_some()).then(|| "LIMIT".into()));
    if clauses.is_empty() { String::new() } else { format!("{prefix}{}", clauses.join(", or ")) }
}
