//! Hash functions.

use super::binding::{Call, Definition, Kernel, define, map_numbers};
use super::hash::{int_hash32, int_hash64};
use crate::error::Result;
use crate::types::DataType::{self, UInt32, UInt64};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("intHash32", "x", |call| {
        of_integer(call)?;
        Kernel::new(UInt32, |columns, _| Ok(map_numbers(&columns[0], int_hash32)))?.infallible()
    }),
    define("intHash64", "x", |call| {
        of_integer(call)?;
        Kernel::new(UInt64, |columns, _| Ok(map_numbers(&columns[0], int_hash64)))?.infallible()
    }),
];

fn of_integer(call: &Call) -> Result<()> {
    let source = call.type_of(0);
    call.require(
        source.is_integer() || source.is_date_or_time() || matches!(source, DataType::Enum(_) | DataType::Ipv4),
    )
}
