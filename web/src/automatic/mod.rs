//! Automatic mode: merges start when a real server would start them, on a clock that the user moves.

use gloo_timers::callback::Timeout;
use mergescope_engine::inspect::automatic::Next;
use mergescope_engine::inspect::scene::CardId;
use yew::prelude::*;

use crate::app::{App, Notice, State, use_app, use_select};
use crate::merge_tree::PartCountChart;
use crate::panel::{Panel, panel_frame};
use crate::protocol::Pending;
use crate::widgets::{button, dom};

const PAUSE_MILLISECONDS: u32 = 350;
const LEAPS: [(&str, u32); 4] = [("+1 minute", 60), ("+1 hour", 3600), ("+1 day", 86_400), ("+30 days", 2_592_000)];
const RATES: [u32; 4] = [1, 5, 50, 500];

#[derive(Clone, PartialEq)]
pub struct Automatic {
    pub merging: bool,
    pub streaming: bool,
    /// The label of the table that the stream goes to, if one was chosen.
    table: String,
    per_second: u32,
}

/// The mode and the clock, in the timeline. This also drives the mode, since it is always on the page.
#[component]
pub fn ClockControls() -> Html {
    let app = use_app();
    let (mode, clock) = use_select(|state| (state.automatic.clone(), state.scene.clock.clone()));
    // Only at the end of the script: merges added in the past would pull the parts from under later ones.
    let idle = use_select(|state| (state.settled && state.position() == state.step_count()).then_some(state.revision));
    let asked = use_mut_ref(|| None);
    use_effect_with((app.clone(), mode.clone(), idle), move |(app, mode, idle)| {
        let (app, slot) = (app.clone(), asked.clone());
        let timer = (idle.is_some() && (mode.merging || mode.streaming))
            .then(|| Timeout::new(PAUSE_MILLISECONDS, move || drop(slot.replace(take_turn(&app)))));
        move || drop((timer, asked.take()))
    });
    let label = if mode.merging { "Merges: automatic" } else { "Merges: by hand" };
    html! {
        <div class="clock">
            {button(label, app.on(|app| app.show(Panel::Automatic)))
                .quiet()
                .hint("Automatic merges, the clock and streams of inserts")}
            <span title="The database's clock. It moves only when the script moves it.">{clock}</span>
        </div>
    }
}

#[component]
pub fn AutomaticPanel() -> Html {
    let (app, asked) = (use_app(), use_mut_ref(|| None));
    let (mode, tables, target) =
        use_select(|state| (state.automatic.clone(), stream_targets(state), stream_target(state)));
    let (settled, at_end) = use_select(|state| (state.settled, state.position() == state.step_count()));
    let set = |change: fn(&mut Automatic, &Event)| {
        app.on_event(move |app, event: Event| app.update(|state| change(&mut state.automatic, &event)))
    };
    let leap = |seconds| {
        let asked = asked.clone();
        app.on(move |app| drop(asked.replace(Some(run_next(app, Next::Seconds(seconds))))))
    };
    let toggle_stream = app.on(|app| app.update(|state| state.automatic.streaming ^= true));
    let body = html! {
        <div class="automatic">
            <div class="settings">
                <label>
                    <input type="checkbox" checked={mode.merging} onchange={set(|mode, _| mode.merging ^= true)} />
                    {"Merge whenever a real server would"}
                </label>
                <div class="actions" role="group" aria-label="Move the clock">
                    for (label, seconds) in LEAPS { {button(label, leap(seconds)).ready(settled)} }
                </div>
                <div class="actions" role="group" aria-label="Stream of inserts">
                    <select
                        aria-label="Inserts a second"
                        onchange={set(|mode, event| mode.per_second = dom::value(event).unwrap_or(1))}
                    >
                        for rate in RATES { <option selected={rate == mode.per_second}>{rate}</option> }
                    </select>
                    {"inserts a second into"}
                    <select
                        aria-label="Table to insert into"
                        onchange={set(|mode, event| mode.table = dom::value(event).unwrap_or_default())}
                    >
                        for table in &tables {
                            <option selected={Some(table) == target.as_ref()}>{table.label()}</option>
                        }
                    </select>
                    {button(if mode.streaming { "Stop inserts" } else { "Start inserts" }, toggle_stream)
                        .enabled(target.is_some())}
                </div>
                <p class="aside">
                    if at_end {
                        {"A server waits for several parts of like size, and gets keener as they age. Here each \
                          table gets one merge a second, so a fast enough stream ends in “too many parts”."}
                    } else {
                        {"Waiting: automatic merges and inserts are added only at the end of the script."}
                    }
                </p>
            </div>
            {for target.map(|table| html! { <PartCountChart {table} /> })}
        </div>
    };
    panel_frame("Automatic mode", "all that it does is written to the script", Html::default(), body)
}

impl Default for Automatic {
    fn default() -> Self {
        Self { merging: false, streaming: false, table: String::new(), per_second: 1 }
    }
}

fn take_turn(app: &App) -> Option<Pending> {
    if app.state().blocker().is_some() {
        app.update(|state| state.automatic.streaming = false);
        return None;
    }
    let mode = app.state().automatic.clone();
    let stream = stream_target(&app.state()).filter(|_| mode.streaming).map(|table| (table, mode.per_second));
    Some(run_next(app, Next::Turn { merge: mode.merging, stream }))
}

fn run_next(app: &App, next: Next) -> Pending {
    let runner = app.clone();
    app.ask(next, move |answer| match answer {
        Ok(sql) if sql.is_empty() => {}
        Ok(sql) => runner.run_sql(&sql),
        Err(text) => {
            runner
                .update(|state| (state.automatic.streaming, state.notice) = (false, Some(Notice { text, undo: None })));
        }
    })
}

fn stream_targets(state: &State) -> Vec<CardId> {
    state.scene.cards.iter().filter(|card| card.view.is_none()).map(|card| card.id.clone()).collect()
}

fn stream_target(state: &State) -> Option<CardId> {
    let tables = stream_targets(state);
    tables.iter().find(|table| table.label() == state.automatic.table).or(tables.first()).cloned()
}
