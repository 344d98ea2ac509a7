//! What names and special functions mean inside one `SELECT`.

use std::rc::Rc;

use super::sources::{Named, Sources, Visibility};
use super::{Context, Planner};
use crate::error::{At, Code, Error, Result, Span};
use crate::expr::{Binder, Expr, Names, Scope, SubqueryResult, SubqueryUse, resolve_type, with_settings};
use crate::query::steps::{AggregateCall, ArrayJoin, Correlated, Definition, Step, Window};
use crate::runtime::Environment;
use crate::sql::ast;
use crate::types::DataType;
use crate::{aggregates, bail, error, functions};

/// Aggregates, window functions and the like are bound to new columns, and the steps that make them are added later.
pub struct SelectScope<'a> {
    pub planner: &'a mut Planner,
    pub select: &'a ast::Select,
    pub context: Context,
    pub names: Names,
    pub sources: Rc<Sources>,
    /// Columns with lower numbers belong to enclosing queries.
    pub first_column: usize,
    /// How many outer columns earlier subqueries had taken.
    pub correlated_before: usize,
    /// The columns that asterisks stood for. The syntax tree refers to them by an empty name and a position.
    pub expanded: Vec<Named>,
    pub subquery_names: Vec<(Span, String)>,
    /// Whether a subquery that was not run has been given a made-up value.
    pub has_placeholders: bool,
    pub aggregates: Vec<AggregateCall>,
    /// Each call of `grouping`, with its arguments.
    pub groupings: Vec<(Expr, Vec<Expr>)>,
    pub windows: Vec<Window>,
    /// Those that have no step yet.
    pub expansions: Vec<Expansion>,
    pub array_joins: Vec<Definition>,
    /// Under `group_by_use_nulls`, the keys, whose type outside an aggregate is not their type inside one.
    pub nullable_keys: Vec<Definition>,
    pub constant_aliases: Vec<Definition>,
}

/// A column that takes a step of its own, just before the first clause that uses it.
pub enum Expansion {
    ArrayJoin(Definition),
    Subquery(Correlated),
}

impl<'a> SelectScope<'a> {
    pub(super) fn new(
        planner: &'a mut Planner,
        select: &'a ast::Select,
        mut context: Context,
        outer_names: &Names,
    ) -> Result<Self> {
        context.environment = with_settings(&context.environment, &select.settings)?;
        context.declare_named_queries(select)?;
        let mut names = outer_names.for_subquery();
        let joins = select.from.iter().flat_map(|from| &from.joins);
        let arrays =
            joins.filter_map(|join| if let ast::JoinStep::Array(join) = join { Some(&join.arrays) } else { None });
        let arrays: Vec<&ast::Expr> = arrays.flatten().collect();
        for expr in select.expressions() {
            // The alias of an ARRAY JOIN names the element, not the array.
            match arrays.iter().any(|array| std::ptr::eq(*array, expr)) {
                true if expr.as_function().is_none() => {}
                true => expr.children().into_iter().for_each(|child| names.declare_aliases(child)),
                false => names.declare_aliases(expr),
            }
        }
        select.items.iter().for_each(|expr| names.note_first_aliases(expr));
        Ok(Self {
            first_column: planner.attempt.columns,
            correlated_before: planner.attempt.correlated.len(),
            planner,
            select,
            context,
            names,
            sources: Rc::default(),
            expanded: Vec::new(),
            subquery_names: Vec::new(),
            has_placeholders: false,
            aggregates: Vec::new(),
            groupings: Vec::new(),
            windows: Vec::new(),
            expansions: Vec::new(),
            array_joins: Vec::new(),
            nullable_keys: Vec::new(),
            constant_aliases: Vec::new(),
        })
    }

    pub fn bind(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let bound = Binder(self).bind(expr)?;
        if let Err(refusal) = bound.check_runs() {
            self.planner.attempt.refusal.get_or_insert(refusal.at(expr.span));
        }
        Ok(bound)
    }

    pub fn bind_each(&mut self, exprs: &[ast::Expr]) -> Result<Vec<Expr>> {
        exprs.iter().map(|expr| self.bind(expr)).collect()
    }

