//! Play: goes forward by itself, through the frames of each step and then to the next step.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use crate::app::{App, use_app, use_select};
use crate::widgets::{button, dom};

const FRAME_MILLISECONDS: u32 = 1400;
const SPEEDS: [(u32, &str); 5] = [(50, "½×"), (100, "1×"), (200, "2×"), (400, "4×"), (1600, "16×")];
/// A merge of a million keys must not hold up the rest of the script.
const MOST_FRAMES: u32 = 8;
/// Nor must an insert of many blocks.
const MOST_STAGES: u32 = 30;

#[component]
pub fn PlayControls() -> Html {
    let (app, playing, percent) = (use_app(), use_state(|| false), use_state(|| 100));
    let (place, has_steps) =
        use_select(|state| (state.settled.then_some((state.revision, state.frame.index)), state.step_count() > 0));

    let (player, set_playing) = (app.clone(), playing.setter());
    use_effect_with((*playing, *percent, place), move |&(playing, percent, place)| {
        let timer = (playing && place.is_some())
            .then(|| Timeout::new(FRAME_MILLISECONDS * 100 / percent, move || set_playing.set(advance(&player))));
        move || drop(timer)
    });

    let (was_playing, set_percent) = (*playing, percent.setter());
    let toggle = app.on(move |app| {
        if !was_playing && !advance(app) {
            app.go_to(0);
        }
        playing.set(!was_playing);
    });
    let onchange = move |event: Event| set_percent.set(dom::value(&event).unwrap_or(100));
    html! {
        <>
            {button(if was_playing { "Pause" } else { "Play" }, toggle).enabled(has_steps).class("play")}
            <select aria-label="Speed" {onchange}>
                for (speed, label) in SPEEDS {
                    <option value={speed.to_string()} selected={speed == *percent}>{label}</option>
                }
            </select>
        </>
    }
}

/// Says whether there was anywhere to go.
fn advance(app: &App) -> bool {
    let (frame, can_go_forward) = (app.state().frame, app.state().can_go_forward());
    let most = if app.state().scene.report.merges.is_empty() { MOST_STAGES } else { MOST_FRAMES };
    if frame.index + 1 < frame.count.min(most) {
        app.update(|state| state.frame.index += 1);
        return true;
    }
    if can_go_forward {
        app.forward();
    }
    can_go_forward
}
