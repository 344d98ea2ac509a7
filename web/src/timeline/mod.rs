//! The steps in a row, and the controls that move among them.

mod play;

use mergescope_engine::inspect::scene::{Scene, StepKind};
use mergescope_engine::inspect::script::{Script, opening};
use yew::prelude::*;

use crate::app::{App, use_app, use_select};
use crate::automatic::ClockControls;
use crate::rows::insert_class;
use crate::widgets::{button, dom, use_before_paint};

/// How many steps on each side of the current one get a chip. The slider reaches the rest.
const CHIPS_EACH_SIDE: usize = 25;

#[component]
pub fn Timeline() -> Html {
    let (app, chips) = (use_app(), use_node_ref());
    let (script, scene) = use_select(|state| (state.document.script.clone(), state.scene.clone()));
    let (position, can_go_forward) = use_select(|state| (state.position(), state.can_go_forward()));
    use_before_paint((chips.clone(), scene.position), |(chips, _)| dom::centre_current(&chips));

    let steps = script.steps().len();
    let shown = scene.position.saturating_sub(CHIPS_EACH_SIDE)..steps.min(scene.position + CHIPS_EACH_SIDE);
    let place = format!("Step {} of {steps}", scene.position);
    let scrub = app.on_event(|app, event: InputEvent| dom::value(&event).map_or((), |position| app.go_to(position)));
    let choose =
        app.on_event(|app, event: MouseEvent| dom::data(&event, "data-step").map_or((), |step| app.go_to(step)));
    html! {
        <section class="timeline" aria-label="Timeline">
            <div class="transport">
                {button("Back", app.on(App::back)).enabled(position > 0)}
                {button("Forward", app.on(App::forward)).enabled(can_go_forward)}
                <play::PlayControls />
            </div>
            <div class="track">
                <div ref={chips} class="chips" data-roving="" onclick={choose} onkeydown={dom::rove}>
                    for step in shown { {chip(&script, &scene, step)} }
                </div>
                <input
                    type="range"
                    aria-label="Position in the script"
                    aria-valuetext={place.clone()}
                    max={steps.to_string()}
                    value={position.to_string()}
                    oninput={scrub}
                />
            </div>
            <ClockControls />
            <p class="unseen" role="status">{format!("{place}. {}", scene.report.headline)}</p>
        </section>
    }
}

/// The CSS classes that say what a step is, and whether it has run.
pub fn step_classes(scene: &Scene, step: usize) -> String {
    let kind = match scene.steps.get(step).map(|summary| summary.kind) {
        Some(StepKind::Insert(number)) => format!("insert {}", insert_class(number)),
        Some(StepKind::Merge) => "merge".into(),
        Some(StepKind::Change) => "change".into(),
        Some(StepKind::Failed) => "failed".into(),
        _ => "plain".into(),
    };
    match (step + 1).cmp(&scene.position) {
        std::cmp::Ordering::Less => kind,
        std::cmp::Ordering::Equal => kind + " current",
        std::cmp::Ordering::Greater => kind + " ahead",
    }
}

fn chip(script: &Script, scene: &Scene, step: usize) -> Html {
    let label =
        scene.steps.get(step).map_or_else(|| opening(script.text_of(&script.steps()[step])), |it| it.label.clone());
    html! {
        <button
            key={step}
            type="button"
            class={format!("step-chip {}", step_classes(scene, step))}
            aria-current={(step + 1 == scene.position).then_some("step")}
            tabindex={if step + 1 == scene.position.max(1) { "0" } else { "-1" }}
            data-step={(step + 1).to_string()}
            data-rove=""
        >
            {label}
        </button>
    }
}
