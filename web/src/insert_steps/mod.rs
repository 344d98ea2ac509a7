//! An insert, stage by stage.

use mergescope_engine::inspect::insert_steps::{InsertAt, InsertStages, StageKind, StageName};
use mergescope_engine::inspect::passage::Window;
use mergescope_engine::inspect::words::number;
use yew::prelude::*;

use crate::app::{use_answer, use_app, use_select};
use crate::panel::{answered, panel_frame};
use crate::spotlight::use_spotlight;
use crate::stepper::{PassageView, Stages, Summary, stage_view, waiting};
use crate::widgets::dom;

#[derive(Properties, PartialEq)]
pub struct InsertStepperProps {
    pub summary: Summary,
}

#[component]
pub fn InsertStepper(InsertStepperProps { summary }: &InsertStepperProps) -> Html {
    let (app, frame) = (use_app(), use_select(|state| state.frame.index));
    let answer = use_answer(InsertStages { only_if_quick: frame == 0 });
    let names: &[StageName] = answer.as_deref().and_then(|answer| answer.as_deref().ok()).unwrap_or_default();
    let count = names.len() as u32;
    use_effect_with((app.clone(), count, frame), |(app, count, _)| app.update(|state| state.frame.count = count + 1));

    let current = if count > 0 { frame.min(count) } else { frame };
    let name = current.checked_sub(1).and_then(|index| names.get(index as usize));
    let (block, blocks) = (name.map_or(0, |name| name.block), names.last().map_or(0, |name| name.block + 1));
    let listed = names.iter().zip(1..).filter(|(name, _)| name.block == block);
    let stages = Stages {
        summary: "Summary",
        listed: listed.map(|(name, number)| (number, name.place.clone(), name.kind.name().to_owned())).collect(),
        current,
        count,
        go_to: app.on_event(|app, stage| app.update(|state| state.frame.index = stage)),
    };
    let controls = html! {
        <>
            if blocks > 1 { {block_picker(names, block, blocks, &stages.go_to)} }
            {stages.buttons()}
        </>
    };
    let (subtitle, body) = match (name, answer.as_deref()) {
        _ if current == 0 => (summary.subtitle.clone(), summary.body.clone()),
        (Some(name), _) => (
            format!("stage {} of {}", number(current.into()), number(count.into())),
            html! { <Stage stage={current - 1} kind={name.kind} /> },
        ),
        (None, Some(Err(_))) => (String::new(), answered(answer.as_deref(), |_| Html::default())),
        (None, _) => (String::new(), waiting("Running the insert again, to record its stages")),
    };
    panel_frame(summary.title.clone(), subtitle, controls, stages.over(body))
}

#[derive(Properties, PartialEq)]
struct StageProps {
    stage: u32,
    kind: StageKind,
}

#[component]
fn Stage(&StageProps { stage, kind }: &StageProps) -> Html {
    let chosen = use_state(|| (stage, Window::default()));
    let window = if chosen.0 == stage { chosen.1 } else { Window::default() };
    let answer = use_answer(InsertAt { stage, window });
    use_spotlight(answer.as_deref().and_then(|answer| Some(answer.as_ref().ok()?.spotlight.clone())));
    let on_window = Callback::from(move |window| chosen.set((stage, window)));
    answered(answer.as_deref(), |step| {
        let explains = matches!(kind, StageKind::Collapse | StageKind::Group) || !step.explanation.workings.is_empty();
        let passage = step
            .passage
            .clone()
            .map(|passage| html! { <PassageView key={step.stage} {passage} {window} {on_window} {explains} /> });
        stage_view(&step.explanation, passage.into_iter().collect())
    })
}

fn block_picker(names: &[StageName], block: u32, blocks: u32, go_to: &Callback<u32>) -> Html {
    let starts: Vec<u32> =
        (0..blocks).map(|block| names.partition_point(|name| name.block < block) as u32 + 1).collect();
    let onchange = go_to.reform(move |event: Event| starts[dom::value(&event).unwrap_or(1).clamp(1, starts.len()) - 1]);
    html! {
        <label class="pager">
            {"Block"}
            <input type="number" min="1" max={blocks.to_string()} value={(block + 1).to_string()} {onchange} />
            {format!("of {}", number(blocks.into()))}
        </label>
    }
}
