//! Statistics from sums of powers and products: quick, but prone to cancellation.

use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Sub};

use super::prelude::*;
use crate::aggregates::support::numbers::divisor;

pub const MOMENTS: Family = Family {
    names: "varPop/~VAR_POP varSamp/~VAR_SAMP stddevPop/~STDDEV_POP/~STD stddevSamp/~STDDEV_SAMP/~STDDEV skewPop \
        skewSamp kurtPop kurtSamp covarPop/~COVAR_POP covarSamp/~COVAR_SAMP ~corr",
    bind,
    about: "Keeps the number of rows, and the sums of the values and of their powers or products.",
};

#[derive(Clone, Copy, PartialEq)]
pub enum Statistic {
    Variance,
    Deviation,
    Skewness,
    Kurtosis,
    Covariance,
    Correlation,
}

/// Float32 arguments are summed in Float32.
struct Moments<T> {
    statistic: Statistic,
    is_sample: bool,
    divisor: f64,
    float: PhantomData<T>,
}

trait Float: Native + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {}
impl Float for f32 {}
impl Float for f64 {}

impl Statistic {
    /// Also checks the arguments.
    pub fn of(call: &Call) -> Result<Self> {
        call.no_parameters()?;
        let statistic = match &call.name[..3] {
            "var" => Self::Variance,
            "std" => Self::Deviation,
            "ske" => Self::Skewness,
            "kur" => Self::Kurtosis,
            "cov" => Self::Covariance,
            _ => Self::Correlation,
        };
        let arguments: &[DataType] = if statistic.is_paired() { call.exactly::<2>()? } else { call.exactly::<1>()? };
        for argument in arguments {
            let is_number = argument.is_number() || matches!(argument.plain(), DataType::Enum(_));
            let is_fit = match (call.name.ends_with("Stable"), statistic.is_paired()) {
                (true, _) => is_number || argument.is_date_or_time(),
                (false, true) => is_number && is_narrow(argument) && !argument.is_decimal(),
                (false, false) => is_number,
            };
            call.require(argument, is_fit, "a number")?;
        }
        Ok(statistic)
    }

    pub fn is_paired(self) -> bool {
        matches!(self, Self::Covariance | Self::Correlation)
    }

    fn labels(self) -> &'static [&'static str] {
        const POWERS: [&str; 5] = ["n", "Σx", "Σx²", "Σx³", "Σx⁴"];
        const PRODUCTS: [&str; 6] = ["n", "Σx", "Σy", "Σxy", "Σx²", "Σy²"];
        match self {
            Self::Variance | Self::Deviation => &POWERS[..3],
            Self::Skewness => &POWERS[..4],
            Self::Kurtosis => &POWERS,
            Self::Covariance => &PRODUCTS[..4],
            Self::Correlation => &PRODUCTS,
        }
    }
}

fn bind(call: &Call) -> Result<Bound> {
    let (statistic, is_sample, divisor) =
        (Statistic::of(call)?, call.name.ends_with("Samp"), divisor(&call.arguments[0]));
    if call.arguments.iter().all(|argument| *argument.plain() == DataType::Float32) {
        return call.bound(Moments::<f32> { statistic, is_sample, divisor, float: PhantomData }, DataType::Float32);
    }
    call.bound(Moments::<f64> { statistic, is_sample, divisor, float: PhantomData }, DataType::Float64)
}

impl<T: Float> Moments<T> {
    /// What each row adds to the sums.
    fn terms(&self, arguments: &[Column]) -> impl Fn(usize) -> [T; 6] {
        let (first, last) = (arguments[0].numbers::<T>(), arguments[arguments.len() - 1].numbers::<T>());
        let (one, divisor, is_paired) = (T::from_f64(1.0), T::from_f64(self.divisor), self.statistic.is_paired());
        move |row| match (first[row] / divisor, last[row]) {
            (x, y) if is_paired => [one, x, y, x * y, x * x, y * y],
            (x, _) => [one, x, x * x, x * x * x, x * x * x * x, one],
        }
    }

