//! States that each map keys to nested states. All nested states lie in one column, so that they are fed in bulk.

use std::ops::Range;
use std::rc::Rc;

use crate::aggregates::aggregate::same_layout;
use crate::aggregates::call::Bound;
use crate::aggregates::support::columns::parallel_arrays;
use crate::aggregates::support::map_keys::MapKeys;
use crate::aggregates::support::show::{MOST_IN_CHIP, MOST_LISTED, chip, listed, show};
use crate::aggregates::support::single::{beats, read_single, write_single};
use crate::bail;
use crate::error::Result;
use crate::runtime::memory;
use crate::types::binary::{read_number, read_value, read_varint, write_value};
use crate::types::{
    AggregateFunction, Block, Buffer, Chip, Column, Combines, DataType, GroupIndex, Grouping, Picture, StateWriter,
    States, Value, all_rows,
};

/// About what a key takes, with its slot and its place in an index.
const BYTES_PER_ENTRY: u64 = 48;

pub struct KeyedStates {
    keys: Keys,
    nested_type: DataType,
    /// Slot 0 stays empty, and stands for any state that was never fed.
    nested: Box<dyn States>,
    maps: Vec<SlotMap>,
}

#[derive(Clone, Default)]
struct SlotMap {
    keys: Rc<MapKeys>,
    /// That of each key.
    slots: Vec<u32>,
}

#[derive(Clone)]
pub enum Keys {
    /// The positions in arrays.
    Positions,
    /// The keys of a map, or else the last argument.
    Map { key_type: DataType, is_map: bool },
    /// The number of the interval that the last argument falls in.
    Intervals { start: i128, end: i128, step: i128 },
    /// Only the least or greatest value of the last argument.
    Best { key_type: DataType, greatest: bool },
}

impl KeyedStates {
    pub fn new(keys: Keys, nested: &Bound) -> Self {
        Self { keys, nested_type: nested.result_type(), nested: nested.states(1), maps: Vec::new() }
    }

    /// The slot for each group and key, made where there is none yet. Slot 0 says that the row is not wanted.
    fn route(&mut self, entries: Vec<(usize, &Value)>) -> Vec<u32> {
        if let Keys::Best { greatest, .. } = self.keys {
            for &(group, key) in &entries {
                let map = &mut self.maps[group];
                if map.keys.keys().iter().all(|best| beats(key, best, greatest)) {
                    *map = SlotMap::default();
                    map.slot_of(key);
                }
            }
        }
        let (mut count, takes_new_keys) = (self.nested.rows() as u32, !matches!(self.keys, Keys::Best { .. }));
        let slot_of = |(group, key): (usize, &Value)| {
            let map = &mut self.maps[group];
            if key.is_null() && takes_new_keys || !takes_new_keys && map.keys.position(key).is_none() {
                return 0;
            }
            let slot = map.slot_of(key);
            if *slot == 0 {
                (*slot, count) = (count, count + 1);
            }
            *slot
        };
        let slots = entries.into_iter().map(slot_of).collect();
        self.nested.resize(count as usize);
        slots
    }

    /// The keys and slots that a state's result lists, in order.
    fn entries(&self, row: usize) -> Vec<(Value, u32)> {
        let map = &self.maps[row];
        let with_slot = |key: Value| (key.clone(), map.keys.position(&key).map_or(0, |at| map.slots[at]));
        let entry = |at: u32| map.entry(at);
        match &self.keys {
            Keys::Intervals { .. } => (0..self.keys.fixed_count()).map(Value::UInt).map(with_slot).collect(),
            Keys::Best { .. } if map.slots.is_empty() => vec![(Value::Null, 0)],
            Keys::Map { key_type, .. } => map.keys.ascending(key_type).into_iter().map(entry).collect(),
            _ => self.stored_order(row).map(entry).collect(),
        }
    }

