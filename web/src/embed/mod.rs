//! The element as a figure in someone else's page: its options, its bar, and what it tells that page.

mod api;

use std::rc::Rc;

use mergescope_engine::inspect::scene::{Arrow, Scene};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::app::{State, use_app, use_select};
use crate::bindings::object;
use crate::share::save_script;
use crate::widgets::button;

/// What the element's attributes ask for.
#[derive(Clone, Default, PartialEq)]
pub struct Options {
    pub read_only: bool,
    /// The tables and views to draw, or all if there are none.
    tables: Vec<String>,
    /// The regions to draw, or all if there are none.
    panels: Vec<String>,
}

impl Options {
    pub fn shows(&self, panel: &str) -> bool {
        self.panels.is_empty() || self.panels.iter().any(|shown| shown == panel)
    }

    /// Takes out the cards that are not asked for, with their arrows.
    pub fn narrow(&self, mut scene: Scene) -> Scene {
        if !self.tables.is_empty() {
            let is_wanted = |label: String| self.tables.iter().any(|name| name.trim_start_matches("default.") == label);
            let kept: Vec<usize> =
                (0..scene.cards.len()).filter(|&card| is_wanted(scene.cards[card].id.label())).collect();
            let place = |card: usize| kept.binary_search(&card).ok();
            let renumber = |arrow: &Arrow| Some(Arrow { from: place(arrow.from)?, to: place(arrow.to)?, ..*arrow });
            scene.arrows = scene.arrows.iter().filter_map(renumber).collect();
            scene.cards = kept.iter().map(|&card| Rc::clone(&scene.cards[card])).collect();
        }
        scene
    }
}

/// Stands in for the toolbar.
#[component]
pub fn FigureBar() -> Html {
    let app = use_app();
    let (first, is_changed) = use_select(|state| {
        let first = state.workspace.first.clone();
        (first.clone(), first.script.text() != state.document.script.text())
    });
    // The link holds these.
    use_select(|state| (state.document.clone(), state.frame.index));
    html! {
        <div class="figure-bar">
            <span class="aside">{"Live SQL, run in your browser by Mergescope"}</span>
            if is_changed {
                {button("Reset", app.on(move |app| app.open_undoably(first.clone(), "The figure was reset."))).quiet()}
            }
            if let Some(href) = app.link() {
                <a {href} target="_blank" rel="noopener">{"Open in playground"}</a>
            } else {
                {button("Save as .sql", app.on(save_script)).quiet().hint("This script is too large for a link")}
            }
        </div>
    }
}

/// Draws nothing. It tells the element about each edit, and each run that has arrived.
#[component]
pub fn Announcer() -> Html {
    let app = use_app();
    let (script, arrival) =
        use_select(|state| (state.document.script.clone(), state.settled.then_some(state.revision)));
    let host = app.host().clone();
    use_effect_with(script, move |script| host.changed(script.text()));
    use_effect_with(arrival, move |arrival| {
        if arrival.is_some() {
            app.update(|state| state.workspace.wanted_frame.take().map_or((), |index| state.frame.index = index));
            let status = status(&app.state());
            app.host().arrived(status);
        }
    });
    Html::default()
}

/// The `Status` of `web/js/element/events.ts`.
fn status(state: &State) -> JsValue {
    let failure = state.scene.report.failure.as_ref().map(|failure| {
        let (code, message) = (failure.code.into(), (&failure.message).into());
        object(&[("code", code), ("message", message), ("expected", failure.expected.into())])
    });
    let (step, steps) = (state.scene.position as u32, state.step_count() as u32);
    object(&[("step", step.into()), ("steps", steps.into()), ("failure", failure.unwrap_or(JsValue::NULL))])
}
