//! Computes expressions over a block. Equal subexpressions are computed once, which also makes two `rand()` agree.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::{Call, Expr, ExprKind, Set};
use crate::error;
use crate::error::Result;
use crate::runtime::memory;
use crate::types::{Block, Column, DataType, NO_GROUP, rows_where};

impl Expr {
    /// Only the columns in [`Expr::inputs`] are touched.
    pub fn evaluate(&self, block: &Block) -> Result<Column> {
        Frame::new(Rows::All(block), block.rows).evaluate(self)
    }

    /// Visits the parts that are computed for every row, rather than for those that reach a branch or a lambda. Goes
    /// into a part only if `visit` says so.
    pub fn visit_eager<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr) -> bool) {
        let eager = match self.kind() {
            ExprKind::Constant(_) => return,
            ExprKind::Lambda { .. } => 0,
            _ if !visit(self) => return,
            ExprKind::Call(call) if short_circuits(call) => 1,
            _ => self.children().len(),
        };
        let (eager, lazy) = self.children().split_at(eager);
        eager.iter().for_each(|child| child.visit_eager(visit));
        let mut lazy: Vec<&Expr> = lazy.iter().collect();
        while let Some(part) = lazy.pop() {
            if part.is_volatile_call() && !part.summary().has_parameters {
                visit(part);
            } else if part.summary().is_volatile {
                lazy.extend(part.children());
            }
        }
    }

    fn is_volatile_call(&self) -> bool {
        self.as_call().is_some_and(|call| !call.function.is_deterministic && !call.function.is_foldable)
    }
}

pub fn evaluate_all(exprs: &[Expr], block: &Block) -> Result<Block> {
    let frame = Frame::new(Rows::All(block), block.rows);
    Ok(Block::new(frame.evaluate_each(exprs)?, block.rows))
}

/// [`Column::take`] for `rows` that may repeat, so that the result can outgrow memory. Given the column's type, it
/// also takes [`NO_GROUP`] for the default value.
pub fn gather(column: &Column, data_type: Option<&DataType>, rows: &[u32]) -> Result<Column> {
    let copies = |length: &dyn Fn(usize) -> usize| {
        rows.iter().filter(|&&row| row != NO_GROUP).map(|&row| length(row as usize) as u64).sum::<u64>()
    };
    let average = |column: &Column| column.memory_bytes() / column.len().max(1) as u64;
    memory::reserve(match column {
        Column::Constant(..) | Column::Dictionary(_) => 0,
        Column::Strings(strings) if strings.joined().len() > 1000 => copies(&|row| strings.get(row).len()),
        Column::Array(array) => copies(&|row| array.range(row).len()).saturating_mul(4 + average(&array.values)),
        _ => average(column).saturating_mul(rows.len() as u64),
    })?;
    Ok(data_type.map_or_else(|| column.take(rows), |data_type| column.take_or_default(data_type, rows)))
}

pub fn gather_block(block: &Block, rows: &[u32]) -> Result<Block> {
    Ok(Block::new(block.columns.iter().map(|column| gather(column, None, rows)).collect::<Result<_>>()?, rows.len()))
}

/// Some rows, and what has been computed for them.
struct Frame<'a> {
    source: Rows<'a>,
    rows: usize,
    known: RefCell<HashMap<Expr, Column>>,
}

enum Rows<'a> {
    All(&'a Block),
    /// The rows that reach a branch, or one row per array element under a lambda.
    Within {
        outer: &'a Frame<'a>,
        rows: &'a [u32],
        first_parameter: usize,
        parameters: &'a [Column],
    },
}

impl<'a> Frame<'a> {
    fn new(source: Rows<'a>, rows: usize) -> Self {
        Self { source, rows, known: RefCell::default() }
    }

    fn evaluate_each(&self, exprs: &[Expr]) -> Result<Vec<Column>> {
        exprs.iter().map(|expr| self.evaluate(expr)).collect()
    }

    fn evaluate(&self, expr: &Expr) -> Result<Column> {
        if let Some(value) = expr.constant_column() {
            return Ok(Column::Constant(Rc::new(value.clone()), self.rows));
        }
        if let (ExprKind::Input(position), Rows::All(block)) = (expr.kind(), &self.source) {
            return Ok(block.columns[*position].clone());
        }
        if let Some(known) = self.known.borrow().get(expr) {
            return Ok(known.clone());
        }
        let column = self.compute(expr)?;
        self.known.borrow_mut().insert(expr.clone(), column.clone());
        Ok(column)
    }

    fn compute(&self, expr: &Expr) -> Result<Column> {
        if let Rows::Within { outer, rows, first_parameter, parameters } = self.source {
            let is_outer = match *expr.kind() {
                ExprKind::Parameter(position) => match position.checked_sub(first_parameter) {
                    Some(own) if own < parameters.len() => return Ok(parameters[own].clone()),
                    _ => true,
                },
                ExprKind::Input(_) => true,
                _ if expr.summary().has_parameters => false,
                // `rand()` has one value per row, whichever branch asks for it. As in ClickHouse, lambdas share it too.
                _ if expr.is_volatile_call() => true,
                _ if !parameters.is_empty() && !expr.summary().can_throw => true,
                _ => outer.known.borrow().contains_key(expr),
            };
            if is_outer {
                return Ok(match outer.evaluate(expr)? {
                    // Copying an array for each of its own elements would be quadratic.
                    arrays @ Column::Array(_) if rows.len() > outer.rows => Column::dictionary(rows.to_vec(), arrays),
                    column => gather(&column, None, rows)?,
                });
            }
        }
        match expr.kind() {
            ExprKind::Call(call) => self.call(call).map_err(|error| match call.span {
                Some(span) => error.at(span),
                None => error,
            }),
            ExprKind::In { needle, set, negated } => {
                let columns = match needle.arguments_of("tuple") {
                    Some(elements) if !elements.is_empty() => self.evaluate_each(elements)?,
                    _ => set.split_needle(self.evaluate(needle)?),
                };
                Ok(set.find(columns, self.rows, *negated))
            }
            _ => Err(error!(LogicalError, "A lambda or its parameter is used outside its function")),
        }
    }