    /// ClickHouse's map puts each new key first, unless it shares a bucket with another. Positions arrive in order.
    fn stored_order(&self, row: usize) -> impl Iterator<Item = u32> + use<> {
        let (count, is_map) = (self.maps[row].slots.len() as u32, matches!(self.keys, Keys::Map { .. }));
        (0..count).map(move |at| if is_map { count - 1 - at } else { at })
    }

    fn entries_as_written(&self, row: usize) -> Vec<(Value, u32)> {
        let Keys::Map { .. } = self.keys else { return self.entries(row) };
        self.stored_order(row).map(|at| self.maps[row].entry(at)).collect()
    }

    fn shown_entries(&self, row: usize, most: usize) -> Vec<(String, String)> {
        let show_entry = |(key, slot): (Value, u32)| {
            let result = self.nested.take(&[slot]).finalize().map_or(Value::Null, |results| results.value(0));
            (self.keys.show(&key), show(&result, &self.nested_type))
        };
        self.entries(row).into_iter().take(most).map(show_entry).collect()
    }

    fn extend_from(&mut self, other: &Self, rows: &mut dyn Iterator<Item = usize>) {
        let (first, mut taken) = (self.nested.rows() as u32, Vec::new());
        for SlotMap { keys, slots } in rows.map(|row| &other.maps[row]) {
            let start = first + taken.len() as u32;
            taken.extend(slots);
            self.maps.push(SlotMap { keys: keys.clone(), slots: (start..first + taken.len() as u32).collect() });
        }
        self.nested.append(&*other.nested.take(&taken));
    }
}

impl SlotMap {
    /// A new key gets slot 0.
    fn slot_of(&mut self, key: &Value) -> &mut u32 {
        // Keys are shared with the state that this one was copied from, until one is new.
        let at = match Rc::get_mut(&mut self.keys) {
            Some(keys) => keys.insert(key),
            None => self.keys.position(key).unwrap_or_else(|| Rc::make_mut(&mut self.keys).insert(key)),
        };
        self.slots.resize(self.keys.len(), 0);
        &mut self.slots[at]
    }

    fn entry(&self, at: u32) -> (Value, u32) {
        (self.keys.keys()[at as usize].clone(), self.slots[at as usize])
    }
}

impl Keys {
    fn fixed_count(&self) -> u64 {
        if let Self::Intervals { start, end, step } = self { ((end - start - 1) / step + 1) as u64 } else { 1 }
    }

    fn show(&self, key: &Value) -> String {
        match self {
            Self::Positions => (key.to::<u64>() + 1).to_string(),
            Self::Intervals { start, step, .. } => format!("from {}", start + step * key.to::<i128>()),
            Self::Map { key_type, .. } | Self::Best { key_type, .. } => show(key, &key_type.nullable()),
        }
    }
}

impl States for KeyedStates {
    fn rows(&self) -> usize {
        self.maps.len()
    }

    fn resize(&mut self, rows: usize) {
        self.maps.resize(rows, SlotMap::default());
    }

    fn add(&mut self, grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let (last, before) = (&arguments[arguments.len() - 1], &arguments[..arguments.len() - 1]);
        let (owners, keys, arguments) = match self.keys {
            Keys::Positions | Keys::Map { is_map: true, .. } => {
                let (shape, elements) = parallel_arrays(arguments)?;
                let positions = || shape.ranges().flat_map(|range| 0..range.len() as u32).collect();
                match matches!(self.keys, Keys::Map { .. }).then(|| elements[0].elements()) {
                    Some(entries) => (shape.owners(), entries[0].clone(), entries[1..].to_vec()),
                    None => (shape.owners(), positions(), elements),
                }
            }
            Keys::Intervals { start, end, step } => {
                (all_rows(grouping.rows()), intervals_of(last, start..end, step), before.to_vec())
            }
            _ => (all_rows(grouping.rows()), last.clone(), before.to_vec()),
        };
        let groups: Buffer<u32> = owners.iter().map(|&row| grouping.group_of(row as usize) as u32).collect();
        // Only the first row of each group and key is looked up.
        let distinct = GroupIndex::default().insert(&[groups.clone().into(), keys.clone()], groups.len());
        let keys = Vec::from_iter(distinct.first_rows.iter().map(|&row| keys.value(row as usize)));
        let slots =
            self.route(distinct.first_rows.iter().map(|&row| groups[row as usize] as usize).zip(&keys).collect());
        let (rows, slots) = wanted(distinct.ids.iter().map(|&id| slots[id as usize]).collect());
        self.nested.add(Grouping::Each(&slots), &Block::new(arguments, owners.len()).keep(&rows).columns)
    }

