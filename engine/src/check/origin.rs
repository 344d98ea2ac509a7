//! Where a query's columns come from, and what that says of how their values combine.

use crate::aggregates::is_aggregate;
use crate::database::{Database, Engine, TableId};
use crate::sql::ast::{Expr, ExprKind, Function, Query, Select, TableExpr, TableSource, Visitor, WithItem};
use crate::sql::column_name;
use crate::types::Field;

/// A column's expression, with aliases and the columns of subqueries and plain views written out.
#[derive(Debug, Clone)]
pub struct Origin(pub Expr);

/// What the values that a column gives for two blocks have to do with its value for both.
#[derive(Debug, Clone, PartialEq)]
pub enum Measure {
    Constant,
    /// No aggregate: a key of the GROUP BY, if there is one.
    Plain,
    /// A sum or a count, or a sum of those.
    Additive,
    State,
    /// The result of this aggregate.
    Finished(String),
    /// Worked out from aggregates, as a ratio is.
    Derived,
}

/// Wraps what an inner query has worked out, which to the outer one is just a column.
const INNER: &str = "_inner";
/// Bounds both the depth of an expansion and its size.
const FUEL: u32 = 200;

impl Origin {
    /// One for each column of `schema`, the query's result.
    pub fn all(query: &Query, schema: &[Field], database: &Database) -> Vec<Self> {
        let scope = Scope { select: query.first_select(), outer: None, database };
        let by_position = !scope.select.items.iter().any(|item| matches!(item.kind, ExprKind::Asterisk(_)));
        let origin = |(position, field): (usize, &Field)| match scope.select.items.get(position) {
            Some(item) if by_position => scope.expand_item(item, &mut { FUEL }),
            _ => scope.output(&field.name, &mut { FUEL }).unwrap_or_else(|| Expr::identifier(&field.name)),
        };
        schema.iter().enumerate().map(origin).map(Self).collect()
    }

    pub fn measure(&self) -> Measure {
        measure(&self.0)
    }

    /// Whether it calls a function whose name, in lower case, passes `test`.
    pub fn calls(&self, test: fn(&str) -> bool) -> bool {
        self.0.any(&mut |expr| expr.as_function().is_some_and(|function| test(&function.name.to_ascii_lowercase())))
    }

    pub fn mentions(&self, column: &str) -> bool {
        mentions(&self.0, column)
    }

    /// The calls of aggregates that the query itself makes.
    pub fn aggregates(&self) -> Vec<&Function> {
        fn search<'a>(expr: &'a Expr, found: &mut Vec<&'a Function>) {
            match expr.as_function() {
                Some(function) if is_aggregate_call(function) => found.push(function),
                Some(function) if function.name == INNER => {}
                _ => expr.children().into_iter().for_each(|child| search(child, found)),
            }
        }
        let mut found = Vec::new();
        search(&self.0, &mut found);
        found
    }
}

/// An aggregate's name in lower case, without the combinators that leave its way of combining alone.
pub fn stem(name: &str) -> String {
    let suffixes = ["SimpleState", "State", "Merge", "If", "OrNull", "OrDefault", "WithOverflow", "Kahan"];
    match suffixes.iter().find_map(|suffix| name.strip_suffix(suffix)) {
        Some(nested) => stem(nested),
        None if ["sumArray", "countArray", "minArray", "maxArray"].contains(&name) => name.replace("Array", ""),
        None => name.to_ascii_lowercase(),
    }
}

/// Gives another value each time that it runs.
pub fn is_volatile(name: &str) -> bool {
    is_random(name)
        || ["now", "today", "yesterday", "current_timestamp", "current_date", "curdate", "utc"]
            .iter()
            .any(|start| name.starts_with(start))
}

pub fn is_random(name: &str) -> bool {
    name.starts_with("rand") || name.starts_with("generate") || name.contains("shuffle") || name == "arrayrandomsample"
}

/// An aggregate that picks whichever row comes first or last, or a sketch whose error depends on the order of its input.
pub fn is_arbitrary(name: &str) -> bool {
    let starts = ["any", "first_value", "last_value", "topk", "approx_top", "histogram", "grouparraysample"];
    let sketches = ["tdigest", "quantilegk", "quantilesgk", "groupconcat"];
    starts.iter().any(|start| name.starts_with(start)) || sketches.iter().any(|part| name.contains(part))
}

/// A quantile that keeps a random sample once it has seen 8,192 values.
pub fn is_sampled(name: &str) -> bool {
    (name.starts_with("quantile") || name.starts_with("median")) && !name.contains("exact") && !name.contains("timing")
}

