//! Skip indexes: a summary of every few granules, which can rule them out after the primary index has had its say.
//!
//! The entry points that only a table with an index reaches are never inlined, so that they can be downloaded later.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::atom::Points;
use super::condition::Condition;
use super::interval::Interval;
use super::{IndexStep, StepKind};
use crate::error::Result;
use crate::expr::Expr;
use crate::runtime::Environment;
use crate::sql::{ToSql, ast};
use crate::storage::part::extremes;
use crate::storage::{Columns, Key, Layout, Part, bind_repeatable};
use crate::types::{Block, GroupIndex};
use crate::{bail, error};

const OTHER_TYPES: &[&str] = &["bloom_filter", "ngrambf_v1", "tokenbf_v1", "sparse_grams", "text", "vector_similarity"];

#[derive(Debug, Clone)]
pub struct SkipIndex {
    pub name: String,
    pub type_name: String,
    pub key: Key,
    /// How many granules share one summary.
    pub granularity: usize,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    /// The least and greatest value of each element.
    MinMax,
    /// The distinct values, unless there are more than this many.
    Set(usize),
    /// Accepted, and never used.
    Other,
}

/// The skip indexes that a part was written with. Each is worked out when a query first needs it.
#[derive(Debug, Clone, Default)]
pub struct BuiltIndexes(Vec<(String, OnceCell<Rc<[Summary]>>)>);

#[derive(Debug)]
enum Summary {
    Ranges(Vec<Interval>),
    Values(Block),
    TooManyValues,
}

/// A filter, as one skip index understands it.
pub(super) struct SkipFilter<'a> {
    index: &'a SkipIndex,
    on_ranges: Condition,
    /// Over the elements of a set. It holds for every value with which the filter could.
    on_values: Option<Expr>,
}

impl SkipIndex {
    #[inline(never)]
    pub fn new(written: &ast::IndexDef, columns: &Columns) -> Result<Self> {
        let ast::IndexDef { name, index_type, granularity, .. } = written;
        let call = index_type.as_function();
        let type_name = call.map(|call| call.name.clone()).or(index_type.as_name()).unwrap_or_default();
        let type_name = type_name.to_ascii_lowercase();
        let arguments = call.map_or(&[][..], |call| &call.arguments);
        let kind = match (&*type_name, &Vec::from_iter(arguments.iter().map(ast::Expr::as_literal))[..]) {
            ("minmax", _) => Kind::MinMax,
            ("set", [Some(ast::Literal::UInt(0))]) => Kind::Set(usize::MAX),
            ("set", [Some(ast::Literal::UInt(most))]) => Kind::Set((*most).try_into().unwrap_or(usize::MAX)),
            ("set", _) => bail!(IncorrectQuery, "The index {name} needs the size of its sets, as in set(100)"),
            (other, _) if OTHER_TYPES.contains(&other) => Kind::Other,
            _ => return Err(error!(IncorrectQuery, "There is no index type named {type_name}").at(index_type.span)),
        };
        if *granularity == 0 {
            bail!(BadArguments, "The GRANULARITY of the index {name} must be at least 1");
        }
        let mut key = Key::default();
        for element in written.expr.tuple_elements() {
            let expr = bind_repeatable(element, columns.fields())?;
            if expr.inputs().is_empty() {
                return Err(error!(IncorrectQuery, "An index cannot hold a constant").at(element.span));
            }
            key.expressions.push(without_aliases(&expr, columns)?);
            key.names.push(ast::Expr { parenthesized: false, ..element.clone() }.to_sql());
        }
        let granularity = (*granularity).min(u32::MAX.into()) as usize;
        Ok(Self { name: name.clone(), type_name, key, granularity, kind })
    }

    fn summarize(&self, part: &Part, environment: &Environment) -> Result<Rc<[Summary]>> {
        let mut stored = part.layout.columns.complete(part.columns.clone(), part.rows, environment);
        let elements = self.key.expressions.iter().map(|element| stored.evaluate(element));
        let whole = Block::new(elements.collect::<Result<_>>()?, part.rows);
        let summary = |first: usize| {
            let block = whole.slice(part.granules.rows(first..first.saturating_add(self.granularity)));
            let Kind::Set(most) = self.kind else {
                let ranges = block.columns.iter().map(extremes).map(|(low, high)| Interval::closed(low, high));
                return Summary::Ranges(ranges.collect());
            };
            let distinct = GroupIndex::default().insert(&block.columns, block.rows).first_rows;
            if distinct.len() > most { Summary::TooManyValues } else { Summary::Values(block.take(&distinct)) }
        };
        Ok((0..part.granules.count()).step_by(self.granularity).map(summary).collect())
    }
}

impl BuiltIndexes {
    pub fn all_of(layout: &Layout) -> Self {
        Self(layout.skip_indexes.iter().map(|index| (index.name.clone(), OnceCell::new())).collect())
    }

    /// Those that `layout` still has, for a part whose columns may have changed.
    pub fn kept_in(&self, layout: &Layout) -> Self {
        let mut kept = Self::all_of(layout);
        kept.0.retain(|(name, _)| self.0.iter().any(|built| built.0 == *name));
        kept
    }

    pub fn set_built(&mut self, name: &str, is_built: bool) {
        self.0.retain(|built| built.0 != name);
        self.0.extend(is_built.then(|| (name.to_owned(), OnceCell::new())));
    }
}

