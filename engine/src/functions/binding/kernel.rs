//! What a function's `bind` returns: a result type and the code that fills it.

use super::Row;
use crate::error::Result;
use crate::functions::{Lambda, Monotonicity};
use crate::runtime::memory;
use crate::types::{Column, ColumnBuilder, DataType, StringBuilder, Value};

type Body = Box<dyn Fn(&[Column], usize, Option<&Lambda>) -> Result<Column>>;
type Order = Box<dyn Fn(Option<&Value>, Option<&Value>) -> Option<Monotonicity>>;

pub struct Kernel {
    pub result: DataType,
    /// Gets at least one row, in any encoding.
    pub(super) body: Body,
    pub(super) order: Option<Order>,
    pub(super) constant: Option<Value>,
    pub(super) can_throw: bool,
    pub(super) is_deterministic: bool,
    pub(super) is_foldable: bool,
    pub(super) is_costly: bool,
}

impl Kernel {
    /// Works on whole columns.
    pub fn new(result: DataType, body: impl Fn(&[Column], usize) -> Result<Column> + 'static) -> Result<Self> {
        Self::boxed(result, Box::new(move |columns, rows, _| body(columns, rows)))
    }

    pub fn higher_order(
        result: DataType,
        body: impl Fn(&[Column], usize, Option<&Lambda>) -> Result<Column> + 'static,
    ) -> Result<Self> {
        Self::boxed(result, Box::new(body))
    }

    /// Works a row at a time, for functions that are rare or slow anyway.
    pub fn per_row(result: DataType, body: impl Fn(Row) -> Result<Value> + 'static) -> Result<Self> {
        Self::boxed_per_row(result, Box::new(body))
    }

    /// Appends each row's String.
    pub fn per_string(body: impl Fn(Row, &mut Vec<u8>) -> Result<()> + 'static) -> Result<Self> {
        Self::boxed_per_string(Box::new(body))
    }

    pub fn constant(result: DataType, value: Value) -> Result<Self> {
        let column = Column::constant(&result, &value, 1);
        Ok(Self { constant: Some(value), ..Self::new(result, move |_, rows| Ok(column.repeat(0, rows)))? })
    }

    /// Passes the first argument on under another type.
    pub fn relabel(result: DataType) -> Result<Self> {
        Self::new(result, |columns, _| Ok(columns[0].clone()))?.ordered(Monotonicity::STRICT).infallible()
    }

    pub fn infallible(self) -> Result<Self> {
        Ok(Self { can_throw: false, ..self })
    }

    /// The result depends on the clock or the session.
    pub fn situational(self) -> Result<Self> {
        Ok(Self { is_deterministic: false, ..self })
    }

    /// Must run for every row, even if its arguments repeat.
    pub fn unfoldable(self) -> Self {
        Self { is_foldable: false, ..self }
    }

    pub fn random(self) -> Result<Self> {
        self.unfoldable().situational()
    }

    /// A row costs enough that integers in a small range are worth computing once each.
    pub fn costly(self) -> Self {
        Self { is_costly: true, ..self }
    }

    /// The body does not want the first `count` columns.
    pub fn skipping(self, count: usize) -> Self {
        let body = self.body;
        Self { body: Box::new(move |columns, rows, lambda| body(&columns[count..], rows, lambda)), ..self }
    }

    pub fn retyped(self, result: DataType) -> Self {
        Self { result, ..self }
    }

    pub fn ordered(self, always: Monotonicity) -> Self {
        self.ordered_where(move |_, _| Some(always))
    }

    pub fn ordered_where(
        self,
        order: impl Fn(Option<&Value>, Option<&Value>) -> Option<Monotonicity> + 'static,
    ) -> Self {
        Self { order: Some(Box::new(order)), ..self }
    }

    fn boxed(result: DataType, body: Body) -> Result<Self> {
        let (order, constant) = (None, None);
        Ok(Self {
            result,
            body,
            order,
            constant,
            can_throw: true,
            is_deterministic: true,
            is_foldable: true,
            is_costly: false,
        })
    }

    fn boxed_per_row(result: DataType, body: Box<dyn Fn(Row) -> Result<Value>>) -> Result<Self> {
        let kernel = Self::new(result.clone(), move |columns, rows| {
            let mut builder = ColumnBuilder::new(&result);
            for index in 0..rows {
                builder.push(&body(Row { columns, index })?);
                memory::reserve(0)?;
            }
            Ok(builder.finish())
        });
        kernel.map(Self::costly)
    }

    fn boxed_per_string(body: Box<WriteRow>) -> Result<Self> {
        let kernel = Self::new(DataType::String, move |columns, rows| {
            let mut strings = StringBuilder::with_capacity(rows, 0);
            for index in 0..rows {
                body(Row { columns, index }, &mut strings.bytes)?;
                strings.end_row();
                // Room for the buffer to double.
                memory::reserve(2 * strings.bytes.len() as u64)?;
            }
            Ok(strings.finish().into())
        });
        kernel.map(Self::costly)
    }
}

type WriteRow = dyn Fn(Row, &mut Vec<u8>) -> Result<()>;
