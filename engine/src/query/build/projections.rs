//! Answers from a projection instead of its table, where that reads fewer granules.

use super::{Builder, Demand, is_volatile};
use crate::bail;
use crate::error::Result;
use crate::expr::{self, Expr};
use crate::query::operators::Stream;
use crate::query::steps::{AggregateCall, Definition, Scan, Step, substitute};
use crate::query::{ColumnKind, Projection};
use crate::sql::ast;
use crate::types::{DataType, Field};
use crate::{aggregates, functions};

/// A way to get what is wanted of a table out of one of its projections.
struct Candidate {
    scan: Scan,
    wanted: Vec<Expr>,
    conditions: Vec<Expr>,
}

/// The query whose rows a projection stores. One that aggregates stores its keys, then a state for each aggregate.
pub fn stored_query(declared: &ast::Select) -> ast::Select {
    let Some((keys, calls)) = keys_and_calls(declared) else { return declared.clone() };
    let states = calls.into_iter().map(|call| ast::Function { name: call.name + "State", ..call }.into());
    let group_by = (!keys.is_empty()).then(|| ast::GroupBy::Keys(keys.clone()));
    ast::Select { items: keys.into_iter().chain(states).collect(), group_by, ..declared.clone() }
}

impl Builder {
    /// Reads `wanted` from a projection that holds the table's rows in another order.
    pub(super) fn reordered_rows(&self, scan: &Scan, wanted: &[Expr], demand: &Demand) -> Result<Option<Stream>> {
        let candidate = |projection: Projection| {
            let stored = projection.table.columns().iter().enumerate();
            let stored = stored.filter(|(_, column)| !matches!(column.kind, ColumnKind::Virtual));
            let meanings = stored.filter_map(|(position, column)| {
                let original = scan.table.columns().iter().position(|original| original.name == column.name)?;
                Some((Expr::input(scan.first_column + original, column.data_type.clone()), position))
            });
            let meanings: Vec<_> = meanings.collect();
            keys_and_calls(&projection.query)
                .is_none()
                .then(|| restate(scan, &projection, &meanings, wanted, &demand.conditions))?
        };
        let candidates = usable_projections(scan).into_iter().filter_map(candidate).collect();
        let Some(best) = cheapest(scan, &demand.conditions, candidates, false) else {
            let is_forced = scan.environment.settings.force_optimize_projection && !scan.is_projection;
            let is_bare_count = demand.only_counts && demand.conditions.is_empty() && !scan.is_final;
            if is_forced
                && !is_bare_count
                && scan.table.granules_to_read(&[], &scan.environment).is_some_and(|all| all > 0)
            {
                bail!(ProjectionNotUsed, "No projection can answer this query, and force_optimize_projection is set");
            }
            return Ok(None);
        };
        self.read(best).map(Some)
    }

    /// Reads `keys`, then the states of each of `calls`, from a projection that has already aggregated them.
    pub(super) fn stored_states(
        &self,
        mut input: &Step,
        keys: &[Definition],
        calls: &[AggregateCall],
        conditions: &[Expr],
    ) -> Result<Option<Stream>> {
        let mut path = Vec::new();
        let scan = loop {
            path.push(input);
            input = match input {
                Step::Scan(scan) => break scan,
                Step::Define(inner, _) | Step::Filter(inner, _) => inner,
                _ => return Ok(None),
            };
        };
        let projections = usable_projections(scan);
        if projections.is_empty() {
            return Ok(None);
        }
        let mut keys: Vec<Expr> = keys.iter().map(|key| key.source.clone()).collect();
        let (mut calls, mut conditions) = (calls.to_vec(), conditions.to_vec());
        for step in path {
            match step {
                Step::Filter(_, condition) => drop(conditions.splice(0..0, condition.conjuncts())),
                Step::Define(_, definitions) => {
                    let arguments = calls.iter_mut().flat_map(|call| &mut call.arguments);
                    for expr in keys.iter_mut().chain(&mut conditions).chain(arguments) {
                        *expr = substitute(expr, definitions);
                        expr.check_size()?;
                    }
                }
                _ => {}
            }
        }
        let fields: Vec<_> =
            scan.table.columns().iter().map(|column| Field::new(&column.name, column.data_type.clone())).collect();
        let bind = |written: &ast::Expr| {
            Some(
                expr::bind(written, &fields, &scan.environment)
                    .ok()?
                    .renumber(&|position| scan.first_column + position),
            )
        };
        let candidate = |projection: Projection| {
            let (stored_keys, stored_calls) = keys_and_calls(&projection.query)?;
            let meanings: Vec<_> =
                stored_keys.iter().zip(0..).filter_map(|(key, position)| Some((bind(key)?, position))).collect();
            let mut candidate = restate(scan, &projection, &meanings, &keys, &conditions)?;
            for call in &calls {
                candidate.wanted.push(stored_calls.iter().zip(stored_keys.len()..).find_map(|(stored, position)| {
                    let data_type = &projection.table.columns().get(position)?.data_type;
                    let is_same = matches!(data_type, DataType::AggregateFunction(own) if call.function.accepts_states_of(&**own))
                        && stored.arguments.iter().map(bind).collect::<Option<Vec<_>>>()? == call.arguments;
                    is_same.then(|| Expr::input(position, data_type.clone()))
                })?);
            }
            Some(candidate)
        };
        let candidates = projections.into_iter().filter_map(candidate).collect();
        cheapest(scan, &conditions, candidates, true).map(|best| self.read(best)).transpose()
    }

