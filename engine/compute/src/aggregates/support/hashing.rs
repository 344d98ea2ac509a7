//! How the `uniq` family turns its arguments into hashes. Every detail shows in their bytes and estimates.

use super::columns::per_value;
use super::items::{ItemFormat, Numbers, is_contiguous, write_nested};
use super::numbers::{bits, is_narrow};
use super::slots::words;
use crate::aggregates::call::Call;
use crate::error::Result;
use crate::functions::hash::{city_hash64, hash128_to_64, murmur_mix64, sip_hash128};
use crate::types::{Column, DataType};

pub struct Arguments {
    pub kind: Kind,
    /// Those of the elements, if the only argument is a tuple.
    pub types: Vec<DataType>,
    is_tuple: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// One number of up to 64 bits.
    Narrow,
    /// One integer of 128 or 256 bits, or a UUID.
    Wide,
    /// One string, or an IPv6 address.
    Text,
    /// Anything else, decimals included.
    Compound,
}

impl Arguments {
    pub fn of(call: &Call) -> Result<Self> {
        let kind = match call.arguments {
            [] => return Err(call.wrong_count("at least 1")),
            [only] => match only.plain() {
                DataType::Tuple(tuple) => {
                    return Ok(Self { kind: Kind::Compound, types: tuple.types.clone(), is_tuple: true });
                }
                DataType::Decimal { .. } | DataType::DateTime64 { .. } | DataType::Interval(_) => Kind::Compound,
                DataType::String | DataType::FixedString(_) | DataType::Ipv6 => Kind::Text,
                narrow if is_narrow(narrow) => Kind::Narrow,
                wide if wide.primitive().is_some() => Kind::Wide,
                _ => Kind::Compound,
            },
            _ => Kind::Compound,
        };
        Ok(Self { kind, types: call.arguments.into(), is_tuple: false })
    }

    /// A 64-bit key per row: the bits of a narrow number, and a hash of anything else.
    pub fn keys(&self, columns: &[Column]) -> Vec<u64> {
        match self.kind {
            Kind::Narrow => bits(&columns[0]),
            Kind::Wide => hash_items(&self.types[0], &columns[0], &mix_number),
            Kind::Text => hash_items(&self.types[0], &columns[0], &city_hash64),
            Kind::Compound if self.types.iter().all(is_contiguous) => {
                let rows = columns[0].len();
                let columns = self.unpack(columns);
                let hashes = self.types.iter().zip(&columns).map(|(of, column)| hash_items(of, column, &city_hash64));
                let fold = |so_far: Vec<u64>, next: Vec<u64>| {
                    next.iter().zip(so_far).map(|(&next, so_far)| hash128_to_64(next, so_far)).collect()
                };
                hashes.reduce(fold).unwrap_or_else(|| vec![0; rows])
            }
            Kind::Compound => self.fingerprints(columns).into_iter().map(|hash| hash as u64).collect(),
        }
    }

    /// A 128-bit hash per row, of text or compound arguments.
    pub fn fingerprints(&self, columns: &[Column]) -> Vec<u128> {
        if self.kind == Kind::Text {
            return hash_items(&self.types[0], &columns[0], &sip_hash128);
        }
        let (rows, columns, mut bytes) = (columns[0].len(), self.unpack(columns), Vec::new());
        let fingerprint = |row: usize| {
            bytes.clear();
            self.types.iter().zip(&columns).for_each(|(of, column)| write_nested(of, column, row, &mut bytes));
            sip_hash128(&bytes)
        };
        (0..rows).map(fingerprint).collect()
    }

    fn unpack(&self, columns: &[Column]) -> Vec<Column> {
        if self.is_tuple { columns[0].elements().to_vec() } else { columns.to_vec() }
    }
}

/// ClickHouse's default hash of a number, given its little-endian bytes.
pub fn mix_number(bytes: &[u8]) -> u64 {
    // Of 256 bits, the highest 64 are left out.
    let folded = words(bytes).take(3).fold(0, |folded, word| folded ^ word);
    murmur_mix64(folded)
}

/// [`mix_number`] for a table's slot order: `None` for the zero key.
pub fn default_hash(bytes: &[u8]) -> Option<u64> {
    bytes.iter().any(|&byte| byte != 0).then(|| mix_number(bytes))
}

fn hash_items<T: Copy>(data_type: &DataType, column: &Column, hash: &dyn Fn(&[u8]) -> T) -> Vec<T> {
    let format = ItemFormat::new(data_type, Numbers::None);
    per_value(column, &|values| {
        if let Column::Strings(strings) = values {
            return strings.iter().map(hash).collect();
        }
        let mut item = Vec::new();
        let hash_row = |row: usize| {
            item.clear();
            format.encode(values, row, &mut item);
            hash(&item)
        };
        (0..values.len()).map(hash_row).collect()
    })
}