    pub fn bind_condition(&mut self, expr: &ast::Expr, clause: &str) -> Result<Expr> {
        let condition = self.bind(expr)?;
        match condition.data_type().base() {
            DataType::Nothing => Ok(condition),
            number
                if number.is_float()
                    || number.is_integer() && number.primitive().is_some_and(|own| own.is_narrow()) =>
            {
                Ok(condition)
            }
            other if clause == "ON" => {
                Err(error!(InvalidJoinOnExpression, "ON needs a condition, not {other}").at(expr.span))
            }
            other => {
                Err(error!(IllegalTypeOfColumnForFilter, "{clause} needs a number or a Bool, not {other}")
                    .at(expr.span))
            }
        }
    }

    pub fn call(&self, name: &str, arguments: Vec<Expr>) -> Result<Expr> {
        Expr::call(name, arguments, &self.context.environment)
    }

    pub fn cast(&self, expr: &Expr, to: &DataType) -> Result<Expr> {
        expr.cast(to, &self.context.environment)
    }

    pub fn is_aggregated(&self, expr: &Expr) -> bool {
        self.depends_on(expr, &|column| {
            self.aggregates.iter().any(|call| call.column == *column)
                || self.groupings.iter().any(|call| call.0 == *column)
        })
    }

    pub fn is_windowed(&self, expr: &Expr) -> bool {
        self.depends_on(expr, &|column| {
            self.windows.iter().flat_map(|window| &window.calls).any(|call| call.column == *column)
        })
    }

    pub fn forbid_aggregates(&self, expr: &Expr, place: &str) -> Result<()> {
        if self.is_aggregated(expr) {
            bail!(IllegalAggregation, "An aggregate function, or the alias of one, is not allowed in {place}");
        }
        self.forbid_windows(expr, place)
    }

    pub fn forbid_windows(&self, expr: &Expr, place: &str) -> Result<()> {
        if self.is_windowed(expr) {
            bail!(IllegalAggregation, "A window function, or the alias of one, is not allowed in {place}");
        }
        Ok(())
    }

    /// Adds the steps that `exprs` still lack.
    pub fn expand_for<'e>(&mut self, mut step: Step, exprs: impl IntoIterator<Item = &'e Expr>) -> Step {
        if self.expansions.is_empty() {
            return step;
        }
        let exprs: Vec<&Expr> = exprs.into_iter().collect();
        let is_used = |own: &Expr| exprs.iter().any(|expr| self.depends_on(expr, &|column| column == own));
        let is_used: Vec<bool> = self.expansions.iter().map(|expansion| is_used(expansion.column())).collect();
        for (expansion, is_used) in std::mem::take(&mut self.expansions).into_iter().zip(is_used) {
            match expansion {
                _ if !is_used => self.expansions.push(expansion),
                Expansion::Subquery(subquery) => step = Step::Correlated(Box::new(step), subquery),
                Expansion::ArrayJoin(array) => {
                    step = Step::ArrayJoin(Box::new(step), ArrayJoin { arrays: vec![array], keeps_empty: false });
                }
            }
        }
        step
    }

    pub fn element_type(&self, array: &Expr) -> Option<DataType> {
        match array.data_type().plain() {
            DataType::Array(element) | DataType::Map(element) => Some(DataType::clone(element)),
            _ => None,
        }
    }

    /// Whether `expr` uses a column that passes `test`, directly or through an expansion.
    pub fn depends_on(&self, expr: &Expr, test: &dyn Fn(&Expr) -> bool) -> bool {
        let is_through = |column: &Expr| match self.expansions.iter().find(|expansion| expansion.column() == column) {
            Some(Expansion::ArrayJoin(array)) => self.depends_on(&array.source, test),
            _ => false,
        };
        expr.any(&mut |inner| inner.as_input().is_some() && (test(inner) || is_through(inner)))
    }

    pub fn expanded_column(&self, parts: &[String]) -> Option<&Named> {
        let [empty, position] = parts else { return None };
        self.expanded.get(position.parse::<usize>().ok().filter(|_| empty.is_empty())?)
    }

    fn special_call(&mut self, expr: &ast::Expr, call: &ast::Function) -> Result<Option<Expr>> {
        if call.arguments.iter().any(super::asterisk::is_list) {
            let mut expanded = expr.clone();
            self.expand_arguments(&mut expanded)?;
            return Binder(self).bind_ignoring_alias(&expanded).map(Some);
        }
        Ok(Some(match &*call.name {
            _ if call.window.is_some() => self.window_call(call)?,
            name if functions::canonical_name(name) == Some("arrayJoin") => self.array_join_call(&call.arguments)?,
            "formatRow" | "formatRowNoNewline" => self.format_row(call)?,
            "joinGet" | "joinGetOrNull" => self.join_get(call)?,
            name if name.eq_ignore_ascii_case("grouping") => self.grouping_call(&call.arguments)?,
            name if functions::exists(name) => return Ok(None),
            name if super::windows::is_window_function(name) => bail!(BadArguments, "{name} needs an OVER clause"),
            name if aggregates::is_aggregate(name) => self.aggregate_call(call)?,
            _ => return Ok(None),
        }))
    }

    fn array_join_call(&mut self, arguments: &[ast::Expr]) -> Result<Expr> {
        let [array] = arguments else { bail!(NumberOfArgumentsDoesntMatch, "arrayJoin takes one array") };
        let source = self.bind(array)?;
        if source.has_free_parameters() {
            bail!(BadArguments, "arrayJoin cannot take the parameter of a lambda");
        }
        if let Some(earlier) = self.array_joins.iter().find(|earlier| earlier.source == source) {
            return Ok(earlier.column.clone());
        }
        let Some(element) = self.element_type(&source) else {
            bail!(IllegalTypeOfArgument, "arrayJoin takes an array or a map, not {}", source.data_type());
        };
        self.planner.count_table()?;
        let definition = Definition { column: self.planner.new_column(&element), source };
        self.array_joins.push(definition.clone());
        self.expansions.push(Expansion::ArrayJoin(definition.clone()));
        Ok(definition.column)
    }

    pub fn parameter(&self, parameter: &ast::Parameter) -> Result<Option<Expr>> {
        let Some((_, value)) = self.context.parameters.iter().find(|given| given.0 == parameter.name) else {
            return Ok(None);
        };
        let data_type = resolve_type(&parameter.data_type, self.environment())?;
        let refusal = |cause: Error| {
            error!(
                BadQueryParameter,
                "The parameter {} is not a valid {data_type}: {}",
                parameter.name,
                cause.message()
            )
        };
        self.cast(value, &data_type)
            .map(Some)
            .map_err(|cause| if cause.code() == Code::CannotParseText { refusal(cause) } else { cause })
    }
}

