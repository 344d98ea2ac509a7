//! Work that is timed to the browser's frames.

use std::cell::Cell;
use std::rc::Rc;

use gloo_render::request_animation_frame;
use gloo_timers::callback::Timeout;
use yew::prelude::*;

const FRAME_MILLISECONDS: u32 = 16;

/// An effect for code that measures the DOM. It runs once all components are drawn, so the page is laid out only once,
/// and always before the paint, which Yew's own effects miss when drawing was slow. What it returns is kept until `deps`
/// change.
#[hook]
pub fn use_before_paint<Deps, Kept, Effect>(deps: Deps, effect: Effect)
where
    Deps: Clone + PartialEq + 'static,
    Kept: 'static,
    Effect: FnOnce(Deps) -> Kept + 'static,
{
    use_memo(deps, |deps| {
        let (deps, kept) = (deps.clone(), Rc::new(Cell::new(None)));
        let keeper = kept.clone();
        (request_animation_frame(move |_| keeper.set(Some(effect(deps)))), kept)
    });
}

/// How many of `count` items to draw now. When more than `per_frame` arrive at once, the rest follow in later frames.
#[hook]
pub fn use_gradual_count(count: usize, per_frame: usize) -> usize {
    let (drawn, redraw) = (use_memo((), |()| Cell::new(0)), use_force_update());
    drawn.update(|drawn| count.min(drawn + per_frame));
    let is_whole = drawn.get() == count;
    use_effect(move || {
        let next = (!is_whole).then(|| Timeout::new(FRAME_MILLISECONDS, move || redraw.force_update()));
        move || drop(next)
    });
    drawn.get()
}