pub fn is_aggregate_call(function: &Function) -> bool {
    function.window.is_none() && is_aggregate(&function.name)
}

pub fn mentions(expr: &Expr, column: &str) -> bool {
    expr.any(&mut |inner| last_name(inner) == Some(column))
}

/// The `a` of the identifier `t.a`.
pub fn last_name(expr: &Expr) -> Option<&str> {
    if let ExprKind::Identifier(parts) = &expr.kind { parts.last().map(String::as_str) } else { None }
}

pub fn output_name(item: &Expr) -> String {
    item.alias.clone().or_else(|| last_name(item).map(str::to_owned)).unwrap_or_else(|| column_name(item))
}

/// Everything in a query, and in the plain views that it reads.
#[derive(Default)]
pub struct Contents<'a> {
    pub selects: Vec<&'a Select>,
    pub expressions: Vec<&'a Expr>,
    /// May hold the names of WITH queries too.
    pub tables: Vec<TableId>,
}

impl<'a> Contents<'a> {
    pub fn of(query: &'a Query, database: &'a Database) -> Self {
        struct Collector<'a>(Contents<'a>, &'a Database);
        impl<'a> Visitor<'a> for Collector<'a> {
            fn select(&mut self, select: &'a Select) {
                self.0.selects.push(select);
                self.walk_select(select);
            }

            fn expr(&mut self, expr: &'a Expr) {
                self.0.expressions.push(expr);
                self.walk_expr(expr);
            }

            fn table(&mut self, table: &'a TableExpr) {
                if let Some(id) = table_id(table, self.1).filter(|id| !self.0.tables.contains(id)) {
                    self.0.tables.push(id.clone());
                    plain_view(&id, self.1).into_iter().for_each(|query| self.query(query));
                }
                self.walk_table(table);
            }
        }
        let mut collector = Collector(Self::default(), database);
        collector.query(query);
        collector.0
    }

    /// The first function whose name, in lower case, passes `test`.
    pub fn call(&self, test: fn(&str) -> bool) -> Option<&'a str> {
        let mut names = self.expressions.iter().filter_map(|expr| Some(expr.as_function()?.name.as_str()));
        names.find(|name| test(&name.to_ascii_lowercase()))
    }
}

/// The table or view that is named, with or without parameters.
pub fn table_id(table: &TableExpr, database: &Database) -> Option<TableId> {
    match &table.source {
        TableSource::Table(name) => Some(database.resolve(name)),
        TableSource::Function(call) => {
            let (owner, name) = call.name.split_once('.').unwrap_or((database.current_database(), &call.name));
            Some(TableId::new(owner, name)).filter(|id| plain_view(id, database).is_some())
        }
        _ => None,
    }
}

/// Whether the rows that leave the query are groups.
pub fn is_grouped(query: &Query, database: &Database) -> bool {
    Scope { select: query.first_select(), outer: None, database }.is_grouped(FUEL)
}

fn plain_view<'a>(id: &TableId, database: &'a Database) -> Option<&'a Query> {
    if let Engine::View(query) = &database.table(id).ok()?.definition.engine { Some(query) } else { None }
}

fn measure(expr: &Expr) -> Measure {
    let Some(function) = expr.as_function() else {
        return if expr.as_literal().is_some() { Measure::Constant } else { Measure::Plain };
    };
    let name = function.name.as_str();
    if name == INNER {
        return if function.arguments[0].as_literal().is_some() { Measure::Constant } else { Measure::Plain };
    } else if is_aggregate_call(function) {
        return match stem(name) {
            _ if name.contains("State") && !name.contains("SimpleState") => Measure::State,
            stem if stem == "sum" || stem == "count" => Measure::Additive,
            stem => Measure::Finished(stem),
        };
    }
    let arguments = Vec::from_iter(function.arguments.iter().map(measure));
    let aggregated =
        Vec::from_iter(arguments.iter().filter(|measure| !matches!(measure, Measure::Constant | Measure::Plain)));
    let keeps_value = ["toUInt", "toInt", "toFloat", "toDecimal", "toDate", "toNullable", "toLowCardinality"]
        .iter()
        .any(|start| name.starts_with(start))
        || ["cast", "_cast", "ifnull", "coalesce", "assumenotnull", "round"].contains(&&*name.to_ascii_lowercase());
    match (name, &aggregated[..]) {
        (_, []) if arguments.contains(&Measure::Plain) => Measure::Plain,
        (_, []) => Measure::Constant,
        (_, [only]) if keeps_value => (*only).clone(),
        ("multiply" | "negate", [Measure::Additive]) => Measure::Additive,
        ("divide", [Measure::Additive]) if arguments[0] == Measure::Additive => Measure::Additive,
        ("plus" | "minus", [Measure::Additive, Measure::Additive]) => Measure::Additive,
        // The condition is a key, so one branch holds for the whole group.
        ("if" | "multiIf", _)
            if arguments[0] == Measure::Plain && aggregated.iter().all(|m| **m == Measure::Additive) =>
        {
            Measure::Additive
        }
        _ => Measure::Derived,
    }
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    select: &'a Select,
    outer: Option<&'a Scope<'a>>,
    database: &'a Database,
}

