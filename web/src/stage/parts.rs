//! The parts on a card: with their rows while they are few, and as names or tiles when they are many.

use std::collections::HashSet;
use std::rc::Rc;

use mergescope_engine::inspect::rows::RowSource;
use mergescope_engine::inspect::scene::{Card, Detail, Part, Partition, Table};
use mergescope_engine::inspect::words::{count, number};
use yew::prelude::*;

use super::selection::{Pick, pick_part};
use crate::app::{App, use_app, use_select};
use crate::rows::{Grid, RowStyle, badges, banner, insert_class, rows_view};
use crate::states::open_state;
use crate::widgets::dom;

#[derive(Properties, PartialEq)]
pub struct PartsProps {
    pub card: Rc<Card>,
    pub bytes: bool,
}

struct Drawing<'a> {
    label: String,
    table: &'a Table,
    selected: HashSet<&'a String>,
    proposed: HashSet<&'a String>,
    bytes: bool,
}

#[component]
pub fn Parts(PartsProps { card, bytes }: &PartsProps) -> Html {
    let (app, id) = (use_app(), card.id.clone());
    let selection = use_select(move |state| state.selection.clone().filter(|selection| selection.table == id));
    let Some(table) = &card.table else { return Html::default() };
    let drawing = Drawing {
        label: card.id.label(),
        table,
        selected: selection.iter().flat_map(|selection| &selection.parts).collect(),
        proposed: table.next_merge.iter().flat_map(|next| &next.parts).collect(),
        bytes: *bytes,
    };
    let card = card.clone();
    let onclick = app.on_event(move |app, event: MouseEvent| click(app, &card, &event));
    html! {
        <div class="parts" tabindex={table.partitions.is_empty().then_some("0")} {onclick}>
            if table.detail == Detail::Rows {
                <Grid columns={table.columns.clone()} label={format!("Parts of {}", drawing.label)}>
                    {for table.partitions.iter().flat_map(|partition| drawing.with_rows(partition))}
                    if !table.loose_rows.is_empty() {
                        <tbody>{rows_view(&table.loose_rows, &table.columns, RowStyle::default())}</tbody>
                    }
                </Grid>
            } else {
                if table.detail != Detail::Names { <p class="aside">{legend(table.detail)}</p> }
                <div data-roving="" onkeydown={dom::rove}>
                    for (index, partition) in table.partitions.iter().enumerate() {
                        {drawing.as_tiles(partition, index == 0)}
                    }
                </div>
            }
            if table.mergeable && table.partitions.is_empty() {
                <p class="no-parts">{"No parts yet: each insert makes one."}</p>
            }
        </div>
    }
}

fn click(app: &App, card: &Card, event: &MouseEvent) {
    let Some(part) = dom::data::<String>(event, "data-part") else { return };
    if dom::around(event, ".more").is_some() {
        pick_part(app, card, &part, Pick::Only);
    } else if dom::around(event, "input, .tile").is_some() {
        pick_part(app, card, &part, if event.shift_key() { Pick::Extend } else { Pick::Toggle });
    } else {
        open_state(app, RowSource::Part { table: card.id.clone(), part }, event);
    }
}

fn legend(detail: Detail) -> &'static str {
    if detail == Detail::Tiles {
        "Each square is a part, with its level."
    } else {
        "Each square is a part. Merged ones are dark."
    }
}

impl Drawing<'_> {
    fn with_rows(&self, partition: &Partition) -> Vec<Html> {
        let heading = partition.label.as_ref().map(|label| {
            let row = banner("partition", &self.table.columns, html! { <span>{format!("Partition {label}")}</span> });
            html! { <tbody key={format!("partition {label}")}>{row}</tbody> }
        });
        heading.into_iter().chain(partition.parts.iter().map(|part| self.part_with_rows(part))).collect()
    }

    fn part_with_rows(&self, part: &Part) -> Html {
        let columns = &self.table.columns;
        let head = html! {
            <label>
                <span class="part-name">
                    <input
                        type="checkbox"
                        checked={self.selected.contains(&part.name)}
                        aria-label={format!("Select {}", part.name)}
                    />
                    {&part.name}
                </span>
                <span class="part-size">{count(part.rows, "row")}</span>
            </label>
        };
        let moving = Some((self.label.as_str(), part.name.as_str()));
        let style = RowStyle { bytes: self.bytes, openable: true, numbered: false, moving };
        let hidden = part.rows - part.first_rows.len() as u64;
        html! {
            <tbody
                key={part.name.as_str()}
                class={self.classes("part", part)}
                data-part={part.name.clone()}
                data-moves={self.identity(&part.name)}
                data-origin={self.origin(part)}
            >
                {banner("part-head", columns, head)}
                {rows_view(&part.first_rows, columns, style)}
                if hidden > 0 {
                    {banner("more", columns, html! { <button type="button">{count(hidden, "more row")}</button> })}
                }
            </tbody>
        }
    }

    fn as_tiles(&self, partition: &Partition, is_first: bool) -> Html {
        let named = self.table.detail == Detail::Names;
        let tiles = partition.parts.iter().zip(0..).map(|(part, index)| self.tile(part, named, is_first && index == 0));
        html! {
            <>
                if let Some(label) = &partition.label { <p class="partition">{format!("Partition {label}")}</p> }
                <div class={classes!("tiles", named.then_some("named"), (self.table.detail == Detail::Dots).then_some("dots"))}>
                    {for tiles}
                </div>
            </>
        }
    }

    fn tile(&self, part: &Part, named: bool, is_tab_stop: bool) -> Html {
        let mut class = self.classes("tile", part);
        if !part.parents.is_empty() {
            class.push("merged");
        } else if let [insert] = part.inserts[..] {
            class.push(insert_class(insert));
        }
        let content = match named {
            true => {
                html! { <>{badges(&part.inserts)}{&part.name}<span class="part-size">{number(part.rows)}</span></> }
            }
            false => Html::default(),
        };
        html! {
            <button
                key={part.name.as_str()}
                {class}
                title={format!("{}: {}", part.name, count(part.rows, "row"))}
                aria-pressed={if self.selected.contains(&part.name) { "true" } else { "false" }}
                tabindex={if is_tab_stop { "0" } else { "-1" }}
                data-rove=""
                data-part={part.name.clone()}
                data-level={(self.table.detail == Detail::Tiles).then(|| part.level.to_string())}
                data-moves={named.then(|| self.identity(&part.name))}
                data-origin={self.origin(part).filter(|_| named)}
            >
                {content}
            </button>
        }
    }

    fn classes(&self, base: &'static str, part: &Part) -> Classes {
        classes!(
            base,
            part.fresh.then_some("fresh"),
            self.selected.contains(&part.name).then_some("selected"),
            self.proposed.contains(&part.name).then_some("proposed"),
        )
    }

    fn identity(&self, part: &str) -> String {
        format!("{}/{part}", self.label)
    }

    fn origin(&self, part: &Part) -> Option<String> {
        let parents: Vec<String> = part.parents.iter().map(|parent| self.identity(parent)).collect();
        (!parents.is_empty()).then(|| parents.join("\n"))
    }
}
