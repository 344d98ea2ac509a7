//! How much of a database the page draws. Drawing cannot be cancelled, so it must have a bound.

use super::Card;
use crate::inspect::rows::MOST_COLUMNS_DRAWN;

/// About as many elements as the page can draw in a second or two.
const ROOM: usize = 40_000;
const ELEMENTS_OF_AN_EMPTY_CARD: usize = 40;
const BYTES_WORTH_AN_ELEMENT: usize = 40;

/// The first cards, as many as there is room for.
pub fn fit(cards: impl Iterator<Item = Card>) -> impl Iterator<Item = Card> {
    cards.scan(ROOM, |room, card| {
        *room = room.checked_sub(elements(&card))?;
        Some(card)
    })
}

fn elements(card: &Card) -> usize {
    let (mut elements, mut bytes) = (ELEMENTS_OF_AN_EMPTY_CARD, card.id.sql.len());
    elements += card.view.as_ref().map_or(0, |view| view.outline.len());
    if let Some(table) = &card.table {
        let columns = &table.columns[..table.columns.len().min(MOST_COLUMNS_DRAWN)];
        let rows = table.loose_rows.len() + table.parts().map(|part| part.first_rows.len()).sum::<usize>();
        // Columns that are not drawn still have to be sent.
        elements += (1 + rows) * (columns.len() + table.columns.len() / 50);
        elements += table.partitions.len() + table.parts().count();
        bytes += table.columns.iter().map(|column| column.name.len() + column.data_type.len()).sum::<usize>();
        bytes += table.clauses.iter().map(String::len).sum::<usize>();
    }
    elements + bytes / BYTES_WORTH_AN_ELEMENT
}
