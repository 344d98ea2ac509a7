//! What the page shows of an aggregate state: plain data, bounded in size however large the state is.

use serde::{Deserialize, Serialize};

/// What fits in a cell, as in `sum 300` `n 2` → `150`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StateSummary {
    pub chips: Vec<Chip>,
    /// The final value.
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StateDescription {
    pub summary: StateSummary,
    /// One sentence on what this kind of state keeps.
    pub about: String,
    pub picture: Picture,
    /// The state's bytes, in order. A long state ends in one field that stands for all the rest.
    pub bytes: Vec<ByteField>,
    pub byte_count: u64,
    /// How this state can differ from the one that ClickHouse would hold, if it can.
    pub note: Option<String>,
}

/// One part of a state, shown as its label (which may be empty) and then its text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chip {
    pub label: String,
    pub text: String,
    pub combines: Combines,
}

/// What a merge does with a chip.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Combines {
    Sum,
    Union,
    Concatenation,
    Least,
    Greatest,
    First,
    Last,
    BitAnd,
    BitOr,
    BitXor,
    /// In a way that no one sign conveys.
    Otherwise,
}

/// How one chip of several states combined: `sum`, `300 + 900`, `=`, `1200`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MergeLine {
    pub label: String,
    pub inputs: String,
    /// `=` or `→`.
    pub sign: String,
    pub result: String,
}

/// Lists hold only the first entries of a large state; `total` counts them all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Picture {
    /// The state has seen no row.
    Empty,
    /// Named numbers, such as a sum and a count.
    Fields(Vec<(String, String)>),
    /// Distinct members, in ascending order. `hashed` says that the state keeps hashes in place of the values.
    Set { members: Vec<String>, total: u64, hashed: bool },
    /// The value of the row with the least or greatest key.
    Winner { value: String, key: String, greatest: bool },
    /// Values in the order in which they are kept.
    List { items: Vec<String>, total: u64 },
    /// `points` ascend, evenly spaced by rank among the `kept` values or clusters; `seen` counts the rows.
    Sample { points: Vec<f64>, lowest: String, highest: String, kept: u64, seen: u64, levels: Vec<LevelMark> },
    /// `used` of `capacity` places, each a `unit` ("hashes", "registers"). `cells` shows stretches of them, 0 to 255.
    Sketch { used: u64, capacity: u64, unit: String, cells: Vec<u8>, estimate: String },
    /// Keys and their values, under two headings.
    Entries { headings: (String, String), entries: Vec<(String, String)>, total: u64 },
}

/// A quantile's level, and its answer as a place among the points and as text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LevelMark {
    pub level: f64,
    pub position: f64,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ByteField {
    pub label: String,
    /// What the bytes stand for, as in `300`.
    pub meaning: String,
    /// The first bytes only, where `length` is larger.
    pub bytes: Vec<u8>,
    pub length: u64,
}

impl std::fmt::Display for MergeLine {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {} {}", self.inputs, self.sign, self.result)
    }
}
