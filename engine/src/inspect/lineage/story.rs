//! Sorts what a walk saw into a lane per table, and says where the rows are now.

use std::collections::HashMap;
use std::rc::Rc;

use super::sighting::{Happening, Sighting};
use super::walk::Walk;
use super::{Home, Hop, Lane, Trace, ascending};
use crate::database::Table;
use crate::error::Result;
use crate::inspect::scene::CardId;
use crate::inspect::sorted_by;
use crate::inspect::spotlight::{Light, PartLight, Spotlight};
use crate::inspect::words::{count, list, number};
use crate::storage::PartId;

/// A lane shows this many of its first hops, of its last, and of its losses.
const HOPS_SHOWN: usize = 3;

pub async fn tell(mut walk: Walk<'_>) -> Result<Trace> {
    let (moment, database) = (walk.moment, walk.moment.database());
    walk.sightings.retain(|sighting| sighting.position <= moment.position || sighting.home.is_none());
    let by_station = sorted_by(std::mem::take(&mut walk.sightings), station_of);
    walk.sightings = sorted_by(by_station, |sighting| sighting.position as u64);
    let mut present = HashMap::<PartId, Vec<u32>>::new();
    std::mem::take(&mut walk.parts)
        .into_iter()
        .for_each(|((part, _), rows)| present.entry(part).or_default().extend(rows));

    let mut homes: Vec<Option<&Home>> = Vec::new();
    for (index, sighting) in walk.sightings.iter().enumerate() {
        let place = |of: &Sighting| homes.iter().position(|home| is_same(*home, of.home.as_ref()));
        if place(sighting).is_none() {
            // A view goes before its target, even if a backfill got there first.
            let target = walk.sightings.get(index + 1).filter(|next| {
                matches!((&sighting.happening, &next.happening), (Happening::Queried { .. }, Happening::Arrived { .. }))
                    && next.position == sighting.position
            });
            let place = target.and_then(place).unwrap_or(homes.len());
            homes.insert(place, sighting.home.as_ref());
        }
    }
    let (mut lanes, mut spotlight) = (Vec::new(), Spotlight::default());
    for home in homes {
        let sightings: Vec<&Sighting> =
            walk.sightings.iter().filter(|sighting| is_same(sighting.home.as_ref(), home)).collect();
        let tables = database.tables().filter(|table| home.is_some_and(|home| home.created_by == table.created_by));
        let table = tables.min_by_key(|table| table.is_view());
        let card = table.map(|table| CardId::of(database, &table.id));
        let lit = table.map_or(Vec::new(), |table| lights(table, &present));
        let has_parts = sightings.iter().any(|sighting| match &sighting.happening {
            Happening::Arrived { parts, .. } => !parts.is_empty() || sighting.is_loss(),
            other => matches!(other, Happening::Rewritten { .. }),
        });
        let names: Vec<&str> = lit.iter().map(|(light, _)| light.part.as_str()).collect();
        let now = match lit.iter().map(|(_, rows)| rows).sum::<usize>() {
            _ if !has_parts => String::new(),
            _ if table.is_none() => "The table has since been dropped.".to_owned(),
            0 => "Nothing of it is left here.".to_owned(),
            rows => format!("Now {} of {}.", count(rows, "row"), list(&names)),
        };
        let mut lane = Lane {
            name: card.as_ref().or(home.map(|home| &home.card)).map_or("The result".to_owned(), CardId::label),
            is_view: !has_parts && table.is_none_or(|table| table.is_view()),
            hops: Vec::new(),
            is_gone: has_parts && lit.is_empty(),
            now,
        };
        for (skipped, sighting) in worth_showing(&sightings, walk.selected) {
            let mut hop = Hop { skipped, ..sighting.hop(moment, walk.selected).await? };
            // In a table's lane the same rows follow, as they arrive.
            if has_parts && matches!(sighting.happening, Happening::Queried { .. }) {
                hop.rows.clear();
            }
            lane.hops.push(hop);
        }
        lanes.push(lane);
        if let Some(card) = card {
            spotlight.add(card, "", lit.into_iter().map(|(light, _)| light).collect());
        }
    }
    Ok(Trace { summary: summary(&walk, &lanes), lanes, spotlight: Rc::new(spotlight) })
}

