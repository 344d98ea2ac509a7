//! The parts on a card: with their rows while they are few, and as names or tiles when they are many.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use mergescope_engine::inspect::rows::{ColumnHead, Row, RowSource, RowsOf};
use mergescope_engine::inspect::scene::{Card, CardId, Detail, Part, Partition, Table};
use mergescope_engine::inspect::spotlight::PartLight;
use mergescope_engine::inspect::words::count;
use yew::prelude::*;

use super::selection::{Pick, pick_part};
use super::tiles::{self, Tile};
use crate::app::{App, use_answer, use_app, use_select};
use crate::lineage::click_row;
use crate::rows::{Grid, RowStyle, banner, rows_view};
use crate::spotlight::light_class;
use crate::widgets::{dom, use_gradual_count};

/// Laying out a thousand at once would hold a click up for three frames. Those still to come are only named in the DOM.
const DOTS_PER_FRAME: usize = 64;
const NAME_HINT: &str = "A part: sorted rows that were written together and never change. Its name gives its \
    partition, its first and last block, and its level, which rises with each merge.";

#[derive(Properties, PartialEq)]
pub struct PartsProps {
    pub card: Rc<Card>,
    pub bytes: bool,
}

struct Drawing<'a> {
    id: &'a CardId,
    label: String,
    lights: HashMap<&'a String, &'a PartLight>,
    table: &'a Table,
    selected: HashSet<&'a String>,
    proposed: HashSet<&'a String>,
    bytes: bool,
}

