//! A result as a chart, if it has a time or category axis and a number to plot.

#[cfg(test)]
mod tests;

use super::rows::{Pen, window};
use super::words::{count, number, shorten};
use super::workspace::Moment;
use super::{Question, sorted_by};
use crate::database::Rows;
use crate::error::Result;
use crate::types::{Block, DataType, SortKey, sort_into_runs};

const MOST_BARS: usize = 40;
const MOST_POINTS: usize = 2000;
/// Fewer than this make no line worth drawing.
const FEWEST_TIMES: usize = 3;
const MOST_SERIES: usize = 8;
const MOST_MEASURES: usize = 4;

crate::plain_data! {
    /// Asks for the current step's result.
    pub struct ChartOf;

    pub struct Chart {
        /// Lines over time, or else a bar for each row.
        pub is_over_time: bool,
        /// The columns along the axis.
        pub axis: String,
        /// Each place on the axis: its text, and how far along it is, from 0 to 1.
        pub places: Vec<(String, f64)>,
        /// A plot for each, since their sizes may have nothing in common.
        pub measures: Vec<Measure>,
        /// What is left out. May be empty.
        pub note: String,
    }

    pub struct Measure {
        pub name: String,
        /// Round values that enclose zero and all the points, ascending, with their text.
        pub ticks: Vec<(f64, String)>,
        pub series: Vec<Series>,
    }

    pub struct Series {
        /// Empty if it is the only one.
        pub name: String,
        /// In the order of the axis. NULL, NaN and infinities have none.
        pub points: Vec<Point>,
    }

    pub struct Point {
        pub place: usize,
        pub value: f64,
        pub text: String,
    }
}

impl Question for ChartOf {
    type Answer = Option<Chart>;

    async fn answer(&self, moment: &Moment) -> Result<Option<Chart>> {
        Ok(moment.outcome.result.iter().flatten().find_map(Chart::of))
    }
}

impl Chart {
    pub fn of(rows: &Rows) -> Option<Self> {
        let base = |column: &usize| rows.schema[*column].data_type.base();
        let columns = (0..rows.schema.len()).filter(|column| !matches!(base(column), DataType::AggregateFunction(_)));
        let (mut measures, mut labels): (Vec<usize>, Vec<usize>) = columns.partition(|column| base(column).is_number());
        // A leading whole number, such as a year or an hour, names its row unless a later column does.
        if measures.len() > 1
            && measures[0] == 0
            && base(&0).is_integer()
            && labels.iter().all(|&label| label < measures[1])
        {
            labels.insert(0, measures.remove(0));
        }
        if labels.is_empty() || measures.is_empty() || rows.count() < 2 {
            return None;
        }
        let table = Table { rows, block: window(rows.blocks.iter(), 0..MOST_POINTS), labels };
        let time = table.labels.iter().copied().find(|column| base(column).is_date_or_time());
        let mut plan = time.and_then(|time| table.over_time(time)).unwrap_or_else(|| table.bars());
        if plan.rows.len() < rows.count() {
            plan.chart.note =
                format!("The first {} of {}. ", number(plan.rows.len() as u64), count(rows.count(), "row"));
        }
        if measures.len() > MOST_MEASURES {
            plan.chart.note += &format!("The first {MOST_MEASURES} of {} columns of numbers.", measures.len());
        }
        plan.chart.measures = measures.iter().take(MOST_MEASURES).map(|&column| table.measure(column, &plan)).collect();
        Some(plan.chart)
    }
}

struct Table<'a> {
    rows: &'a Rows,
    block: Block,
    /// The columns that say what a row is about.
    labels: Vec<usize>,
}

/// A chart without its measures.
struct Plan {
    chart: Chart,
    series: Vec<String>,
    /// The series and place of each row.
    rows: Vec<(usize, usize)>,
}

