//! Watched queries, which run again at every step.

use mergescope_engine::check::VerdictsOn;
use mergescope_engine::inspect::watch::{WatchOf, WatchResult, Watched};
use mergescope_engine::inspect::words::{count, one_line};
use yew::prelude::*;

use crate::app::{App, use_answer, use_app, use_select};
use crate::chart::chart_view;
use crate::checks::VerdictLine;
use crate::rows::{Grid, RowStyle, rows_view};
use crate::widgets::button;

const MOST_WATCHES: usize = 20;

#[component]
pub fn WatchPane() -> Html {
    let script = use_select(|state| state.document.script.clone());
    let watches = script.watches();
    let is_over_limit = watches.len() > MOST_WATCHES;
    html! {
        if !watches.is_empty() {
            <section class="watches" aria-label="Watched queries">
                <div class="pane-head"><h2>{"Watched queries "}<small>{"rerun at every step"}</small></h2></div>
                <ul class="scroller" tabindex="0" aria-label="Watched queries">
                    for watched in watches.into_iter().take(MOST_WATCHES) { <Watch {watched} /> }
                    if is_over_limit { <li>{format!("Only the first {MOST_WATCHES} are run.")}</li> }
                </ul>
            </section>
        }
    }
}

/// Watches the current step's query, or stops watching it.
#[component]
pub fn WatchButton() -> Html {
    let (step, script) = use_select(|state| (state.scene.position.saturating_sub(1), state.document.script.clone()));
    let is_watched = script.watches().iter().any(|watched| watched.step == step);
    button("Watch", use_app().on(move |app| toggle(app, step)))
        .pressed(is_watched)
        .class("edits")
        .hint("Run this query again at every step")
        .into()
}

#[derive(Properties, PartialEq)]
struct WatchProps {
    watched: Watched,
}

#[component]
fn Watch(WatchProps { watched }: &WatchProps) -> Html {
    let (app, answer, shows_chart) = (use_app(), use_answer(WatchOf { sql: watched.sql.clone() }), use_state(|| false));
    let result = answer.as_deref().and_then(|answer| answer.as_ref().ok());
    let (step, chart, is_charted) = (watched.step, result.and_then(|result| result.chart.as_ref()), *shows_chart);
    let body = match (answer.as_deref(), chart) {
        (_, Some(chart)) if is_charted => chart_view(chart),
        (Some(Ok(result)), _) => rows(result),
        (Some(Err(reason)), _) => html! { <p class="aside">{format!("No answer at this step: {reason}")}</p> },
        (None, _) => Html::default(),
    };
    let change = result.filter(|result| !result.change.is_empty());
    html! {
        <li class="watch">
            <div class="watch-head">
                <code title={watched.sql.clone()}>{one_line(&watched.sql, 200)}</code>
                if chart.is_some() {
                    {button("Chart", Callback::from(move |_| shows_chart.set(!is_charted))).quiet().pressed(is_charted)}
                }
                {button("Stop watching", app.on(move |app| toggle(app, step))).symbol("×").quiet().class("edits")}
            </div>
            {body}
            <VerdictLine on={VerdictsOn::Query(watched.sql.clone())} />
            <p class="unseen" role="status">
                {change.map(|result| format!("Watched query {}: {}.", one_line(&watched.sql, 40), result.change))}
            </p>
        </li>
    }
}

fn rows(WatchResult { rows, .. }: &WatchResult) -> Html {
    let shown = rows.rows.iter().filter(|row| row.index < rows.total).count() as u64;
    html! {
        <>
            <div class="scroller" tabindex="0" role="group" aria-label="Its result">
                <Grid columns={rows.columns.clone()} label="Its result">
                    <tbody>{rows_view(&rows.rows, &rows.columns, RowStyle::default())}</tbody>
                </Grid>
            </div>
            if rows.total == 0 { <p class="aside">{"No rows."}</p> }
            if shown < rows.total { <p class="aside">{format!("and {}", count(rows.total - shown, "more row"))}</p> }
        </>
    }
}

fn toggle(app: &App, step: usize) {
    app.change(|document| document.script.toggle_watch(step).map_or(document.clone(), |edit| document.edited(&edit)));
}