    fn read(&self, Candidate { scan, wanted, conditions }: Candidate) -> Result<Stream> {
        // The projection's columns are numbered from 0, so they must not be taken for those of an outer query.
        let builder = Self { outer_values: Vec::new(), ..self.clone() };
        builder.build(&Step::Scan(scan), &wanted, Demand { conditions, ..Demand::default() })
    }
}

fn usable_projections(scan: &Scan) -> Vec<Projection> {
    let is_usable = scan.environment.settings.optimize_use_projections && !scan.is_final;
    if is_usable { scan.table.projections(&scan.environment) } else { Vec::new() }
}

/// `meanings` says what the column at each position of the projection holds.
fn restate(
    scan: &Scan,
    projection: &Projection,
    meanings: &[(Expr, usize)],
    wanted: &[Expr],
    conditions: &[Expr],
) -> Option<Candidate> {
    let conditions = Vec::from_iter(scan.prewhere.iter().flat_map(Expr::conjuncts).chain(conditions.iter().cloned()));
    let all = [wanted, &conditions].concat();
    if all.iter().any(is_volatile) {
        return None;
    }
    let mut is_complete = true;
    let mut find = |part: &Expr| {
        let found = meanings.iter().find(|meaning| meaning.0 == *part);
        is_complete &= found.is_some() || part.as_input().is_none();
        found.map(|(meaning, position)| Expr::input(*position, meaning.data_type().clone()))
    };
    let mut wanted: Vec<Expr> = all.iter().map(|expr| expr.replace(&mut find)).collect();
    let conditions = wanted.split_off(all.len() - conditions.len());
    let table = projection.table.clone();
    let scan = Scan {
        table,
        first_column: 0,
        prewhere: None,
        is_projection: true,
        environment: scan.environment.clone(),
        ..*scan
    };
    is_complete.then_some(Candidate { scan, wanted, conditions })
}

fn cheapest(scan: &Scan, conditions: &[Expr], candidates: Vec<Candidate>, wins_ties: bool) -> Option<Candidate> {
    let granules = |scan: &Scan, conditions: &[Expr]| {
        scan.table.granules_to_read(&scan.hints(conditions), &scan.environment).unwrap_or(0)
    };
    let costed = candidates.into_iter().map(|candidate| (granules(&candidate.scan, &candidate.conditions), candidate));
    let (cost, best) = costed.min_by_key(|costed| costed.0)?;
    let is_forced = scan.environment.settings.force_optimize_projection;
    (is_forced || cost < granules(scan, conditions) + u64::from(wins_ties)).then_some(best)
}

/// The keys and the distinct aggregate calls of a projection that aggregates, with its aliases written out.
fn keys_and_calls(declared: &ast::Select) -> Option<(Vec<ast::Expr>, Vec<ast::Function>)> {
    let without_aliases = |expr: &ast::Expr| {
        let mut plain = expr.clone();
        plain.rewrite(&mut |part| {
            let name = part.as_name().filter(|name| expr.alias.as_ref() != Some(name));
            if let Some(item) = declared.items.iter().find(|item| name.is_some() && item.alias == name) {
                *part = item.clone();
            }
            part.alias = None;
        });
        plain
    };
    let mut calls: Vec<ast::Function> = Vec::new();
    for item in declared.items.iter().map(without_aliases) {
        item.any(&mut |part| {
            let is_aggregate =
                |call: &&ast::Function| aggregates::is_aggregate(&call.name) && !functions::exists(&call.name);
            if let Some(mut call) = part.as_function().filter(is_aggregate).cloned() {
                call.arguments.retain(|argument| *argument != ast::Expr::asterisk());
                calls.extend((!calls.contains(&call)).then_some(call));
            }
            false
        });
    }
    match &declared.group_by {
        Some(ast::GroupBy::Keys(keys)) => {
            Some((keys.iter().flat_map(ast::Expr::tuple_elements).map(without_aliases).collect(), calls))
        }
        _ => (!calls.is_empty()).then_some((Vec::new(), calls)),
    }
}
