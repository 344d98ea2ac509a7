//! The panel that says what the current step did.

use mergescope_engine::inspect::merge_steps::WhichMerge;
use mergescope_engine::inspect::report::{Failure, Output, Reading, Report, Write};
use mergescope_engine::inspect::rows::RowSource;
use mergescope_engine::inspect::words::{count, list, number};
use yew::prelude::*;

use crate::app::{App, use_app, use_select};
use crate::insert_steps::InsertStepper;
use crate::merge_steps::MergeStepper;
use crate::panel::panel_frame;
use crate::read_steps::ReadStepper;
use crate::rows::PagedRows;
use crate::stepper::Summary;
use crate::widgets::button;

#[component]
pub fn StepPanel() -> Html {
    let app = use_app();
    let (report, position, settled) =
        use_select(|state| (state.scene.report.clone(), state.scene.position, state.settled));
    let summary = match &report.failure {
        Some(failure) => failure_view(&app, &report, failure, position, settled),
        None => outcome_view(&report),
    };
    let view = if report.failure.is_none() && !report.merges.is_empty() {
        html! { <MergeStepper merge={WhichMerge::Done(0)} choices={report.merges.clone()} /> }
    } else if report.sends_rows {
        html! { <InsertStepper {summary} /> }
    } else if let Some(reading) = report.reading.as_ref().filter(|_| report.is_query) {
        html! { <ReadStepper {summary} has_stages={reading.total_granules > 0} /> }
    } else {
        panel_frame(summary.title, summary.subtitle, Html::default(), summary.body)
    };
    // A new step starts from its first key and its first rows.
    // A key only counts inside a list.
    html! { <><key={position}>{view}</></> }
}

fn outcome_view(report: &Report) -> Summary {
    let mut facts: Vec<String> = report.reading.iter().map(reading_text).collect();
    if report.output.is_some() || !report.writes.is_empty() {
        facts.push(duration_text(report.milliseconds));
    }
    let body = html! {
        <div class="outcome">
            {for report.output.iter().map(|output| match output {
                Output::Rows => html! { <PagedRows source={RowSource::Result} /> },
                Output::Text(text) => html! { <pre class="scroller" tabindex="0">{text}</pre> },
            })}
            if report.output.is_some() { <crate::share::ResultButtons /> }
            {writes_view(&report.writes)}
            if !report.note.is_empty() { <p class="note">{&report.note}</p> }
        </div>
    };
    Summary { title: report.headline.clone(), subtitle: facts.join(" · "), body }
}

fn failure_view(app: &App, report: &Report, failure: &Failure, position: usize, settled: bool) -> Summary {
    let fixes = failure.fixes.iter().enumerate().map(|(index, fix)| {
        let edit = fix.edit.clone();
        let apply = app.on(move |app| app.change(|document| document.mended(&edit)));
        Html::from(button(fix.label.clone(), apply).primary(index == 0).ready(settled))
    });
    let pass = app.on(move |app| app.change(|document| document.expecting_failure_of(position.saturating_sub(1))));
    let body = html! {
        <div class="failure">
            <p class="message" role="alert">{&failure.message}</p>
            <div class="actions">
                {for fixes}
                if !failure.expected {
                    {button("Continue", pass).ready(settled).hint("Mark this statement as expected to fail, and go on")}
                }
            </div>
            if !report.writes.is_empty() {
                <p>{"As in ClickHouse, what was written before the failure stays:"}</p>
                {writes_view(&report.writes)}
            }
        </div>
    };
    Summary { title: report.headline.clone(), subtitle: format!("Code {} · {}", failure.code, failure.name), body }
}

fn writes_view(writes: &[Write]) -> Html {
    html! {
        if !writes.is_empty() {
            <ul class="writes">
                for write in writes {
                    <li>
                        <strong>{write.table.label()}</strong>
                        {format!(" got {} in {}: ", count(write.rows, "row"), count(write.parts.len(), "new part"))}
                        <code>{list(&write.parts)}</code>
                    </li>
                }
            </ul>
        }
    }
}

fn reading_text(reading: &Reading) -> String {
    let rows = format!("read {}", count(reading.rows, "row"));
    if reading.total_granules == 0 {
        return rows;
    }
    let granules = format!("{} of {}", number(reading.granules), count(reading.total_granules, "granule"));
    format!("{rows} in {granules}, from {}", count(reading.parts, "part"))
}

fn duration_text(milliseconds: f64) -> String {
    if milliseconds < 1.0 { "under 1 ms".into() } else { format!("{} ms", number(milliseconds.round() as u64)) }
}
