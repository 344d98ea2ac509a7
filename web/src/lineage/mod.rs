//! The story of one row: a lane for each table and view that it passed through.

use gloo_timers::callback::Timeout;
use mergescope_engine::inspect::lineage::{Hop, Lane, TraceOf};
use mergescope_engine::inspect::rows::RowSource;
use mergescope_engine::inspect::words::{count, number};
use yew::prelude::*;

use crate::app::{App, use_answer, use_app};
use crate::panel::{Panel, answered, panel_frame};
use crate::rows::{Grid, RowStyle, banner, rows_view};
use crate::spotlight::use_spotlight;
use crate::stepper::waiting;
use crate::widgets::dom;

#[derive(Properties, PartialEq)]
pub struct TraceProps {
    pub of: TraceOf,
}

/// Handles a click among rows: on a state it opens that, and elsewhere in a row it traces the row.
pub fn click_row(app: &App, source: RowSource, event: &MouseEvent) {
    // In a result only the row's number does it, since a click there is often the start of copying a value.
    let is_on_row =
        dom::around(event, if source == RowSource::Result { ".row-action" } else { "[data-row]" }).is_some();
    match dom::data(event, "data-row") {
        Some(row) if is_on_row && dom::around(event, "[data-column]").is_none() => {
            let position = app.state().scene.position;
            app.show(Panel::Trace(TraceOf { position, source, row }));
            // The panel grows, and may cover the row. Focus brings it back into view.
            let button = dom::around(event, "[data-row]").and_then(|row| dom::all(&row, ".row-action").pop());
            Timeout::new(0, move || _ = button.map(|button| (button.blur(), button.focus()))).forget();
        }
        _ => crate::states::open_state(app, source, event),
    }
}

#[component]
pub fn TracePanel(TraceProps { of }: &TraceProps) -> Html {
    let (app, answer, story) = (use_app(), use_answer(of.clone()), use_node_ref());
    use_spotlight(answer.as_deref().and_then(|answer| Some(answer.as_ref().ok()?.spotlight.clone())));
    use_effect_with(story.clone(), |story| {
        // The row that had the focus is gone if it was in the panel that this one replaced.
        story.cast().filter(dom::has_lost_focus).inspect(|story| _ = web_sys::HtmlElement::focus(story));
    });
    let row = number(of.row + 1);
    let title = match &of.source {
        RowSource::Result => format!("Tracing row {row} of the result of step {}", of.position),
        RowSource::Part { table, part } => format!("Tracing row {row} of {part} in {}", table.label()),
    };
    let summary = answer.as_deref().and_then(|answer| answer.as_ref().ok()).map(|trace| trace.summary.clone());
    let lanes = answered(answer.as_deref(), |trace| {
        html! {
            <ol class="lanes scroller" tabindex="0" aria-label="Tables and views on its way">
                for lane in &trace.lanes { {lane_view(&app, lane)} }
            </ol>
        }
    });
    let body = html! {
        <div ref={story} class="story" tabindex="-1">
            <p role="status">{summary}</p>
            if answer.is_some() { {lanes} } else { {waiting("Running the steps on its way again")} }
        </div>
    };
    panel_frame(title, "stays open as you go back and forward", Html::default(), body)
}

fn lane_view(app: &App, lane: &Lane) -> Html {
    // Hops share a heading for as long as their columns are the same.
    let mut columns = None;
    let mut groups: Vec<Vec<&Hop>> = Vec::new();
    for hop in &lane.hops {
        let own = Some(&hop.columns).filter(|_| !hop.rows.is_empty());
        match groups.last_mut() {
            Some(group) if own.is_none() || columns.is_none() || own == columns => group.push(hop),
            _ => groups.push(vec![hop]),
        }
        columns = own.or(columns);
    }
    let grids = groups.iter().map(|hops| {
        let columns = hops.iter().find(|hop| !hop.rows.is_empty()).map(|hop| hop.columns.clone()).unwrap_or_default();
        html! {
            <Grid columns={columns.clone()} label={format!("In {}", lane.name)}>
                for hop in hops {
                    <tbody class={classes!("hop", hop.is_loss.then_some("loss"))}>
                        {banner("told", &columns, sentence_view(app, hop))}
                        {rows_view(&hop.rows, &columns, RowStyle::default())}
                        if !hop.rows.is_empty() && hop.total > hop.rows.len() {
                            {banner("told", &columns, more_view(hop))}
                        }
                    </tbody>
                }
            </Grid>
        }
    });
    html! {
        <li class={classes!("lane", lane.is_view.then_some("view"))}>
            <h3>{&lane.name}{" "}<small class={lane.is_gone.then_some("gone")}>{&lane.now}</small></h3>
            <div class="scroller" tabindex="0" role="group" aria-label={format!("In {}", lane.name)}>{for grids}</div>
        </li>
    }
}

fn more_view(hop: &Hop) -> Html {
    html! { <p class="aside">{format!("and {}", count(hop.total - hop.rows.len(), "more row"))}</p> }
}

fn sentence_view(app: &App, hop: &Hop) -> Html {
    let position = hop.position;
    html! {
        <>
            if hop.skipped > 0 { <p class="aside">{format!("… {} …", count(hop.skipped, "more step"))}</p> }
            <p>
                if position > 0 {
                    <button type="button" title="Go to this step" onclick={app.on(move |app| app.go_to(position))}>
                        {format!("Step {position}")}
                    </button>
                    {" "}
                }
                {&hop.sentence}
            </p>
        </>
    }
}
