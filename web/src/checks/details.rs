//! The panel that shows what a verdict rests on.

use std::rc::Rc;

use mergescope_engine::check::{Answer, Check, Differences, Parting, SHOWN_KEYS, Scenario, Verdict};
use mergescope_engine::inspect::words::{count, number, shorten};
use yew::prelude::*;

use super::headline;
use crate::app::{App, use_app, use_select};
use crate::panel::panel_frame;
use crate::widgets::button;

#[derive(Properties, PartialEq)]
pub struct VerdictPanelProps {
    /// All on one subject.
    pub verdicts: Rc<Vec<Verdict>>,
}

#[component]
pub fn VerdictPanel(VerdictPanelProps { verdicts }: &VerdictPanelProps) -> Html {
    let (app, settled) = (use_app(), use_select(|state| state.settled));
    let Some(first) = verdicts.first() else { return Html::default() };
    let (title, subtitle) = match first.check {
        Check::Merges => ("Does this answer depend on merges?".to_owned(), shorten(&first.subject, 70)),
        _ => (format!("Is {} right?", first.subject), "checked on a copy of your rows".to_owned()),
    };
    let (found, others): (Vec<_>, Vec<_>) =
        verdicts.iter().partition(|verdict| verdict.differences.is_some() || !verdict.example.is_empty());
    let sections = found.into_iter().chain(others).map(|verdict| section(&app, verdict, settled));
    panel_frame(title, subtitle, Html::default(), html! { <div class="verdicts">{for sections}</div> })
}

fn section(app: &App, verdict: &Verdict, settled: bool) -> Html {
    let pair = verdict.example.iter().zip(verdict.example.iter().rev());
    html! {
        <section>
            <h3>{headline(verdict)}</h3>
            if verdict.differences.is_some() || !verdict.example.is_empty() {
                <div class="evidence">
                    {verdict.differences.as_ref().map(differences_view)}
                    if !verdict.partings.is_empty() {
                        <div class="partings">{for verdict.partings.iter().map(|parting| parting_view(app, parting, settled))}</div>
                    }
                    {for pair.map(|(scenario, other)| scenario_view(app, verdict.check, scenario, &other.answer, settled))}
                </div>
            }
            <p class="aside">{verdict.notes.join(" ")}</p>
        </section>
    }
}

fn differences_view(Differences { count: total, keys, rows, .. }: &Differences) -> Html {
    html! {
        <div class="scroller" tabindex="0" role="group" aria-label="What differs">
            <table class="cells">
                <thead>
                    <tr>
                        for key in keys { <th>{key}</th> }
                        <th>{"column"}</th><th>{"should be"}</th><th>{"is"}</th>
                    </tr>
                </thead>
                <tbody>
                    for row in rows {
                        <tr>
                            for value in &row.key { <td>{value}</td> }
                            <td>{row.column.as_deref().unwrap_or("(rows)")}</td>
                            <td class="should">{&row.expected}</td>
                            <td class="is">{&row.actual}</td>
                        </tr>
                    }
                </tbody>
            </table>
            if *total > SHOWN_KEYS { <p class="aside">{format!("and {}", count(total - SHOWN_KEYS, "more key"))}</p> }
        </div>
    }
}

fn parting_view(app: &App, Parting { place, statement, sentence, .. }: &Parting, settled: bool) -> Html {
    let go = place.as_ref().map(|place| {
        let offset = place.bytes.start;
        let go = app.on(move |app| app.change(|document| document.at(document.script.position_through(offset))));
        Html::from(button("Go to this step", go).ready(settled))
    });
    let title = place
        .as_ref()
        .map_or("They parted in the set-up".to_owned(), |place| format!("They parted on line {}", place.line));
    html! {
        <div class="note">
            <div class="evidence-head"><strong>{title}</strong>{go}</div>
            <code>{statement}</code>
            <p>{sentence}</p>
        </div>
    }
}

fn scenario_view(app: &App, check: Check, scenario: &Scenario, other: &Answer, settled: bool) -> Html {
    let (Answer { columns, rows, count: total }, loaded) = (&scenario.answer, scenario.clone());
    let load = app.on(move |app| {
        super::change(app, "That history was written into the script.", |document| loaded.load(check, document))
    });
    html! {
        <div class="scenario" role="group" aria-label={scenario.title.clone()}>
            <div class="evidence-head">
                <strong>{&scenario.title}</strong>
                if !scenario.additions.is_empty() {
                    {button("Load", load).class("edits").ready(settled).hint("Write these statements into the script, and run them")}
                }
            </div>
            if scenario.additions.is_empty() { <pre><span>{"-- no other merge has run"}</span></pre> }
            for addition in &scenario.additions {
                <pre>if check == Check::Merges { <span>{format!("-- after line {}\n", addition.line)}</span> }{&addition.sql}</pre>
            }
            <div class="scroller" tabindex="0" role="group" aria-label="Its answer">
                <table class="cells">
                    <thead><tr>for column in columns { <th>{column}</th> }</tr></thead>
                    <tbody>
                        for row in rows {
                            <tr class={classes!((!other.rows.contains(row)).then_some("differs"))}>for cell in row { <td>{cell}</td> }</tr>
                        }
                    </tbody>
                </table>
            </div>
            if *total == 0 {
                <p class="aside">{"No rows."}</p>
            } else if rows.len() < *total {
                <p class="aside">{format!("{} of its {}: those that differ.", number(rows.len() as u64), count(*total, "row"))}</p>
            }
        </div>
    }
}
