//! A call bound to its argument types.

use super::{Argument, Context, Lambda, Monotonicity};
use crate::error::{Error, Result};
use crate::types::{Column, DataType, Value};

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct Function {
    /// The name that all aliases stand for.
    pub name: &'static str,
    pub result_type: DataType,
    /// False for `now`, `rand` and the like, which a key may not use.
    pub is_deterministic: bool,
    /// Whether constant arguments make the call a constant: true for `now`, false for `rand` and `materialize`.
    pub is_foldable: bool,
    /// The result, if the argument types alone decide it, as for `toTypeName`.
    pub constant: Option<Value>,
    /// Whether some value can make the call fail, so that `if` must keep unwanted rows from it.
    pub can_throw: bool,
}

/// Fails with code 48 if only ClickHouse has the function, and with 46 if neither has.
pub fn bind(name: &str, _arguments: &[Argument], _context: &dyn Context) -> Result<Function> {
    Err(Error::unsupported(name))
}

/// The types of the `count` parameters of a lambda given as first argument. `arguments` are those after the lambda.
pub fn lambda_parameters(name: &str, _count: usize, _arguments: &[Argument]) -> Result<Vec<DataType>> {
    Err(Error::unsupported(name))
}

/// Like [`bind`], for a call whose first argument is a lambda that returns `lambda`. `arguments` are those after it.
pub fn bind_with_lambda(
    name: &str,
    _lambda: &DataType,
    _arguments: &[Argument],
    _context: &dyn Context,
) -> Result<Function> {
    Err(Error::unsupported(name))
}

impl Function {
    /// Takes one column per argument, constants included, in any encoding, and may return any encoding.
    pub fn call(&self, _columns: &[Column], _rows: usize) -> Result<Column> {
        Err(Error::unsupported(self.name))
    }

    pub fn call_with_lambda(&self, _lambda: &Lambda, _columns: &[Column], _rows: usize) -> Result<Column> {
        Err(Error::unsupported(self.name))
    }

    /// How the results are ordered while the only argument that is not constant runs from `low` to `high`, both
    /// included. `None` leaves an end open.
    pub fn monotonicity(&self, _low: Option<&Value>, _high: Option<&Value>) -> Option<Monotonicity> {
        None
    }
}
