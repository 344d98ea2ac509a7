//! The forms in which a workspace is kept: a record in the browser's store, a link and a file.
//!
//! Each carries [`FORMAT`], and must open in every later release.

mod file;
mod link;

pub use link::{MAX_LINK_LENGTH, MAX_UNPACKED_BYTES};
use serde::{Deserialize, Serialize};

use super::script::Document;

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
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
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
}

impl Saved {
    pub fn new(name: &str, document: &Document, frame: u32) -> Self {
        let (setup, script) = (document.setup.to_string(), document.script.text().to_owned());
        Self { name: name.to_owned(), setup, script, step: document.position() as u32, frame }
    }

    pub fn document(&self) -> Document {
        Document::new(&self.setup, &self.script).at(self.step as usize)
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

fn check_format(format: u32) -> Result<(), Unreadable> {
    if format > FORMAT { Err(Unreadable::Newer(format)) } else { Ok(()) }
}
