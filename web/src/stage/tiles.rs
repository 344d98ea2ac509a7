//! Parts that are too many to show their rows, as a button each.

use mergescope_engine::inspect::scene::Detail;
use mergescope_engine::inspect::words::{count, number};
use yew::prelude::*;

use crate::rows::{badges, insert_class};

/// Tiles are redrawn in runs of about this many, and only the runs that have changed.
const USUAL_RUN: u32 = 16;

/// All that a tile shows.
#[derive(Clone, PartialEq)]
pub struct Tile {
    pub name: String,
    pub rows: u64,
    pub level: u32,
    pub inserts: Vec<u32>,
    pub is_merged: bool,
    pub marks: [Option<&'static str>; 4],
    pub note: String,
    pub is_selected: bool,
    pub is_tab_stop: bool,
    /// Who it is and whose place it takes, if it moves.
    pub motion: Option<(String, Option<String>)>,
}

pub fn view(tiles: Vec<Tile>, detail: Detail) -> Html {
    // A run starts at certain names, not at certain places, so that a merge leaves the runs after it as they were.
    let hash =
        |tile: &Tile| tile.name.bytes().fold(0_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let runs = tiles.chunk_by(|_, next| (hash(next) >> 8) % USUAL_RUN != 0);
    let key = |index, run: &[Tile]| if index == 0 { String::new() } else { run[0].name.clone() };
    let runs = Vec::from_iter(runs.enumerate().map(|(index, run)| (key(index, run), run.len())));
    let mut tiles = tiles.into_iter();
    html! {
        <div class={classes!("tiles", (detail == Detail::Names).then_some("named"), (detail == Detail::Dots).then_some("dots"))}>
            for (key, length) in runs {
                <Run {key} tiles={Vec::from_iter(tiles.by_ref().take(length))} {detail} />
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct RunProps {
    tiles: Vec<Tile>,
    detail: Detail,
}

#[component]
fn Run(RunProps { tiles, detail }: &RunProps) -> Html {
    html! { for tile in tiles { {tile_view(tile, *detail)} } }
}

fn tile_view(tile: &Tile, detail: Detail) -> Html {
    let origin = match tile.inserts[..] {
        _ if tile.is_merged => Some("merged"),
        [insert] => Some(insert_class(insert)),
        _ => None,
    };
    let shape = (detail != Detail::Dots).then_some("tile");
    // `classes!` would allocate for each one that is absent too.
    let class: Classes = [shape, origin].into_iter().chain(tile.marks).flatten().collect();
    let comma = if tile.note.is_empty() { "" } else { ", " };
    let content = (detail == Detail::Names).then(|| {
        html! { <>{badges(&tile.inserts)}{&tile.name}<span class="part-size">{number(tile.rows)}</span></> }
    });
    let (moves, replaces) = tile.motion.clone().unzip();
    html! {
        <button
            key={tile.name.as_str()}
            {class}
            title={[&tile.name, ": ", &count(tile.rows, "row"), comma, &tile.note].concat()}
            aria-pressed={if tile.is_selected { "true" } else { "false" }}
            tabindex={if tile.is_tab_stop { "0" } else { "-1" }}
            data-rove=""
            data-part={tile.name.clone()}
            data-level={(detail == Detail::Tiles).then(|| tile.level.to_string())}
            data-moves={moves}
            data-origin={replaces.flatten()}
        >
            {content}
        </button>
    }
}
