//! Marks the rows of other tables that some rows were made from.

use super::ascending;
use super::walk::Walk;
use crate::inspect::scene::CardId;
use crate::inspect::spotlight::{Light, PartLight, Spotlight};
use crate::inspect::workspace::Moment;
use crate::storage::PartId;

/// Nobody has asked for these marks, so they are left out where replaying the script would hold a click up.
const MOST_ROWS_REPLAYED: u64 = 5000;

/// Leaves alone the cards that `spotlight` already points at.
pub async fn light_sources(moment: &Moment, rows: Vec<(PartId, Vec<u32>)>, spotlight: &mut Spotlight) {
    let steps = moment.records.iter().take(moment.position + 1);
    if steps.map(|step| step.ledger.cost + step.ledger.rows_written).sum::<u64>() > MOST_ROWS_REPLAYED {
        return;
    }
    let Ok(walk) = Walk::behind(moment, rows).await else { return };
    for table in moment.database().tables() {
        let card = CardId::of(moment.database(), &table.id);
        let lights = Vec::from_iter(table.parts.active.iter().filter_map(|part| {
            let rows = ascending(walk.parts.get(&(part.origin.id(), false))?.clone());
            Some(PartLight::new(&part.name, Light::Rows, "").with_rows(rows))
        }));
        if !lights.is_empty() && spotlight.on(&card).is_none() {
            spotlight.add(card, "", lights);
        }
    }
}
