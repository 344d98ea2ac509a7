//! One aggregate state, opened: its picture, its final value and its bytes.

mod picture;

use mergescope_engine::inspect::rows::RowSource;
use mergescope_engine::inspect::states::{OpenState, StateAt};
use mergescope_engine::inspect::words::{count, hex};
use mergescope_engine::types::ByteField;
use yew::prelude::*;

use crate::app::{App, use_answer};
use crate::panel::{Panel, answered, panel_frame};
use crate::widgets::dom;

#[derive(Properties, PartialEq)]
pub struct StatePanelProps {
    pub at: StateAt,
}

/// Opens the state that a click among some rows was on, if it was on one.
pub fn open_state(app: &App, source: RowSource, click: &Event) {
    if let (Some(row), Some(column)) = (dom::data(click, "data-row"), dom::data(click, "data-column")) {
        app.show(Panel::State(StateAt { source, row, column }));
    }
}

#[component]
pub fn StatePanel(StatePanelProps { at }: &StatePanelProps) -> Html {
    let answer = use_answer(at.clone());
    let (title, data_type) = match answer.as_deref() {
        Some(Ok(state)) => (state.title.clone(), state.data_type.clone()),
        _ => Default::default(),
    };
    panel_frame(title, data_type, Html::default(), answered(answer.as_deref(), state_view))
}

fn state_view(OpenState { description, read_with, .. }: &OpenState) -> Html {
    html! {
        <div class="open-state">
            <div class="scroller" tabindex="0" role="group" aria-label="What it keeps">
                <h3>{"What it keeps"}</h3>
                {picture::view(&description.picture)}
                <p>{&description.about}</p>
                {for description.note.iter().map(|note| html! { <p class="aside">{note}</p> })}
            </div>
            <div class="scroller" tabindex="0" role="group" aria-label="Final value">
                <h3>{"Final value"}</h3>
                <p class="figure">{&description.summary.value}</p>
                <p class="aside">
                    {"Read it with "}<code>{read_with}</code>{", which first combines the states of all rows in a group."}
                </p>
            </div>
            <div class="scroller" tabindex="0" role="group" aria-label="Bytes">
                <h3>{format!("As stored: {}", count(description.byte_count, "byte"))}</h3>
                <ol class="byte-fields">{for description.bytes.iter().map(field_view)}</ol>
            </div>
        </div>
    }
}

fn field_view(field: &ByteField) -> Html {
    html! {
        <li>
            <code>{hex(&field.bytes, field.length)}</code>
            <span>{&field.label}{" "}<b>{&field.meaning}</b></span>
        </li>
    }
}
