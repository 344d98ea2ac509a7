//! Which rows of a column hold valid JSON.

use std::cell::RefCell;
use std::rc::Rc;

use crate::functions::cast::trim_zeros;
use crate::types::text::Json;
use crate::types::{StringColumn, Witness};

pub(super) struct Documents {
    strings: StringColumn,
    is_valid: Rc<[bool]>,
}

/// A column, and which of its documents are valid.
type Checked = (Witness<u32>, Rc<[bool]>);

thread_local! {
    /// A query mostly takes many fields from one column, and checking a document costs more than finding a field.
    static LATEST: RefCell<Option<Checked>> = const { RefCell::new(None) };
}

impl Documents {
    pub fn of(strings: StringColumn) -> Self {
        let (witness, latest) = (strings.witness(), LATEST.take());
        let is_valid = match latest {
            Some((checked, is_valid)) if checked == witness => is_valid,
            _ => strings.iter().map(|bytes| text(bytes).and_then(Json::checked).is_some()).collect(),
        };
        LATEST.set(Some((witness, is_valid.clone())));
        Self { strings, is_valid }
    }

    pub fn get(&self, row: usize) -> Option<&str> {
        self.is_valid[row].then(|| text(self.strings.get(row))).flatten()
    }
}

fn text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(trim_zeros(bytes).trim_ascii()).ok()
}
