use std::ops::Range;

use super::prelude::*;
use crate::aggregates::support::hashing::{Arguments, Kind};
use crate::aggregates::support::key_set::{Key, KeySet};
use crate::aggregates::support::numbers::{bits, from_bits};
use crate::aggregates::support::show::{Members, show_hash};
use crate::aggregates::support::sliding::{distinct_counts, extend_a_long_frame};
use crate::aggregates::support::slots::{Growth, number_hash, slot_order};
use crate::types::U256;

pub const UNIQ_EXACT: Family = Family {
    names: "uniqExact",
    bind,
    about: "Keeps every distinct number, or a 128-bit hash of every distinct value of another type.",
};

struct UniqExact<K> {
    arguments: Arguments,
    load: fn(&Arguments, &[Column]) -> Vec<K>,
    /// How many of a key's bytes are written.
    width: usize,
}

#[derive(Clone)]
struct State<K> {
    set: Rc<KeySet<K>>,
    was_merged: bool,
}

fn bind(call: &Call) -> Result<Bound> {
    call.no_parameters()?;
    let arguments = Arguments::of(call)?;
    let width = primitive_of(&call.arguments[0]).bytes();
    match arguments.kind {
        Kind::Narrow => finish(call, UniqExact { arguments, load: |_, columns| bits(&columns[0]), width }),
        Kind::Wide if width == 16 => {
            finish(call, UniqExact { arguments, load: |_, columns| columns[0].numbers::<u128>().into_vec(), width })
        }
        Kind::Wide => {
            finish(call, UniqExact { arguments, load: |_, columns| columns[0].numbers::<U256>().into_vec(), width })
        }
        _ => finish(call, UniqExact { arguments, load: Arguments::fingerprints, width: 16 }),
    }
}

fn finish<K: Key + Native>(call: &Call, aggregate: UniqExact<K>) -> Result<Bound> {
    call.bound(aggregate, DataType::UInt64)
}

fn number<K: Native>(key: K, data_type: &DataType) -> Value {
    if is_narrow(data_type) {
        from_bits(key.to_u64(), primitive_of(data_type))
    } else {
        wrap(&key.to_value(), primitive_of(data_type))
    }
}

impl<K: Native> UniqExact<K> {
    fn number_type(&self) -> Option<&DataType> {
        matches!(self.arguments.kind, Kind::Narrow | Kind::Wide).then(|| &self.arguments.types[0])
    }

    fn members(&self, keys: &[K]) -> Members {
        match self.number_type() {
            Some(data_type) => Members::values(&mut keys.iter().map(|&key| number(key, data_type)), data_type),
            None => Members::hashes(&mut keys.iter().map(|key| key.to_u64())),
        }
    }
}

impl<K: Key + Native> Aggregate for UniqExact<K> {
    type State = State<K>;

    fn add(&self, states: &mut [State<K>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let keys = (self.load)(&self.arguments, arguments);
        feed_together(states, grouping, &mut |state, rows| {
            let set = Rc::make_mut(&mut state.set);
            rows.iter().for_each(|&row| _ = set.insert(&keys[row as usize]));
        });
        Ok(())
    }

    fn merge(&self, state: &mut State<K>, other: &State<K>) {
        KeySet::unite(&mut state.set, &other.set);
        state.was_merged = true;
    }

    fn finalize(&self, state: &State<K>) -> Result<Value> {
        Ok(Value::UInt(state.set.len() as u64))
    }

    fn over_frames(&self, arguments: &[Column], frames: &[Range<usize>], only_grow: bool) -> Option<Result<Column>> {
        let keys = || (self.load)(&self.arguments, arguments).into();
        (!(only_grow && extend_a_long_frame(frames))).then(|| distinct_counts(keys(), frames).map(Column::from))
    }

    fn longest_followed_frame(&self) -> usize {
        usize::MAX
    }

    fn write(&self, state: &State<K>, out: &mut StateWriter) {
        let (keys, mut bytes) = (state.set.keys(), Vec::new());
        keys.iter().for_each(|key| key.write_le(&mut bytes));
        let bytes_of = |at: usize| &bytes[at * size_of::<K>()..][..self.width];
        let hash = |at: usize| match self.number_type() {
            Some(_) => number_hash(bytes_of(at)),
            None => Some(keys[at].to_u64()),
        };
        let growth = Growth { first_size: if self.number_type().is_some() { 16 } else { 8 }, factor: 4 };
        out.varint("members", keys.len() as u64);
        for at in slot_order(&Vec::from_iter((0..keys.len()).map(hash)), growth) {
            let write = |out: &mut Vec<u8>| out.extend_from_slice(bytes_of(at));
            match self.number_type() {
                Some(data_type) => out.field("member", &write, &|| show(&number(keys[at], data_type), data_type)),
                None => out.field("hash", &write, &|| show_hash(keys[at].to_u64())),
            }
        }
    }

    fn read(&self, input: &mut &[u8]) -> Result<State<K>> {
        // Reading a float as the integer of its size gives its bits.
        let is_signed = self.number_type().map(primitive_of).is_some_and(|of| of.is_signed() && !of.is_float());
        let stored = Primitive::integer(self.width, is_signed).into();
        let mut set = KeySet::default();
        set.extend(&read_list(input, |input| Ok(read_value(&stored, input)?.to::<K>()))?);
        Ok(State { set: Rc::new(set), was_merged: true })
    }

    fn chips(&self, state: &State<K>) -> Vec<Chip> {
        self.members(state.set.keys()).chips()
    }

    fn picture(&self, state: &State<K>) -> Picture {
        self.members(state.set.keys()).picture()
    }

    fn note(&self, state: &State<K>) -> Option<&'static str> {
        (state.set.len() > if state.was_merged { 1 } else { 10_000 })
            .then_some("In a merged or large set, ClickHouse may write the same members in another order.")
    }

    fn heap_bytes(&self, state: &State<K>) -> usize {
        state.set.heap_bytes()
    }
}

impl<K> Default for State<K> {
    fn default() -> Self {
        Self { set: Rc::default(), was_merged: false }
    }
}