/// The indexes that `filter` says something about, in the order in which ClickHouse applies them, and what keeps the
/// engine from telling which granules ClickHouse would read.
#[inline(never)]
pub(super) fn filters<'a>(
    layout: &'a Layout,
    filter: &[Expr],
    is_final: bool,
    environment: &Environment,
) -> (Vec<SkipFilter<'a>>, Option<String>) {
    let filter =
        Vec::from_iter(filter.iter().map(|expr| without_aliases(expr, &layout.columns).unwrap_or(expr.clone())));
    let (mut filters, mut gap) = (Vec::<SkipFilter>::new(), None);
    for index in &layout.skip_indexes {
        let on_ranges = Condition::on_ranges(&filter, &index.key, environment);
        let mut is_used = index.kind == Kind::MinMax && on_ranges.names_key();
        let mut on_values = None;
        if index.kind == Kind::Other {
            let inputs = index.key.inputs();
            if filter.iter().flat_map(Expr::inputs).any(|column| inputs.contains(&column)) {
                gap = Some(format!("the {} index {}", index.type_name, index.name));
            }
        } else if index.kind != Kind::MinMax {
            let known = filter.iter().filter_map(|expr| relaxed(expr, false, &index.key, &mut is_used, environment));
            on_values = Expr::all(known.collect(), environment).ok().flatten();
        }
        if is_used {
            let rank = |index: &SkipIndex| (index.kind != Kind::MinMax, std::cmp::Reverse(index.granularity));
            let place = filters.iter().take_while(|earlier| rank(earlier.index) <= rank(index)).count();
            filters.insert(place, SkipFilter { index, on_ranges, on_values });
        }
    }
    if is_final && !filters.is_empty() {
        // A skipped row may replace one that is read. ClickHouse skips it, and then adds granules back by their keys.
        return (Vec::new(), Some("a skip index under FINAL".to_owned()));
    } else if filters.len() > 1 && filters.iter().any(|filter| filter.on_ranges.has_or()) {
        gap = Some("OR across several skip indexes".to_owned());
    }
    (filters, gap)
}

impl SkipFilter<'_> {
    /// Those of `granules` that can hold a wanted row. A part that lacks the index keeps them all.
    #[inline(never)]
    pub(super) fn narrow(
        &self,
        part: &Part,
        granules: &[Range<usize>],
        environment: &Environment,
    ) -> Vec<Range<usize>> {
        let Some((_, built)) = part.skip_indexes.0.iter().find(|built| built.0 == self.index.name) else {
            return granules.to_vec();
        };
        let summaries = built.get_or_init(|| self.index.summarize(part, environment).unwrap_or_default());
        let mut kept = Vec::new();
        for granule in granules.iter().cloned().flatten() {
            if summaries.get(granule / self.index.granularity).is_none_or(|summary| self.can_match(summary)) {
                super::push_granule(&mut kept, granule);
            }
        }
        kept
    }

    pub(super) fn step(&self) -> IndexStep {
        let SkipIndex { name, type_name, granularity, key, .. } = self.index;
        let description = format!("{type_name} GRANULARITY {granularity}");
        IndexStep {
            skip_index: Some((name.clone(), description)),
            ..IndexStep::new(StepKind::Skip, &self.on_ranges, key)
        }
    }

    fn can_match(&self, summary: &Summary) -> bool {
        match (summary, &self.on_values) {
            (Summary::Ranges(ranges), _) => self.on_ranges.check(ranges, Points::MonotonicOnly).can_be_true,
            (Summary::Values(values), Some(condition)) => {
                condition.evaluate(values).map_or(true, |truths| truths.truth().iter().any(|&truth| truth != 0))
            }
            _ => true,
        }
    }
}

/// A condition on the elements of `key` that holds wherever `expr` does, or with `negated` wherever its opposite does.
fn relaxed(expr: &Expr, negated: bool, key: &Key, names_key: &mut bool, environment: &Environment) -> Option<Expr> {
    match expr.as_call().map(|call| (call.name, &call.arguments)) {
        Some(("not", operands)) => relaxed(&operands[0], !negated, key, names_key, environment),
        Some((name @ ("and" | "or"), operands)) => {
            let known = operands.iter().filter_map(|operand| relaxed(operand, negated, key, names_key, environment));
            let known = Vec::from_iter(known);
            if (name == "and") != negated {
                return Expr::all(known, environment).ok()?;
            }
            (known.len() == operands.len()).then(|| Expr::call("or", known, environment).ok())?
        }
        _ => {
            let on_key = key.restate(expr).filter(|on_key| !on_key.inputs().is_empty())?;
            *names_key = true;
            if negated { Expr::call("not", vec![on_key], environment).ok() } else { Some(on_key) }
        }
    }
}

/// `expr` with each ALIAS column written out.
fn without_aliases(expr: &Expr, columns: &Columns) -> Result<Expr> {
    let (mut expr, aliases) = (expr.clone(), columns.stored().len()..columns.fields().len());
    // An alias may name another. The bound ends a cycle.
    for _ in 0..aliases.len().saturating_mul(aliases.len()) {
        let Some(alias) = expr.inputs().into_iter().find(|column| aliases.contains(column)) else { break };
        let definition = columns.bind_default(alias, &Environment::default())?;
        expr = expr.replace(&mut |inner| definition.clone().filter(|_| inner.as_input() == Some(alias)));
        expr.check_size()?;
    }
    Ok(expr)
}
