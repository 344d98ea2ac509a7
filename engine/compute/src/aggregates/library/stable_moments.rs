//! Welford's method, and Chan's for merging: slower than sums of powers, but free of cancellation.

use super::moments::Statistic;
use super::prelude::*;
use crate::aggregates::support::numbers::{divisor, sum_type};

pub const STABLE_MOMENTS: Family = Family {
    names: "varPopStable varSampStable stddevPopStable stddevSampStable covarPopStable covarSampStable corrStable",
    bind,
    about: "Keeps the number of rows, the means, and the sums of squares or products of the distances from them.",
};

const LABELS: [&str; 5] = ["mean x", "mean y", "Σdx·dy", "Σdx²", "Σdy²"];

struct StableMoments {
    statistic: Statistic,
    is_sample: bool,
    divisors: [f64; 2],
}

fn bind(call: &Call) -> Result<Bound> {
    let (statistic, is_sample) = (Statistic::of(call)?, call.name.contains("Samp"));
    let divisors = [0, call.arguments.len() - 1].map(|at| divisor(&sum_type(&call.arguments[at])));
    call.bound(StableMoments { statistic, is_sample, divisors }, DataType::Float64)
}

impl StableMoments {
    /// Which of the numbers the bytes hold.
    fn written(&self) -> &'static [usize] {
        match self.statistic {
            Statistic::Covariance => &[0, 1, 2],
            Statistic::Correlation => &[0, 1, 2, 3, 4],
            _ => &[0, 3],
        }
    }
}

impl Aggregate for StableMoments {
    /// The count, and the numbers that `LABELS` names.
    type State = (u64, [f64; 5]);

    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let (first, last) = (arguments[0].numbers::<f64>(), arguments[arguments.len() - 1].numbers::<f64>());
        feed(states, grouping, first.iter().zip(&*last), |(count, [mean_x, mean_y, xy, xx, yy]), (x, y)| {
            let (x, y) = (x / self.divisors[0], y / self.divisors[1]);
            let (dx, dy) = (x - *mean_x, y - *mean_y);
            *count = count.saturating_add(1);
            *mean_x += dx / *count as f64;
            *mean_y += dy / *count as f64;
            *xy += (x - *mean_x) * dy;
            *xx += (x - *mean_x) * dx;
            *yy += (y - *mean_y) * dy;
        });
        Ok(())
    }

    fn merge(&self, (count, [mean_x, mean_y, xy, xx, yy]): &mut Self::State, (other_count, other): &Self::State) {
        let (own, added) = (*count as f64, *other_count as f64);
        *count = count.saturating_add(*other_count);
        if *count == 0 {
            return;
        }
        let (dx, dy, total) = (*mean_x - other[0], *mean_y - other[1], own + added);
        let are_alike = own.min(added) >= 10_000.0 && 1.0 - own.min(added) / own.max(added) < 0.001;
        for (mean, other) in [(mean_x, other[0]), (mean_y, other[1])] {
            *mean =
                if are_alike { (added * other + own * *mean) / total } else { other + (*mean - other) * (own / total) };
        }
        let factor = own * added / total;
        *xy += other[2] + dx * dy * factor;
        *xx += other[3] + dx * dx * factor;
        *yy += other[4] + dy * dy * factor;
    }

    fn finalize(&self, &(count, [_, _, xy, xx, yy]): &Self::State) -> Result<Value> {
        let freedom = count.saturating_sub((self.is_sample || self.statistic == Statistic::Correlation).into()) as f64;
        Ok(Value::Float(match self.statistic {
            _ if freedom == 0.0 => f64::INFINITY,
            _ if count == 1 => 0.0,
            Statistic::Covariance => xy / freedom,
            Statistic::Correlation => xy / (xx * yy).sqrt(),
            Statistic::Deviation => (xx / freedom).sqrt(),
            _ => xx / freedom,
        }))
    }

    fn write(&self, (count, numbers): &Self::State, out: &mut StateWriter) {
        out.varint("count", *count);
        self.written().iter().for_each(|&at| write_field(LABELS[at], &numbers[at].to_value(), &DataType::Float64, out));
    }

    fn read(&self, input: &mut &[u8]) -> Result<Self::State> {
        let (count, mut numbers) = (read_varint(input)?, [0.0; 5]);
        for &at in self.written() {
            numbers[at] = read_number(input)?;
        }
        Ok((count, numbers))
    }

    fn chips(&self, (count, numbers): &Self::State) -> Vec<Chip> {
        let others = self.written().iter().map(|&at| chip(LABELS[at], show_float(numbers[at]), Combines::Otherwise));
        [chip("n", count, Combines::Sum)].into_iter().chain(others).collect()
    }
}
