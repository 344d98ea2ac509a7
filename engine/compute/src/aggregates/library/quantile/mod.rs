//! What all quantiles share: levels, result types and the picture. Each file here keeps the values its own way.

pub mod digest;
pub mod exact;
mod ordered;
pub mod reservoir;
pub mod timing;
pub mod weighted;

use std::marker::PhantomData;
use std::ops::Range;

use super::prelude::*;
use crate::aggregates::call::layout_of;
use crate::aggregates::support::numbers::{divisor, from_ordered_key, ordered_key, ordered_keys};
use crate::aggregates::support::sliding::{self, RankedFrame};
use crate::types::{LevelMark, SortKey, sort, sort_items};

const MOST_POINTS: usize = 200;

/// What a call asks of a sample.
pub struct Request {
    /// The name after `quantile` or `quantiles`, such as `ExactLow`.
    method: String,
    levels: Vec<f64>,
    returns_array: bool,
    input: DataType,
    answer_type: DataType,
}

/// One number per level, from a count of values that is not 0, and the value at any rank among them.
type ByRank = fn(&Request, usize, &mut dyn FnMut(usize) -> Value) -> Vec<Value>;

trait Sample: Clone + Default + 'static {
    const COMBINES: Combines = Combines::Concatenation;
    /// How many values it keeps unchanged, and how it answers from those.
    const BY_RANK: Option<(usize, ByRank)> = None;

    fn add(request: &Request, samples: &mut [Rc<Self>], grouping: Grouping, arguments: &[Column]);
    fn merge(sample: &mut Rc<Self>, other: &Rc<Self>);
    /// One number per level, to be cast to the answer's type. The sample is not empty.
    fn answers(&self, request: &Request) -> Vec<Value>;
    fn write(&self, request: &Request, out: &mut StateWriter);
    fn read(request: &Request, input: &mut &[u8]) -> Result<Self>;
    /// The number of rows, or their weight.
    fn seen(&self) -> u64;
    /// The number of values or clusters that it holds.
    fn kept(&self) -> usize;
    /// The first `most` of those, each with its weight.
    fn entries(&self, request: &Request, most: usize) -> Vec<(Value, f64)>;
}

struct Quantile<S>(Request, PhantomData<S>);

impl Request {
    fn of(call: &Call) -> Result<Self> {
        let name = call.name.trim_start_matches("quantile");
        let (method, returns_array) = (name.trim_start_matches('s'), name.starts_with('s'));
        if method.contains("Weighted") {
            let [_, weight] = call.exactly()?;
            let is_whole = weight.is_integer() && is_narrow(weight) && !primitive_of(weight).is_signed();
            call.require(weight, is_whole, "an unsigned integer as the weight")?;
        } else {
            call.exactly::<1>()?;
        }
        let input = call.arguments[0].clone();
        let is_time = input.is_date_or_time() && *input.plain() != DataType::Date32;
        call.require(&input, input.is_number() || is_time, "a number, a Date or a DateTime")?;

        let mut levels = Vec::new();
        while let Some(level) = call.number_parameter(levels.len())? {
            if !(0.0..=1.0).contains(&level) {
                bail!(ParameterOutOfBound, "The level of a quantile must be from 0 to 1, not {level}");
            }
            levels.push(level);
        }
        match (levels.len(), returns_array) {
            (0, true) => bail!(NumberOfArgumentsDoesntMatch, "{0} needs levels, as in {0}(0.5, 0.9)(x)", call.name),
            (0, false) => levels.push(0.5),
            (_, false) => call.at_most_parameters(1)?,
            _ => {}
        }
        Ok(Self { method: method.into(), levels, returns_array, answer_type: input.clone(), input })
    }

    /// Integers and floats are answered as `float`; dates and decimals keep their type.
    fn answering_numbers_as(self, float: DataType) -> Self {
        let is_plain = self.input.is_integer() || self.input.is_float();
        if is_plain { Self { answer_type: float, ..self } } else { self }
    }

    fn refuse_decimals_and_wide(&self, call: &Call) -> Result<()> {
        let is_scaled = matches!(self.input.plain(), DataType::Decimal { .. } | DataType::DateTime64 { .. });
        call.require(&self.input, is_narrow(&self.input) && !is_scaled, "an integer, a float, a Date or a DateTime")
    }

    /// Levels are not part of a state, so they are not part of its layout.
    fn bind<S: Sample>(self, call: &Call) -> Result<Bound> {
        let (result_type, layout) =
            (self.result_type(), layout_of(&format!("quantile{}", self.method), call.arguments));
        Ok(Bound { layout, ..call.bound(Quantile::<S>(self, PhantomData), result_type)? })
    }

    fn result_type(&self) -> DataType {
        let answer_type = self.answer_type.clone();
        if self.returns_array { DataType::array(answer_type) } else { answer_type }
    }

    fn result(&self, mut answers: Vec<Value>) -> Value {
        if self.returns_array { Value::Array(answers) } else { answers.swap_remove(0) }
    }

    fn answers_of_nothing(&self) -> Vec<Value> {
        // NaN casts to zero where the answer is not a float.
        let exact = ["Exact", "ExactLow", "ExactHigh", "ExactWeighted", "InterpolatedWeighted"];
        let gives_zeros = self.returns_array && exact.contains(&self.method.as_str());
        vec![Value::Float(if gives_zeros { 0.0 } else { f64::NAN }); self.levels.len()]
    }

