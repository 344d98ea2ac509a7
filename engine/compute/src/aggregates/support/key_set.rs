//! A set that remembers the order of arrival, from which ClickHouse's slot order can be worked out when it is needed.

use std::hash::BuildHasher;
use std::rc::Rc;

use super::slots::Slots;
use crate::types::U256;

#[derive(Clone)]
pub struct KeySet<K> {
    keys: Vec<K>,
    /// Positions in `keys`, plus one. Empty while the set is small enough to scan.
    index: Slots,
}

pub trait Key: Clone + PartialEq {
    fn quick_hash(&self) -> usize;
}

const MOST_SCANNED: usize = 8;

impl<K: Key> KeySet<K> {
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(self.keys.as_slice()) + size_of_val(self.index.0.as_slice())
    }

    pub fn position(&self, key: &K) -> Option<usize> {
        if self.index.0.is_empty() {
            return self.keys.iter().position(|kept| kept == key);
        }
        (self.index.0[self.slot_of(key)] as usize).checked_sub(1)
    }

    /// Returns the key's position in [`KeySet::keys`].
    #[inline]
    pub fn insert(&mut self, key: &K) -> usize {
        if self.keys.len() * 2 >= self.index.0.len() {
            return self.insert_with_little_room(key);
        }
        let slot = self.slot_of(key);
        if self.index.0[slot] == 0 {
            self.keys.push(key.clone());
            self.index.0[slot] = self.keys.len() as u32;
        }
        self.index.0[slot] as usize - 1
    }

    /// Shares `other` if the set is empty.
    pub fn unite(set: &mut Rc<Self>, other: &Rc<Self>) {
        if set.keys.is_empty() {
            *set = other.clone();
        } else if !other.keys.is_empty() {
            Rc::make_mut(set).extend(&other.keys);
        }
    }

    pub fn extend(&mut self, keys: &[K]) {
        for key in keys {
            self.insert(key);
        }
    }

    #[inline]
    fn slot_of(&self, key: &K) -> usize {
        self.index.find(key.quick_hash(), |entry| self.keys[entry as usize - 1] == *key)
    }

    #[inline(never)]
    fn insert_with_little_room(&mut self, key: &K) -> usize {
        if let Some(position) = self.position(key) {
            return position;
        }
        self.keys.push(key.clone());
        if self.keys.len() > MOST_SCANNED {
            // Small tables grow fast, since rebuilding costs more than their spare room does.
            let room = if self.keys.len() < 512 { 4 } else { 2 };
            self.index = Slots(vec![0; (self.keys.len() * room).next_power_of_two()]);
            for (entry, key) in (1..).zip(&self.keys) {
                let slot = self.index.find(key.quick_hash(), |_| false);
                self.index.0[slot] = entry;
            }
        }
        self.keys.len() - 1
    }
}

impl<K> Default for KeySet<K> {
    fn default() -> Self {
        Self { keys: Vec::new(), index: Slots::default() }
    }
}

impl Key for u64 {
    #[inline]
    fn quick_hash(&self) -> usize {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let spread = self.wrapping_mul(ODD);
        ((spread ^ (spread >> 32)).wrapping_mul(ODD) >> 32) as usize
    }
}

impl Key for u128 {
    #[inline]
    fn quick_hash(&self) -> usize {
        (*self as u64 ^ ((*self >> 64) as u64).wrapping_mul(0xC4CE_B9FE_1A85_EC53)).quick_hash()
    }
}

impl Key for U256 {
    fn quick_hash(&self) -> usize {
        (self.low() ^ self.high().rotate_left(41)).quick_hash()
    }
}

impl Key for Vec<u8> {
    #[inline]
    fn quick_hash(&self) -> usize {
        foldhash::fast::FixedState::default().hash_one(self.as_slice()) as usize
    }
}
