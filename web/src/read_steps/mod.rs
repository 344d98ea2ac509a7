//! A query's result, and its read stage by stage.

mod scan;

use mergescope_engine::check::VerdictsOn;
use mergescope_engine::inspect::chart::ChartOf;
use mergescope_engine::inspect::passage::Window;
use mergescope_engine::inspect::read_steps::{Comparison, Comparisons, ReadAt, ReadStage, ReadStep};
use yew::prelude::*;

use crate::app::use_answer;
use crate::chart::chart_view;
use crate::checks::VerdictLine;
use crate::panel::{answered, panel_frame};
use crate::spotlight::use_spotlight;
use crate::stepper::{PassageView, Stages, Summary, stage_view};
use crate::watch::WatchButton;
use crate::widgets::{button, dom};
use scan::ScanView;

#[derive(Properties, PartialEq)]
pub struct ReadStepperProps {
    pub summary: Summary,
    /// Whether the query reads any table of parts.
    pub has_stages: bool,
}

#[component]
pub fn ReadStepper(ReadStepperProps { summary, has_stages }: &ReadStepperProps) -> Html {
    let (stage, other, window) = (use_state(|| None), use_state(|| None), use_state(Window::default));
    let (chart, shows_chart) = (use_answer(ChartOf), use_state(|| false));
    let answer =
        use_answer(ReadAt { stage: stage.unwrap_or(ReadStage::Parts), other: (*other).clone(), window: *window });
    let step = answer.as_deref().and_then(|answer| answer.as_ref().ok());
    use_spotlight(step.filter(|_| stage.is_some()).map(|step| step.spotlight.clone()));

    let known = step.filter(|_| *has_stages).map_or(Vec::new(), |step| step.stages.clone());
    let (set_stage, set_window, order) = (stage.setter(), window.setter(), known.clone());
    let stages = Stages {
        summary: "Result",
        current: stage.map_or(0, |stage| known.partition_point(|(other, _)| *other < stage) as u32 + 1),
        count: known.len() as u32,
        listed: known.into_iter().zip(1..).map(|((_, name), number)| (number, String::new(), name)).collect(),
        go_to: Callback::from(move |number: u32| {
            let stage = |index: u32| order.get(index as usize).map_or(ReadStage::Parts, |(stage, _)| *stage);
            set_stage.set(number.checked_sub(1).map(stage));
            set_window.set(Window::default());
        }),
    };
    let chart = chart.as_deref().and_then(|chart| chart.as_ref().ok()?.as_ref());
    let (set_other, is_charted) = (other.setter(), *shows_chart);
    let controls = html! {
        <>
            if stage.is_none() {
                <VerdictLine on={VerdictsOn::Step} />
                if chart.is_some() {
                    {button("Chart", Callback::from(move |_| shows_chart.set(!is_charted))).pressed(is_charted)}
                }
                <WatchButton />
            } else if *stage <= Some(ReadStage::Granules) {
                <Compare other={(*other).clone()} on_pick={move |sql| set_other.set(sql)} />
            }
            if *has_stages { {stages.buttons()} }
        </>
    };
    let body = match (*stage, chart) {
        (None, Some(chart)) if is_charted => chart_view(chart),
        (None, _) => summary.body.clone(),
        (Some(_), _) => answered(answer.as_deref(), |step| step_view(step, &window)),
    };
    panel_frame(summary.title.clone(), summary.subtitle.clone(), controls, stages.over(body))
}

fn step_view(step: &ReadStep, window: &UseStateHandle<Window>) -> Html {
    let set_window = window.setter();
    let picture = match step.passage.clone() {
        Some(passage) => {
            let (on_window, explains) = (
                move |window| set_window.set(window),
                step.stage == ReadStage::Final || !step.explanation.workings.is_empty(),
            );
            html! { <><PassageView key={step.stage as u8} {passage} window={**window} {on_window} {explains} /></> }
        }
        None if step.scans.is_empty() => Html::default(),
        None => html! {
            <div class="scans scroller" tabindex="0" role="group" aria-label="Tables read">
                for scan in &step.scans { <ScanView scan={scan.clone()} stage={step.stage} /> }
            </div>
        },
    };
    stage_view(&step.explanation, picture)
}

#[derive(Properties, PartialEq)]
struct CompareProps {
    other: Option<String>,
    on_pick: Callback<Option<String>>,
}

#[component]
fn Compare(CompareProps { other, on_pick }: &CompareProps) -> Html {
    let answer = use_answer(Comparisons);
    let choices: Vec<Comparison> = answer.as_deref().cloned().and_then(Result::ok).unwrap_or_default();
    let offered = choices.clone();
    let onchange = on_pick.reform(move |event: Event| Some(offered.get(dom::value::<usize>(&event)?)?.sql.clone()));
    html! {
        if !choices.is_empty() {
            <select aria-label="Compare with" {onchange}>
                <option value="" selected={other.is_none()}>{"Compare with…"}</option>
                for (index, choice) in choices.iter().enumerate() {
                    <option value={index.to_string()} selected={other.as_ref() == Some(&choice.sql)}>
                        {&choice.label}
                    </option>
                }
            </select>
        }
    }
}
