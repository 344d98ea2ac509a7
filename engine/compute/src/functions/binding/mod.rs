//! What all functions share: lookup by name, argument checks, and the handling of constants, NULLs and dictionaries.

mod call;
mod columns;
mod function;
mod kernel;
mod labels;
mod registry;
mod rows;
mod run;
mod variant;

pub(super) use call::{Call, Operand, apply};
pub(super) use columns::{bytes_per_row, expand, interleave, map_numbers, small_range, without_nulls, zip_numbers};
pub(super) use function::bare;
pub use function::{Function, bind, bind_with_lambda, keeps_low_cardinality};
pub(super) use kernel::Kernel;
pub(super) use labels::for_lambda;
pub(super) use registry::takes_lambda;
pub(super) use registry::{Definition, define};
pub use registry::{Listing, canonical_name, exists, is_known_to_clickhouse, list};
pub(super) use rows::{Row, Rows};
