//! The forms in which a workspace is kept: a record in the browser's store, a link and a file.
//!
//! Each carries [`FORMAT`], and must open in every later release.

mod file;
mod link;

pub use link::{MAX_LINK_LENGTH, MAX_UNPACKED_BYTES};
use serde::{Deserialize, Serialize};

use super::script::Document;
use crate::sql::split_script;

pub const FORMAT: u32 = 1;

/// A workspace, without its imported files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub name: String,
    pub setup: String,
    pub script: String,
    /// How many steps have run.
    pub step: u32,
    /// The place within the last of them, such as a merge's key.
    pub frame: u32,
}

/// Why something cannot be opened, in words for whoever tried.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("It is incomplete or has been altered, as happens when a mail or chat program cuts a long link short.")]
    DamagedLink,
    #[error("It unpacks to more than the limit of {} MiB. Send such a script as a file.", MAX_UNPACKED_BYTES >> 20)]
    TooLarge,
    #[error("It is in format {0}, from a newer Mergescope. This one reads formats up to {FORMAT}.")]
    Newer(u32),
    #[error("Its record in the browser's storage is damaged.")]
    DamagedRecord,
    #[error("It is not UTF-8 text, from line {0} on. Save it as UTF-8 and try again.")]
    NotUtf8(usize),
    #[error("{0}.")]
    Lesson(String),
}

impl Saved {
    pub fn new(name: &str, document: &Document, frame: u32) -> Self {
        let (setup, script) = (document.setup.to_string(), document.script.text().to_owned());
        Self { name: name.to_owned(), setup, script, step: document.position() as u32, frame }
    }

    pub fn document(&self) -> Document {
        Document::new(&self.setup, &self.script).at(self.step as usize)
    }

    /// The same state, with all of the set-up in the script but for a first line that starts the clock.
    pub fn with_setup_shown(self) -> Self {
        let (clock, rest) = self.setup.split_once('\n').unwrap_or((&self.setup, ""));
        let is_clock =
            clock.starts_with("SET mergescope_clock") && split_script(clock).len() == 1 && clock.ends_with(';');
        let (setup, shown) = if is_clock { (clock, rest) } else { ("", &*self.setup) };
        let steps = Document::new("", shown).position() as u32;
        if steps == 0 {
            return self;
        }
        let script = format!("{}\n\n{}", with_last_semicolon(shown), self.script);
        Self { setup: setup.to_owned(), script, step: self.step.saturating_add(steps), ..self }
    }

    /// JSON, to be stored together with [`FORMAT`].
    pub fn to_record(&self) -> String {
        serde_json::to_string(self).expect("strings and numbers can always be written")
    }

    pub fn from_record(format: u32, json: &[u8]) -> Result<Self, Unreadable> {
        check_format(format)?;
        serde_json::from_slice(json).map_err(|_| Unreadable::DamagedRecord)
    }
}

/// Statements after which more can be written, also if they end in a comment.
pub fn with_last_semicolon(sql: &str) -> String {
    let sql = sql.trim();
    match split_script(sql).last().map(|span| sql.split_at(span.range().end)) {
        Some((statements, rest)) if !rest.trim_start().starts_with(';') => format!("{statements};{rest}"),
        _ => sql.to_owned(),
    }
}

fn check_format(format: u32) -> Result<(), Unreadable> {
    if format > FORMAT { Err(Unreadable::Newer(format)) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn showing_the_set_up_keeps_the_step_and_hides_only_the_clock() {
        let clock = "SET mergescope_clock = '2027-01-01 00:00:00';";
        let setup = format!("{clock}\nSELECT 1; SELECT 2 -- two");
        let shown =
            Saved { setup, script: "SELECT 3; SELECT 4".into(), step: 1, ..Saved::default() }.with_setup_shown();
        assert_eq!((&*shown.setup, shown.document().text_to_run()), (clock, "SELECT 1; SELECT 2; -- two\n\nSELECT 3;"));
        assert_eq!(shown.clone().with_setup_shown(), shown);
    }
}
