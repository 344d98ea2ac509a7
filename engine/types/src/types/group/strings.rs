//! Gives each distinct string an id.

use super::NO_GROUP;
use super::numbers::NumberTable;
use crate::types::{StringColumn, hash_bytes};

/// Strings are numbered by their hashes, and compared afterwards. In such separate loops, cache misses overlap.
#[derive(Debug, Default)]
pub struct StringTable {
    hashes: NumberTable,
    /// By id: a piece, and a row of it.
    places: Vec<(u32, u32)>,
    pieces: Vec<StringColumn>,
}

impl StringTable {
    /// The id of each string. One that is new gets [`NO_GROUP`], unless it `inserts`.
    pub fn ids(&mut self, strings: &StringColumn, inserts: bool) -> Vec<u32> {
        self.ids_by(&Vec::from_iter(strings.iter().map(hash_bytes)), strings, inserts)
    }

    fn ids_by(&mut self, hashes: &[u64], strings: &StringColumn, inserts: bool) -> Vec<u32> {
        let mut ids = self.owners(hashes, strings, inserts);
        for (row, (id, string)) in ids.iter_mut().zip(strings.iter()).enumerate() {
            let mut hash = hashes[row];
            // A string whose hash belongs to another tries the next.
            while *id != NO_GROUP && !self.is_same(*id, string) {
                hash = hash.wrapping_add(1);
                *id = self.owners(&[hash], &strings.slice(row..row + 1), inserts)[0];
            }
        }
        ids
    }

    /// The id of the first string that had each hash.
    fn owners(&mut self, hashes: &[u64], strings: &StringColumn, inserts: bool) -> Vec<u32> {
        if !inserts {
            return self.hashes.find(hashes);
        }
        let groups = self.hashes.insert(hashes);
        self.keep(strings, &groups.first_rows);
        groups.ids
    }

    /// A column that is mostly new is shared instead of copied.
    fn keep(&mut self, strings: &StringColumn, rows: &[u32]) {
        let piece = self.pieces.len() as u32;
        if 2 * rows.iter().map(|&row| strings.get(row as usize).len()).sum::<usize>() > strings.joined().len() {
            self.places.extend(rows.iter().map(|&row| (piece, row)));
            self.pieces.push(strings.clone());
        } else if !rows.is_empty() {
            self.places.extend((0..rows.len() as u32).map(|row| (piece, row)));
            self.pieces.push(strings.take(rows));
        }
    }

    #[inline]
    fn is_same(&self, id: u32, string: &[u8]) -> bool {
        let (piece, row) = self.places[id as usize];
        let kept = self.pieces[piece as usize].get(row as usize);
        std::ptr::eq(kept, string) || kept == string
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_with_one_hash_stay_apart() {
        let mut table = StringTable::default();
        let ids = table.ids_by(&[7, 7, 8, 7, 7], &StringColumn::from_iter(["a", "b", "c", "b", "a"]), true);
        assert_eq!(ids, [0, 2, 1, 2, 0]);
        assert_eq!(table.ids_by(&[7, 7, 8], &StringColumn::from_iter(["b", "d", "c"]), false), [2, NO_GROUP, 1]);
    }
}
