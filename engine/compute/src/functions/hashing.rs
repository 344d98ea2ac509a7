//! Hash functions.

use md5::{Digest, Md5};
use sha2::{Sha224, Sha256, Sha384, Sha512, Sha512_256};

use super::binding::{Call, Definition, Kernel, bytes_per_row, define, expand, map_numbers};
use super::conversion::write_stored;
use super::hash::{CITY_MULTIPLIER, city_hash64, hash128_to_64, int_hash32, int_hash64, sip_hash64, sip_hash128};
use crate::bail;
use crate::error::{Error, Result};
use crate::runtime::memory;
use crate::types::DataType::{self, FixedString, Int32, UInt32, UInt64};
use crate::types::{Column, DictionaryColumn, Primitive, Value, rows_where};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("intHash32", "x", |call| {
        of_integer(call)?;
        Kernel::new(UInt32, |columns, _| Ok(map_numbers(&columns[0], int_hash32)))?.infallible()
    }),
    define("intHash64", "x", |call| {
        of_integer(call)?;
        Kernel::new(UInt64, |columns, _| Ok(map_numbers(&columns[0], int_hash64)))?.infallible()
    }),
    define("cityHash64", "|x*", |call| of_anything(call, 8, Combine::City, |bytes| city_hash64(bytes).into())),
    define("farmFingerprint64", "|x*", |call| {
        of_anything(call, 8, Combine::Farm, |bytes| farmhash::fingerprint64(bytes).into())
    }),
    define("sipHash64", "|x*", |call| of_anything(call, 8, Combine::Rehash, |bytes| sip_hash64(bytes).into())),
    define("sipHash128", "|x*", |call| of_anything(call, 16, Combine::Rehash, sip_hash128)),
    define("halfMD5", "|x*", |call| {
        of_anything(call, 8, Combine::Rehash, |bytes| u128::from_be_bytes(Md5::digest(bytes).into()) >> 64)
    }),
    define("xxHash32", "|x*", |call| {
        of_anything(call, 4, Combine::Mix, |bytes| xxhash_rust::xxh32::xxh32(bytes, 0).into())
    }),
    define("xxHash64", "|x*", |call| {
        of_anything(call, 8, Combine::City, |bytes| xxhash_rust::xxh64::xxh64(bytes, 0).into())
    }),
    define("xxh3", "|x*", |call| of_anything(call, 8, Combine::City, |bytes| xxhash_rust::xxh3::xxh3_64(bytes).into())),
    define("kafkaMurmurHash", "|x*", |call| {
        of_anything(call, 4, Combine::Mix, |bytes| (murmur2::murmur2(bytes, murmur2::KAFKA_SEED) & 0x7FFF_FFFF).into())
    }),
    define("murmurHash2_32", "|x*", |call| {
        of_anything(call, 4, Combine::Mix, |bytes| murmur2::murmur2(bytes, 0).into())
    }),
    define("murmurHash2_64", "|x*", |call| {
        of_anything(call, 8, Combine::Mix, |bytes| murmur2::murmur64a(bytes, 0).into())
    }),
    define("murmurHash3_32", "|x*", |call| {
        of_anything(call, 4, Combine::Mix, |bytes| murmur3::murmur3_32_of_slice(bytes, 0).into())
    }),
    define("murmurHash3_64", "|x*", |call| {
        of_anything(call, 8, Combine::Mix, |bytes| u128::from((murmur3_128(bytes) ^ murmur3_128(bytes) >> 64) as u64))
    }),
    define("murmurHash3_128", "|x*", |call| of_anything(call, 16, Combine::Rehash, murmur3_128)),
    define("MD5", "s", |_| digest(16, |bytes| Md5::digest(bytes).to_vec())),
    define("SHA1", "s", |_| digest(20, |bytes| sha1_smol::Sha1::from(bytes).digest().bytes().to_vec())),
    define("SHA224", "s", |_| digest(28, |bytes| Sha224::digest(bytes).to_vec())),
    define("SHA256", "s", |_| digest(32, |bytes| Sha256::digest(bytes).to_vec())),
    define("SHA384", "s", |_| digest(48, |bytes| Sha384::digest(bytes).to_vec())),
    define("SHA512", "s", |_| digest(64, |bytes| Sha512::digest(bytes).to_vec())),
    define("SHA512_256", "s", |_| digest(32, |bytes| Sha512_256::digest(bytes).to_vec())),
    define("CRC32", "s", |_| {
        const CRC: crc::Crc<u32, crc::NoTable> = crc::Crc::<u32, crc::NoTable>::new(&crc::CRC_32_ISO_HDLC);
        Kernel::per_row(UInt32, |row| Ok(Value::UInt(CRC.checksum(row.bytes(0)).into())))
    }),
    define("jumpConsistentHash", "iI", |call| {
        let Some(buckets @ 1..=0x7FFF_FFFF) = call.integer(1) else {
            bail!(BadArguments, "The number of buckets must be from 1 to 2147483647")
        };
        Kernel::per_row(Int32, move |row| {
            let (mut key, mut bucket, mut next) = (row.value(0).to::<u64>(), 0, 0);
            while next < buckets {
                (bucket, key) = (next, key.wrapping_mul(2_862_933_555_777_941_757).wrapping_add(1));
                next = ((bucket + 1) as f64 * (2_147_483_648.0 / ((key >> 33) + 1) as f64)) as i64;
            }
            Ok(Value::Int(bucket))
        })
    }),
];

