use mergescope_engine::inspect::forms::{AGGREGATES, FormColumn, Grouping, Measure, NewView};
use mergescope_engine::inspect::scene::CardId;
use yew::prelude::*;

use super::{choice, groupings, text_input, tick};
use crate::app::{App, State};
use crate::widgets::button;

/// The tables that a view can hang on. One on another view would never run.
pub fn sources(state: &State) -> Vec<CardId> {
    state.scene.cards.iter().filter(|card| card.view.is_none()).map(|card| card.id.clone()).collect()
}

/// A count by the source's first key column.
pub fn start(state: &State, source: CardId) -> NewView {
    let columns =
        state.scene.card(&source).into_iter().flat_map(|card| &card.table).flat_map(|table| table.columns.iter());
    let first = columns.filter(|column| column.role == "key").take(1);
    let keys = first.map(|column| Grouping { column: column.name.clone(), period: None }).collect();
    NewView { keys, ..NewView::new(source) }
}

pub fn fields(app: &App, view: &NewView, columns: &[FormColumn]) -> Html {
    let sources = sources(&app.state());
    let (labels, source) =
        (sources.iter().map(CardId::label).collect(), sources.iter().position(|it| *it == view.source));
    let pick_source = app.on_event(move |app, index: usize| {
        app.update(|state| state.forms.view = Some(start(state, sources[index].clone())));
    });
    let keys = groupings(columns).into_iter().map(|(key, label)| {
        let chosen = view.keys.contains(&key);
        let toggle = edit(app, view, move |view, ()| {
            view.keys.retain(|other| *other != key);
            view.keys.extend((!chosen).then(|| key.clone()));
        });
        tick(label, None, chosen, toggle)
    });
    let last = columns.last().map(|column| column.name.clone()).unwrap_or_default();
    let add = edit(app, view, move |view, _| view.measures.push(Measure { aggregate: 1, column: last.clone() }));
    html! {
        <>
            <div class="actions">
                <label>{"Roll up"}{choice("Source table", labels, source, pick_source)}</label>
                <label>
                    {"into"}
                    {text_input("Target table", &view.name, view.default_name(), edit(app, view, |it, name| it.name = name))}
                </label>
                {tick("with the rows so far", None, view.backfill, edit(app, view, |view, ()| view.backfill ^= true))}
            </div>
            <div class="actions" role="group" aria-label="Group by"><strong>{"Group by"}</strong>{for keys}</div>
            <div class="list">
                for (index, measure) in view.measures.iter().enumerate() { {measure_row(app, view, index, measure, columns)} }
            </div>
            <div class="actions">{button("Add aggregate", add)}</div>
        </>
    }
}

fn measure_row(app: &App, view: &NewView, index: usize, measure: &Measure, columns: &[FormColumn]) -> Html {
    let names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
    let (column, number) = (names.iter().position(|name| *name == measure.column), index + 1);
    let merges_states = measure.aggregate > 0 && column.is_some_and(|column| columns[column].holds_states);
    let aggregates = AGGREGATES.iter().map(|(label, ..)| (*label).to_owned()).collect();
    let (options, fallback) = (names.clone(), names.get(column.unwrap_or(names.len().saturating_sub(1))).cloned());
    let pick_aggregate = edit(app, view, move |view, aggregate| {
        view.measures[index] = Measure { aggregate, column: fallback.clone().unwrap_or_default() };
    });
    let pick_column = edit(app, view, move |view, column: usize| view.measures[index].column = names[column].clone());
    html! {
        <div class="actions" key={format!("{index} of {}", view.measures.len())}>
            if merges_states {
                {"merge the states"}
            } else {
                {choice(format!("Aggregate {number}"), aggregates, Some(measure.aggregate), pick_aggregate)}
            }
            if measure.aggregate > 0 { {"of"}{choice(format!("Column of aggregate {number}"), options, column, pick_column)} }
            {button(format!("Remove aggregate {number}"), edit(app, view, move |view, _| drop(view.measures.remove(index))))
                .symbol("×")
                .quiet()}
        </div>
    }
}

fn edit<E>(app: &App, view: &NewView, change: impl Fn(&mut NewView, E) + 'static) -> Callback<E> {
    let view = view.clone();
    app.on_event(move |app, event| app.update(|state| change(state.forms.view.insert(view.clone()), event)))
}
