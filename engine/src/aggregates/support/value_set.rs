//! Sets of values of any type, for `groupUniqArray` and -Distinct.

use std::rc::Rc;

use super::hashing::default_hash;
use super::items::{Form, ItemFormat};
use super::key_set::KeySet;
use super::show::Members;
use super::slots::{Growth, crc, number_hash, slot_order, words};
use crate::aggregates::aggregate::feed;
use crate::error::Result;
use crate::functions::hash::city_hash64;
use crate::types::binary::read_list;
use crate::types::{Column, Grouping, StateWriter};

pub type ValueSet = KeySet<Vec<u8>>;

/// What the sets of one aggregate have in common.
pub struct ValueSets {
    pub format: ItemFormat,
    limit: usize,
    hash_number: fn(&[u8]) -> Option<u64>,
    first_size: usize,
}

impl ValueSets {
    pub fn for_distinct(format: ItemFormat) -> Self {
        Self { format, limit: usize::MAX, hash_number: default_hash, first_size: 16 }
    }

    pub fn for_arrays(format: ItemFormat, limit: usize) -> Self {
        // Single bytes get a slot each, and so come out in ascending order.
        if format.form == Form::Number(1) {
            return Self { format, limit, hash_number: |byte| Some(byte[0].into()), first_size: 512 };
        }
        Self { format, limit, hash_number: number_hash, first_size: 16 }
    }

    pub fn add(&self, sets: &mut [Rc<ValueSet>], grouping: Grouping, column: &Column) {
        let mut item = Vec::new();
        feed(sets, grouping, 0..grouping.rows(), |set, row| {
            item.clear();
            self.format.encode(column, row, &mut item);
            self.insert(set, &item);
        });
    }

    pub fn merge(&self, set: &mut Rc<ValueSet>, other: &ValueSet) {
        self.in_slot_order(other).for_each(|item| self.insert(set, item));
    }

    pub fn in_slot_order<'a>(&self, set: &'a ValueSet) -> impl Iterator<Item = &'a Vec<u8>> {
        let hash = if let Form::Number(_) = self.format.form { self.hash_number } else { string_hash };
        let hashes = Vec::from_iter(set.keys().iter().map(|item| hash(item)));
        slot_order(&hashes, Growth { first_size: self.first_size, factor: 4 }).into_iter().map(|at| &set.keys()[at])
    }

    pub fn write(&self, set: &ValueSet, out: &mut StateWriter) {
        out.varint("members", set.len() as u64);
        self.in_slot_order(set).for_each(|item| self.format.write(item, out));
    }

    pub fn read(&self, input: &mut &[u8]) -> Result<Rc<ValueSet>> {
        let mut set = ValueSet::default();
        set.extend(&read_list(input, |input| self.format.read(input).map(<[u8]>::to_vec))?);
        Ok(Rc::new(set))
    }

    pub fn members(&self, set: &ValueSet) -> Members {
        Members::values(&mut set.keys().iter().map(|item| self.format.value(item)), &self.format.data_type)
    }

    #[expect(clippy::ptr_arg, reason = "the set looks up its own type of key")]
    fn insert(&self, set: &mut Rc<ValueSet>, item: &Vec<u8>) {
        if set.len() < self.limit {
            Rc::make_mut(set).insert(item);
        }
    }
}

/// The empty string is the zero key.
fn string_hash(bytes: &[u8]) -> Option<u64> {
    match bytes.len() {
        0 => None,
        1..8 => Some(city_hash64(bytes)),
        length => {
            let leading = ((length - 1) / 8).max(1) * 8;
            Some(crc(&[words(&bytes[..leading]), words(&bytes[length - 8..])].concat()))
        }
    }
}