/// How the hash of one more value joins those before it.
#[derive(Clone, Copy)]
pub(super) enum Combine {
    City,
    Farm,
    Mix,
    Rehash,
}

#[derive(Clone, Copy)]
pub(super) struct Hasher<'a> {
    pub bytes: usize,
    pub combine: Combine,
    pub hash: &'a dyn Fn(&[u8]) -> u128,
    /// Whether numbers go through `intHash64` instead.
    pub mixes_numbers: bool,
}

/// What a hash of nothing is, and that of a NULL inside an array or a tuple.
const NO_VALUES: u128 = 0xE28D_BDE7_FE22_E41C;
const NULL: u128 = 0x5715_F196_CBEA_7A40_C58A_D2DA_03D9_A871;

/// Each element of an array gets a hash of 16 bytes, so long arrays are taken a few rows at a time.
const BYTES_AT_ONCE: u64 = 1 << 20;

impl Hasher<'_> {
    /// For each row, the hash of all its values.
    pub fn of_rows(self, columns: &[Column], rows: usize, types: &[DataType]) -> Result<Vec<u128>> {
        let bytes_per_row: u64 = columns.iter().map(bytes_per_row).sum();
        let (step, mut hashes) = ((BYTES_AT_ONCE / bytes_per_row.max(1)).max(1) as usize, Vec::with_capacity(rows));
        for rows in (0..rows).step_by(step).map(|first| first..rows.min(first + step)) {
            let columns = Vec::from_iter(columns.iter().map(|column| column.slice(rows.clone())));
            hashes.extend(self.add_all(None, &columns, rows.len(), types)?);
        }
        Ok(hashes)
    }

    fn cut(self, hash: u128) -> u128 {
        hash & (u128::MAX >> (128 - 8 * self.bytes))
    }

    #[inline]
    fn join(self, before: u128, next: u128) -> u128 {
        match self.combine {
            Combine::City => hash128_to_64(before as u64, next as u64).into(),
            Combine::Farm => {
                let mix = |bits: u64, shift: u32| (bits ^ bits >> shift).wrapping_mul(CITY_MULTIPLIER);
                let first = (before as u64 ^ next as u64).wrapping_mul(CITY_MULTIPLIER);
                mix(mix((next as u64 ^ first ^ first >> 47).wrapping_mul(CITY_MULTIPLIER), 44), 41).into()
            }
            Combine::Mix => self.of_integer(before as u64) ^ next,
            Combine::Rehash => {
                let mut both = [0; 32];
                both[..16].copy_from_slice(&before.to_le_bytes());
                both[self.bytes..][..16].copy_from_slice(&next.to_le_bytes());
                (self.hash)(&both[..2 * self.bytes])
            }
        }
    }

    fn join_each(self, so_far: Option<&[u128]>, mut next: Vec<u128>) -> Vec<u128> {
        next.iter_mut().zip(so_far.unwrap_or_default()).for_each(|(next, &before)| *next = self.join(before, *next));
        next
    }

    fn of_integer(self, number: u64) -> u128 {
        if self.bytes == 8 { int_hash64(number).into() } else { int_hash32(number).into() }
    }

    fn add_all(
        self,
        so_far: Option<&[u128]>,
        columns: &[Column],
        rows: usize,
        types: &[DataType],
    ) -> Result<Vec<u128>> {
        let mut latest: Option<Vec<u128>> = None;
        for (column, of) in columns.iter().zip(types) {
            latest = Some(self.add(latest.as_deref().or(so_far), column, of)?);
        }
        Ok(latest.or(so_far.map(Vec::from)).unwrap_or_else(|| vec![self.cut(NO_VALUES); rows]))
    }

    /// Joins each row's value to its hash so far. A tuple's elements count as arguments of their own.
    fn add(self, so_far: Option<&[u128]>, column: &Column, data_type: &DataType) -> Result<Vec<u128>> {
        let rows = column.len();
        memory::reserve(2 * size_of::<u128>() as u64 * rows as u64)?;
        let own = match column {
            Column::Constant(entries, _) | Column::Dictionary(DictionaryColumn { values: entries, .. }) => {
                if entries.len() > rows || !matches!(**entries, Column::Strings(_) | Column::Numbers(_)) {
                    return self.add(so_far, &expand(column)?, data_type);
                }
                let hashes = self.add(None, entries, data_type)?;
                (0..rows).map(|row| hashes[column.locate(row).1]).collect()
            }
            Column::Nullable(nullable) => {
                let mut hashes = self.add(so_far, &nullable.values, data_type.base())?;
                for row in rows_where(&nullable.nulls).into_iter().map(|row| row as usize) {
                    hashes[row] = so_far.map_or(self.cut(NULL), |so_far| self.join(so_far[row], self.cut(NULL)));
                }
                return Ok(hashes);
            }
            Column::Tuple(elements, _) => return self.add_all(so_far, elements, rows, data_type.children()),
            Column::Array(array) => {
                let (DataType::Array(element) | DataType::Map(element)) = data_type else {
                    unreachable!("the type is stored as arrays")
                };
                let elements = self.add(None, &array.values, element)?;
                let lengths = array.ranges().map(|range| self.of_integer(range.len() as u64)).collect();
                let mut hashes = self.join_each(so_far, lengths);
                for (hash, range) in hashes.iter_mut().zip(array.ranges()) {
                    *hash = elements[range].iter().fold(*hash, |before, &next| self.join(before, next));
                }
                return Ok(hashes);
            }
            Column::Strings(strings) => strings.iter().map(self.hash).collect(),
            Column::Numbers(numbers) if self.mixes_numbers && is_plain_number(data_type) => {
                numbers.bits().into_iter().map(|bits| self.of_integer(bits)).collect()
            }
            _ => {
                let mut bytes = Vec::new();
                let hash = |row| {
                    bytes.clear();
                    write_stored(column, row, data_type, &mut bytes);
                    (self.hash)(&bytes)
                };
                (0..rows).map(hash).collect()
            }
        };
        Ok(self.join_each(so_far, own))
    }
}

