//! Gives each distinct number the next free id.

use super::{Groups, NO_GROUP};

/// Small keys index an array directly. The first large one turns the table into a linear-probing hash table.
#[derive(Debug, Default)]
pub struct NumberTable {
    direct: Vec<u32>,
    slots: Vec<Slot>,
    len: u32,
    rows_seen: u64,
}

#[derive(Debug, Clone, Copy)]
#[repr(C, packed(4))]
struct Slot {
    key: u64,
    id: u32,
}

const FREE: Slot = Slot { key: 0, id: NO_GROUP };
const MOST_DIRECT_KEYS: u64 = 1 << 22;
const BATCH: usize = 128;
/// A smaller table stays in the processor's cache.
const FEWEST_SLOTS_TO_FETCH: usize = 1 << 15;

impl NumberTable {
    pub fn len(&self) -> usize {
        self.len as usize
    }

    pub fn insert(&mut self, keys: &[u64]) -> Groups {
        self.rows_seen += keys.len() as u64;
        if self.slots.is_empty() {
            let bound = keys.iter().fold(0, |bound, key| bound | key);
            if bound < MOST_DIRECT_KEYS.min(self.rows_seen * 16 + 256) {
                return self.insert_direct(keys, bound as usize);
            }
            let direct = std::mem::take(&mut self.direct);
            self.rebuild(direct.iter().zip(0..).map(|(&id, key)| Slot { key, id }));
        }
        let mut groups = Groups { ids: vec![0; keys.len()], first_rows: Vec::new() };
        for (row, (&key, id)) in keys.iter().zip(&mut groups.ids).enumerate() {
            if row % BATCH == 0 {
                fetch_ahead(&self.slots, &keys[row..]);
            }
            let place = place_of(&self.slots, key);
            *id = self.slots[place].id;
            if *id == NO_GROUP {
                *id = self.len;
                self.slots[place] = Slot { key, id: *id };
                self.len += 1;
                groups.first_rows.push(row as u32);
                if self.len() * 2 > self.slots.len() {
                    let slots = std::mem::take(&mut self.slots);
                    self.rebuild(slots.into_iter());
                }
            }
        }
        groups
    }

    pub fn find(&self, keys: &[u64]) -> Vec<u32> {
        if self.slots.is_empty() {
            let id = |&key| usize::try_from(key).ok().and_then(|key| self.direct.get(key)).copied().unwrap_or(NO_GROUP);
            return keys.iter().map(id).collect();
        }
        let mut ids = Vec::with_capacity(keys.len());
        for keys in keys.chunks(BATCH) {
            fetch_ahead(&self.slots, keys);
            ids.extend(keys.iter().map(|&key| self.slots[place_of(&self.slots, key)].id));
        }
        ids
    }

    fn insert_direct(&mut self, keys: &[u64], bound: usize) -> Groups {
        self.direct.resize(self.direct.len().max(bound + 1), NO_GROUP);
        let (direct, mut len) = (&mut self.direct[..], self.len);
        let mut groups = Groups { ids: vec![0; keys.len()], first_rows: Vec::new() };
        for (row, (&key, id)) in keys.iter().zip(&mut groups.ids).enumerate() {
            let known = &mut direct[key as usize];
            if *known == NO_GROUP {
                *known = len;
                len += 1;
                groups.first_rows.push(row as u32);
            }
            *id = *known;
        }
        self.len = len;
        groups
    }

    #[cold]
    fn rebuild(&mut self, slots: impl Iterator<Item = Slot>) {
        let room = if self.len < 1 << 17 { 6 } else { 3 };
        self.slots = vec![FREE; (self.len() * room).next_power_of_two().max(16)];
        for slot in slots.filter(|slot| slot.id != NO_GROUP) {
            let place = place_of(&self.slots, slot.key);
            self.slots[place] = slot;
        }
    }
}

/// Reads the slots of the next keys. With no branch between these reads, their cache misses overlap.
#[inline(never)]
fn fetch_ahead(slots: &[Slot], keys: &[u64]) {
    if slots.len() >= FEWEST_SLOTS_TO_FETCH {
        std::hint::black_box(keys.iter().take(BATCH).fold(0, |mixed, &key| mixed ^ slots[home_of(slots, key)].id));
    }
}

#[inline]
fn home_of(slots: &[Slot], key: u64) -> usize {
    let hash = (key ^ key >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (hash >> (64 - slots.len().trailing_zeros())) as usize
}

/// The slot that holds `key`, or the free one where it belongs.
#[inline]
fn place_of(slots: &[Slot], key: u64) -> usize {
    let mut place = home_of(slots, key);
    loop {
        let slot = slots[place];
        if slot.key == key || slot.id == NO_GROUP {
            return place;
        }
        place = (place + 1) & (slots.len() - 1);
    }
}