    fn merge(&mut self, grouping: Grouping, other: &dyn States) -> Result<()> {
        memory::reserve(other.memory_bytes())?;
        let other = same_layout::<Self>(other);
        let (mut entries, mut sources) = (Vec::new(), Vec::new());
        for (row, map) in other.maps.iter().enumerate() {
            for at in other.stored_order(row).map(|at| at as usize) {
                entries.push((grouping.group_of(row), &map.keys.keys()[at]));
                sources.push(map.slots[at]);
            }
        }
        let (rows, slots) = wanted(self.route(entries));
        let sources = Vec::from_iter(rows.iter().map(|&row| sources[row as usize]));
        self.nested.merge(Grouping::Each(&slots), &*other.nested.take(&sources))
    }

    fn finalize(&self) -> Result<Column> {
        memory::reserve(self.keys.fixed_count() * self.rows() as u64 * BYTES_PER_ENTRY)?;
        let (mut offsets, mut keys, mut slots) = (vec![0], Vec::new(), Vec::new());
        for (row, map) in self.maps.iter().enumerate() {
            match &self.keys {
                Keys::Positions => slots.extend(&map.slots),
                Keys::Map { key_type, .. } => {
                    for at in map.keys.ascending(key_type) {
                        keys.push(&map.keys.keys()[at as usize]);
                        slots.push(map.slots[at as usize]);
                    }
                }
                _ => slots.extend(self.entries(row).iter().map(|entry| entry.1)),
            }
            offsets.push(slots.len() as u32);
        }
        let results = self.nested.take(&slots).finalize()?;
        Ok(match &self.keys {
            Keys::Best { .. } => results,
            Keys::Map { key_type, .. } => {
                let keys = Column::from_values(key_type, keys);
                Column::array(offsets, Column::tuple([keys, results], slots.len()))
            }
            _ => Column::array(offsets, results),
        })
    }

    fn take(&self, rows: &[u32]) -> Box<dyn States> {
        let (keys, nested_type) = (self.keys.clone(), self.nested_type.clone());
        let mut taken = Self { keys, nested_type, nested: self.nested.take(&[0]), maps: Vec::new() };
        taken.extend_from(self, &mut rows.iter().map(|&row| row as usize));
        Box::new(taken)
    }

    fn append(&mut self, other: &dyn States) {
        self.extend_from(same_layout(other), &mut (0..other.rows()));
    }

    fn write(&self, row: usize, out: &mut StateWriter) {
        let entries = self.entries_as_written(row);
        match self.keys {
            Keys::Positions => out.number("positions", entries.len() as u64),
            Keys::Map { .. } => out.varint("keys", entries.len() as u64),
            _ => {}
        }
        for (key, slot) in entries {
            if let Keys::Map { key_type, .. } = &self.keys {
                out.field("key", &|out| write_value(key_format(key_type), &key, out), &|| show(&key, key_type));
            }
            self.nested.write(slot as usize, out);
            if let Keys::Best { key_type, .. } = &self.keys {
                write_single("key", (!key.is_null()).then_some(&key), key_type, out);
            }
        }
    }

