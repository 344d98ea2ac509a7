//! Verdicts on cards and on queries, their details, and advice on the script.

mod advice;
mod details;

use std::cell::Cell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use mergescope_engine::check::{Status, Verdict, VerdictsOn};
use mergescope_engine::inspect::scene::{CardId, Scene};
use mergescope_engine::inspect::script::Document;
use yew::prelude::*;

pub use advice::AdviceList;
pub use details::VerdictPanel;

use crate::app::{App, Notice, use_app, use_select};
use crate::panel::Panel;
use crate::protocol::Askable;

/// Checks wait this long after a scene, so that what is being drawn is answered first and a run of clicks skips them.
const DELAY_MILLISECONDS: u32 = 80;
/// Beyond so many rows on stage a check keeps a core busy, so it also waits for the parts to stop moving.
const MANY_ROWS: u64 = 100_000;
const LONG_DELAY_MILLISECONDS: u32 = 500;

#[derive(Properties, PartialEq)]
pub struct VerdictProps {
    pub on: VerdictsOn,
}

/// The worst verdict on something, as a button that opens them all.
#[component]
pub fn VerdictLine(VerdictProps { on }: &VerdictProps) -> Html {
    let (app, (verdicts, is_current)) = (use_app(), use_late_answer(on.clone()));
    let worst = verdicts.iter().flat_map(|verdicts| verdicts.iter().rev()).max_by_key(|verdict| verdict.status);
    let (Some(verdicts), Some(worst)) = (verdicts.clone(), worst) else {
        let keeps_room = matches!(on, VerdictsOn::Target(_));
        return html! { if keeps_room { <p class="verdict-line aside">{"Checking…"}</p> } };
    };
    let action = match worst.status {
        Status::Passed => "",
        _ if worst.example.is_empty() => "Why?",
        _ => "Show me",
    };
    let onclick = is_current.then(|| app.on(move |app| app.show(Panel::Verdicts(verdicts.clone()))));
    html! {
        <p class="verdict-line" aria-busy={(!is_current).then_some("true")}>
            <button type="button" title={worst.headline.clone()} data-verdict={worst.check.name()} {onclick}>
                {headline(worst)}
                if !action.is_empty() { {" "}<span class="link">{action}</span> }
            </button>
        </p>
    }
}

#[derive(Properties, PartialEq)]
pub struct CardVerdictProps {
    pub id: CardId,
}

/// A target's card has the line from the start, so that its buttons do not move when the verdict comes.
#[component]
pub fn CardVerdict(CardVerdictProps { id }: &CardVerdictProps) -> Html {
    let card = id.clone();
    let is_target = use_select(move |state| is_target(&state.scene, &card));
    html! { if is_target { <VerdictLine on={VerdictsOn::Target(id.clone())} /> } }
}

fn is_target(scene: &Scene, id: &CardId) -> bool {
    let Some(card) = scene.card(id) else { return false };
    let is_written = card.view.is_some()
        || scene
            .arrows
            .iter()
            .any(|arrow| Rc::ptr_eq(&scene.cards[arrow.to], card) && scene.cards[arrow.from].view.is_some());
    is_written && card.table.as_ref().is_some_and(|table| !["Null", "Merge"].contains(&table.engine.as_str()))
}

/// Changes the script, and offers to undo that.
fn change(app: &App, text: &str, change: impl FnOnce(&Document) -> Document) {
    let undo = Some(app.state().document.clone());
    app.change(change);
    app.update(|state| state.notice = Some(Notice { text: text.to_owned(), undo }));
}

fn headline(verdict: &Verdict) -> Html {
    let (class, symbol) = match verdict.status {
        Status::Passed => ("passed", "✓"),
        Status::Unchecked => ("unchecked", "?"),
        Status::Found => ("found", "!"),
    };
    html! { <span class={classes!("verdict", class)}><i aria-hidden="true">{symbol}</i>{&verdict.headline}</span> }
}

/// Like `use_answer`, but asked only once the page is at rest. It also says whether the answer is still about the
/// script as it stands.
#[hook]
fn use_late_answer<Q>(question: Q) -> (Option<Rc<Q::Answer>>, bool)
where
    Q: Askable + Clone + PartialEq + 'static,
{
    let (app, answer) = (use_app(), use_state(|| (None, None)));
    let (revision, settled) = use_select(|state| (state.revision, state.settled));
    let setter = answer.setter();
    use_effect_with((question, revision, settled), move |(question, ..)| {
        let (question, pending) = (question.clone(), Rc::new(Cell::new(None)));
        let slot = Rc::downgrade(&pending);
        let rows: u64 = app.state().scene.cards.iter().flat_map(|card| &card.table).map(|table| table.rows).sum();
        let delay = if rows > MANY_ROWS { LONG_DELAY_MILLISECONDS } else { DELAY_MILLISECONDS };
        let ask = move || {
            let asked = app.ask(question, move |answer| setter.set((answer.ok().map(Rc::new), Some(revision))));
            if let Some(slot) = slot.upgrade() {
                slot.set(Some(asked));
            }
        };
        let timer = settled.then(|| Timeout::new(delay, ask));
        move || drop((timer, pending))
    });
    (answer.0.clone(), settled && answer.1 == Some(revision))
}
