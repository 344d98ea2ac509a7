//! Selected parts: one shows its rows, and several show the merge that they would make.

use mergescope_engine::inspect::merge_steps::WhichMerge;
use mergescope_engine::inspect::rows::RowSource;
use mergescope_engine::inspect::scene::{Card, CardId};
use mergescope_engine::inspect::words::count;
use yew::prelude::*;

use crate::app::{App, use_select};
use crate::merge_steps::MergeStepper;
use crate::panel::{Panel, panel_frame};
use crate::rows::PagedRows;

#[derive(Clone, PartialEq)]
pub struct Selection {
    pub table: CardId,
    /// In the table's order.
    pub parts: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Pick {
    Toggle,
    /// All from the first that is selected to this one.
    Extend,
    Only,
}

pub fn pick_part(app: &App, card: &Card, name: &str, pick: Pick) {
    let names: Vec<&String> = card.table.iter().flat_map(|table| table.parts()).map(|part| &part.name).collect();
    let Some(picked) = names.iter().position(|other| *other == name) else { return };
    let old = app.state().selection.clone().filter(|old| old.table == card.id).map_or(Vec::new(), |old| old.parts);
    let anchor = names.iter().position(|name| old.first() == Some(name)).unwrap_or(picked);
    let selected = |&(index, name): &(usize, &String)| match pick {
        Pick::Toggle => old.contains(name) != (index == picked),
        Pick::Extend => (anchor.min(picked)..=anchor.max(picked)).contains(&index),
        Pick::Only => index == picked,
    };
    let parts: Vec<String> = names.into_iter().enumerate().filter(selected).map(|(_, name)| name.clone()).collect();
    app.show(if parts.is_empty() { Panel::Step } else { Panel::Selection });
    app.update(|state| state.selection = (!parts.is_empty()).then(|| Selection { table: card.id.clone(), parts }));
}

#[component]
pub fn SelectionPanel() -> Html {
    let (selection, scene) = use_select(|state| (state.selection.clone(), state.scene.clone()));
    let Some(Selection { table, parts }) = selection else { return Html::default() };
    let [name] = &parts[..] else { return html! { <MergeStepper merge={WhichMerge::Planned { table, parts }} /> } };
    let part = scene.card(&table).and_then(|card| card.table.as_ref()?.parts().find(|part| part.name == *name));
    let facts = part.map(|part| {
        format!("{} · level {} · select its neighbour to preview a merge", count(part.rows, "row"), part.level)
    });
    let title = format!("Part {name} of {}", table.label());
    let rows = html! { <PagedRows key={title.clone()} source={RowSource::Part { table, part: name.clone() }} /> };
    panel_frame(title, facts.unwrap_or_default(), Html::default(), html! { <>{rows}</> })
}