    fn deserialize(&mut self, input: &mut &[u8]) -> Result<()> {
        let count = match self.keys {
            Keys::Positions => read_number(input)?,
            Keys::Map { .. } => read_varint(input)?,
            _ => self.keys.fixed_count(),
        };
        if count > self.keys.fixed_count().max(input.len() as u64) {
            bail!(CannotReadAllData, "The bytes announce {count} states, and end too soon for that");
        }
        let mut map = SlotMap::default();
        for index in 0..count {
            let mut key = Some(Value::UInt(index));
            if let Keys::Map { key_type, .. } = &self.keys {
                key = Some(read_key(key_type, input)?);
            }
            self.nested.deserialize(input)?;
            if let Keys::Best { key_type, .. } = &self.keys {
                key = read_single(key_type, input)?;
            }
            if let Some(key) = key {
                *map.slot_of(&key) = self.nested.rows() as u32 - 1;
            }
        }
        self.maps.push(map);
        Ok(())
    }

    fn memory_bytes(&self) -> u64 {
        self.nested.memory_bytes() + (self.nested.rows() + self.rows()) as u64 * BYTES_PER_ENTRY
    }

    fn chips(&self, row: usize) -> Vec<Chip> {
        let entries = self.entries(row);
        if let Keys::Best { greatest, .. } = self.keys {
            let (key, slot) = &entries[0];
            let nested = self.nested.chips(*slot as usize).into_iter();
            let key = chip("at", self.keys.show(key), if greatest { Combines::Greatest } else { Combines::Least });
            return nested.map(|each| Chip { combines: Combines::Otherwise, ..each }).chain([key]).collect();
        }
        let mut texts =
            self.shown_entries(row, MOST_IN_CHIP).into_iter().map(|(key, result)| format!("{key}: {result}"));
        vec![chip("", listed("{}", &mut texts, entries.len()), Combines::Otherwise)]
    }

    fn picture(&self, row: usize) -> Picture {
        let heading = match self.keys {
            Keys::Positions => "position",
            Keys::Intervals { .. } => "interval",
            _ => "key",
        };
        let (entries, total) = (self.shown_entries(row, MOST_LISTED), self.entries(row).len() as u64);
        Picture::Entries { headings: (heading.into(), "result".into()), entries, total }
    }

    fn note(&self, row: usize) -> Option<&'static str> {
        let slots = &self.maps[row].slots;
        let is_unordered = matches!(self.keys, Keys::Map { .. }) && slots.len() > 1;
        let nested = slots.iter().find_map(|&slot| self.nested.note(slot as usize));
        nested.or(is_unordered.then_some("ClickHouse may write the same keys in another order."))
    }
}

/// The number of each key's interval, or NULL outside `span`.
fn intervals_of(keys: &Column, span: Range<i128>, step: i128) -> Column {
    let number = |row: usize| match keys.value(row).as_integer().filter(|key| span.contains(key)) {
        Some(key) => (0, ((key - span.start) / step) as u64),
        None => (1, 0),
    };
    let (nulls, numbers): (Vec<u8>, Vec<u64>) = (0..keys.len()).map(number).unzip();
    Column::nullable(nulls, numbers.into())
}

/// The rows whose slot is not 0, and their slots.
fn wanted(slots: Vec<u32>) -> (Vec<u32>, Vec<u32>) {
    (0..).zip(slots).filter(|&(_, slot)| slot != 0).unzip()
}

fn read_key(key_type: &DataType, input: &mut &[u8]) -> Result<Value> {
    match (read_value(key_format(key_type), input)?, key_type.plain()) {
        (Value::Bytes(key), DataType::FixedString(length)) if key.len() != *length => {
            bail!(IncorrectData, "A state holds a key of {} bytes where the type is {key_type}", key.len())
        }
        (key, _) => Ok(key),
    }
}

/// A FixedString key is written with its length.
fn key_format(key_type: &DataType) -> &DataType {
    if key_type.is_string() { &DataType::String } else { key_type }
}
