//! Hashes that match those of other systems, and hashes with a key.

use crc::{Crc, NoTable};

use super::refuse_fixed_strings;
use crate::bail;
use crate::error::{Error, Result};
use crate::functions::binding::{Call, Definition, Kernel, Operand, Rows, apply, define};
use crate::functions::hash::{city_hash64, keyed_sip_hash128};
use crate::functions::hashing::{Combine, Hasher, as_column, hashable_types, of_anything, type_of_hash};
use crate::types::DataType::{self, FixedString, Int8, Int16, Int32, Int64, UInt32, UInt64, UInt128};
use crate::types::{Column, Value};

pub const FUNCTIONS: &[Definition] = &[
    define("gccMurmurHash", "|x*", |call| {
        refuse_empty_tuples(call)?;
        of_anything(call, 8, Combine::Mix, |bytes| murmur2::murmur64a(bytes, 0xC70F_6907).into())
    }),
    define("xxh3_128", "|x*", |call| {
        refuse_empty_tuples(call)?;
        let types = hashable_types(call)?;
        Kernel::new(UInt128, move |columns, rows| {
            Ok(rehashing(16, &xxhash_rust::xxh3::xxh3_128).of_rows(columns, rows, &types)?.into())
        })
    }),
    define("sipHash64Keyed sipHash128Keyed", "|x*", keyed),
    define("javaHash hiveHash", "|x*", java),
    // Neither checksum inverts its register, before or after.
    define("CRC32IEEE", "s", |_| {
        const CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&crc::Algorithm { init: 0, ..crc::CRC_32_JAMCRC });
        Kernel::per_row(UInt32, |row| Ok(Value::UInt(CRC.checksum(row.bytes(0)).into())))
    }),
    define("CRC64", "s", |_| {
        const CRC: Crc<u64, NoTable> =
            Crc::<u64, NoTable>::new(&crc::Algorithm { init: 0, xorout: 0, ..crc::CRC_64_XZ });
        Kernel::per_row(UInt64, |row| Ok(Value::UInt(CRC.checksum(row.bytes(0)))))
    }),
    define("URLHash", "s|i", |call| {
        refuse_fixed_strings(call)?;
        if call.count() == 1 {
            return Kernel::per_row(UInt64, |row| Ok(Value::UInt(url_hash(row.bytes(0)))));
        }
        call.composed(|operands, environment| {
            let columns = [apply("URLHierarchy", &operands[..1], environment)?.column, operands[1].column.clone()];
            let rows = Rows::new(&columns);
            let hashes = (0..columns[1].len()).map(|index| {
                let (row, levels) = (rows.at(index), rows.at(index).items(0));
                let level = usize::try_from(row.integer(1)).ok().and_then(|level| levels.get(level));
                url_hash(level.and_then(Value::as_bytes).unwrap_or_default())
            });
            Ok(Operand::new(hashes.collect(), &UInt64))
        })
    }),
];

fn refuse_empty_tuples(call: &Call) -> Result<()> {
    let is_empty = |of: &DataType| matches!(of, DataType::Tuple(tuple) if tuple.types.is_empty());
    if call.types().iter().any(|of| of.contains(&is_empty)) {
        return Err(Error::unsupported(format_args!("{} of an empty tuple", call.name)));
    }
    Ok(())
}

fn rehashing(bytes: usize, hash: &dyn Fn(&[u8]) -> u128) -> Hasher<'_> {
    Hasher { bytes, combine: Combine::Rehash, hash, mixes_numbers: false }
}

fn keyed(call: &Call) -> Result<Kernel> {
    let (types, bytes) = (hashable_types(call)?, if call.name == "sipHash128Keyed" { 16 } else { 8 });
    if types.first().is_some_and(|key| !matches!((key, key.children()), (DataType::Tuple(_), [UInt64, UInt64]))) {
        bail!(BadArguments, "The key must be a tuple of two UInt64");
    }
    refuse_empty_tuples(call)?;
    if types.iter().any(|of| of.contains(&DataType::is_nullable)) {
        return Err(Error::unsupported("a keyed hash of Nullable elements"));
    }
    let skipped = types.len().min(1);
    Kernel::new(type_of_hash(bytes), move |columns, rows| {
        let (keys, values) = columns.split_at(skipped);
        let rows_per_key = if matches!(keys, [] | [Column::Constant(..)]) { rows } else { 1 };
        let mut hashes = Vec::new();
        for first in (0..rows).step_by(rows_per_key) {
            let key = keys.first().map_or(Value::Null, |keys| keys.value(first));
            let key = [0, 1].map(|at| key.elements().get(at).map_or(0, Value::to));
            let hash = |text: &[u8]| {
                let halves = keyed_sip_hash128(key, text);
                if bytes == 16 { halves } else { u128::from((halves ^ halves >> 64) as u64) }
            };
            let values = Vec::from_iter(values.iter().map(|column| column.slice(first..first + rows_per_key)));
            hashes.extend(rehashing(bytes, &hash).of_rows(&values, rows_per_key, &types[skipped..])?);
        }
        Ok(as_column(&hashes, bytes))
    })
}

/// Java's `hashCode`. Hive drops the sign.
fn java(call: &Call) -> Result<Kernel> {
    let (mask, is_long) = (if call.name == "hiveHash" { i32::MAX } else { -1 }, call.types() == [Int64]);
    match call.types()[..] {
        [DataType::String | FixedString(_)] => Kernel::per_row(Int32, move |row| {
            let step = |hash: i32, &byte: &u8| hash.wrapping_mul(31).wrapping_add((byte as i8).into());
            Ok(Value::Int((row.bytes(0).iter().fold(0, step) & mask).into()))
        }),
        [Int8 | Int16 | Int32 | Int64] if call.name == "javaHash" => Kernel::per_row(Int32, move |row| {
            let number = row.integer(0);
            Ok(Value::Int(if is_long { (number ^ number >> 32) as i32 as i64 } else { number }))
        }),
        _ => Err(Error::unsupported(format_args!("{} of these arguments", call.name))),
    }
}

fn url_hash(url: &[u8]) -> u64 {
    city_hash64(if let [rest @ .., b'/' | b'?' | b'#'] = url { rest } else { url })
}
