//! IP addresses and UUIDs.

use std::net::IpAddr;

use super::arithmetic::primitive_of;
use super::binding::{Call, Definition, Kernel, Operand, apply, define, zip_numbers};
use crate::error;
use crate::error::Result;
use crate::types::DataType::{self, FixedString, Ipv4, Ipv6, UInt8, UInt16, UInt32, Uuid};
use crate::types::text::{Parser, write_octets};
use crate::types::{Column, Value};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("IPv4NumToString", "x", |call| {
        through(call, matches!(call.type_of(0), UInt8 | UInt16 | UInt32 | Ipv4), Ipv4, DataType::String)
    }),
    define("IPv6NumToString", "x", |call| {
        through(call, matches!(call.type_of(0), FixedString(16) | Ipv6), Ipv6, DataType::String)
    }),
    define("IPv4StringToNum IPv4StringToNumOrNull IPv4StringToNumOrDefault", "s", |call| {
        parse(call, Ipv4, UInt32, |number| number)
    }),
    define("IPv6StringToNum IPv6StringToNumOrNull IPv6StringToNumOrDefault", "s", |call| {
        parse(call, Ipv6, FixedString(16), big_endian)
    }),
    define("IPv4NumToStringClassC", "x", |call| {
        call.require(matches!(call.type_of(0), UInt8 | UInt16 | UInt32 | Ipv4))?;
        Kernel::per_string(|row, out| {
            write_octets(&row.value(0).to::<u32>().to_be_bytes()[..3], out);
            out.extend_from_slice(b".xxx");
            Ok(())
        })
    }),
    define("IPv4ToIPv6", "x", |call| match call.type_of(0) {
        UInt32 => Kernel::per_row(FixedString(16), |row| Ok(big_endian(Value::Int(row.integer(0) | 0xFFFF << 32)))),
        other => through(call, *other == Ipv4, Ipv4, Ipv6),
    }),
    define("isIPv4String isIPv6String", "s", |call| {
        let is_short = call.name == "isIPv4String";
        let parser = Parser::new(if is_short { &Ipv4 } else { &Ipv6 }, call.context.environment())?;
        Kernel::per_row(UInt8, move |row| {
            Ok(Value::UInt((row.bytes(0).contains(&b':') != is_short && parser.try_parse(row.bytes(0)).is_ok()).into()))
        })
    }),
    define("isIPAddressInRange", "xs", |call| {
        call.require(matches!(call.type_of(0), DataType::String | Ipv4 | Ipv6))?;
        call.after_casts(vec![DataType::String; 2], &|_| {
            let constant = call.bytes(1).and_then(|range| network(range).ok());
            Kernel::per_row(UInt8, move |row| {
                let ((bits, first, mask), (own_bits, address)) =
                    (constant.map_or_else(|| network(row.bytes(1)), Ok)?, address(row.bytes(0))?);
                Ok(Value::UInt((own_bits == bits && address | mask == first | mask).into()))
            })
        })
    }),
    define("IPv4CIDRToRange IPv6CIDRToRange", "xi", |call| {
        let address = if call.name.starts_with("IPv4") { Ipv4 } else { Ipv6 };
        call.require(*call.type_of(0) == address || (address == Ipv4 && *call.type_of(0) == UInt32))?;
        let bits = 8 * primitive_of(&address).bytes() as u32;
        Kernel::new(DataType::tuple(vec![address; 2]), move |columns, rows| {
            let ends = [0, u128::MAX].map(|host| {
                let end = |address: u128, prefix: u128| address ^ ((address ^ host) & host_mask(bits, prefix as u8));
                match bits {
                    32 => zip_numbers(&columns[0], &columns[1], |address: u64, prefix| {
                        end(address.into(), prefix.into()) as u32
                    }),
                    _ => zip_numbers(&columns[0], &columns[1], end),
                }
            });
            Ok(Column::tuple(ends, rows))
        })
    }),
    define("UUIDStringToNum", "s", |call| parse(call, Uuid, FixedString(16), uuid_bytes)),
    define("UUIDToNum", "x", |call| {
        call.require(*call.type_of(0) == Uuid)?;
        Kernel::per_row(FixedString(16), |row| Ok(uuid_bytes(row.value(0))))
    }),
    define("UUIDNumToString", "s", |call| {
        call.require(*call.type_of(0) == FixedString(16))?;
        call.composed(|operands, environment| {
            apply("hex", operands, environment)?.cast(&Uuid, environment)?.cast(&DataType::String, environment)
        })
    }),
    define("UUIDv7ToDateTime", "x|S", |call| {
        call.require(*call.type_of(0) == Uuid)?;
        Kernel::per_row(DataType::DateTime64 { scale: 3, zone: call.zone_name(1, 0)? }, |row| {
            let first_half = row.value(0).to::<u64>();
            Ok(Value::UInt(if first_half >> 12 & 15 == 7 { first_half >> 16 } else { 0 }))
        })
    }),
];

/// Casts to `middle` and then to `result`.
fn through(call: &Call, is_legal: bool, middle: DataType, result: DataType) -> Result<Kernel> {
    call.require(is_legal)?;
    call.composed(move |operands: &[Operand], environment| {
        operands[0].cast(&middle, environment)?.cast(&result, environment)
    })
}

fn parse(call: &Call, address: DataType, result: DataType, store: fn(Value) -> Value) -> Result<Kernel> {
    let (parser, is_lenient) =
        (Parser::new(&address, call.context.environment())?, call.name.contains("Or") || address == Uuid);
    Kernel::per_row(if call.name.ends_with("OrNull") { result.nullable() } else { result }, move |row| {
        match parser.parse(row.bytes(0)) {
            Err(_) if is_lenient => Ok(Value::Null),
            parsed => parsed.map(store),
        }
    })
}

fn big_endian(number: Value) -> Value {
    Value::Bytes(number.to::<u128>().to_be_bytes().into())
}

fn uuid_bytes(uuid: Value) -> Value {
    big_endian(Value::big_uint(uuid.to::<u128>().rotate_left(64).into()))
}

/// The bits of an address that follow a prefix.
fn host_mask(bits: u32, prefix: u8) -> u128 {
    u128::MAX.checked_shr(128 - bits + u32::from(prefix)).unwrap_or(0)
}

/// How many bits the address has, and those.
fn address(text: &[u8]) -> Result<(u32, u128)> {
    match str::from_utf8(text).ok().and_then(|text| text.parse().ok()).ok_or_else(|| not_an_address(text))? {
        IpAddr::V4(address) => Ok((32, address.to_bits().into())),
        IpAddr::V6(address) => Ok((128, address.to_bits())),
    }
}

/// The [`address`] of a range, and its [`host_mask`].
fn network(range: &[u8]) -> Result<(u32, u128, u128)> {
    let halves = str::from_utf8(range).ok().and_then(|range| range.split_once('/'));
    let (first, prefix) = halves.ok_or_else(|| not_an_address(range))?;
    let (bits, first) = address(first.as_bytes())?;
    Ok((bits, first, host_mask(bits, prefix.parse().map_err(|_| not_an_address(range))?)))
}

fn not_an_address(text: &[u8]) -> error::Error {
    error!(CannotParseText, "'{}' is not an IP address, or a range such as 10.0.0.0/8", String::from_utf8_lossy(text))
}