fn summary(walk: &Walk, lanes: &[Lane]) -> String {
    let names = |is_gone: bool| {
        let tables = lanes.iter().filter(|lane| !lane.now.is_empty() && lane.is_gone == is_gone);
        list(&Vec::from_iter(tables.map(|lane| &lane.name)))
    };
    match (names(false), names(true)) {
        _ if lanes.is_empty() => "At this step, nothing of this row has been inserted yet.".to_owned(),
        (kept, gone) if kept.is_empty() && gone.is_empty() => "No row of a part is known to be behind it.".to_owned(),
        (kept, gone) if gone.is_empty() && walk.selected.is_none() => format!("It was made from rows of {kept}."),
        (kept, gone) if gone.is_empty() => format!("Its data is now in {kept}, where the rows are marked."),
        (kept, gone) => {
            let mut after_the_loss = lanes.iter().skip_while(|lane| !lane.is_gone);
            let last = after_the_loss.next().and_then(|lane| lane.hops.iter().rfind(|hop| hop.is_loss));
            let stays = if kept.is_empty() { String::new() } else { format!(", but stays in {kept}") };
            let is_upstream = after_the_loss.any(|lane| !lane.is_gone && !lane.now.is_empty());
            let why = if is_upstream { ": only inserts pass from one table to another" } else { "" };
            let how = last.map_or(String::new(), |hop| format!(" At step {}: {}", hop.position, hop.sentence));
            format!("It has vanished from {gone}{stays}{why}.{how}")
        }
    }
}

/// The traced rows in each active part of a table, and how many there are.
fn lights(table: &Table, present: &HashMap<PartId, Vec<u32>>) -> Vec<(PartLight, usize)> {
    let lit = table.parts.active.iter().filter_map(|part| {
        let rows = ascending(present.get(&part.origin.id())?.clone());
        let (total, note) = (rows.len(), format!("{} traced", number(rows.len() as u64)));
        Some((PartLight::new(&part.name, Light::Lit, note).with_rows(rows), total))
    });
    lit.collect()
}

/// Each with how many are left out before it.
fn worth_showing<'a, 'b>(
    sightings: &[&'a Sighting<'b>],
    selected: Option<(PartId, u32)>,
) -> Vec<(usize, &'a Sighting<'b>)> {
    let (mut shown, mut skipped, mut losses) = (Vec::new(), 0, 0);
    for (index, &sighting) in sightings.iter().enumerate() {
        losses += usize::from(sighting.is_loss());
        let made = if let Happening::Rewritten { entry, .. } = sighting.happening { entry.made.as_ref() } else { None };
        let is_selected = made.zip(selected).is_some_and(|(made, (part, _))| made.id == part);
        let is_at_an_end =
            index < HOPS_SHOWN || index + HOPS_SHOWN >= sightings.len() || sightings.len() <= 3 * HOPS_SHOWN;
        if is_at_an_end || is_selected || (sighting.is_loss() && losses <= HOPS_SHOWN) {
            shown.push((std::mem::take(&mut skipped), sighting));
        } else {
            skipped += 1;
        }
    }
    shown
}

/// Orders the sightings of one step.
fn station_of(sighting: &Sighting) -> u64 {
    match sighting.happening {
        Happening::Arrived { at, .. } | Happening::Queried { at, .. } => u64::from(at.0) << 32 | at.1 as u64,
        _ => u64::MAX,
    }
}

fn is_same(left: Option<&Home>, right: Option<&Home>) -> bool {
    left.map(|home| home.created_by) == right.map(|home| home.created_by)
}
