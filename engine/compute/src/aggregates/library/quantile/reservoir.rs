//! A uniform sample of 8,192 values. Its random numbers are ClickHouse's, so even its estimates are the same.

use super::super::prelude::*;
use super::ordered::{Ordered, entries, feed_numbers, read_values, write_values};
use super::{ByRank, Request, Sample};
use crate::types::I256;
use crate::types::binary::{read_string, write_string};

pub const RESERVOIR: Family = Family {
    names: "quantile/median quantiles",
    bind,
    about: "Keeps every value up to 8,192, and then a random sample of that size. The levels are not stored.",
};

const CAPACITY: usize = 8192;
const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

#[derive(Clone)]
struct Reservoir<K> {
    values: Vec<K>,
    seen: u64,
    /// The state of a PCG generator.
    random: u64,
}

fn bind(call: &Call) -> Result<Bound> {
    let request = Request::of(call)?.answering_numbers_as(DataType::Float64);
    match request.primitive().bytes() {
        ..=4 => request.bind::<Reservoir<u32>>(call),
        8 => request.bind::<Reservoir<u64>>(call),
        _ => request.bind::<Reservoir<Value>>(call),
    }
}

/// Computed without rounding, and then cut.
fn between_decimals(low: I256, high: I256, share: f64) -> Value {
    let (gap, share) = (high.wrapping_sub(low), I256::from_f64(share * 2_f64.powi(64)));
    let (upper, lower) = (gap >> 64_u32, gap & I256::from(u64::MAX));
    let (whole, fraction) = (upper.wrapping_mul(share), lower * share);
    let floor = low.wrapping_add(whole).wrapping_add(fraction >> 64_u32);
    Value::big_int(if floor < 0 && fraction.as_u64() != 0 { floor + 1 } else { floor })
}

impl<K> Reservoir<K> {
    #[inline]
    fn insert(&mut self, value: K) {
        self.seen = self.seen.saturating_add(1);
        if self.values.len() < CAPACITY {
            self.values.push(value);
        } else if let slot = self.draw(self.seen)
            && slot < CAPACITY as u64
        {
            self.values[slot as usize] = value;
        }
    }

    /// A random number below `limit`.
    #[inline]
    fn draw(&mut self, limit: u64) -> u64 {
        let mut next = || {
            let state = self.random;
            self.random = state.wrapping_mul(MULTIPLIER);
            ((state ^ (state >> 22)) >> (22 + (state >> 61))) as u32
        };
        match u32::try_from(limit) {
            Ok(limit) => (next() % limit).into(),
            Err(_) => (u64::from(next()) * (1 << 32) + u64::from(next())) % limit,
        }
    }
}

fn by_rank(request: &Request, count: usize, at: &mut dyn FnMut(usize) -> Value) -> Vec<Value> {
    let last = count - 1;
    let interpolate = |level: &f64| {
        let place = level * last as f64;
        let (rank, below) = (place as usize, place.floor());
        let low = at(rank);
        if rank == last {
            return low;
        }
        let high = at(rank + 1);
        if let DataType::Decimal { .. } | DataType::DateTime64 { .. } = request.input.plain() {
            return between_decimals(low.to(), high.to(), place - below);
        }
        Value::Float(low.to::<f64>() * (below + 1.0 - place) + high.to::<f64>() * (place - below))
    };
    request.levels.iter().map(interpolate).collect()
}

impl<K: Ordered> Sample for Reservoir<K> {
    const BY_RANK: Option<(usize, ByRank)> = Some((CAPACITY, by_rank));

    fn add(request: &Request, samples: &mut [Rc<Self>], grouping: Grouping, arguments: &[Column]) {
        feed_numbers(request, samples, grouping, &arguments[0], Self::insert);
    }

    fn merge(sample: &mut Rc<Self>, other: &Rc<Self>) {
        if sample.seen == 0 && sample.random == other.random {
            return sample.clone_from(other);
        }
        let (sample, capacity) = (Rc::make_mut(sample), CAPACITY as u64);
        let total = sample.seen.saturating_add(other.seen);
        if total <= capacity {
            sample.values.extend_from_slice(&other.values);
        } else if other.seen <= capacity {
            other.values.iter().for_each(|value| sample.insert(value.clone()));
        } else if sample.seen <= capacity {
            sample.seen = other.seen;
            std::mem::replace(&mut sample.values, other.values.clone()).into_iter().for_each(|old| sample.insert(old));
        } else {
            // Both are samples: the other one gets its share of the slots.
            let spacing = total as f64 / other.seen as f64;
            let slots: Vec<u64> = if spacing * 2.0 >= CAPACITY as f64 {
                vec![sample.draw(spacing as u64)]
            } else {
                let places = std::iter::successors(Some(0.0), |place| Some(place + spacing));
                places.map(|place| place as u64).take_while(|&slot| slot < capacity).collect()
            };
            for slot in slots.into_iter().filter(|&slot| slot < capacity) {
                sample.values[slot as usize] = other.values[slot as usize].clone();
            }
        }
        sample.seen = total;
    }

    fn answers(&self, request: &Request) -> Vec<Value> {
        let mut ranks = K::ranks(&self.values, request);
        by_rank(request, self.values.len(), &mut |rank| ranks.at(rank))
    }

    fn write(&self, request: &Request, out: &mut StateWriter) {
        out.number("capacity", CAPACITY as u64);
        out.number("values seen", self.seen);
        let random = format!("{MULTIPLIER} 0 {}", self.random);
        out.field("random generator", &|out| write_string(random.as_bytes(), out), &|| random.clone());
        write_values(&self.values, request, out);
    }

    fn read(request: &Request, input: &mut &[u8]) -> Result<Self> {
        let (capacity, seen) = (read_number::<u64>(input)?, read_number::<u64>(input)?);
        let text = String::from_utf8_lossy(read_string(input)?);
        let random = text.rsplit(' ').next().and_then(|state| state.parse().ok());
        let Some(random) = random.filter(|_| capacity == CAPACITY as u64) else {
            bail!(IncorrectData, "These bytes do not start as a state of quantile does")
        };
        Ok(Self { values: read_values(seen.min(capacity), request, input)?, seen, random })
    }

    fn seen(&self) -> u64 {
        self.seen
    }

    fn kept(&self) -> usize {
        self.values.len()
    }

    fn entries(&self, request: &Request, most: usize) -> Vec<(Value, f64)> {
        entries(&self.values, request, most)
    }
}

impl<K> Default for Reservoir<K> {
    fn default() -> Self {
        Self { values: Vec::new(), seen: 0, random: 123_459 }
    }
}
