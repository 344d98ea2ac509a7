//! What a function's `bind` returns: a result type and the code that fills it.

use std::cell::Cell;

use super::{Call, Row, Rows};
use crate::error::{Error, Result};
use crate::functions::{Lambda, Monotonicity};
use crate::runtime::memory;
use crate::types::{Column, ColumnBuilder, DataType, StringBuilder, Value};

/// Boxed, and built only by functions that are never inlined, since hundreds of `bind`s pass one along.
pub struct Kernel(pub(super) Box<Parts>);

pub(super) struct Parts {
    pub result: DataType,
    /// Gets at least one row, in any encoding.
    pub body: Box<Body>,
    pub order: Option<Box<Order>>,
    pub constant: Option<Value>,
    pub refusal: Option<Error>,
    pub can_throw: bool,
    pub is_deterministic: bool,
    pub is_foldable: bool,
    pub is_costly: bool,
}

type Body = dyn Fn(&[Column], usize, Option<&Lambda>) -> Result<Column>;
type Order = dyn Fn(Option<&Value>, Option<&Value>) -> Option<Monotonicity>;
type ComputeRow = dyn Fn(Row) -> Result<Value>;
type WriteRow = dyn Fn(Row, &mut Vec<u8>) -> Result<()>;

impl Kernel {
    /// Works on whole columns.
    pub fn new(result: DataType, body: impl Fn(&[Column], usize) -> Result<Column> + 'static) -> Result<Self> {
        Self::higher_order(result, Box::new(move |columns, rows, _| body(columns, rows)))
    }

    #[inline(never)]
    pub fn higher_order(result: DataType, body: Box<Body>) -> Result<Self> {
        let (order, constant) = (None, None);
        Ok(Self(Box::new(Parts {
            result,
            body,
            order,
            constant,
            refusal: None,
            can_throw: true,
            is_deterministic: true,
            is_foldable: true,
            is_costly: false,
        })))
    }

    /// Works a row at a time, for functions that are rare or slow anyway.
    pub fn per_row(result: DataType, body: impl Fn(Row) -> Result<Value> + 'static) -> Result<Self> {
        Self::boxed_per_row(result, Box::new(body))
    }

    /// Appends each row's String.
    pub fn per_string(body: impl Fn(Row, &mut Vec<u8>) -> Result<()> + 'static) -> Result<Self> {
        Self::boxed_per_string(Box::new(body))
    }

    #[inline(never)]
    pub fn constant(result: DataType, value: Value) -> Result<Self> {
        let column = Column::constant(&result, &value, 1);
        let mut kernel = Self::new(result, move |_, rows| Ok(column.repeat(0, rows)))?;
        kernel.0.constant = Some(value);
        Ok(kernel)
    }

    /// A call that has a type, and cannot run.
    pub fn refused(result: DataType, error: Error) -> Result<Self> {
        let refusal = Some(error.clone());
        let mut kernel = Self::new(result, move |_, _| Err(error.clone()))?;
        kernel.0.refusal = refusal;
        Ok(kernel)
    }

    /// Passes the first argument on under another type.
    #[inline(never)]
    pub fn relabel(result: DataType) -> Result<Self> {
        Self::new(result, |columns, _| Ok(columns[0].clone()))?.ordered(Monotonicity::STRICT).infallible()
    }

    pub fn infallible(mut self) -> Result<Self> {
        self.0.can_throw = false;
        Ok(self)
    }

    /// The result depends on the clock or the session.
    pub fn situational(mut self) -> Result<Self> {
        self.0.is_deterministic = false;
        Ok(self)
    }

    /// Must run for every row, even if its arguments repeat.
    pub fn unfoldable(mut self) -> Self {
        self.0.is_foldable = false;
        self
    }

    /// ClickHouse does not take this function of constants for a constant, which shows in totals and subtotals.
    pub fn never_constant(self, call: &Call) -> Self {
        if call.arguments.iter().all(|argument| argument.constant.is_some()) { self.unfoldable() } else { self }
    }

    pub fn random(self) -> Result<Self> {
        self.unfoldable().situational()
    }

    /// A row costs enough that integers in a small range are worth computing once each.
    pub fn costly(mut self) -> Self {
        self.0.is_costly = true;
        self
    }

    /// The body does not want the first `count` columns.
    #[inline(never)]
    pub fn skipping(mut self, count: usize) -> Self {
        let body = self.0.body;
        self.0.body = Box::new(move |columns, rows, lambda| body(&columns[count..], rows, lambda));
        self
    }

    #[inline(never)]
    pub fn retyped(mut self, result: DataType) -> Self {
        self.0.result = result;
        self
    }

    #[inline(never)]
    pub fn ordered(self, always: Monotonicity) -> Self {
        self.ordered_where(move |_, _| Some(always))
    }

    pub fn ordered_where(
        mut self,
        order: impl Fn(Option<&Value>, Option<&Value>) -> Option<Monotonicity> + 'static,
    ) -> Self {
        self.0.order = Some(Box::new(order));
        self
    }

    #[inline(never)]
    fn boxed_per_row(result: DataType, body: Box<ComputeRow>) -> Result<Self> {
        let kernel = Self::new(result.clone(), move |columns, count| {
            let (rows, mut builder) = (Rows::new(columns), ColumnBuilder::new(&result));
            for index in 0..count {
                builder.push(&body(rows.at(index))?);
                memory::reserve(0)?;
            }
            Ok(builder.finish())
        });
        kernel.map(Self::costly)
    }

    #[inline(never)]
    fn boxed_per_string(body: Box<WriteRow>) -> Result<Self> {
        // Judged by the last block, so that the buffer seldom has to grow.
        let bytes_per_row = Cell::new(16);
        let kernel = Self::new(DataType::String, move |columns, count| {
            let (rows, room) = (Rows::new(columns), count.saturating_mul(bytes_per_row.get()).min(16 << 20));
            let mut strings = StringBuilder::with_capacity(count, room);
            for index in 0..count {
                body(rows.at(index), &mut strings.bytes)?;
                strings.end_row();
                // Room for the buffer to double.
                memory::reserve(2 * strings.bytes.len() as u64)?;
            }
            bytes_per_row.set(strings.bytes.len() / count + 1);
            Ok(strings.finish().into())
        });
        kernel.map(Self::costly)
    }
}