    fn over_frames(&self, column: &Column, frames: &[Range<usize>], by_rank: ByRank) -> Result<Column> {
        let (primitive, nan) = (self.primitive(), u64::MAX);
        let answer = |frame: &RankedFrame| {
            self.result(match frame.rows() {
                0 => self.answers_of_nothing(),
                rows => by_rank(self, rows, &mut |rank| from_ordered_key(frame.key(rank), primitive)),
            })
        };
        let keys = ordered_keys(column, primitive, nan);
        sliding::by_rank(&keys, primitive.is_float().then_some(nan), frames, &self.result_type(), &answer)
    }

    fn primitive(&self) -> Primitive {
        primitive_of(&self.input)
    }

    /// A kept value as text. The mean of a cluster can be a fraction even where the input cannot.
    fn show(&self, value: &Value) -> String {
        let is_fraction = matches!(value, Value::Float(float) if float.fract() != 0.0);
        let is_single = is_fraction && (self.input.is_integer() || self.answer_type == DataType::Float32);
        show(value, if is_single { &DataType::Float32 } else { &self.input })
    }

    fn picture(&self, mut entries: Vec<(Value, f64)>, answers: Vec<Value>, seen: u64) -> Picture {
        sort_entries(&mut entries);
        let (Some((lowest, _)), Some((highest, _))) = (entries.first(), entries.last()) else { return Picture::Empty };
        let divisor = divisor(&self.input);
        let position = |value: &Value| value.to::<f64>() / divisor;
        let total: f64 = entries.iter().map(|entry| entry.1).sum();
        let count = (total as usize).clamp(1, MOST_POINTS);
        let (mut points, mut below) = (Vec::new(), 0.0);
        for (value, weight) in &entries {
            below += weight;
            while points.len() < count && (points.len() as f64 + 0.5) * total <= below * count as f64 {
                points.push(position(value));
            }
        }
        let mark = |(&level, answer): (&f64, Value)| LevelMark {
            level,
            position: position(&answer),
            text: show(&answer, &self.answer_type),
        };
        let levels = self.levels.iter().zip(answers).take(MOST_LISTED).map(mark).collect();
        let (lowest, highest) = (self.show(lowest), self.show(highest));
        Picture::Sample { points, lowest, highest, kept: entries.len() as u64, seen, levels }
    }
}

impl<S: Sample> Quantile<S> {
    fn answers(&self, sample: &S) -> Vec<Value> {
        if sample.seen() > 0 { sample.answers(&self.0) } else { self.0.answers_of_nothing() }
    }
}

impl<S: Sample> Aggregate for Quantile<S> {
    type State = Rc<S>;

    fn add(&self, states: &mut [Rc<S>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        S::add(&self.0, states, grouping, arguments);
        Ok(())
    }

    fn merge(&self, state: &mut Rc<S>, other: &Rc<S>) {
        S::merge(state, other);
    }

    fn finalize(&self, state: &Rc<S>) -> Result<Value> {
        Ok(self.0.result(self.answers(state)))
    }

    fn over_frames(&self, arguments: &[Column], frames: &[Range<usize>], _only_grow: bool) -> Option<Result<Column>> {
        let (most, by_rank) = S::BY_RANK.filter(|_| is_narrow(&self.0.input))?;
        frames.iter().all(|frame| frame.len() <= most).then(|| self.0.over_frames(&arguments[0], frames, by_rank))
    }

    fn longest_followed_frame(&self) -> usize {
        S::BY_RANK.filter(|_| is_narrow(&self.0.input)).map_or(0, |(most, _)| most)
    }

    fn write(&self, state: &Rc<S>, out: &mut StateWriter) {
        state.write(&self.0, out);
    }

    fn read(&self, input: &mut &[u8]) -> Result<Rc<S>> {
        S::read(&self.0, input).map(Rc::new)
    }

    fn chips(&self, state: &Rc<S>) -> Vec<Chip> {
        let mut texts = state.entries(&self.0, MOST_IN_CHIP).into_iter().map(|(value, weight)| match weight {
            1.0 => self.0.show(&value),
            _ => format!("{}×{weight}", self.0.show(&value)),
        });
        vec![chip("", listed("[]", &mut texts, state.kept()), S::COMBINES), chip("n", state.seen(), Combines::Sum)]
    }

    fn picture(&self, state: &Rc<S>) -> Picture {
        self.0.picture(state.entries(&self.0, usize::MAX), self.answers(state), state.seen())
    }

    fn heap_bytes(&self, state: &Rc<S>) -> usize {
        state.kept() * 8
    }
}

/// The rank that stands for `level` among `count` values, when nothing is interpolated.
fn nearest_rank(level: f64, count: usize) -> usize {
    ((level * count as f64) as usize).min(count - 1)
}

fn sort_entries(entries: &mut Vec<(Value, f64)>) {
    if let Some((Value::BigInt(_) | Value::BigUInt(_), _)) = entries.first() {
        return sort_items(entries, &|left, right| left.0.cmp(&right.0));
    }
    let keys = SortKey::ascending(entries.iter().map(|entry| ordered_key(&entry.0, u64::MAX)).collect());
    *entries = sort(&[keys], entries.len(), usize::MAX).into_iter().map(|at| entries[at as usize].clone()).collect();
}
