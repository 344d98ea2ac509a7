//! The stage: a card for each table and view, joined by arrows.

mod card;
mod layout;
mod motion;
mod overview;
mod parts;
mod selection;
mod tiles;
mod viewport;

use mergescope_engine::inspect::scene::Arrow;
use mergescope_engine::inspect::words::{count, number};
use yew::prelude::*;

pub use selection::{Selection, SelectionPanel};

use crate::app::{App, use_app, use_select};
use crate::forms::{FormKind, open_button};
use crate::toolbar::sample_buttons;
use crate::widgets::{button, use_before_paint};
use viewport::Viewport;

const ZOOM_STEP: f64 = 1.25;

#[component]
pub fn Stage() -> Html {
    let (app, scroller) = (use_app(), use_node_ref());
    let (scene, started) = use_select(|state| (state.scene.clone(), state.revision > 0));
    let viewport = use_memo((), |()| Viewport::new(scroller.clone()));
    use_before_paint((scene.clone(), viewport.clone()), |(scene, viewport)| viewport.show(&scene));
    let spotlight = use_select(|state| state.spotlight.clone());
    let here = spotlight.as_ref().and_then(|spotlight| spotlight.cards.iter().find(|light| !light.label.is_empty()));
    let here = here.and_then(|light| scene.cards.iter().position(|card| card.id == light.card));
    use_before_paint((here, viewport.clone()), |(here, viewport)| viewport.reveal(here.as_slice()));
    let arrow_view = |arrow: &Arrow| {
        let ends = (scene.cards[arrow.from].id.clone(), scene.cards[arrow.to].id.clone());
        let lit = spotlight.as_ref().and_then(|spotlight| spotlight.arrows.as_ref()).map(|lit| lit.contains(&ends));
        let class = classes!((!arrow.pushes).then_some("reads"), lit.unwrap_or(arrow.active).then_some("active"));
        html! { <path {class} marker-end="url(#head)" /> }
    };
    let zoom = |factor: Option<f64>| {
        let viewport = viewport.clone();
        Callback::from(move |_| viewport.zoom(factor))
    };
    html! {
        <section class="stage" aria-label="Tables and views">
            <div ref={&scroller} class="viewport" tabindex="0" role="group" aria-label="Stage">
                <div class="extent">
                    <div class="canvas">
                        <svg class="arrows" aria-hidden="true">
                            <marker
                                id="head"
                                viewBox="0 0 8 8"
                                refX="7"
                                refY="4"
                                markerWidth="9"
                                markerHeight="9"
                                markerUnits="userSpaceOnUse"
                                orient="auto"
                            >
                                <polygon points="0,0 8,4 0,8" />
                            </marker>
                            <g key={scene.position}>{for scene.arrows.iter().map(arrow_view)}</g>
                        </svg>
                        <div>
                            for card in &scene.cards { <card::CardView key={card.id.label()} card={card.clone()} /> }
                        </div>
                        <div class="ghosts" aria-hidden="true" />
                    </div>
                </div>
            </div>
            if started && scene.cards.is_empty() && scene.left_out == 0 {
                <div class="empty">
                    <p>{"No tables yet. Run a "}<code>{"CREATE TABLE"}</code>{", or start from one of these:"}</p>
                    {open_button(&app, "New table", FormKind::Table)}
                    {sample_buttons(&app)}
                </div>
            } else {
                {overview::view(&scroller)}
                <div class="zoom">
                    if app.host().full_page() {
                        {open_button(&app, "New table", FormKind::Table)}
                        {open_button(&app, "New view", FormKind::View).class("last-form")}
                    }
                    {button("Zoom out", zoom(Some(1.0 / ZOOM_STEP))).symbol("−")}
                    {button("Fit", zoom(None)).hint("Fit everything into view, or return to the usual size")}
                    {button("Zoom in", zoom(Some(ZOOM_STEP))).symbol("+")}
                </div>
            }
            if scene.left_out > 0 {
                <p class="left-out">{format!("The stage has no room for {}.", count(scene.left_out, "more card"))}</p>
            }
            <ProgressBar />
        </section>
    }
}

#[component]
fn ProgressBar() -> Html {
    let app = use_app();
    let Some(run) = use_select(|state| state.progress) else { return Html::default() };
    let (read, to_read) = (run.work.rows_read, run.work.rows_to_read);
    html! {
        <div class="progress">
            if read > 0 && read < to_read {
                <progress aria-label="Progress" max={to_read.to_string()} value={read.to_string()} />
            } else {
                <progress aria-label="Progress" />
            }
            <span>
                {format!("Running step {}", number(run.step as u64 + 1))}
                if read > 0 { {format!(": {} read", count(read, "row"))} }
            </span>
            {button("Cancel", app.on(App::cancel))}
        </div>
    }
}
