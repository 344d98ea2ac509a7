//! The bound tree.

use std::rc::Rc;

use crate::error::{Error, Result};
use crate::runtime::Environment;
use crate::types::{Block, Column, DataType, Value};

/// Cheap to clone. `==` is structural.
#[derive(Debug, Clone, PartialEq)]
pub struct Expr(Rc<(ExprKind, DataType)>);

#[derive(Debug, Clone, PartialEq)]
pub enum ExprKind {
    /// A column of the block, by position.
    Input(usize),
    Constant(Value),
    Call(Call),
    /// `needle [NOT] IN set`. A needle of several columns is a call of `tuple`.
    In {
        needle: Expr,
        set: Rc<Set>,
        negated: bool,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// The canonical name, whatever alias or letter case was written.
    pub name: Rc<str>,
    pub arguments: Vec<Expr>,
}

/// The right side of `IN`.
#[derive(Debug)]
pub struct Set {
    /// The distinct members: a column for the needle, or for each element of a needle that is a tuple, in its type.
    pub rows: Block,
}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Expr {
    pub fn input(position: usize, data_type: DataType) -> Self {
        Self(Rc::new((ExprKind::Input(position), data_type)))
    }

    pub fn constant(data_type: DataType, value: Value) -> Self {
        Self(Rc::new((ExprKind::Constant(value), data_type)))
    }

    /// A call of a scalar function, folded if its arguments are constant.
    pub fn call(_name: &str, _arguments: Vec<Expr>, _environment: &Environment) -> Result<Self> {
        Err(Error::unsupported("expressions"))
    }

    /// This expression converted as by `CAST`; itself if it has the type already.
    pub fn cast(&self, _to: &DataType, _environment: &Environment) -> Result<Self> {
        Err(Error::unsupported("expressions"))
    }

    pub fn kind(&self) -> &ExprKind {
        &self.0.0
    }

    pub fn data_type(&self) -> &DataType {
        &self.0.1
    }

    /// Only the columns in [`Expr::inputs`] are touched.
    pub fn evaluate(&self, _block: &Block) -> Result<Column> {
        Err(Error::unsupported("expressions"))
    }

    /// The positions of the columns used, ascending.
    pub fn inputs(&self) -> Vec<usize> {
        Vec::new()
    }

    pub fn renumber(&self, _position: &dyn Fn(usize) -> usize) -> Self {
        self.clone()
    }

    /// Puts other expressions, of the same types, wherever `replacement` gives one. Outer nodes are asked first.
    pub fn replace(&self, _replacement: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Self {
        self.clone()
    }

    /// False if it calls a function such as `rand` or `now`.
    pub fn is_deterministic(&self) -> bool {
        true
    }
}
