//! MAC addresses, and IPv6 addresses with their ends hidden.

use super::refuse_fixed_strings;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, Operand, apply, define};
use crate::types::DataType::{FixedString, Ipv6, UInt8, UInt64};
use crate::types::{Column, Value};

pub const FUNCTIONS: &[Definition] = &[
    define("MACNumToString", "i", |call| {
        call.require(*call.type_of(0) == UInt64)?;
        Kernel::per_string(|row, out| {
            let octets = row.value(0).to::<u64>().to_be_bytes().map(|octet| format!("{octet:02X}"));
            out.extend(octets[2..].join(":").bytes());
            Ok(())
        })
    }),
    define("MACStringToNum", "s", |call| leading_octets(call, 6)),
    define("MACStringToOUI", "s", |call| leading_octets(call, 3)),
    define("cutIPv6", "xII", |call| {
        call.require(matches!(call.types()[..], [Ipv6 | FixedString(16), UInt8, UInt8]))?;
        let [Some(of_ipv6 @ 0..=16), Some(of_ipv4 @ 0..=16)] = [1, 2].map(|at| call.integer(at)) else {
            return Err(call.illegal());
        };
        call.composed(move |operands, environment| {
            let addresses = operands[0].cast(&Ipv6, environment)?.column;
            let cut = |row| {
                let address = addresses.value(row).to::<u128>();
                let bytes = if address >> 32 == 0xFFFF { of_ipv4 } else { of_ipv6 };
                Value::big_uint((address & u128::MAX.checked_shl(8 * bytes as u32).unwrap_or(0)).into())
            };
            let cut = Column::from_values(&Ipv6, &Vec::from_iter((0..addresses.len()).map(cut)));
            apply("IPv6NumToString", &[Operand::new(cut, &Ipv6)], environment)
        })
    }),
];

/// Only the length is checked. A byte that is no hexadecimal digit counts as 255, and spills into its neighbour.
fn leading_octets(call: &Call, count: usize) -> Result<Kernel> {
    refuse_fixed_strings(call)?;
    Kernel::per_row(UInt64, move |row| {
        let text = Some(row.bytes(0)).filter(|text| (3 * count - 1..=17).contains(&text.len())).unwrap_or_default();
        let digits = text.chunks(3).take(count).flat_map(|octet| &octet[..2]);
        let digits = digits.map(|&digit| char::from(digit).to_digit(16).unwrap_or(255));
        Ok(Value::UInt(digits.fold(0, |number, digit| number << 4 | u64::from(digit))))
    })
}