    fn of_one(&self, [n, x1, x2, x3, x4, _]: [T; 6]) -> T {
        let (number, nan) = (T::from_f64, T::from_f64(f64::NAN));
        let freedom = if self.is_sample { n - number(1.0) } else { n };
        if freedom <= number(0.0) {
            return nan;
        }
        let variance = ((x2 - x1 * x1 / n) / freedom).to_f64();
        let variance = if variance < 0.0 { 0.0 } else { variance };
        let (central, power) = match self.statistic {
            Statistic::Variance => return number(variance),
            Statistic::Deviation => return number(variance.sqrt()),
            Statistic::Skewness => (x3 - (number(3.0) * x2 - number(2.0) * x1 * x1 / n) * x1 / n, 1.5),
            _ => (x4 - (number(4.0) * x3 - (number(6.0) * x2 - number(3.0) * x1 * x1 / n) * x1 / n) * x1 / n, 2.0),
        };
        if variance > 0.0 { number((central / n).to_f64() / variance.powf(power)) } else { nan }
    }

    fn of_pair(&self, [n, x, y, xy, xx, yy]: [T; 6]) -> T {
        if self.statistic == Statistic::Covariance {
            return (xy - x * y / n) / if self.is_sample { n - T::from_f64(1.0) } else { n };
        }
        T::from_f64((n * xy - x * y).to_f64() / ((n * xx - x * x) * (n * yy - y * y)).to_f64().sqrt())
    }
}

impl<T: Float> Aggregate for Moments<T> {
    /// The sums, in the order of the labels.
    type State = [T; 6];

    fn add(&self, states: &mut [[T; 6]], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        if let Grouping::All { group, rows } = grouping {
            self.add_masked(&mut states[group as usize], arguments, &vec![1; rows]);
        } else {
            let terms = self.terms(arguments);
            feed(states, grouping, 0..grouping.rows(), |sums, row| self.merge(sums, &terms(row)));
        }
        Ok(())
    }

    /// Without GROUP BY, ClickHouse adds a block in interleaved lanes, and then the rows that are left over.
    fn add_masked(&self, sums: &mut [T; 6], arguments: &[Column], keep: &[u8]) -> bool {
        let (terms, count, is_kept) = (self.terms(arguments), 128 / size_of::<T>(), |row: &usize| keep[*row] != 0);
        // Lanes of one row each add up in the order of the rows.
        let in_lanes = if keep.len() < 2 * count { 0 } else { keep.len() - keep.len() % count };
        let mut lanes = vec![[T::default(); 6]; count.min(in_lanes)];
        (0..in_lanes).filter(is_kept).for_each(|row| self.merge(&mut lanes[row % count], &terms(row)));
        lanes.iter().for_each(|lane| self.merge(sums, lane));
        (in_lanes..keep.len()).filter(is_kept).for_each(|row| self.merge(sums, &terms(row)));
        true
    }

    fn merge(&self, sums: &mut [T; 6], other: &[T; 6]) {
        sums.iter_mut().zip(other).for_each(|(sum, &term)| *sum = *sum + term);
    }

    fn finalize(&self, sums: &[T; 6]) -> Result<Value> {
        Ok(if self.statistic.is_paired() { self.of_pair(*sums) } else { self.of_one(*sums) }.to_value())
    }

    fn write(&self, sums: &[T; 6], out: &mut StateWriter) {
        let fields = self.statistic.labels().iter().zip(sums);
        fields.for_each(|(label, sum)| write_field(label, &sum.to_value(), &T::PRIMITIVE.into(), out));
    }

    fn read(&self, input: &mut &[u8]) -> Result<[T; 6]> {
        let mut sums = [T::default(); 6];
        for sum in &mut sums[..self.statistic.labels().len()] {
            *sum = read_number(input)?;
        }
        Ok(sums)
    }

    fn chips(&self, sums: &[T; 6]) -> Vec<Chip> {
        let fields = self.statistic.labels().iter().zip(sums);
        fields.map(|(label, sum)| chip(label, show(&sum.to_value(), &T::PRIMITIVE.into()), Combines::Sum)).collect()
    }
}