impl Expansion {
    pub fn column(&self) -> &Expr {
        match self {
            Self::ArrayJoin(definition) | Self::Subquery(Correlated { result: definition, .. }) => &definition.column,
        }
    }
}

impl Scope for SelectScope<'_> {
    fn environment(&self) -> &Environment {
        &self.context.environment
    }

    fn names(&mut self) -> &mut Names {
        &mut self.names
    }

    fn column(&mut self, parts: &[String]) -> Result<Option<Expr>> {
        match self.expanded_column(parts) {
            Some(column) => Ok(Some(column.1.clone())),
            None => self.sources.find(parts, &self.context.environment),
        }
    }

    fn outer_column(&mut self, parts: &[String]) -> Result<Option<Expr>> {
        for sources in self.context.outer_sources.iter().rev() {
            if let Some(found) = sources.find(parts, &self.context.environment)? {
                found.any(&mut |inner| {
                    self.planner.attempt.correlated.extend(inner.as_input().map(|_| inner.clone()));
                    false
                });
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn constant_behind(&self, column: &Expr) -> Option<&Expr> {
        self.planner.constant_behind(column)
    }

    fn column_names(&self) -> Vec<&str> {
        self.sources.listed.iter().filter(|column| column.2 > Visibility::ByName).map(|column| &*column.0).collect()
    }

    fn lacks_column(&self, name: &str) -> bool {
        const VIRTUAL: &str = "_block_number _block_offset _disk_name _part_granule_offset _part_starting_offset _part_uuid _sample_factor";
        let is_among = |names: &str| names.split_ascii_whitespace().any(|known| known == name);
        self.sources.tables.iter().any(|table| match table.path.first() {
            Some(database) if database == "system" => is_among(include_str!("system_columns.txt")),
            Some(_) if is_among("_table _database") => true,
            _ => table.column("_part").is_some() && is_among(VIRTUAL),
        })
    }

    fn intercept(&mut self, expr: &ast::Expr) -> Result<Option<Expr>> {
        if let Some(key) = self.nullable_key(expr)? {
            return Ok(Some(key));
        }
        match &expr.kind {
            ast::ExprKind::Function(call) => self.special_call(expr, call),
            ast::ExprKind::Parameter(parameter) => self.parameter(parameter).at(expr.span),
            _ => Ok(None),
        }
    }

    fn subquery(&mut self, expr: &ast::Expr, usage: SubqueryUse) -> Result<SubqueryResult> {
        self.run_subquery(expr, usage)
    }
}
