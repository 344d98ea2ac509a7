//! Scalar functions over states. The binder asks here before it asks `functions`.

use crate::error::{Error, Result};
use crate::functions::{Argument, Context, Function};

pub fn names() -> Vec<&'static str> {
    vec!["finalizeAggregation", "initializeAggregation", "arrayReduce"]
}

pub fn exists(name: &str) -> bool {
    names().contains(&name)
}

pub fn bind(name: &str, _arguments: &[Argument], _context: &dyn Context) -> Result<Function> {
    Err(Error::unsupported(name))
}
