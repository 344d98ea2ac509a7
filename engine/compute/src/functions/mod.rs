//! Scalar functions and casts.
//!
//! [`bind`] checks a call against its argument types and returns a [`Function`] to run on each block.

mod addresses;
mod arithmetic;
mod arrays;
mod binding;
mod bits;
mod cast;
mod comparison;
mod conversion;
mod dates;
pub mod hash;
mod hashing;
mod json;
mod logic;
mod math;
mod other;
mod strings;
#[cfg(test)]
mod tests;
mod uncommon;

use std::rc::Rc;

use crate::error::Result;
use crate::runtime::Environment;
use crate::types::{Column, DataType, Value};

pub use arrays::lambda_parameters;
pub use binding::keeps_low_cardinality;
pub use binding::{Function, Listing, bind, bind_with_lambda, canonical_name, exists, is_known_to_clickhouse, list};
pub use cast::{CastMode, cast, cast_value, cast_with, check_cast};
pub use strings::readable_quantity;

/// Every function, under the heading that the manual gives it.
const FAMILIES: &[(&str, &[&[binding::Definition]])] = &[
    ("Arithmetic", &[arithmetic::FUNCTIONS, uncommon::midpoint::FUNCTIONS]),
    ("Comparison", &[comparison::FUNCTIONS]),
    ("Logic, conditions and NULL", &[logic::FUNCTIONS]),
    ("Mathematics and rounding", &[math::FUNCTIONS]),
    ("Bits", &[bits::FUNCTIONS, uncommon::bit_slice::FUNCTIONS]),
    ("Conversion", &[conversion::FUNCTIONS]),
    ("Dates and times", dates::TABLES),
    ("Strings", strings::EDITING),
    ("Searching strings", strings::SEARCH),
    ("Encoding and formatting", strings::ENCODING),
    ("URLs", strings::URLS),
    ("JSON", json::TABLES),
    ("IP addresses and UUIDs", &[addresses::FUNCTIONS, uncommon::addresses::FUNCTIONS]),
    ("Arrays", arrays::ARRAYS),
    ("Maps", arrays::MAPS),
    ("Tuples", arrays::TUPLES),
    ("Hashes", &[hashing::FUNCTIONS, uncommon::hashes::FUNCTIONS]),
    ("Random numbers", &[other::RANDOM]),
    ("Other", &[other::FUNCTIONS, uncommon::byte_size::FUNCTIONS]),
];

/// What is known of an argument before any row is read.
#[derive(Debug, Clone)]
pub struct Argument {
    pub data_type: DataType,
    /// Shared, since it may be a long array.
    pub constant: Option<Rc<Value>>,
}

/// What binding needs from the later stages.
pub trait Context {
    fn environment(&self) -> &Environment;
    /// The type that a string such as `'Nullable(UInt8)'` names.
    fn data_type(&self, name: &str) -> Result<DataType>;
}

/// Evaluates a lambda's body. It is given one column per parameter and, for each of their rows, the row of the outer
/// block that it came from, with which to expand the columns that the body captures.
pub type Lambda<'a> = dyn Fn(&[Column], &[u32]) -> Result<Column> + 'a;

/// How a function orders its results over a range of its argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Monotonicity {
    pub is_increasing: bool,
    /// Different arguments give different results.
    pub is_strict: bool,
}

impl Argument {
    pub fn column(data_type: DataType) -> Self {
        Self { data_type, constant: None }
    }

    pub fn constant(data_type: DataType, value: Value) -> Self {
        Self { data_type, constant: Some(Rc::new(value)) }
    }
}

impl Monotonicity {
    pub const STRICT: Self = Self { is_increasing: true, is_strict: true };
    pub const RISING: Self = Self { is_increasing: true, is_strict: false };
}

impl Context for Environment {
    fn environment(&self) -> &Environment {
        self
    }

    fn data_type(&self, name: &str) -> Result<DataType> {
        Err(crate::error!(LogicalError, "The type name {name} cannot be resolved outside a query"))
    }
}