fn is_plain_number(data_type: &DataType) -> bool {
    let is_scaled = matches!(data_type, DataType::Decimal { .. } | DataType::DateTime64 { .. });
    !is_scaled && data_type.primitive().is_some_and(|primitive| primitive.is_narrow())
}

pub(super) fn hashable_types(call: &Call) -> Result<Vec<DataType>> {
    let types = call.types();
    if types.iter().any(|of| of.contains(&|inner| matches!(inner, DataType::Variant(_)))) {
        return Err(Error::unsupported("hashing a Variant inside another value"));
    }
    Ok(types)
}

pub(super) fn of_anything(call: &Call, bytes: usize, combine: Combine, hash: fn(&[u8]) -> u128) -> Result<Kernel> {
    let (types, mixes_numbers) = (hashable_types(call)?, matches!(call.name, "cityHash64" | "farmFingerprint64"));
    let kernel = Kernel::new(type_of_hash(bytes), move |columns, rows| {
        if mixes_numbers && matches!(types[..], [DataType::UInt8 | DataType::UInt16 | UInt32 | UInt64]) {
            return Ok(map_numbers(&columns[0], int_hash64));
        }
        let hasher = Hasher { bytes, combine, hash: &hash, mixes_numbers };
        Ok(as_column(&hasher.of_rows(columns, rows, &types)?, bytes))
    });
    kernel?.infallible()
}

pub(super) fn type_of_hash(bytes: usize) -> DataType {
    if bytes == 16 { FixedString(16) } else { Primitive::integer(bytes, false).into() }
}

pub(super) fn as_column(hashes: &[u128], bytes: usize) -> Column {
    match bytes {
        16 => Column::Strings(hashes.iter().map(|hash| hash.to_le_bytes()).collect()),
        _ => super::cast::convert(&hashes.iter().map(|&hash| hash as u64).collect(), Primitive::integer(bytes, false)),
    }
}

fn murmur3_128(bytes: &[u8]) -> u128 {
    murmur3::murmur3_x64_128_of_slice(bytes, 0)
}

fn digest(length: usize, digest: fn(&[u8]) -> Vec<u8>) -> Result<Kernel> {
    Kernel::per_row(FixedString(length), move |row| Ok(Value::Bytes(digest(row.bytes(0)))))
}

fn of_integer(call: &Call) -> Result<()> {
    let source = call.type_of(0);
    call.require(
        source.is_integer() || source.is_decimal() || source.is_date_or_time() || matches!(source, DataType::Ipv4),
    )
}