    fn call(&self, call: &Call) -> Result<Column> {
        if let Some(ExprKind::Lambda { first_parameter, body, .. }) = call.arguments.first().map(Expr::kind) {
            let lambda = |parameters: &[Column], rows: &[u32]| {
                let source = Rows::Within { outer: self, rows, first_parameter: *first_parameter, parameters };
                Frame::new(source, rows.len()).evaluate(body)
            };
            return call.function.call_with_lambda(&lambda, &self.evaluate_each(&call.arguments[1..])?, self.rows);
        }
        if let Some((needle, texts)) = as_choice_of_texts(call) {
            let set = Set::of(&Block::new(vec![texts], call.arguments.len()));
            return Ok(set.find(vec![self.evaluate(needle)?], self.rows, false));
        }
        let columns = if short_circuits(call) { self.branches(call)? } else { self.evaluate_each(&call.arguments)? };
        call.function.call(&columns, self.rows)
    }

    /// The arguments of `if`, `multiIf`, `and` or `or`, each computed only for the rows whose result it can decide.
    fn branches(&self, call: &Call) -> Result<Vec<Column>> {
        let (is_and, is_logical) = (call.name == "and", matches!(call.name, "and" | "or"));
        let mut undecided = vec![1_u8; self.rows];
        let mut taken = Vec::new();
        let mut columns = Vec::new();
        for (index, argument) in call.arguments.iter().enumerate() {
            let is_branch = !is_logical && index % 2 == 1;
            let column = self.evaluate_where(argument, if is_branch { &taken } else { &undecided })?;
            if !is_branch && index + 1 < call.arguments.len() {
                let truth = column.truth();
                taken =
                    undecided.iter().zip(&*truth).map(|(open, &flag)| open & u8::from((flag == 0) == is_and)).collect();
                if let (true, Some(nulls)) = (is_and, column.split_nulls().0) {
                    taken.iter_mut().zip(&*nulls).for_each(|(taken, null)| *taken &= null ^ 1);
                }
                undecided.iter_mut().zip(&taken).for_each(|(open, taken)| *open ^= taken);
            }
            columns.push(column);
        }
        Ok(columns)
    }

    /// A column for all rows, which holds the value of `expr` at least where `wanted` is set.
    fn evaluate_where(&self, expr: &Expr, wanted: &[u8]) -> Result<Column> {
        let count = wanted.iter().map(|&flag| u32::from(flag)).sum::<u32>() as usize;
        let is_worth_skipping = expr.summary().can_throw || is_costly(expr) && count < self.rows / 8;
        if !is_worth_skipping || count == self.rows || self.known.borrow().contains_key(expr) {
            return self.evaluate(expr);
        }
        if count == 0 {
            return Ok(Column::defaults(expr.data_type(), self.rows));
        }
        let rows = rows_where(wanted);
        let source = Rows::Within { outer: self, rows: &rows, first_parameter: 0, parameters: &[] };
        let computed = Frame::new(source, rows.len()).evaluate(expr)?;
        // Any value will do for the other rows, if it is small.
        let is_small = expr.data_type().base().primitive().is_some()
            || matches!(computed, Column::Dictionary(_) | Column::Constant(..));
        let mut places = vec![if is_small { 0 } else { NO_GROUP }; self.rows];
        rows.iter().zip(0..).for_each(|(&row, place)| places[row as usize] = place);
        Ok(if is_small { computed.take(&places) } else { computed.take_or_default(expr.data_type(), &places) })
    }
}

/// The two sides of `s = 'a' OR s = 'b' OR …`, if it is long enough to be quicker as one look-up.
fn as_choice_of_texts(call: &Call) -> Option<(&Expr, Column)> {
    const FEWEST_TEXTS: usize = 6;
    if call.name != "or" || call.arguments.len() < FEWEST_TEXTS {
        return None;
    }
    let needle = call.arguments[0].arguments_of("equals")?.first()?;
    let is_text = |side: &Expr| *side.data_type() == DataType::String;
    let text = |choice: &Expr| match choice.arguments_of("equals")? {
        [left, right] if left == needle && is_text(left) && is_text(right) => right.constant_column().cloned(),
        _ => None,
    };
    Some((needle, Column::concat(&call.arguments.iter().map(text).collect::<Option<Vec<_>>>()?)))
}

/// Whether `expr` takes longer than picking out some rows for it would.
fn is_costly(expr: &Expr) -> bool {
    let is_plain_text = |operand: &Expr| operand.as_constant().is_none() && *operand.data_type() == DataType::String;
    !expr.summary().is_volatile && (expr.summary().depth > 2 || expr.children().iter().any(is_plain_text))
}

fn short_circuits(call: &Call) -> bool {
    matches!(call.name, "if" | "multiIf" | "and" | "or")
        && call.arguments.iter().skip(1).any(|argument| argument.summary().can_throw || is_costly(argument))
}
