//! The keys of a state that is a map. They are kept in order of arrival, and sorted only to be shown.

use super::key_set::{Key, KeySet};
use crate::types::{Column, DataType, SortKey, U256, Value, all_rows, sort, sort_items};

/// All have one type.
pub type MapKeys = KeySet<Value>;

/// Up to this many, comparing boxed keys is quicker than making a column of them.
const MOST_COMPARED: usize = 64;

impl MapKeys {
    /// The positions of the keys, from the least key to the greatest.
    pub fn ascending(&self, key_type: &DataType) -> Vec<u32> {
        let keys = self.keys();
        if keys.len() > MOST_COMPARED {
            return sort(&[SortKey::ascending(Column::from_values(key_type, keys))], keys.len(), usize::MAX);
        }
        let mut order = all_rows(keys.len());
        sort_items(&mut order, &|&left, &right| keys[left as usize].cmp(&keys[right as usize]));
        order
    }
}

impl Key for Value {
    fn quick_hash(&self) -> usize {
        match self {
            Self::UInt(number) => number.quick_hash(),
            Self::Int(number) => (*number as u64).quick_hash(),
            Self::Bytes(bytes) => bytes[..].quick_hash(),
            Self::BigUInt(_) | Self::BigInt(_) => self.to::<U256>().quick_hash(),
            // All NaNs are one key, and so are both zeros.
            Self::Float(float) if !float.is_nan() => (float + 0.0).to_bits().quick_hash(),
            _ => self
                .elements()
                .iter()
                .fold(0, |hash, item| ((hash as u64) << 32 ^ item.quick_hash() as u64).quick_hash()),
        }
    }
}
