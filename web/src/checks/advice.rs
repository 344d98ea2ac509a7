//! Advice on the script, listed under the editor.

use std::rc::Rc;

use mergescope_engine::check::{Advice, AdviceSoFar, Place};
use yew::prelude::*;

use super::use_late_answer;
use crate::app::use_app;
use crate::widgets::button;

const MOST_LISTED: usize = 100;

#[derive(Properties, PartialEq)]
pub struct AdviceProps {
    /// Underlines the advice in the editor.
    pub mark: Callback<Rc<Vec<Advice>>>,
    pub select: Callback<Place>,
}

#[component]
pub fn AdviceList(AdviceProps { mark, select }: &AdviceProps) -> Html {
    let (app, (advice, is_current)) = (use_app(), use_late_answer(AdviceSoFar));
    let advice = advice.unwrap_or_default();
    // Until the next answer, the editor moves the old underlines along with the text.
    use_effect_with((is_current.then(|| advice.clone()), mark.clone()), |(advice, mark)| {
        advice.iter().for_each(|advice| mark.emit(advice.clone()));
    });
    let item = |Advice { place, sentence, fix, .. }: &Advice| {
        let (line, place) = (format!("Line {}", place.line), place.clone());
        let fix = fix.clone().map(|fix| {
            let title = fix.title.clone();
            let apply =
                app.on(move |app| super::change(app, "The script was rewritten.", |document| fix.apply_to(document)));
            Html::from(button(title, apply).ready(is_current).class("edits"))
        });
        html! {
            <li>
                <p>
                    <button type="button" class="link" onclick={select.reform(move |_| place.clone())}>{line}</button>
                    {" · "}{sentence}
                </p>
                {fix}
            </li>
        }
    };
    html! {
        if !advice.is_empty() {
            <ul class="advice scroller" tabindex="0" aria-label="Advice" aria-busy={(!is_current).then_some("true")}>
                {for advice.iter().take(MOST_LISTED).map(item)}
                if advice.len() > MOST_LISTED { <li>{"More is underlined in the script."}</li> }
            </ul>
        }
    }
}
