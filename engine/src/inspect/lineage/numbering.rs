//! Rewrites a query so that each of its SELECTs ends in an array of the numbers of the rows behind it.

use super::InputTable;
use crate::aggregates::is_aggregate;
use crate::bail;
use crate::database::{Engine, QueryRun, Table};
use crate::error::Result;
use crate::sql::ast::{
    Expr, ExprKind, GroupBy, Literal, Query, Select, SetOperator, SetQuantifier, TableExpr, TableSource, Transformer,
    WithItem,
};

/// The hidden column of a view's block, and the start of the names of all others.
pub const NUMBERS: &str = "__row_numbers";
/// This also ends a recursive query.
const MOST_SELECTS: usize = 64;

pub struct Numbering<'a> {
    run: &'a QueryRun,
    tables: Vec<InputTable>,
    next_row: u32,
    selects: usize,
    /// The WITH queries in scope, innermost last.
    scope: Vec<(String, Vec<String>, Query)>,
    caveats: Vec<&'static str>,
}

impl<'a> Numbering<'a> {
    pub fn new(run: &'a QueryRun) -> Self {
        let next_row = run.inserted.as_ref().map_or(0, |(_, block)| block.rows as u32);
        Self { run, tables: Vec::new(), next_row, selects: 0, scope: Vec::new(), caveats: Vec::new() }
    }

    pub fn query(&mut self, mut query: Query) -> Result<Query> {
        self.number_query(&mut query).map(|_| query)
    }

    pub fn finish(self) -> (Vec<InputTable>, Vec<&'static str>) {
        (self.tables, self.caveats)
    }

    /// Gives the name of the new column.
    fn number_query(&mut self, query: &mut Query) -> Result<String> {
        let outer = self.scope.len();
        let name = match query {
            Query::Select(select) => self.number_select(select)?,
            Query::SetOperation(union)
                if union.operator == SetOperator::Union && union.quantifier == Some(SetQuantifier::All) =>
            {
                let mut names = Vec::new();
                for operand in &mut union.operands {
                    let common = common_tables(operand.first_select());
                    names.push(self.number_query(operand)?);
                    self.scope.extend(common);
                }
                names.swap_remove(0)
            }
            Query::SetOperation(_) => {
                bail!(NotImplemented, "rows cannot be followed through INTERSECT, EXCEPT or UNION DISTINCT")
            }
        };
        self.scope.truncate(outer);
        Ok(name)
    }

    fn number_select(&mut self, select: &mut Select) -> Result<String> {
        self.selects += 1;
        if self.selects > MOST_SELECTS || select.recursive {
            bail!(
                NotImplemented,
                "rows cannot be followed through a recursive query, or one of over {MOST_SELECTS} SELECTs"
            );
        }
        if select.prewhere.is_some() && select.tables().iter().any(|table| table.is_final) {
            bail!(NotImplemented, "rows cannot be followed through PREWHERE and FINAL together");
        }
        let name = format!("{NUMBERS}_{}", self.selects);
        self.scope.extend(common_tables(select));
        self.note_caveats(select);
        let mut arrays = Vec::new();
        for table in select.tables_mut() {
            arrays.extend(self.number_table(table)?);
        }
        let mut numbers = match arrays.len() {
            0 => Expr::call("CAST", vec![Expr::call("array", Vec::new()), Expr::string("Array(UInt32)")]),
            1 => arrays.remove(0),
            _ => Expr::call("arrayConcat", arrays),
        };
        if select.distinct && !aggregates(select) {
            select.group_by = Some(GroupBy::All);
        }
        select.distinct = false;
        if aggregates(select) {
            numbers = Expr::call("groupArrayArray", vec![numbers]);
        }
        select.items.iter_mut().for_each(hide_numbers);
        select.items.push(numbers.aliased(&name));
        Ok(name)
    }

