use super::super::prelude::*;
use super::{Request, Sample, nearest_rank};
use crate::functions::hash::unsalted_int_hash32;

pub const TIMING: Family = Family {
    names: "quantileTiming/medianTiming quantilesTiming quantileTimingWeighted/medianTimingWeighted \
        quantilesTimingWeighted",
    bind,
    about: "Keeps durations from 0 to 30,000: each one at first, then as a histogram in steps of 16 above 1,024.",
};

const LONGEST: u16 = 30_000;
/// Below this, each duration has its own bucket.
const FINE: usize = 1024;
const STEP: usize = 16;
const BUCKETS: usize = FINE + (LONGEST as usize - FINE) / STEP;
/// The most values in the shortest form of the bytes.
const FEW: usize = 31;
/// As many values as take half the room of a histogram.
const MANY: usize = (1 + BUCKETS) * 2;

#[derive(Clone, Default)]
struct Timings {
    values: Vec<u16>,
    /// Empty until the values give way to it. Durations of `LONGEST` are in `count` alone.
    buckets: Vec<u64>,
    count: u64,
}

fn bind(call: &Call) -> Result<Bound> {
    let request = Request::of(call)?;
    request.refuse_decimals_and_wide(call)?;
    Request { answer_type: DataType::Float32, ..request }.bind::<Timings>(call)
}

/// A wide bucket answers with a fixed value near its start, so that not all answers are multiples of 16.
fn duration_of(bucket: usize) -> u64 {
    let Some(wide) = bucket.checked_sub(FINE) else { return bucket as u64 };
    (FINE + wide * STEP + unsalted_int_hash32(wide as u64) as usize % STEP - STEP / 2) as u64
}

impl Timings {
    fn is_histogram(&self) -> bool {
        !self.buckets.is_empty()
    }

    fn become_histogram(&mut self) {
        self.buckets.resize(BUCKETS, 0);
        self.count -= self.values.len() as u64;
        std::mem::take(&mut self.values).into_iter().for_each(|value| self.insert(value, 1));
    }

    fn insert(&mut self, duration: u16, weight: u64) {
        self.count = self.count.saturating_add(weight);
        let duration = duration.min(LONGEST);
        let bucket = usize::from(duration).min(FINE) + usize::from(duration).saturating_sub(FINE) / STEP;
        if !self.is_histogram() {
            self.values.extend(std::iter::repeat_n(duration, weight as usize));
        } else if let Some(count) = self.buckets.get_mut(bucket) {
            *count = count.saturating_add(weight);
        }
    }

    /// The longest duration and its count, if a histogram has seen it.
    fn longest(&self) -> Option<(u64, u64)> {
        let count = self.buckets.iter().fold(self.count, |rest, &count| rest.saturating_sub(count));
        (self.is_histogram() && count > 0).then_some((LONGEST.into(), count))
    }

    fn used_buckets(&self) -> impl Iterator<Item = (usize, u64)> {
        self.buckets.iter().copied().enumerate().filter(|bucket| bucket.1 > 0)
    }
}

impl Sample for Timings {
    fn add(_: &Request, samples: &mut [Rc<Self>], grouping: Grouping, arguments: &[Column]) {
        let (durations, room) = (arguments[0].numbers::<f64>(), if arguments.len() > 1 { FEW } else { MANY });
        feed(samples, grouping, durations.iter().zip(weights(arguments)), |sample, (&duration, weight)| {
            if duration >= 0.0 {
                let sample = Rc::make_mut(sample);
                if !sample.is_histogram() && (sample.count.saturating_add(weight) > room as u64 || weight >= FEW as u64)
                {
                    sample.become_histogram();
                }
                sample.insert(duration as u16, weight);
            }
        });
    }

    fn merge(sample: &mut Rc<Self>, other: &Rc<Self>) {
        let sample = Rc::make_mut(sample);
        other.values.iter().for_each(|&duration| sample.insert(duration, 1));
        if other.is_histogram() || sample.values.len() >= MANY {
            sample.become_histogram();
        }
        if other.is_histogram() {
            sample.count = sample.count.saturating_add(other.count);
            sample.buckets.iter_mut().zip(&other.buckets).for_each(|(own, other)| *own = own.saturating_add(*other));
        }
    }

    fn answers(&self, request: &Request) -> Vec<Value> {
        let mut sorted = Vec::from_iter(self.values.iter().map(|&duration| u64::from(duration)));
        sorted.sort_unstable();
        let answer = |&level: &f64| {
            if !self.is_histogram() {
                return sorted[nearest_rank(level, sorted.len())];
            }
            let (wanted, mut below) = ((self.count as f64 * level).ceil(), 0.0);
            let reached = self.used_buckets().find(|bucket| {
                below += bucket.1 as f64;
                below >= wanted
            });
            reached.map_or(LONGEST.into(), |bucket| duration_of(bucket.0))
        };
        request.levels.iter().map(answer).map(Value::UInt).collect()
    }

    fn write(&self, _: &Request, out: &mut StateWriter) {
        let form = if self.is_histogram() { 3 } else { 1 + u8::from(self.values.len() > FEW) };
        let name = ["a short list", "a long list", "a histogram"][usize::from(form) - 1];
        out.field("form", &|out| out.push(form), &|| name.into());
        if form == 1 {
            out.number("values", self.count as u16)
        } else {
            out.number("values", self.count)
        }
        self.values.iter().for_each(|&duration| out.number("value", duration));
        if self.is_histogram() && self.count > BUCKETS as u64 / 2 {
            self.buckets.iter().for_each(|&count| out.number("count", count));
        } else if self.is_histogram() {
            for (bucket, count) in self.used_buckets() {
                out.number("bucket", bucket as u16);
                out.number("count", count);
            }
            out.number("end", LONGEST);
        }
    }

    fn read(_: &Request, input: &mut &[u8]) -> Result<Self> {
        let form = read_number::<u8>(input)?;
        let count = if form == 1 { read_number::<u16>(input)?.into() } else { read_number::<u64>(input)? };
        let buckets = match form {
            1 | 2 => return Ok(Self { values: read_items(count, input, read_number)?, buckets: Vec::new(), count }),
            3 if count > BUCKETS as u64 / 2 => read_items(BUCKETS as u64, input, read_number)?,
            3 => {
                let mut buckets = vec![0; BUCKETS];
                while let Some(bucket) = buckets.get_mut(usize::from(read_number::<u16>(input)?)) {
                    *bucket = read_number(input)?;
                }
                buckets
            }
            _ => bail!(IncorrectData, "A state of quantileTiming has no form {form}"),
        };
        Ok(Self { values: Vec::new(), buckets, count })
    }

    fn seen(&self) -> u64 {
        self.count
    }

    fn kept(&self) -> usize {
        self.values.len() + self.used_buckets().count() + self.longest().iter().len()
    }

    fn entries(&self, _: &Request, most: usize) -> Vec<(Value, f64)> {
        let buckets = self.used_buckets().map(|(bucket, count)| (duration_of(bucket), count));
        let all = self.values.iter().map(|&duration| (duration.into(), 1)).chain(buckets).chain(self.longest());
        all.take(most).map(|(duration, count)| (Value::UInt(duration), count as f64)).collect()
    }
}
