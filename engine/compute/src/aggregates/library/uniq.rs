//! Adaptive sampling: of all 32-bit hashes, only those divisible by a power of two are kept, and that power rises
//! whenever there are too many.

use std::ops::Range;

use super::prelude::*;
use crate::aggregates::support::hashing::{Arguments, Kind};
use crate::aggregates::support::key_set::KeySet;
use crate::aggregates::support::show::{Members, show_hash, sketch_cells};
use crate::aggregates::support::sliding::{distinct_counts, extend_a_long_frame};
use crate::aggregates::support::slots::{Growth, Slots, crc, slot_order};
use crate::functions::hash::murmur_mix64;

pub const UNIQ: Family = Family {
    names: "uniq",
    bind,
    about: "Keeps a 32-bit hash of each distinct value. Past 65,536 it keeps an even sample of them, and estimates.",
};

const CAPACITY: usize = 1 << 16;
const FIRST_SIZE: usize = 16;
/// A few whole hashes are kept as well, for counts in the billions: those with this many low bits like `WIDE_MARK`.
const WIDE_SKIP: u8 = 18;
const WIDE_MARK: u64 = 0x9E37_79B9_7F4A_0000;

struct Uniq {
    arguments: Arguments,
    /// Version 0 of the bytes has no room for whole hashes.
    writes_wide: bool,
}

#[derive(Clone)]
struct Sample {
    /// How many low bits of a kept hash are zero.
    skip: u8,
    count: usize,
    has_zero: bool,
    slots: Slots,
    wide: KeySet<u64>,
}

fn bind(call: &Call) -> Result<Bound> {
    call.no_parameters()?;
    let uniq = Uniq { arguments: Arguments::of(call)?, writes_wide: call.version != Some(0) };
    Ok(Bound { version: 1, ..call.bound(uniq, DataType::UInt64)? })
}

fn place(hash: u32) -> usize {
    (hash >> 15) as usize
}

impl Uniq {
    fn hashes(&self, arguments: &[Column]) -> Vec<u64> {
        let mut keys = self.arguments.keys(arguments);
        if self.arguments.kind != Kind::Compound {
            keys.iter_mut().for_each(|key| *key = murmur_mix64(*key));
        }
        keys
    }
}

impl Sample {
    #[inline]
    fn keeps(&self, hash: u32) -> bool {
        hash.trailing_zeros() >= self.skip.into()
    }

    #[inline]
    fn insert(&mut self, hash: u32) {
        if !self.keeps(hash) {
            return;
        }
        let is_new = if hash == 0 {
            !std::mem::replace(&mut self.has_zero, true)
        } else {
            let slot = self.slots.find(place(hash), |entry| entry == hash);
            std::mem::replace(&mut self.slots.0[slot], hash) == 0
        };
        self.count += usize::from(is_new);
        if self.count > self.slots.0.len() / 2 {
            self.make_room();
        }
    }

    #[cold]
    fn make_room(&mut self) {
        if self.count <= CAPACITY {
            self.slots.grow(self.slots.0.len() * 2, &place);
        }
        while self.count > CAPACITY {
            self.thin_out(self.skip + 1);
        }
    }

    fn thin_out(&mut self, skip: u8) {
        self.skip = skip;
        for slot in 0..self.slots.0.len() {
            if !self.keeps(self.slots.0[slot]) {
                self.slots.0[slot] = 0;
                self.count -= 1;
            }
            self.slots.settle(slot, &place);
        }
        // A run of collisions can wrap around from the end of the table, which has only now been cleared.
        let wrapped = self.slots.0.iter().take_while(|&&entry| entry != 0).count();
        (0..wrapped).for_each(|slot| self.slots.settle(slot, &place));
    }

    fn hashes(&self) -> impl Iterator<Item = u32> {
        self.has_zero.then_some(0).into_iter().chain(self.slots.entries())
    }

    fn estimate(&self) -> u64 {
        if self.skip == 0 {
            return self.count as u64;
        }
        // The low bits are filled with noise, and then 32-bit collisions are allowed for.
        let (count, all) = (self.count as u64, 2_f64.powi(32));
        let scaled = (count << self.skip) + (crc([count].into_iter()) & ((1 << self.skip) - 1));
        (all * (all.ln() - (all - scaled as f64).ln())).round() as u64
    }

    fn members(&self) -> Members {
        Members::hashes(&mut self.hashes().map(u64::from))
    }
}

impl Aggregate for Uniq {
    type State = Rc<Sample>;

