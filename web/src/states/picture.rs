//! Each kind of state has its own picture.

use mergescope_engine::inspect::words::{count, number};
use mergescope_engine::types::{LevelMark, Picture};
use yew::prelude::*;

const PLOT_WIDTH: f64 = 360.0;
const PLOT_INSET: f64 = 12.0;
const AXIS: f64 = 62.0;
const DOT_SPACING: f64 = 6.0;
const TALLEST_PILE: f64 = 36.0;
const CELLS_PER_ROW: usize = 32;

pub fn view(picture: &Picture) -> Html {
    match picture {
        Picture::Empty => html! { <p class="figure nothing">{"No rows yet"}</p> },
        Picture::Fields(fields) => figures(fields.iter().map(|(label, value)| (label.as_str(), value))),
        Picture::Winner { value, key, greatest } => figures(
            [("value", value), (if *greatest { "at the greatest key" } else { "at the least key" }, key)].into_iter(),
        ),
        Picture::Set { members, total, hashed } => {
            items("members set", members, *total, if *hashed { "hashed member" } else { "member" })
        }
        Picture::List { items: values, total } => items("members", values, *total, "value"),
        Picture::Sample { points, lowest, highest, kept, seen, levels } => html! {
            <figure>
                {plot(points, levels, lowest, highest)}
                <figcaption>{format!("{} kept of {} seen", number(*kept), count(*seen, "value"))}</figcaption>
            </figure>
        },
        Picture::Sketch { used, capacity, unit, cells, estimate } => html! {
            <figure>
                {sketch(cells)}
                <figcaption>
                    {format!("{} of {} {unit} in use: an estimate of {estimate}", number(*used), number(*capacity))}
                </figcaption>
            </figure>
        },
        Picture::Entries { headings, entries, total } => html! {
            <figure>
                <table class="entries">
                    <tbody>
                        <tr><th scope="row">{&headings.0}</th>for (key, _) in entries { <td>{key}</td> }</tr>
                        <tr><th scope="row">{&headings.1}</th>for (_, value) in entries { <td>{value}</td> }</tr>
                    </tbody>
                </table>
                {caption(entries.len(), *total, "key")}
            </figure>
        },
    }
}

fn figures<'a>(fields: impl Iterator<Item = (&'a str, &'a String)>) -> Html {
    html! {
        <dl class="figures">
            for (label, value) in fields { <div><dt>{label}</dt><dd class="figure">{value}</dd></div> }
        </dl>
    }
}

fn items(class: &'static str, items: &[String], total: u64, noun: &str) -> Html {
    html! {
        <figure>
            <ul {class}>for item in items { <li class="chip">{item}</li> }</ul>
            {caption(items.len(), total, noun)}
        </figure>
    }
}

fn caption(shown: usize, total: u64, noun: &str) -> Html {
    let part = if (shown as u64) < total { format!("The first {shown} of ") } else { String::new() };
    html! { <figcaption>{part}{count(total, noun)}</figcaption> }
}

/// Dots along an axis, piled up where they crowd, with a line at each level.
fn plot(points: &[f64], levels: &[LevelMark], lowest: &str, highest: &str) -> Html {
    let finite = || points.iter().copied().filter(|point| point.is_finite());
    let (low, high) = (finite().next().unwrap_or_default(), finite().next_back().unwrap_or_default());
    let x_of = |value: f64| {
        let share = (value - low) / (high - low);
        PLOT_INSET + (PLOT_WIDTH - 2.0 * PLOT_INSET) * if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) }
    };
    let slots: Vec<f64> = points.iter().map(|&point| (x_of(point) / DOT_SPACING).round() * DOT_SPACING).collect();
    let piles = || slots.chunk_by(|a, b| a == b);
    let rise = DOT_SPACING.min(TALLEST_PILE / piles().map(<[f64]>::len).max().unwrap_or(1) as f64);
    let dots = piles().flat_map(|pile| pile.iter().enumerate()).map(|(height, x)| {
        html! { <circle cx={x.to_string()} cy={(AXIS - 5.0 - rise * height as f64).to_string()} r="2.6" /> }
    });
    let marks = levels.iter().enumerate().map(|(index, mark)| {
        let (x, y) = (x_of(mark.position), 9 + 11 * (index % 2));
        let (anchor, nudge) = if x > PLOT_WIDTH / 2.0 { ("end", -4.0) } else { ("start", 4.0) };
        html! {
            <g class="level">
                <path d={format!("M{x} {}V{AXIS}", y - 8)} />
                <text x={(x + nudge).to_string()} y={y.to_string()} text-anchor={anchor}>
                    {format!("{} → {}", mark.level, mark.text)}
                </text>
            </g>
        }
    });
    html! {
        <svg class="sample" role="img" aria-label={format!("Values from {lowest} to {highest}")} viewBox="0 0 360 78">
            <path d={format!("M0 {AXIS}H{PLOT_WIDTH}")} />
            {for dots}
            {for marks}
            <text x="0" y="75">{lowest}</text>
            <text x="360" y="75" text-anchor="end">{highest}</text>
        </svg>
    }
}

fn sketch(cells: &[u8]) -> Html {
    let rows = cells.len().div_ceil(CELLS_PER_ROW);
    html! {
        <svg
            class="sketch"
            role="img"
            aria-label="How full each stretch of the sketch is"
            viewBox={format!("0 0 {CELLS_PER_ROW} {rows}")}
        >
            for (index, &fill) in cells.iter().enumerate() {
                <rect
                    x={(index % CELLS_PER_ROW).to_string()}
                    y={(index / CELLS_PER_ROW).to_string()}
                    width="0.85"
                    height="0.85"
                    opacity={format!("{:.2}", if fill == 0 { 0.08 } else { 0.3 + f64::from(fill) / 365.0 })}
                />
            }
        </svg>
    }
}
