//! What an explanation points at on the stage.

use super::scene::CardId;
use crate::storage::PartName;

/// A card shows only the first rows of a part.
const MOST_ROWS: usize = 100;

crate::plain_data! {
    #[derive(Default)]
    pub struct Spotlight {
        pub cards: Vec<CardLight>,
        /// The arrows to draw as carrying rows, in place of those of the whole step.
        pub arrows: Option<Vec<(CardId, CardId)>>,
    }

    pub struct CardLight {
        pub card: CardId,
        /// Such as `Sorting 3 rows`. A card that has one is where the action is.
        pub label: String,
        pub parts: Vec<PartLight>,
    }

    pub struct PartLight {
        pub part: String,
        pub light: Light,
        /// The light in a word or two.
        pub note: String,
        pub rows: Vec<u32>,
    }

    #[derive(Copy, Eq)]
    pub enum Light {
        Lit,
        /// Only some of its rows are lit.
        Rows,
        /// Skipped by a read.
        Dim,
        /// Not written yet, at this stage of the step.
        Pending,
    }
}

impl Spotlight {
    /// Adds to a card's light, if it has one.
    pub fn add(&mut self, card: CardId, label: &str, parts: Vec<PartLight>) {
        match self.cards.iter_mut().find(|light| light.card == card) {
            Some(light) => light.parts.extend(parts),
            None => self.cards.push(CardLight { card, label: label.to_owned(), parts }),
        }
    }

    pub fn on(&self, card: &CardId) -> Option<&CardLight> {
        self.cards.iter().find(|light| light.card.label() == card.label())
    }
}

impl PartLight {
    pub fn new(part: &PartName, light: Light, note: impl Into<String>) -> Self {
        Self { part: part.to_string(), light, note: note.into(), rows: Vec::new() }
    }

    pub fn with_rows(self, mut rows: Vec<u32>) -> Self {
        rows.truncate(MOST_ROWS);
        Self { rows, ..self }
    }
}
