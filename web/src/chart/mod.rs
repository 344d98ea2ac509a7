//! A result as bars or lines. Sizes are SVG attributes, so that a strict content security policy allows them.

use mergescope_engine::inspect::chart::{Chart, Measure, Point, Series};
use yew::prelude::*;

/// With more points than this in a series, only its line is drawn.
const MOST_DOTS: usize = 60;

pub fn chart_view(chart: &Chart) -> Html {
    html! {
        <div class="chart scroller" tabindex="0" role="group" aria-label={format!("Chart by {}", chart.axis)}>
            if chart.is_over_time {
                {legend(&chart.measures[0].series)}
                <div class="plots">for measure in &chart.measures { {plot(chart, measure)} }</div>
            } else {
                {bars(chart)}
            }
            if !chart.note.is_empty() { <p class="aside">{&chart.note}</p> }
        </div>
    }
}

/// A table, so that every label and value can be read out.
fn bars(chart: &Chart) -> Html {
    let cell = |measure: &Measure, place: usize| {
        let Some(point) = measure.series[0].points.iter().find(|point| point.place == place) else {
            return html! { <><td class="amount">{"–"}</td><td class="bar" /></> };
        };
        let (zero, end) = (height(measure, 0.0), height(measure, point.value));
        html! {
            <>
                <td class="amount">{&point.text}</td>
                <td class="bar">
                    <svg aria-hidden="true">
                        <rect x={percent(zero.min(end))} width={percent((end - zero).abs())} height="100%" rx="2" />
                    </svg>
                </td>
            </>
        }
    };
    html! {
        <table class="bars">
            <thead>
                <tr>
                    <th scope="col">{&chart.axis}</th>
                    for measure in &chart.measures { <th scope="col" colspan="2">{&measure.name}</th> }
                </tr>
            </thead>
            <tbody>
                for (place, (label, _)) in chart.places.iter().enumerate() {
                    <tr>
                        <th scope="row" title={label.clone()}>{label}</th>
                        for measure in &chart.measures { {cell(measure, place)} }
                    </tr>
                }
            </tbody>
        </table>
    }
}

fn plot(chart: &Chart, measure: &Measure) -> Html {
    let at = |point: &Point| (chart.places[point.place].1, 1.0 - height(measure, point.value));
    let level = |value: &f64| percent(1.0 - height(measure, *value));
    let lines = measure.series.iter().enumerate().map(|(index, series)| {
        let points = Vec::from_iter(series.points.iter().map(at).map(|(x, y)| format!("{x:.4},{y:.4}"))).join(" ");
        html! {
            <g class={series_class(index)}>
                <svg viewBox="0 0 1 1" preserveAspectRatio="none"><polyline {points} /></svg>
                for point in series.points.iter().filter(|_| series.points.len() <= MOST_DOTS) {
                    <circle cx={percent(at(point).0)} cy={percent(at(point).1)} r="3">
                        <@{"title"}>{describe(chart, series, point)}</@>
                    </circle>
                }
            </g>
        }
    });
    let (first, last) = (&chart.places[0].0, &chart.places[chart.places.len() - 1].0);
    let points = || measure.series.iter().flat_map(|series| series.points.iter().map(move |point| (series, point)));
    let by_value = |left: &(_, &Point), right: &(_, &Point)| left.1.value.total_cmp(&right.1.value);
    let [lowest, highest] = [points().min_by(by_value), points().max_by(by_value)]
        .map(|extreme| extreme.map_or("none".to_owned(), |(series, point)| describe(chart, series, point)));
    let label = format!("{} from {first} to {last}. Lowest: {lowest}. Highest: {highest}.", measure.name);
    html! {
        <figure>
            <figcaption>{&measure.name}</figcaption>
            <svg class="plot" role="img" aria-label={label}>
                for (value, text) in &measure.ticks {
                    <line class={(*value == 0.0).then_some("zero")} x2="100%" y1={level(value)} y2={level(value)} />
                    <text x="-7" dy="4" y={level(value)} text-anchor="end">{text}</text>
                }
                <text y="100%" dy="16">{first}</text>
                <text x="100%" y="100%" dy="16" text-anchor="end">{last}</text>
                {for lines}
            </svg>
        </figure>
    }
}

fn legend(series: &[Series]) -> Html {
    html! {
        if series.iter().any(|series| !series.name.is_empty()) {
            <ul class="legend">
                for (index, series) in series.iter().enumerate() {
                    <li class={series_class(index)}>
                        <svg aria-hidden="true"><polyline points="0,5 30,5" /></svg>
                        {&series.name}
                    </li>
                }
            </ul>
        }
    }
}

fn describe(chart: &Chart, series: &Series, point: &Point) -> String {
    let of_series = if series.name.is_empty() { String::new() } else { format!(" for {}", series.name) };
    format!("{}{of_series} at {}", point.text, chart.places[point.place].0)
}

/// Each has a colour and a pattern of dashes.
fn series_class(index: usize) -> String {
    format!("{} dashes-{index}", crate::rows::insert_class(index as u32 + 1))
}

/// From 0 at the lowest tick to 1 at the highest.
fn height(measure: &Measure, value: f64) -> f64 {
    let (low, high) = (measure.ticks[0].0, measure.ticks[measure.ticks.len() - 1].0);
    (value - low) / (high - low)
}

fn percent(fraction: f64) -> String {
    format!("{:.2}%", fraction * 100.0)
}