    /// The numbers that one table of FROM gives a row, if it has rows that can be followed.
    fn number_table(&mut self, table: &mut TableExpr) -> Result<Option<Expr>> {
        if let TableSource::Table(name) = table.source.clone() {
            let common = self.scope.iter().rposition(|(common, ..)| name.database.is_none() && *common == name.name);
            let qualifier = table.alias.clone().unwrap_or(name.name.clone());
            let column =
                |column: &str| Expr::new(ExprKind::Identifier(vec![qualifier.clone(), column.into()]), name.span);
            let found = self.run.database.find(&name).ok();
            let inlined = match (common, found) {
                (Some(position), _) => {
                    let (_, columns, query) = self.scope[position].clone();
                    table.column_aliases = columns;
                    query
                }
                (None, None) => return Ok(None),
                (None, Some(found)) if self.run.inserted.as_ref().is_some_and(|(source, _)| *source == found.id) => {
                    return Ok(Some(array_of(column(NUMBERS))));
                }
                (None, Some(found)) => match &found.definition.engine {
                    Engine::View(query) => Query::clone(query),
                    _ => return self.number_parts(self.run.database.storage_of(&found.id)?, table.is_final, &column),
                },
            };
            (table.source, table.alias) = (TableSource::Subquery(inlined), Some(qualifier));
            // A WITH query sees only those before it, so its own name is a table's inside it.
            let later = self.scope.split_off(common.unwrap_or(0));
            let numbers = self.number_table(table);
            self.scope.extend(later);
            return numbers;
        }
        let TableSource::Subquery(query) = &mut table.source else {
            self.warn("Rows from a table function are not followed.");
            return Ok(None);
        };
        let name = self.number_query(query)?;
        table.column_aliases.extend((!table.column_aliases.is_empty()).then(|| name.clone()));
        Ok(Some(Expr::identifier(name)))
    }

    fn number_parts(&mut self, table: &Table, is_final: bool, column: &dyn Fn(&str) -> Expr) -> Result<Option<Expr>> {
        if table.layout().is_none() {
            self.warn("Rows from a table without parts are not followed.");
        }
        if table.parts.active.is_empty() {
            return Ok(None);
        } else if table.definition.columns.fields().iter().any(|field| field.name.starts_with("_part")) {
            bail!(NotImplemented, "a column of {} hides the names of its parts", table.id);
        }
        let (mut parts, mut names, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        for part in &table.parts.active {
            parts.push((part.clone(), self.next_row));
            names.push(Expr::string(part.name.to_string()));
            firsts.push(Expr::literal(Literal::UInt(u64::from(self.next_row) + 1)));
            self.next_row += part.rows as u32;
        }
        self.tables.push(InputTable { id: table.id.clone(), parts, is_final, is_named: self.selects == 1 });
        let lists = [names, firsts].map(|list| Expr::call("array", list));
        let first = Expr::call("transform", [column("_part")].into_iter().chain(lists).chain([zero()]).collect());
        Ok(Some(array_of(Expr::call("plus", vec![first, column("_part_offset")]))))
    }

    fn warn(&mut self, caveat: &'static str) {
        self.caveats.extend((!self.caveats.contains(&caveat)).then_some(caveat));
    }

    fn note_caveats(&mut self, select: &Select) {
        let uses = |test: fn(&Expr) -> bool| select.expressions().iter().any(|expr| expr.any(&mut { test }));
        if uses(|expr| expr.as_function().is_some_and(|call| call.window.is_some())) {
            self.warn("A window function also looks at other rows, which are not marked.");
        }
        if uses(|expr| matches!(expr.kind, ExprKind::Subquery(_))) {
            self.warn("The rows that a subquery in an expression reads are not marked.");
        }
    }
}

/// Whether the SELECT makes one row of many.
pub fn aggregates(select: &Select) -> bool {
    let mut is_call =
        |expr: &Expr| expr.as_function().is_some_and(|call| call.window.is_none() && is_aggregate(&call.name));
    select.group_by.is_some() || select.expressions().iter().any(|expr| expr.any(&mut is_call))
}

/// Keeps the hidden columns of subqueries out of `*`.
fn hide_numbers(item: &mut Expr) {
    if let ExprKind::Asterisk(asterisk) = &mut item.kind {
        asterisk.transformers.insert(0, Transformer::ExceptPattern(format!("^{NUMBERS}")));
    }
}

fn common_tables(select: &Select) -> Vec<(String, Vec<String>, Query)> {
    let common = |item: &WithItem| match item {
        WithItem::Query { name, columns, query } => Some((name.clone(), columns.clone(), query.clone())),
        WithItem::Expr(_) => None,
    };
    select.with.iter().filter_map(common).collect()
}

fn array_of(number: Expr) -> Expr {
    Expr::call("array", vec![Expr::call("toUInt32", vec![Expr::call("ifNull", vec![number, zero()])])])
}

fn zero() -> Expr {
    Expr::literal(Literal::UInt(0))
}