impl Table<'_> {
    fn bars(&self) -> Plan {
        let rows = 0..self.block.rows.min(MOST_BARS);
        let places = rows.clone().map(|row| (self.label(&self.labels, row), row as f64 / rows.len() as f64)).collect();
        Plan {
            chart: self.chart(false, &self.labels, places),
            series: vec![String::new()],
            rows: rows.map(|row| (0, row)).collect(),
        }
    }

    /// Nothing unless the other labels make a few series, each with one row for a time.
    fn over_time(&self, time: usize) -> Option<Plan> {
        let others: Vec<usize> = self.labels.iter().copied().filter(|&column| column != time).collect();
        let column = &self.block.columns[time];
        let times = sort_into_runs(&[SortKey::ascending(column.clone())], self.block.rows);
        let instants: Vec<i128> =
            times.iter().map(|rows| column.value(rows[0] as usize).as_integer()).collect::<Option<_>>()?;
        let (start, span) = (instants[0], instants[instants.len() - 1] - instants[0]);
        let (mut series, mut rows, mut is_taken) = (Vec::new(), Vec::new(), vec![[false; MOST_SERIES]; times.len()]);
        for (row, place) in times.run_of_each_row().into_iter().enumerate() {
            let name = self.label(&others, row);
            let index = series.iter().position(|other| *other == name).unwrap_or(series.len());
            series.extend((index == series.len()).then_some(name));
            if std::mem::replace(is_taken[place as usize].get_mut(index)?, true) {
                return None;
            }
            rows.push((index, place as usize));
        }
        let places = times
            .iter()
            .zip(instants)
            .map(|(rows, instant)| (self.text(time, rows[0] as usize), (instant - start) as f64 / span as f64));
        (times.len() >= FEWEST_TIMES).then(|| Plan { chart: self.chart(true, &[time], places.collect()), series, rows })
    }

    fn chart(&self, is_over_time: bool, axis: &[usize], places: Vec<(String, f64)>) -> Chart {
        let axis = Vec::from_iter(axis.iter().map(|&column| &*self.rows.schema[column].name)).join(", ");
        Chart { is_over_time, axis, places, measures: Vec::new(), note: String::new() }
    }

    fn measure(&self, column: usize, plan: &Plan) -> Measure {
        let mut series: Vec<Series> =
            plan.series.iter().map(|name| Series { name: name.clone(), points: Vec::new() }).collect();
        let (mut low, mut high) = (0.0_f64, 0.0_f64);
        for (row, &(index, place)) in plan.rows.iter().enumerate() {
            // Its text has the scale of a Decimal applied.
            let text = self.text(column, row);
            let Some(value) = text.parse::<f64>().ok().filter(|value| value.abs() < 1e300) else { continue };
            (low, high) = (low.min(value), high.max(value));
            series[index].points.push(Point { place, value, text });
        }
        series.iter_mut().for_each(|series| {
            series.points = sorted_by(std::mem::take(&mut series.points), |point| point.place as u64)
        });
        Measure { name: self.rows.schema[column].name.clone(), ticks: ticks(low, high), series }
    }

    fn label(&self, columns: &[usize], row: usize) -> String {
        shorten(&Vec::from_iter(columns.iter().map(|&column| self.text(column, row))).join(" · "), 60)
    }

    fn text(&self, column: usize, row: usize) -> String {
        let cell =
            Pen(&self.rows.environment).cell(&self.rows.schema[column].data_type, &self.block.columns[column], row);
        cell.map(|cell| cell.text).unwrap_or_default()
    }
}

/// A few multiples of 1, 2 or 5 times a power of ten.
fn ticks(low: f64, high: f64) -> Vec<(f64, String)> {
    let high = if high - low < 1e-300 { 1.0 } else { high };
    let exponent = ((high - low) / 4.0).log10().floor() as i32;
    let digit = [1, 2, 5].into_iter().find(|&digit| f64::from(digit) * 10_f64.powi(exponent) * 4.0 >= high - low);
    let (digit, exponent) = digit.map_or((1, exponent + 1), |digit| (digit, exponent));
    let step = f64::from(digit) * 10_f64.powi(exponent);
    let tick = |multiple: i32| {
        let scaled =
            |shift: i32| format!("{}e{}", multiple * digit, exponent - shift).parse::<f64>().unwrap_or_default();
        let text = match exponent {
            _ if multiple == 0 => "0".to_owned(),
            -6..3 => scaled(0).to_string(),
            3..15 => format!("{}{}", scaled(exponent / 3 * 3), ["k", "M", "B", "T"][exponent as usize / 3 - 1]),
            _ => format!("{}e{exponent}", multiple * digit),
        };
        (scaled(0), text)
    };
    ((low / step).floor() as i32..=(high / step).ceil() as i32).map(tick).collect()
}
