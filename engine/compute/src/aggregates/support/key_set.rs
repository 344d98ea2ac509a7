//! A set that remembers the order of arrival, from which ClickHouse's slot order can be worked out when it is needed.

use std::rc::Rc;

use super::slots::Slots;
use crate::types::{StringBuilder, U256, hash_bytes};

pub type KeySet<K> = Set<Vec<K>>;
pub type ByteSet = Set<StringBuilder>;

#[derive(Clone, Default)]
pub struct Set<L> {
    keys: L,
    /// Positions in `keys`, plus one. The bits above those hold more of the key's hash, which spares most misses a look at
    /// the key. Empty while the set is small enough to scan.
    index: Slots,
}

pub trait Key: PartialEq {
    fn quick_hash(&self) -> usize;
}

pub trait KeyList: Clone + Default {
    type Key: Key + ?Sized;

    fn count(&self) -> usize;
    fn key(&self, position: usize) -> &Self::Key;
    fn add(&mut self, key: &Self::Key);
    fn heap_bytes(&self) -> usize;
}

const MOST_SCANNED: usize = 8;

impl<L: KeyList> Set<L> {
    pub fn keys(&self) -> &L {
        &self.keys
    }

    pub fn len(&self) -> usize {
        self.keys.count()
    }

    pub fn heap_bytes(&self) -> usize {
        self.keys.heap_bytes() + size_of_val(self.index.0.as_slice())
    }

    pub fn position(&self, key: &L::Key) -> Option<usize> {
        if self.index.0.is_empty() {
            return (0..self.len()).find(|&position| self.keys.key(position) == key);
        }
        (self.index.0[self.slot_of(key).0] as usize & self.mask()).checked_sub(1)
    }

    /// Returns the key's position in [`Set::keys`].
    #[inline]
    pub fn insert(&mut self, key: &L::Key) -> usize {
        if self.len() * 2 >= self.index.0.len() {
            return self.insert_with_little_room(key);
        }
        let (slot, tag) = self.slot_of(key);
        if self.index.0[slot] == 0 {
            self.keys.add(key);
            self.index.0[slot] = tag | self.len() as u32;
        }
        (self.index.0[slot] as usize & self.mask()) - 1
    }

    /// The new keys must be distinct, and no more than the old ones, whose room they keep.
    pub fn replace_keys(&mut self, keys: L) {
        self.keys = keys;
        if !self.index.0.is_empty() {
            self.index.0.fill(0);
            self.fill_index();
        }
    }

    #[inline]
    fn mask(&self) -> usize {
        self.index.0.len() - 1
    }

    /// With the upper bits that the key's entry has.
    #[inline]
    fn slot_of(&self, key: &L::Key) -> (usize, u32) {
        let (hash, mask) = (key.quick_hash(), self.mask());
        let tag = (hash & !mask) as u32;
        let is_match = |entry: u32| (entry ^ tag) as usize <= mask && self.keys.key((entry ^ tag) as usize - 1) == key;
        (self.index.find(hash, is_match), tag)
    }

    #[inline(never)]
    fn insert_with_little_room(&mut self, key: &L::Key) -> usize {
        if let Some(position) = self.position(key) {
            return position;
        }
        self.keys.add(key);
        if self.len() > MOST_SCANNED {
            // Small tables grow fast, since rebuilding costs more than their spare room does.
            let room = if self.len() < 512 { 4 } else { 2 };
            self.index = Slots(vec![0; (self.len() * room).next_power_of_two()]);
            self.fill_index();
        }
        self.len() - 1
    }

    fn fill_index(&mut self) {
        for position in 0..self.len() {
            let (slot, tag) = self.slot_of(self.keys.key(position));
            self.index.0[slot] = tag | (position as u32 + 1);
        }
    }
}

impl<K: Key + Clone> KeySet<K> {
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
}

impl<K: Key + Clone> KeyList for Vec<K> {
    type Key = K;

    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn key(&self, position: usize) -> &K {
        &self[position]
    }

    #[inline]
    fn add(&mut self, key: &K) {
        self.push(key.clone());
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(self.as_slice())
    }
}

impl KeyList for StringBuilder {
    type Key = [u8];

    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn key(&self, position: usize) -> &[u8] {
        self.get(position)
    }

    fn add(&mut self, key: &[u8]) {
        self.push(key);
    }

    fn heap_bytes(&self) -> usize {
        self.bytes.len() + 4 * self.len()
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

impl Key for [u8] {
    #[inline]
    fn quick_hash(&self) -> usize {
        hash_bytes(self) as usize
    }
}
