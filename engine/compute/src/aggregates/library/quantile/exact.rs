use super::super::prelude::*;
use super::ordered::{Ordered, entries, feed_numbers, read_values, write_values};
use super::{ByRank, Request, Sample, nearest_rank};

pub const EXACT: Family = Family {
    names: "quantileExact/medianExact quantilesExact quantileExactLow/medianExactLow quantilesExactLow \
        quantileExactHigh/medianExactHigh quantilesExactHigh quantileExactInclusive quantilesExactInclusive \
        quantileExactExclusive quantilesExactExclusive",
    bind,
    about: "Keeps every value, so it grows with the rows. The levels are not stored.",
};

fn bind(call: &Call) -> Result<Bound> {
    let mut request = Request::of(call)?;
    if request.method.ends_with("clusive") {
        request.refuse_decimals_and_wide(call)?;
        request.answer_type = DataType::Float64;
    }
    if request.method != "Exact" {
        call.require(
            &request.input,
            is_narrow(&request.input) || request.input.is_decimal(),
            "a number of up to 64 bits",
        )?;
    }
    if request.method == "ExactExclusive" && request.levels.iter().any(|&level| level == 0.0 || level == 1.0) {
        bail!(BadArguments, "{} cannot interpolate at the levels 0 and 1", call.name);
    }
    if is_narrow(&request.input) { request.bind::<Vec<u64>>(call) } else { request.bind::<Vec<Value>>(call) }
}

fn by_rank(request: &Request, count: usize, at: &mut dyn FnMut(usize) -> Value) -> Vec<Value> {
    let answer = |&level: &f64| {
        // Counted from 1, as spreadsheets do.
        let place = match request.method.as_str() {
            "ExactInclusive" => level * (count - 1) as f64 + 1.0,
            "ExactExclusive" => level * (count + 1) as f64,
            "ExactLow" if level == 0.5 => return at((count - 1) / 2),
            _ => return at(nearest_rank(level, count)),
        };
        let above = place as usize;
        if above == 0 || above >= count {
            return at(above.min(count - 1));
        }
        let (low, high) = (at(above - 1).to::<f64>(), at(above).to::<f64>());
        Value::Float(low + place.fract() * (high - low))
    };
    request.levels.iter().map(answer).collect()
}

impl<K: Ordered> Sample for Vec<K> {
    const BY_RANK: Option<(usize, ByRank)> = Some((usize::MAX, by_rank));

    fn add(request: &Request, samples: &mut [Rc<Self>], grouping: Grouping, arguments: &[Column]) {
        feed_numbers(request, samples, grouping, &arguments[0], Vec::push);
    }

    fn merge(sample: &mut Rc<Self>, other: &Rc<Self>) {
        if sample.is_empty() { sample.clone_from(other) } else { Rc::make_mut(sample).extend_from_slice(other) }
    }

    fn answers(&self, request: &Request) -> Vec<Value> {
        let mut ranks = K::ranks(self, request);
        by_rank(request, self.len(), &mut |rank| ranks.at(rank))
    }

    fn write(&self, request: &Request, out: &mut StateWriter) {
        out.varint("values", self.len() as u64);
        write_values(self, request, out);
    }

    fn read(request: &Request, input: &mut &[u8]) -> Result<Self> {
        read_values(read_varint(input)?, request, input)
    }

    fn seen(&self) -> u64 {
        self.len() as u64
    }

    fn kept(&self) -> usize {
        self.len()
    }

    fn entries(&self, request: &Request, most: usize) -> Vec<(Value, f64)> {
        entries(self, request, most)
    }
}