impl<'a> Scope<'a> {
    fn output(&self, name: &str, fuel: &mut u32) -> Option<Expr> {
        match self.select.items.iter().find(|item| output_name(item) == name) {
            Some(item) => Some(self.expand_item(item, fuel)),
            None if self.select.items.iter().any(|item| matches!(item.kind, ExprKind::Asterisk(_))) => {
                self.input(&[name.to_owned()], fuel)
            }
            None => None,
        }
    }

    fn expand_item(&self, item: &Expr, fuel: &mut u32) -> Expr {
        self.expand(item, &mut Vec::from_iter(item.alias.clone()), fuel)
    }

    /// Within their own expressions, the aliases in `open` stand for columns.
    fn expand(&self, expr: &Expr, open: &mut Vec<String>, fuel: &mut u32) -> Expr {
        let mut expanded = expr.clone();
        expanded.rewrite(&mut |inner| {
            (inner.alias, inner.parenthesized) = (None, false);
            let ExprKind::Identifier(parts) = inner.kind.clone() else { return };
            let Some(left) = fuel.checked_sub(1) else { return };
            *fuel = left;
            *inner = match self.alias(&parts).filter(|_| !open.contains(&parts[0])) {
                Some(aliased) => {
                    open.push(parts[0].clone());
                    let aliased = self.expand(aliased, open, fuel);
                    open.pop();
                    aliased
                }
                None => self.input(&parts, fuel).unwrap_or_else(|| Expr::identifier(&parts[parts.len() - 1])),
            };
        });
        expanded
    }

    fn alias(&self, parts: &[String]) -> Option<&'a Expr> {
        let [name] = parts else { return None };
        let mut waiting = self.select.expressions();
        while let Some(expr) = waiting.pop() {
            if expr.alias.as_ref() == Some(name) {
                return Some(expr);
            }
            waiting.extend(expr.children());
        }
        None
    }

    /// A column of one of the queries in FROM.
    fn input(&self, parts: &[String], fuel: &mut u32) -> Option<Expr> {
        *fuel = fuel.checked_sub(1)?;
        let (name, qualifier) = parts.split_last()?;
        self.select.tables().into_iter().enumerate().find_map(|(position, table)| {
            if table.alias.as_ref().zip(qualifier.last()).is_some_and(|(alias, wanted)| alias != wanted) {
                return None;
            }
            let expr = self.inside(table)?.output(name, fuel)?;
            let is_passed_on = last_name(&expr).is_some() || (position == 0 && !self.groups());
            Some(if is_passed_on { expr } else { Expr::call(INNER, vec![expr]) })
        })
    }

    fn inside(&'a self, table: &'a TableExpr) -> Option<Scope<'a>> {
        let query = match &table.source {
            TableSource::Subquery(query) => query,
            TableSource::Table(name)
                if name.database.is_none()
                    && let Some(query) = self.common_table(&name.name) =>
            {
                query
            }
            _ => plain_view(&table_id(table, self.database)?, self.database)?,
        };
        Some(Scope { select: query.first_select(), outer: Some(self), database: self.database })
    }

    fn common_table(&self, wanted: &str) -> Option<&'a Query> {
        let own = self.select.with.iter().find_map(|item| match item {
            WithItem::Query { name, query, .. } if name == wanted => Some(query),
            _ => None,
        });
        own.or_else(|| self.outer?.common_table(wanted))
    }

    fn groups(&self) -> bool {
        let aggregates = |item: &Expr| item.any(&mut |expr| expr.as_function().is_some_and(is_aggregate_call));
        self.select.group_by.is_some() || self.select.items.iter().any(aggregates)
    }

    fn is_grouped(&self, fuel: u32) -> bool {
        let inner = || self.inside(&self.select.from.as_ref()?.first);
        self.groups() || (fuel > 0 && inner().is_some_and(|inner| inner.is_grouped(fuel - 1)))
    }
}