#[component]
pub fn Parts(PartsProps { card, bytes }: &PartsProps) -> Html {
    let (app, id) = (use_app(), card.id.clone());
    let selection = use_select(move |state| state.selection.clone().filter(|selection| selection.table == id));
    let id = card.id.clone();
    let light = use_select(move |state| state.spotlight.as_ref().and_then(|spotlight| spotlight.on(&id)).cloned());
    let total = card.table.as_ref().map_or(0, |table| table.parts().count());
    let are_dots = card.table.as_ref().is_some_and(|table| table.detail == Detail::Dots);
    let drawn = use_gradual_count(total, if are_dots { DOTS_PER_FRAME } else { total });
    let Some(table) = &card.table else { return Html::default() };
    let drawing = Drawing {
        id: &card.id,
        label: card.id.label(),
        lights: light.iter().flat_map(|light| &light.parts).map(|light| (&light.part, light)).collect(),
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
                <div data-roving="" onkeydown={dom::rove}>{for drawing.first_tiles(drawn)}</div>
                <div hidden=true>
                    for part in table.parts().skip(drawn) { <i key={part.name.as_str()} data-part={part.name.clone()} /> }
                </div>
            }
            if table.mergeable && table.partitions.is_empty() {
                <p class="no-parts">{"No parts yet: each insert makes one."}</p>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct FirstRowsProps {
    table: CardId,
    part: String,
    columns: Rc<[ColumnHead]>,
    rows: Vec<Row>,
    bytes: bool,
    lit: Vec<u32>,
}

/// The inserts behind the rows of a large merged part take too long to work out for the scene, so they come later.
#[component]
fn SlowlyMarkedRows(props: &FirstRowsProps) -> Html {
    let source = RowSource::Part { table: props.table.clone(), part: props.part.clone() };
    let answer = use_answer(RowsOf { source, first: 0, count: props.rows.len() as u32 });
    let marked = answer.as_deref().and_then(|answer| answer.as_ref().ok()).map_or(&[][..], |window| &window.rows);
    let mut rows = props.rows.clone();
    rows.iter_mut().zip(marked).for_each(|(row, marked)| row.inserts = marked.inserts.clone());
    props.view(&rows)
}

impl FirstRowsProps {
    fn view(&self, rows: &[Row]) -> Html {
        let (label, lit) = (self.table.label(), &self.lit);
        let moving = Some((label.as_str(), self.part.as_str()));
        let style = RowStyle { bytes: self.bytes, openable: true, numbered: false, action: Some("Trace"), lit, moving };
        rows_view(rows, &self.columns, style)
    }
}

fn click(app: &App, card: &Card, event: &MouseEvent) {
    let Some(part) = dom::data::<String>(event, "data-part") else { return };
    if dom::around(event, ".more").is_some() {
        pick_part(app, card, &part, Pick::Only);
    } else if dom::around(event, "input, .tiles").is_some() {
        pick_part(app, card, &part, if event.shift_key() { Pick::Extend } else { Pick::Toggle });
    } else {
        click_row(app, RowSource::Part { table: card.id.clone(), part }, event);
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
        let (columns, light) = (&self.table.columns, self.lights.get(&part.name));
        let head = html! {
            <label>
                <span class="part-name">
                    <input
                        type="checkbox"
                        checked={self.selected.contains(&part.name)}
                        aria-label={format!("Select {}", part.name)}
                    />
                    <span title={NAME_HINT}>{&part.name}</span>
                </span>
                <span class="part-size">
                    if let Some(light) = light.filter(|light| !light.note.is_empty()) {
                        <span class="light-note">{&light.note}</span>
                    } else {
                        {count(part.rows, "row")}
                    }
                </span>
            </label>
        };
        let rows = FirstRowsProps {
            table: self.id.clone(),
            part: part.name.clone(),
            columns: columns.clone(),
            rows: part.first_rows.clone(),
            bytes: self.bytes,
            lit: light.map_or(Vec::new(), |light| light.rows.clone()),
        };
        let hidden = part.rows - part.first_rows.len() as u64;
        html! {
            <tbody
                key={part.name.as_str()}
                class={classes!("part", self.marks(part, part.fresh))}
                data-part={part.name.clone()}
                data-moves={self.identity(&part.name)}
                data-origin={self.origin(part)}
            >
                {banner("part-head", columns, head)}
                if part.first_rows.iter().any(|row| row.inserts.is_empty()) {
                    <SlowlyMarkedRows ..rows />
                } else {
                    {rows.view(&rows.rows)}
                }
                if hidden > 0 {
                    {banner("more", columns, html! { <button type="button">{count(hidden, "more row")}</button> })}
                }
            </tbody>
        }
    }

    /// Those of the first `count` parts, by partition.
    fn first_tiles(&self, count: usize) -> impl Iterator<Item = Html> {
        self.table.partitions.iter().scan(0, move |before, partition| {
            let places = *before..count;
            *before += partition.parts.len();
            (!places.is_empty()).then(|| self.as_tiles(partition, places))
        })
    }

    fn as_tiles(&self, partition: &Partition, places: Range<usize>) -> Html {
        let tiles = partition.parts.iter().zip(places).map(|(part, place)| self.tile(part, place == 0));
        html! {
            <>
                if let Some(label) = &partition.label { <p class="partition">{format!("Partition {label}")}</p> }
                {tiles::view(tiles.collect(), self.table.detail)}
            </>
        }
    }

    fn tile(&self, part: &Part, is_tab_stop: bool) -> Tile {
        let is_named = self.table.detail == Detail::Names;
        Tile {
            name: part.name.clone(),
            rows: part.rows,
            level: part.level,
            inserts: part.inserts.clone(),
            is_merged: !part.parents.is_empty(),
            // A dot has no border to show that it is new, and a thousand would all be redrawn for nothing.
            marks: self.marks(part, part.fresh && self.table.detail != Detail::Dots),
            note: self.lights.get(&part.name).map_or(String::new(), |light| light.note.clone()),
            is_selected: self.selected.contains(&part.name),
            is_tab_stop,
            motion: is_named.then(|| (self.identity(&part.name), self.origin(part))),
        }
    }

    /// The classes that say what is happening to a part.
    fn marks(&self, part: &Part, is_fresh: bool) -> [Option<&'static str>; 4] {
        [
            is_fresh.then_some("fresh"),
            self.lights.get(&part.name).map(|light| light_class(light)),
            self.selected.contains(&part.name).then_some("selected"),
            self.proposed.contains(&part.name).then_some("proposed"),
        ]
    }

    fn identity(&self, part: &str) -> String {
        format!("{}/{part}", self.label)
    }

    fn origin(&self, part: &Part) -> Option<String> {
        let parents: Vec<String> = part.parents.iter().map(|parent| self.identity(parent)).collect();
        (!parents.is_empty()).then(|| parents.join("\n"))
    }
}
