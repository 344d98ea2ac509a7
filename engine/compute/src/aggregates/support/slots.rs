//! An open-addressing table that probes and grows as ClickHouse's do. Their slot order shows in the bytes of a set.

use std::sync::LazyLock;

use crate::functions::hash::city_hash64;

/// Each slot holds an entry, or 0 if it is free. What an entry stands for, and so its hash, is up to the user.
#[derive(Clone, Default)]
pub struct Slots(pub Vec<u32>);

/// How one of ClickHouse's tables starts and grows.
#[derive(Clone, Copy)]
pub struct Growth {
    pub first_size: usize,
    pub factor: usize,
}

impl Slots {
    /// The slot of the entry that passes `is_match`, or else the free slot where it belongs.
    #[inline]
    pub fn find(&self, hash: usize, is_match: impl Fn(u32) -> bool) -> usize {
        let mask = self.0.len() - 1;
        let mut slot = hash & mask;
        while self.0[slot] != 0 && !is_match(self.0[slot]) {
            slot = (slot + 1) & mask;
        }
        slot
    }

    /// Entries move within the table, in slot order, and that decides who wins a collision.
    pub fn grow(&mut self, size: usize, hash_of: &dyn Fn(u32) -> usize) {
        let old_size = self.0.len();
        self.0.resize(size, 0);
        let mut slot = 0;
        while slot < old_size || self.0.get(slot).is_some_and(|&entry| entry != 0) {
            self.settle(slot, hash_of);
            slot += 1;
        }
    }

    /// Moves the entry in `slot`, if there is one, as near to its proper place as it can get.
    pub fn settle(&mut self, slot: usize, hash_of: &dyn Fn(u32) -> usize) {
        let entry = std::mem::take(&mut self.0[slot]);
        if entry != 0 {
            let place = self.find(hash_of(entry), |_| false);
            self.0[place] = entry;
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = u32> {
        self.0.iter().copied().filter(|&entry| entry != 0)
    }
}

/// Replays the insertion of distinct keys, and returns their indexes in the order in which ClickHouse writes them.
/// The zero key, whose hash is given as `None`, is kept aside and comes first.
pub fn slot_order(hashes: &[Option<u64>], growth: Growth) -> Vec<usize> {
    let hash_of = |entry: u32| hashes[entry as usize - 1].unwrap_or(0) as usize;
    let mut slots = Slots(vec![0; growth.first_size]);
    for (entry, _) in (1..).zip(hashes).filter(|(_, hash)| hash.is_some()) {
        let slot = slots.find(hash_of(entry), |_| false);
        slots.0[slot] = entry;
        if entry as usize > slots.0.len() / 2 {
            let factor = if slots.0.len() >= 1 << 23 { 2 } else { growth.factor };
            slots.grow(slots.0.len() * factor, &hash_of);
        }
    }
    let zero = hashes.iter().position(Option::is_none);
    // Free slots are overwritten, since a branch on each would mostly be mispredicted.
    let (mut order, mut count) = (vec![zero.unwrap_or(0); hashes.len() + 1], usize::from(zero.is_some()));
    for &entry in &slots.0 {
        order[count] = (entry as usize).wrapping_sub(1);
        count += usize::from(entry != 0);
    }
    order.truncate(count);
    order
}

/// CRC-32C over 64-bit words, without the final inversion.
pub fn crc(words: impl Iterator<Item = u64>) -> u64 {
    let tables = &*CRC_TABLES;
    let step = |crc: u32, word: u64| {
        let mixed = word ^ u64::from(crc);
        (0..8).fold(0, |crc, place| crc ^ tables[place][usize::from((mixed >> (56 - 8 * place)) as u8)])
    };
    words.fold(u32::MAX, step).into()
}

/// The [`crc`] of a number's little-endian bytes, padded with zeros to whole words; `None` for the zero key.
pub fn number_hash(bytes: &[u8]) -> Option<u64> {
    bytes.iter().any(|&byte| byte != 0).then(|| crc(words(bytes)))
}

/// The empty string is the zero key.
pub fn string_hash(bytes: &[u8]) -> Option<u64> {
    match bytes.len() {
        0 => None,
        1..8 => Some(city_hash64(bytes)),
        length => {
            let leading = bytes[..((length - 1) / 8).max(1) * 8].as_chunks().0.iter();
            Some(crc(leading.chain(bytes.last_chunk()).map(|word| u64::from_le_bytes(*word))))
        }
    }
}

pub fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    let (whole, rest) = bytes.as_chunks();
    let last = (!rest.is_empty()).then(|| rest.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)));
    whole.iter().map(|word| u64::from_le_bytes(*word)).chain(last)
}

/// What a byte adds when so many bytes follow it in its word. Worked out here, since it would not compress.
static CRC_TABLES: LazyLock<[[u32; 256]; 8]> = LazyLock::new(|| {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0x82F6_3B78);
    let mut tables = [[0; 256]; 8];
    for (entry, place) in tables.as_flattened_mut().iter_mut().zip(0_u32..) {
        *entry = (0..8 * (place / 256 + 1)).fold(place % 256, shift);
    }
    tables
});
