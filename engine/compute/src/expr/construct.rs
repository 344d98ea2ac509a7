//! Makes calls and casts, and folds those whose value is already known.

use super::{Call, Expr, ExprKind, check_low_cardinality, resolve_type};
use crate::error::{Error, Result, Span};
use crate::functions::{self, Argument, Context, Function};
use crate::runtime::{Environment, memory};
use crate::types::{Block, Column, DataType, Value, supertype};
use crate::{aggregates, bail, sql};

/// ClickHouse's `max_expanded_ast_elements`.
pub(super) const MAX_NODES: u32 = 500_000;
/// Binding and evaluation recurse, and a browser's call stack is small.
pub(super) const MAX_DEPTH: u32 = 600;
/// A tuple of a tuple of a tuple… can double a type at each step.
const MAX_TYPE_PARTS: u32 = 100_000;
/// A larger result stays a call, as in ClickHouse.
const MAX_FOLDED_BYTES: u64 = 1 << 20;

impl Expr {
    /// A call of a scalar function, folded if its arguments are constant.
    pub fn call(name: &str, arguments: Vec<Expr>, environment: &Environment) -> Result<Self> {
        Self::call_at(name, arguments, None, environment)
    }

    /// This expression converted as by `CAST`; itself if it has the type already.
    pub fn cast(&self, to: &DataType, environment: &Environment) -> Result<Self> {
        if self.data_type() == to {
            return Ok(self.clone());
        }
        let arguments = vec![self.clone(), Self::text(to.to_string())];
        Self::call_in("_CAST", arguments, None, &Binding { environment, only_type: Some(to) })
    }

    /// The `AND` of `conditions`, if there are any.
    pub fn all(mut conditions: Vec<Expr>, environment: &Environment) -> Result<Option<Self>> {
        if conditions.len() < 2 { Ok(conditions.pop()) } else { Self::call("and", conditions, environment).map(Some) }
    }

    /// A call of a function that a query has made for itself.
    pub fn custom(function: Function, arguments: Vec<Expr>) -> Result<Self> {
        Self::bound(function, arguments, None)
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::constant(DataType::String, Value::text(text))
    }

    pub fn number(number: u64) -> Self {
        Self::constant(DataType::UInt64, Value::UInt(number))
    }

    pub fn flag(is_set: bool) -> Self {
        Self::constant(DataType::UInt8, Value::UInt(is_set.into()))
    }

    /// The first row of `column`, as a constant.
    pub fn constant_from(data_type: DataType, column: &Column) -> Result<Self> {
        if data_type.contains(&|inner| matches!(inner, DataType::Array(_) | DataType::Map(_))) {
            memory::reserve(column.memory_bytes().saturating_mul(size_of::<Value>() as u64 / 2))?;
        }
        Ok(Self::constant(data_type, column.value(0)))
    }

    /// ClickHouse types a call before it puts a branch in place of an `if` whose condition is constant. To that call,
    /// such an `if` has the time zone of its first branch, whichever is chosen.
    pub fn declared_type(&self) -> DataType {
        match self.arguments_of("if") {
            Some([condition, then, otherwise])
                if condition.is_early_constant() && self.data_type().base().is_date_or_time() =>
            {
                let common = supertype(&[then.data_type().clone(), otherwise.data_type().clone()]).ok();
                common
                    .filter(|common| common.base() != self.data_type().base())
                    .unwrap_or_else(|| self.data_type().clone())
            }
            _ => self.data_type().clone(),
        }
    }

    pub(super) fn call_at(
        name: &str,
        arguments: Vec<Expr>,
        span: Option<Span>,
        environment: &Environment,
    ) -> Result<Self> {
        Self::call_in(name, arguments, span, &Binding { environment, only_type: None })
    }

    pub fn as_argument(&self) -> Argument {
        let constant = if let ExprKind::Constant(value) = self.kind() { Some(value.clone()) } else { None };
        Argument { data_type: self.data_type().clone(), constant }
    }

    /// The constant that this node gives, if it depends on no column.
    pub(super) fn fold(self) -> Result<Self> {
        self.check_size()?;
        let varies = &mut |inner: &Expr| {
            inner.as_input().is_some() || inner.as_call().is_some_and(|call| !call.function.is_foldable)
        };
        let mut is_known = |child: &Expr| match child.kind() {
            ExprKind::Lambda { .. } => !child.any(varies) && !child.has_free_parameters(),
            kind => matches!(kind, ExprKind::Constant(_)),
        };
        if self.as_call().is_some_and(|call| !call.function.is_foldable) || !self.children().iter().all(&mut is_known) {
            return Ok(self);
        }
        let column = self.evaluate(&Block::new(Vec::new(), 1))?;
        if column.memory_bytes() > MAX_FOLDED_BYTES {
            return Ok(self);
        }
        Ok(Self::constant(self.data_type().clone(), column.value(0)).folded_from(&self))
    }