    fn add(&self, states: &mut [Rc<Sample>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let hashes = self.hashes(arguments);
        feed_together(states, grouping, &mut |state, rows| {
            let sample = Rc::make_mut(state);
            for hash in rows.iter().map(|&row| hashes[row as usize]) {
                sample.insert(hash as u32);
                if (hash ^ WIDE_MARK).trailing_zeros() >= WIDE_SKIP.into() {
                    sample.wide.insert(&(hash ^ WIDE_MARK));
                }
            }
        });
        Ok(())
    }

    fn merge(&self, state: &mut Rc<Sample>, other: &Rc<Sample>) {
        // Sharing can leave colliding hashes in another order than ClickHouse's, so small sets are copied.
        if state.count == 0 && state.skip == 0 && other.count > 64 {
            return state.clone_from(other);
        }
        let sample = Rc::make_mut(state);
        if other.skip > sample.skip {
            sample.thin_out(other.skip);
        }
        other.hashes().for_each(|hash| sample.insert(hash));
        sample.wide.extend(other.wide.keys());
    }

    fn finalize(&self, sample: &Rc<Sample>) -> Result<Value> {
        Ok(Value::UInt(sample.estimate()))
    }

    /// Until a sample is thinned out, its estimate is the number of its hashes.
    fn over_frames(&self, arguments: &[Column], frames: &[Range<usize>], only_grow: bool) -> Option<Result<Column>> {
        let hashes = || self.hashes(arguments).into_iter().map(|hash| hash as u32).collect();
        let counts = (!(only_grow && extend_a_long_frame(frames))).then(|| distinct_counts(hashes(), frames))?;
        let is_thinned = counts.iter().flatten().any(|&count| count > CAPACITY as u64);
        (!is_thinned).then(|| counts.map(Column::from))
    }

    fn longest_followed_frame(&self) -> usize {
        CAPACITY
    }

    fn write(&self, sample: &Rc<Sample>, out: &mut StateWriter) {
        let has_wide = self.writes_wide && sample.wide.len() > 0;
        if self.writes_wide {
            out.flag("64-bit hashes follow at the end", has_wide);
        }
        let skip = |out: &mut StateWriter, skip: u8| {
            out.field("sampling", &|out| out.push(skip), &|| {
                if skip == 0 { "none".into() } else { format!("1 hash in {}", 1_u64 << skip) }
            });
        };
        skip(out, sample.skip);
        out.varint("hashes", sample.count as u64);
        sample.hashes().for_each(|hash| out.field("hash", &|out| hash.write_le(out), &|| show_hash(hash.into())));
        if has_wide {
            skip(out, WIDE_SKIP);
            out.varint("64-bit hashes", sample.wide.len() as u64);
            let places = Vec::from_iter(sample.wide.keys().iter().map(|&marked| (marked != 0).then_some(marked >> 47)));
            let order = slot_order(&places, Growth { first_size: FIRST_SIZE, factor: 2 });
            order.into_iter().for_each(|at| out.number("64-bit hash", sample.wide.keys()[at]));
        }
    }

    fn read(&self, input: &mut &[u8]) -> Result<Rc<Sample>> {
        let has_wide = self.writes_wide && read_number::<u8>(input)? != 0;
        let (skip, hashes) = (read_number(input)?, read_list(input, read_number::<u32>)?);
        if skip > 31 || hashes.len() > CAPACITY {
            bail!(IncorrectData, "A state of uniq cannot hold {} hashes, sampled 1 in 2^{skip}", hashes.len());
        }
        let slots = Slots(vec![0; (hashes.len().next_power_of_two() * 2).max(FIRST_SIZE)]);
        let mut sample = Sample { skip, slots, ..Sample::default() };
        hashes.into_iter().for_each(|hash| sample.insert(hash));
        if has_wide {
            read_number::<u8>(input)?;
            sample.wide.extend(&read_list(input, read_number)?);
        }
        Ok(Rc::new(sample))
    }

    fn chips(&self, sample: &Rc<Sample>) -> Vec<Chip> {
        if sample.skip == 0 {
            return sample.members().chips();
        }
        vec![chip("", format!("{} hashes, 1 in {}", sample.count, 1_u64 << sample.skip), Combines::Otherwise)]
    }

    fn picture(&self, sample: &Rc<Sample>) -> Picture {
        if sample.count <= MOST_LISTED && sample.skip == 0 {
            return sample.members().picture();
        }
        // A full sample takes half of the largest table.
        let (mut fill, size) = (vec![0.0; CAPACITY], 2 * CAPACITY);
        sample.hashes().for_each(|hash| fill[place(hash) % size / 2] += 1.0);
        Picture::Sketch {
            used: sample.count as u64,
            capacity: CAPACITY as u64,
            unit: "hashes".into(),
            cells: sketch_cells(&fill, 1.0),
            estimate: sample.estimate().to_string(),
        }
    }

    fn heap_bytes(&self, sample: &Rc<Sample>) -> usize {
        size_of_val(sample.slots.0.as_slice())
    }
}

impl Default for Sample {
    fn default() -> Self {
        Self { skip: 0, count: 0, has_zero: false, slots: Slots(vec![0; FIRST_SIZE]), wide: KeySet::default() }
    }
}
