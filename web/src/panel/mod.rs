//! The area under the stage, which explains one thing at a time.

use std::rc::Rc;

use mergescope_engine::check::Verdict;
use mergescope_engine::inspect::lineage::TraceOf;
use mergescope_engine::inspect::scene::CardId;
use mergescope_engine::inspect::states::StateAt;
use yew::prelude::*;

use crate::app::{App, use_app, use_select};
use crate::widgets::button;
use crate::widgets::dom::FocusVisit;
use crate::{automatic, forms, merge_tree, report, stage, states};

#[derive(Clone, Default, PartialEq)]
pub enum Panel {
    /// What the current step did.
    #[default]
    Step,
    /// The rows of the selected part, or the merge of the selected parts.
    Selection,
    State(StateAt),
    MergeTree(CardId),
    Verdicts(Rc<Vec<Verdict>>),
    Automatic,
    Form(forms::FormKind),
    Trace(TraceOf),
}

impl Panel {
    /// Whether it stays open when the current step changes.
    pub fn outlives_step(&self) -> bool {
        matches!(self, Self::MergeTree(_) | Self::Automatic | Self::Form(_) | Self::Trace(_))
    }

    /// Whether opening it moves the focus there. Selecting does not, since more parts may follow.
    fn takes_focus(&self) -> bool {
        matches!(self, Self::State(_) | Self::Verdicts(_) | Self::MergeTree(_) | Self::Automatic | Self::Form(_))
    }

    fn view(self) -> Html {
        match self {
            Self::Step => html! { <report::StepPanel /> },
            Self::Selection => html! { <stage::SelectionPanel /> },
            Self::State(at) => html! { <states::StatePanel {at} /> },
            Self::MergeTree(table) => html! { <merge_tree::MergeTreePanel {table} /> },
            Self::Trace(of) => html! { <><crate::lineage::TracePanel key={format!("{of:?}")} of={of.clone()} /></> },
            Self::Form(kind) => html! { <><forms::FormPanel key={kind.title()} kind={kind.clone()} /></> },
            Self::Verdicts(verdicts) => html! { <crate::checks::VerdictPanel {verdicts} /> },
            Self::Automatic => html! { <automatic::AutomaticPanel /> },
        }
    }
}

#[component]
pub fn PanelArea() -> Html {
    let (app, panel) = (use_app(), use_select(|state| state.panel.clone()));
    let (closable, area) = (panel != Panel::Step, use_node_ref());
    use_effect_with((area.clone(), panel.clone()), |(area, panel)| {
        let visit = area.cast().filter(|_| panel.takes_focus()).map(FocusVisit::new);
        move || drop(visit)
    });
    let onkeydown = app.on_event(|app, event: KeyboardEvent| {
        if event.key() == "Escape" {
            close(app);
        }
    });
    let class = classes!("panel", closable.then_some("closable"));
    html! {
        <section ref={area} {class} aria-label="Details" tabindex="-1" {onkeydown}>
            {panel.view()}
            if closable { {button("Close", app.on(close)).symbol("×").quiet().class("close")} }
        </section>
    }
}

/// The frame that every panel has.
pub fn panel_frame(title: impl Into<AttrValue>, subtitle: impl Into<AttrValue>, controls: Html, body: Html) -> Html {
    html! {
        <>
            <div class="pane-head">
                <h2>{title.into()}{" "}<small>{subtitle.into()}</small></h2>
                {controls}
            </div>
            <div class="panel-body" tabindex="0" role="group" aria-label="Contents of the details">{body}</div>
        </>
    }
}

/// Draws an answer once it has come, or the engine's reason for giving none.
pub fn answered<T>(answer: Option<&Result<T, String>>, view: impl FnOnce(&T) -> Html) -> Html {
    match answer {
        None => Html::default(),
        Some(Ok(answer)) => view(answer),
        Some(Err(reason)) => html! { <p class="refusal" role="status">{reason}</p> },
    }
}

fn close(app: &App) {
    app.update(|state| state.selection = None);
    app.show(Panel::Step);
}
