//! The card of a table or view.

use std::rc::Rc;

use mergescope_engine::inspect::scene::{Card, Detail, Proposal, Table, View, ViewKind};
use mergescope_engine::inspect::script::{merge_all_sql, merge_sql, reload_sql};
use mergescope_engine::inspect::words::{count, number};
use yew::prelude::*;

use super::parts::Parts;
use crate::app::{use_app, use_select};
use crate::forms::{FormKind, open_button, takes_rows};
use crate::panel::Panel;
use crate::widgets::button;

#[derive(Properties, PartialEq)]
pub struct CardProps {
    pub card: Rc<Card>,
}

#[component]
pub fn CardView(CardProps { card }: &CardProps) -> Html {
    let (app, collapsed, bytes) = (use_app(), use_state(|| false), use_state(|| false));
    let toggle = |flag: &UseStateHandle<bool>| {
        let flag = flag.clone();
        Callback::from(move |_| flag.set(!*flag))
    };
    let (label, id) = (card.id.label(), card.id.clone());
    let (lit, reload) = (id.clone(), reload_sql(&id));
    let light = use_select(move |state| Some(state.spotlight.as_ref()?.on(&lit)?.label.clone()));
    let whereabouts = light.filter(|label| !label.is_empty());
    let has_parts = card.table.as_ref().is_some_and(|table| !table.partitions.is_empty());
    let has_states = card.table.iter().flat_map(|table| table.columns.iter()).any(|column| column.holds_states);
    let (fold, symbol) = if *collapsed { ("Expand", "▸") } else { ("Collapse", "▾") };
    let mut class = classes!("card", card.view.as_ref().map(|_| "view"), card.touched.then_some("touched"));
    class.push(whereabouts.as_ref().map(|_| "here"));
    html! {
        <div
            {class}
            role="group"
            aria-label={label.clone()}
            data-table={card.table.as_ref().map(|_| label.clone())}
            data-view={card.view.as_ref().map(|_| label.clone())}
        >
            if let Some(label) = whereabouts { <span class="whereabouts">{&label}</span> }
            <div class="card-head">
                <h2>
                    if label != card.id.name { <span class="database">{&card.id.database}{"."}</span><wbr /> }
                    {&card.id.name}
                </h2>
                if let Some(table) = &card.table {
                    <span class="tag" title={table.rule.clone()}>{&table.engine}</span>
                }
                {button(format!("{fold} {label}"), toggle(&collapsed)).symbol(symbol).quiet().class("fold")}
            </div>
            {for card.view.iter().map(|view| view_body(view, *collapsed))}
            if let Some(table) = &card.table {
                <p class="facts">for fact in table_facts(table) { <span>{fact}</span>{" "} }</p>
            }
            <crate::checks::CardVerdict id={card.id.clone()} />
            if !*collapsed && card.table.is_some() {
                // Above the parts, so that the buttons stay under the pointer as the parts shrink.
                if has_parts { <MergeButtons card={card.clone()} /> }
                <Parts card={card.clone()} bytes={*bytes} />
                {for card.table.iter().flat_map(|table| &table.next_merge).map(proposal_view)}
                <div class="card-links">
                    if takes_rows(card) { {open_button(&app, "Insert rows", FormKind::Rows(id.clone())).quiet()} }
                    if card.table.iter().any(|table| table.reloadable) {
                        {button("Reload", app.on(move |app| app.run_sql(&reload))).quiet().hint("Copy the source again")}
                    }
                    if has_parts {
                        {button("History", app.on(move |app| app.show(Panel::MergeTree(id.clone()))))
                            .quiet()
                            .hint("The tree of merges, with inactive parts")}
                    }
                    if has_parts && has_states {
                        {button("Bytes", toggle(&bytes)).quiet().pressed(*bytes).hint("Show states as they are stored")}
                    }
                    if has_parts && card.table.iter().any(|table| table.detail == Detail::Rows) {
                        <span class="trace-hint">{"Click a row to trace it"}</span>
                    }
                </div>
            }
        </div>
    }
}

/// Apart from the card, since it alone has to be redrawn whenever the engine gets busy.
#[component]
fn MergeButtons(CardProps { card }: &CardProps) -> Html {
    let (app, id) = (use_app(), card.id.clone());
    let (selected, settled) = use_select(move |state| {
        (state.selection.as_ref().filter(|it| it.table == id).map_or(Vec::new(), |it| it.parts.clone()), state.settled)
    });
    let Some(table) = &card.table else { return Html::default() };
    let run = |label: &'static str, sql: String| button(label, app.on(move |app| app.run_sql(&sql))).ready(settled);
    let next = table.next_merge.as_ref();
    html! {
        <div class="actions">
            {run("Merge next", next.map(|next| merge_sql(&card.id, &next.parts)).unwrap_or_default())
                .enabled(next.is_some())
                .primary(next.is_some() && table.keys.is_some_and(|keys| keys < table.rows))
                .hint(next.map_or("No two parts can merge".to_owned(), |next| next.reason.clone()))
                .class("merge-next")}
            {run("Merge selected", merge_sql(&card.id, &selected))
                .enabled(selected.len() > 1)
                .hint("Select two or more neighbouring parts")}
            {run("Merge all", merge_all_sql(&card.id)).hint("Leave one part in each partition")}
        </div>
    }
}

fn proposal_view(next: &Proposal) -> Html {
    let parts = count(next.parts.len(), "part");
    let server = if next.due {
        "A server would start it now."
    } else {
        "A server would wait for more parts, or for these to age."
    };
    html! { <p class="proposal" title={next.reason.clone()}>{format!("Next: {parts} → {}. {server}", next.result)}</p> }
}

fn view_body(view: &View, collapsed: bool) -> Html {
    let when = match view.kind {
        ViewKind::Plain => "A saved query: runs when it is read",
        ViewKind::Materialized => "Runs on each inserted block",
        ViewKind::Refreshable => "Runs on a schedule",
    };
    html! {
        <div class="view-body">
            <p class="facts">{when}</p>
            if !collapsed {
                <ul class="outline">for line in &view.outline { <li title={line.clone()}>{line}</li> }</ul>
                if view.kind == ViewKind::Materialized {
                    <p class="facts">
                        {format!("{} · {} in", count(view.blocks, "block"), count(view.rows_in, "row"))}
                        {format!(" · {} out", number(view.rows_out))}
                    </p>
                }
            }
        </div>
    }
}

fn table_facts(table: &Table) -> Vec<String> {
    if table.reloadable {
        return vec![count(table.rows, "row") + ", as last loaded"];
    }
    if !table.mergeable {
        return vec![if table.rows > 0 { count(table.rows, "row") } else { table.rule.clone() }];
    }
    let keys = table.keys.filter(|&keys| keys < table.rows).map(|keys| format!(" for {}", count(keys, "key")));
    let size = [count(table.parts().count(), "part"), count(table.rows, "row") + &keys.unwrap_or_default()];
    [&table.clauses[..], &size].concat()
}
