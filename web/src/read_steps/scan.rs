//! One table's parts as strips of granules, and the marks of one of them.

use std::ops::Range;

use mergescope_engine::inspect::read_steps::{MARKS_SHOWN, MarksOf, PartScan, ReadStage, Scan};
use yew::prelude::*;

use crate::app::use_answer;
use crate::panel::answered;
use crate::rows::{Grid, RowStyle, pager, rows_view};
use crate::widgets::dom;

/// With more granules than this in a part, the lines between them would hide them.
const MOST_DIVIDED: u32 = 100;

#[derive(Properties, PartialEq)]
pub struct ScanProps {
    pub scan: Scan,
    pub stage: ReadStage,
}

#[component]
pub fn ScanView(ScanProps { scan, stage }: &ScanProps) -> Html {
    let place = use_state(|| None::<(String, u32)>);
    let marks = use_answer(MarksOf { scan: scan.which.clone(), place: (*place).clone() });
    let shows_marks = *stage == ReadStage::Granules && !scan.parts.is_empty();
    let opened = marks.as_deref().and_then(|marks| marks.as_ref().ok()).filter(|_| shows_marks);
    let longest = scan.parts.iter().map(|part| part.granules).max().unwrap_or_default().max(8);
    let strips = scan.parts.iter().map(|part| {
        let window = opened.filter(|marks| marks.part == part.name).and_then(|marks| {
            Some(marks.granules.rows.first()?.index as u32..marks.granules.rows.last()?.index as u32 + 1)
        });
        let (set_place, name) = (place.setter(), part.name.clone());
        let usual = part.read.first().map_or(0, |read| read.start);
        let skipped = (part.read.is_empty() && part.counted.is_empty()).then_some("skipped");
        let pressed = if window.is_some() { "true" } else { "false" };
        let open = move |event: MouseEvent| {
            let strip = dom::around(&event, ".granules").map(|strip| strip.get_bounding_client_rect());
            let across = strip.map(|strip| (f64::from(event.client_x()) - strip.left()) / strip.width());
            let pointed = across.map(|across| across * f64::from(longest));
            set_place.set(Some((name.clone(), pointed.map_or(usual, |granule| granule as u32).saturating_sub(1))));
        };
        html! {
            <li class={skipped} onclick={shows_marks.then_some(open)}>
                if let Some(partition) = &part.partition {
                    <span class="partition">{format!("Partition {partition}")}</span>
                }
                if shows_marks {
                    <button type="button" class="part-name" title="Show its marks" aria-pressed={pressed}>
                        {&part.name}
                    </button>
                } else {
                    <span class="part-name">{&part.name}</span>
                }
                <span class="verdict-of-part">{&part.verdict}</span>
                {strip(part, longest, window)}
            </li>
        }
    });
    let marks = answered(marks.as_deref().filter(|_| shows_marks), |marks| {
        let (granules, set_place, part) = (&marks.granules, place.setter(), marks.part.clone());
        let turn = Callback::from(move |first: u64| set_place.set(Some((part.clone(), first as u32))));
        let (label, first) = (format!("Marks of {}", marks.part), granules.rows.first().map_or(0, |row| row.index));
        let style = RowStyle { numbered: true, ..RowStyle::default() };
        html! {
            <div class="marks">
                <h4>{&label}</h4>
                <div class="scroller" tabindex="0" role="group" aria-label={label.clone()}>
                    <Grid columns={granules.columns.clone()} label={label.clone()}>
                        <tbody class="part">
                            {rows_view(&granules.rows, &granules.columns, style)}
                        </tbody>
                    </Grid>
                </div>
                if granules.total > u64::from(MARKS_SHOWN) {
                    {pager(first, MARKS_SHOWN, (granules.total, "granule"), turn)}
                }
            </div>
        }
    });
    html! {
        <div class="scan" role="group" aria-label={format!("Read of {}", scan.title)}>
            <div class="scan-parts">
                <h3>{&scan.title}</h3>
                <p role="status"><b>{&scan.tally}</b><br />{&scan.reason}</p>
                <ul>{for strips}</ul>
                if !scan.others.is_empty() { <p class="aside">{&scan.others}</p> }
            </div>
            {marks}
        </div>
    }
}

/// Drawn to the scale of the longest part. `window` is the granules whose marks are on show.
fn strip(part: &PartScan, longest: u32, window: Option<Range<u32>>) -> Html {
    let band = |class: &'static str, range: &Range<u32>| {
        html! { <rect {class} x={range.start.to_string()} width={range.len().to_string()} y="0" height="10" /> }
    };
    let dividers: String =
        (1..part.granules).filter(|_| longest <= MOST_DIVIDED).map(|granule| format!("M{granule} 0v10")).collect();
    html! {
        <svg class="granules" viewBox={format!("0 0 {longest} 14")} preserveAspectRatio="none" aria-hidden="true">
            {band("all", &(0..part.granules))}
            for range in &part.counted { {band("counted", range)} }
            for range in &part.read { {band("read", range)} }
            <path class="dividers" d={dividers} />
            if let Some(window) = window {
                <path class="window" d={format!("M{} 11v2H{}v-2", window.start, window.end)} />
            }
        </svg>
    }
}
