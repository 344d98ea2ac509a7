//! Sets of values of any type, for `groupUniqArray` and -Distinct.

use std::rc::Rc;

use super::hashing::default_hash;
use super::items::{Form, ItemFormat};
use super::key_set::ByteSet;
use super::show::Members;
use super::slots::{Growth, number_hash, slot_order, string_hash};
use crate::types::set_bits;

pub type ValueSet = ByteSet;

type Hash = fn(&[u8]) -> Option<u64>;

/// What the sets of one aggregate have in common.
pub struct ValueSets {
    pub format: ItemFormat,
    limit: usize,
    /// `None` for single bytes that get a slot each.
    hash_number: Option<Hash>,
    first_size: usize,
}

impl ValueSets {
    pub fn for_distinct(format: ItemFormat) -> Self {
        Self { format, limit: usize::MAX, hash_number: Some(default_hash), first_size: 16 }
    }

    pub fn for_arrays(format: ItemFormat, limit: usize) -> Self {
        let hash: Hash = if format.data_type.is_float() { default_hash } else { number_hash };
        let hash_number = (format.form != Form::Number(1)).then_some(hash);
        let first_size = if let Form::Number(_) = format.form { 16 } else { 8 };
        Self { format, limit, hash_number, first_size }
    }

    pub fn in_slot_order<'a>(&self, set: &'a ValueSet) -> impl Iterator<Item = &'a [u8]> {
        let hash = if let Form::Number(_) = self.format.form { self.hash_number } else { Some(string_hash as Hash) };
        let order = match hash {
            Some(hash) => {
                let hashes = Vec::from_iter(set.keys().iter().map(hash));
                slot_order(&hashes, Growth { first_size: self.first_size, factor: 4 })
            }
            None => ascending(&set.keys().bytes),
        };
        order.into_iter().map(|at| set.keys().get(at))
    }

    pub fn members(&self, set: &ValueSet) -> Members {
        Members::values(&mut set.keys().iter().map(|item| self.format.value(item)), &self.format.data_type)
    }

    pub fn insert(&self, set: &mut Rc<ValueSet>, item: &[u8]) {
        if set.len() < self.limit {
            Rc::make_mut(set).insert(item);
        }
    }
}

/// The positions of distinct bytes, from the least byte to the greatest.
fn ascending(bytes: &[u8]) -> Vec<usize> {
    let (mut present, mut positions) = ([0_u64; 4], [0_u8; 256]);
    for (at, &byte) in bytes.iter().enumerate() {
        present[usize::from(byte / 64)] |= 1 << (byte % 64);
        positions[usize::from(byte)] = at as u8;
    }
    let mut order = Vec::with_capacity(bytes.len());
    for (word, positions) in present.into_iter().zip(positions.chunks(64)) {
        set_bits(word).for_each(|bit| order.push(positions[bit].into()));
    }
    order
}