    pub fn check_size(&self) -> Result<()> {
        if self.summary().nodes > MAX_NODES {
            bail!(TooBigAst, "An expression has more than {MAX_NODES} parts once its aliases are expanded");
        }
        if !fits(self.data_type(), &mut { MAX_TYPE_PARTS }) {
            bail!(TooBigAst, "The type of an expression has more than {MAX_TYPE_PARTS} parts");
        }
        if self.summary().depth > MAX_DEPTH {
            bail!(TooDeepAst, "An expression is nested more than {MAX_DEPTH} deep once its aliases are expanded");
        }
        Ok(())
    }

    fn call_in(name: &str, arguments: Vec<Expr>, span: Option<Span>, context: &Binding) -> Result<Self> {
        let mut described: Vec<Argument> = arguments.iter().map(Self::as_argument).collect();
        if name == "if" && arguments.first().is_some_and(Self::is_late_constant) {
            described[0].constant = None;
        }
        let function = match arguments.first().map(Self::kind) {
            Some(ExprKind::Lambda { parameters, body, .. }) => {
                functions::bind_with_lambda(name, *parameters, body.data_type(), &described[1..], context)?
            }
            _ if aggregates::scalar::exists(name) => aggregates::scalar::bind(name, &described, context)?,
            _ => with_declared_zone(functions::bind(name, &described, context)?, &arguments, described, context),
        };
        Self::bound(function, arguments, span)
    }

    fn bound(mut function: Function, arguments: Vec<Expr>, span: Option<Span>) -> Result<Self> {
        let has_late_constant = arguments.iter().any(Self::is_late_constant);
        // To ClickHouse it is a second column, and two columns never give LowCardinality.
        if has_late_constant
            && arguments.len() > 1
            && !function.name.contains("CAST")
            && let DataType::LowCardinality(inner) = &function.result_type
        {
            function.result_type = DataType::clone(inner);
        }
        let data_type = function.result_type.clone();
        let varies = arguments.iter().any(|argument| argument.as_constant().is_none());
        let is_late = match function.name {
            "multiIf" => has_late_constant || varies,
            name => has_late_constant && matches!(name, "and" | "or"),
        };
        match &function.constant {
            Some(value) => Ok(Self::constant(data_type, value.clone()).late_if(is_late)),
            None => {
                Self::new(ExprKind::Call(Call { name: function.name, function, arguments, span }), data_type).fold()
            }
        }
    }
}

/// The call bound to its arguments' [declared types](Expr::declared_type), if its result shows their zone.
fn with_declared_zone(
    mut function: Function,
    arguments: &[Expr],
    mut declared: Vec<Argument>,
    context: &Binding,
) -> Function {
    let mut differs = false;
    for (argument, declared) in arguments.iter().zip(&mut declared) {
        declared.data_type = argument.declared_type();
        differs |= declared.data_type != *argument.data_type();
    }
    match differs.then(|| functions::bind(function.name, &declared, context).ok()).flatten() {
        // This one alone rounds in the chosen branch's zone.
        Some(rebound) if function.name == "toStartOfInterval" => function.result_type = rebound.result_type,
        Some(rebound) if function.name == "toTypeName" || rebound.result_type != function.result_type => {
            function = rebound
        }
        _ => {}
    }
    function
}

struct Binding<'a> {
    environment: &'a Environment,
    /// The target of a cast that the engine adds, which need not be parsed back from its name.
    only_type: Option<&'a DataType>,
}

impl Context for Binding<'_> {
    fn environment(&self) -> &Environment {
        self.environment
    }

    fn data_type(&self, name: &str) -> Result<DataType> {
        let parsed = || {
            Ok(match resolve_type(&sql::parse_type(name)?, self.environment)? {
                // A state without a version is version 0 in a cast, though not in a column.
                DataType::AggregateFunction(function) => {
                    DataType::AggregateFunction(function.cast_target().unwrap_or(function))
                }
                other => check_low_cardinality(&other, self.environment).map(|()| other)?,
            })
        };
        self.only_type.cloned().map_or_else(parsed, Ok).map_err(Error::without_span)
    }
}

fn fits(data_type: &DataType, budget: &mut u32) -> bool {
    *budget = budget.saturating_sub(1);
    *budget > 0 && data_type.children().iter().all(|child| fits(child, budget))
}
