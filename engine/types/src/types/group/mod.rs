//! Numbers the distinct keys in a stream of blocks: the hash table behind GROUP BY, DISTINCT, IN and joins.
//!
//! Every key is reduced to one `u64`. Numbers are packed side by side; strings are first replaced by their number in a
//! table of strings; and whatever no longer fits in 64 bits is replaced by its number in a table of its own.

mod keyed_rows;
mod numbers;
mod strings;

use super::{Column, Numbers, StringColumn};
pub use keyed_rows::KeyedRows;
use numbers::NumberTable;
use strings::StringTable;

/// The id of a key that was never inserted.
pub const NO_GROUP: u32 = u32::MAX;

/// All calls must pass columns of the same types, in any encoding. NULL equals NULL, and floats compare by their bits.
#[derive(Debug, Default)]
pub struct GroupIndex {
    strings: Vec<StringTable>,
    prefixes: Vec<NumberTable>,
    groups: NumberTable,
}

#[derive(Debug, Default)]
pub struct Groups {
    /// The group of each row. Groups are numbered from 0 in the order in which they were first seen.
    pub ids: Vec<u32>,
    /// For each group that this block added, its first row.
    pub first_rows: Vec<u32>,
}

impl GroupIndex {
    pub fn len(&self) -> usize {
        self.groups.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn insert(&mut self, keys: &[Column], rows: usize) -> Groups {
        let packed = Pass::new(self, true).pack(keys, rows);
        self.groups.insert(&packed)
    }

    /// The group of each row, or [`NO_GROUP`].
    pub fn find(&mut self, keys: &[Column], rows: usize) -> Vec<u32> {
        let packed = Pass::new(self, false).pack(keys, rows);
        self.groups.find(&packed)
    }
}

/// Up to 64 bits of each row's key.
struct Lane {
    values: Vec<u64>,
    bits: u32,
}

impl Lane {
    fn of_ids(ids: &[u32]) -> Self {
        Self { values: ids.iter().map(|&id| id.into()).collect(), bits: 32 }
    }
}

/// One walk over the key columns, which meets the tables of the index in the same order every time.
struct Pass<'a> {
    index: &'a mut GroupIndex,
    inserts: bool,
    strings_used: usize,
    prefixes_used: usize,
}

impl<'a> Pass<'a> {
    fn new(index: &'a mut GroupIndex, inserts: bool) -> Self {
        Self { index, inserts, strings_used: 0, prefixes_used: 0 }
    }

    fn pack(mut self, keys: &[Column], rows: usize) -> Vec<u64> {
        self.lane_of_all(keys, rows).values
    }

    fn lane_of_all(&mut self, columns: &[Column], rows: usize) -> Lane {
        let mut packed: Option<Lane> = None;
        for column in columns {
            let lane = self.lane(column);
            packed = Some(match packed {
                Some(packed) => self.join(packed, lane),
                None => lane,
            });
        }
        packed.unwrap_or_else(|| Lane { values: vec![0; rows], bits: 1 })
    }

    fn lane(&mut self, column: &Column) -> Lane {
        match column {
            Column::Constant(value, rows) => {
                let Lane { values, bits } = self.lane(value);
                Lane { values: vec![values[0]; *rows], bits }
            }
            Column::Dictionary(dictionary) if dictionary.values.len() <= dictionary.codes.len() => {
                let Lane { values, bits } = self.lane(&dictionary.values);
                Lane { values: dictionary.codes.iter().map(|&code| values[code as usize]).collect(), bits }
            }
            Column::Dictionary(_) => self.lane(&column.plain()),
            Column::Numbers(numbers) if numbers.primitive().is_narrow() => number_lane(numbers),
            Column::Strings(strings) => self.string_lane(strings),
            Column::Tuple(elements, rows) => self.lane_of_all(elements, *rows),
            Column::Nullable(nullable) => {
                let mut lane = self.lane(&nullable.values);
                if lane.bits == 64 {
                    lane = self.shorten(lane);
                }
                for (value, &null) in lane.values.iter_mut().zip(&*nullable.nulls) {
                    *value = if null == 0 { *value + 1 } else { 0 };
                }
                Lane { bits: lane.bits + 1, ..lane }
            }
            Column::Numbers(_) | Column::Array(_) | Column::States(_) => self.string_lane(&column.identities()),
        }
    }

    fn string_lane(&mut self, strings: &StringColumn) -> Lane {
        Lane::of_ids(&next_table(&mut self.index.strings, &mut self.strings_used).ids(strings, self.inserts))
    }

    fn join(&mut self, mut high: Lane, mut low: Lane) -> Lane {
        if high.bits + low.bits > 64 && high.bits > 32 {
            high = self.shorten(high);
        }
        if high.bits + low.bits > 64 {
            low = self.shorten(low);
        }
        high.values.iter_mut().zip(&low.values).for_each(|(high, value)| *high = *high << low.bits | value);
        Lane { bits: high.bits + low.bits, ..high }
    }

    fn shorten(&mut self, lane: Lane) -> Lane {
        let table = next_table(&mut self.index.prefixes, &mut self.prefixes_used);
        let ids = if self.inserts { table.insert(&lane.values).ids } else { table.find(&lane.values) };
        Lane::of_ids(&ids)
    }
}

fn next_table<'a, T: Default>(tables: &'a mut Vec<T>, used: &mut usize) -> &'a mut T {
    *used += 1;
    if tables.len() < *used {
        tables.push(T::default());
    }
    &mut tables[*used - 1]
}

fn number_lane(numbers: &Numbers) -> Lane {
    Lane { values: numbers.bits(), bits: numbers.primitive().bytes() as u32 * 8 }
}
