//! A merge, key by key: the input parts with their cursors, what happens at this key, and the part that grows.

use mergescope_engine::inspect::merge_steps::{Explanation, MergeAt, MergeStep, PartWindow, Seek, WhichMerge};
use mergescope_engine::inspect::rows::ColumnHead;
use mergescope_engine::inspect::script::merge_sql;
use mergescope_engine::inspect::words::{count, number};
use yew::prelude::*;

use crate::app::{App, use_answer, use_app, use_select};
use crate::panel::{answered, panel_frame};
use crate::rows::{Grid, RowStyle, banner, rows_view};
use crate::spotlight::use_spotlight;
use crate::widgets::{button, dom};

/// With more keys than this, there are ways to jump.
const FEW_KEYS: u32 = 6;

#[derive(Properties, PartialEq)]
pub struct MergeStepperProps {
    pub merge: WhichMerge,
    /// The names of the merges that the current step did, if this is one of them.
    #[prop_or_default]
    pub choices: Vec<String>,
}

#[component]
pub fn MergeStepper(props: &MergeStepperProps) -> Html {
    let (app, choice, seeking) = (use_app(), use_state(|| 0), use_mut_ref(|| None));
    let merge = if props.choices.is_empty() { props.merge.clone() } else { WhichMerge::Done(*choice) };
    let (key, settled) = use_select(|state| (state.frame.index, state.settled));
    let answer = use_answer(MergeAt { merge: merge.clone(), seek: Seek::Key(key) });
    let keys = answer.as_deref().and_then(|answer| answer.as_ref().ok()).map_or(0, |step| step.keys);
    use_effect_with((app.clone(), keys, key), |(app, keys, _)| app.update(|state| state.frame.count = keys + 1));
    use_spotlight(answer.as_deref().and_then(|answer| Some(answer.as_ref().ok()?.spotlight.clone())));

    let Some(Ok(step)) = answer.as_deref() else {
        let title = if answer.is_some() { "These parts cannot merge" } else { "" };
        return panel_frame(title, "", Html::default(), answered(answer.as_deref(), |_| Html::default()));
    };
    let sought = merge.clone();
    let seek = app.on_event(move |app, seek: Seek| {
        let asker = app.clone();
        let then = move |found: Result<MergeStep, String>| found.map_or((), |step| go_to_key(&asker, step.key));
        seeking.replace(Some(app.ask(MergeAt { merge: sought.clone(), seek }, then)));
    });
    let choose = app.on_event(move |app, event: Event| {
        choice.set(dom::value(&event).unwrap_or_default());
        go_to_key(app, 0);
    });
    let controls = html! {
        <>
            if props.choices.len() > 1 {
                <select aria-label="Which merge" onchange={choose}>
                    for (index, name) in props.choices.iter().enumerate() {
                        <option value={index.to_string()} selected={merge == WhichMerge::Done(index)}>{name}</option>
                    }
                </select>
            }
            if step.keys > FEW_KEYS { {jumps(step, &seek)} }
            {key_buttons(&app, &merge, key.min(keys), keys, settled)}
        </>
    };
    let verb = if matches!(merge, WhichMerge::Done(_)) { "Merging" } else { "Preview: merging" };
    let title = format!("{verb} {} of {}", count(step.input_count, "part"), step.table.label());
    let place = match step.key < step.keys {
        true => format!("key {} of {}", number(u64::from(step.key) + 1), number(step.keys.into())),
        false => "finished".to_owned(),
    };
    panel_frame(title, place, controls, step_view(step))
}

fn key_buttons(app: &App, merge: &WhichMerge, key: u32, keys: u32, settled: bool) -> Html {
    let go_to = |key: u32| app.on(move |app| go_to_key(app, key));
    let finish = match merge {
        WhichMerge::Done(_) => button("Finish merge", go_to(keys)).enabled(key < keys),
        WhichMerge::Planned { table, parts } => {
            let sql = merge_sql(table, parts);
            button("Finish merge", app.on(move |app| app.run_sql(&sql))).ready(settled).primary(key == keys)
        }
    };
    html! {
        <>
            {button("Previous key", go_to(key.saturating_sub(1))).enabled(key > 0)}
            {button("Next key", go_to(key + 1)).enabled(key < keys).primary(key < keys)}
            {finish}
        </>
    }
}

fn jumps(step: &MergeStep, seek: &Callback<Seek>) -> Html {
    let next = step.key + 1;
    let onchange = seek.reform(|event: Event| Seek::Value(dom::value(&event).unwrap_or_default()));
    html! {
        <>
            <input type="search" class="find-key" aria-label="Jump to a key" placeholder="Jump to a key" {onchange} />
            {button("Next that combines", seek.reform(move |_| Seek::Combining(next))).enabled(step.combines_later)}
        </>
    }
}

fn go_to_key(app: &App, key: u32) {
    app.update(|state| state.frame.index = key);
}

fn step_view(step: &MergeStep) -> Html {
    let others = step.input_count - step.inputs.len();
    let (class, status) = if step.key < step.keys { ("part growing", "being written") } else { ("part", "written") };
    html! {
        <div class="merge-step">
            <div class="scroller" tabindex="0" role="group" aria-label="Input parts">
                <p class="aside"><b>{"In:"}</b>{" parts, each a sorted batch of rows"}</p>
                <Grid columns={step.columns.clone()} label="Input parts">
                    for part in &step.inputs { {part_view(part, &step.columns, "part", &count(part.total, "row"))} }
                </Grid>
                if others > 0 { <p class="aside">{format!("and {}", count(others, "other part"))}</p> }
            </div>
            {explanation_view(&step.explanation)}
            <div class="scroller" tabindex="0" role="group" aria-label="Output part">
                <p class="aside"><b>{"Out:"}</b>{" one new part, which replaces them"}</p>
                <Grid columns={step.columns.clone()} label="Output part">
                    {part_view(&step.output, &step.columns, class, status)}
                </Grid>
            </div>
        </div>
    }
}

fn part_view(part: &PartWindow, columns: &[ColumnHead], class: &'static str, status: &str) -> Html {
    let head = html! { <><span class="part-name">{&part.name}</span><span class="part-size">{status}</span></> };
    html! {
        <tbody {class}>
            {banner("part-head", columns, head)}
            {rows_view(&part.rows, columns, RowStyle::default())}
        </tbody>
    }
}

pub fn explanation_view(explanation: &Explanation) -> Html {
    html! {
        <div class="explanation scroller" role="status" tabindex="0">
            <strong>{&explanation.headline}</strong>
            if !explanation.workings.is_empty() {
                <dl>
                    for working in &explanation.workings {
                        <dt>{&working.subject}</dt>
                        <dd>{&working.calculation}{" "}<b>{&working.result}</b></dd>
                    }
                </dl>
            }
            <p>{&explanation.note}</p>
        </div>
    }
}
