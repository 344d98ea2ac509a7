//! What stepping an insert and stepping a read have in common: numbered stages, and rows before and after one.

mod passage;

use mergescope_engine::inspect::merge_steps::Explanation;
use yew::prelude::*;

pub use passage::PassageView;

use crate::merge_steps::explanation_view;
use crate::widgets::{button, dom, use_before_paint};

/// What a step's panel says before any stepping.
#[derive(Clone, PartialEq)]
pub struct Summary {
    pub title: String,
    pub subtitle: String,
    pub body: Html,
}

/// The stages of a step. Number 0 is its summary.
pub struct Stages {
    pub summary: &'static str,
    /// The number, place and name of those to list.
    pub listed: Vec<(u32, String, String)>,
    pub current: u32,
    pub count: u32,
    pub go_to: Callback<u32>,
}

impl Stages {
    pub fn buttons(&self) -> Html {
        let (current, go_to) = (self.current, |stage: u32| self.go_to.reform(move |_| stage));
        let (label, has_next) =
            if current == 0 { ("Step through", true) } else { ("Next stage", current < self.count) };
        html! {
            <>
                if current > 0 { {button("Previous stage", go_to(current - 1)).enabled(current > 1)} }
                {button(label, go_to(current + 1)).enabled(has_next).primary(current > 0 && has_next)}
            </>
        }
    }

    /// The strip of stages, over `body`.
    pub fn over(&self, body: Html) -> Html {
        let places = self.listed.chunk_by(|left, right| left.1 == right.1).map(|stages| {
            html! {
                <li>
                    if !stages[0].1.is_empty() { <span class="place">{&stages[0].1}</span> }
                    for (number, place, name) in stages { {self.chip(*number, place, name)} }
                </li>
            }
        });
        html! {
            <div class={classes!("stepper", (self.current > 0).then_some("stepping"))}>
                <Strip current={self.current} hidden={self.listed.is_empty()}>
                    <li>{self.chip(0, "", self.summary)}</li>
                    {for places}
                </Strip>
                {body}
            </div>
        }
    }

    fn chip(&self, number: u32, place: &str, name: &str) -> Html {
        let is_current = number == self.current;
        html! {
            <button
                type="button"
                class={classes!("stage-chip", (0 < number && number < self.current).then_some("done"))}
                aria-current={is_current.then_some("step")}
                aria-label={(!place.is_empty()).then(|| format!("{number} {name}, in {place}"))}
                tabindex={if is_current { "0" } else { "-1" }}
                data-rove=""
                onclick={self.go_to.reform(move |_| number)}
            >
                if number > 0 { <b>{number}</b>{" "} }
                {name}
            </button>
        }
    }
}

/// A stage's words beside its picture.
pub fn stage_view(explanation: &Explanation, picture: Html) -> Html {
    html! { <div class="stage-view">{explanation_view(explanation)}{picture}</div> }
}

/// Stands in for an answer that is slow to come. It shows only after a moment.
pub fn waiting(text: &'static str) -> Html {
    html! { <p class="waiting" role="status"><progress aria-label="Progress" />{text}</p> }
}

#[derive(Properties, PartialEq)]
struct StripProps {
    current: u32,
    hidden: bool,
    children: Html,
}

#[component]
fn Strip(props: &StripProps) -> Html {
    let strip = use_node_ref();
    use_before_paint((strip.clone(), props.current, props.hidden), |(strip, ..)| dom::centre_current(&strip));
    html! {
        <ol ref={strip} class="stages" aria-label="Stages" hidden={props.hidden} data-roving="" onkeydown={dom::rove}>
            {props.children.clone()}
        </ol>
    }
}
