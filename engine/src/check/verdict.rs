//! What the checks say, as plain data.

use std::ops::Range;

use crate::error::Result;

crate::plain_data! {
    pub struct Verdict {
        pub check: Check,
        /// The target's name, or the text of the SELECT.
        pub subject: String,
        /// The view's CREATE, or the SELECT. `None` if it is not in the script.
        pub place: Option<Place>,
        pub status: Status,
        /// A few words that follow the subject, such as `Agrees with orders`.
        pub headline: String,
        /// Sentences on what was done, what was left out, or why there is no answer.
        pub notes: Vec<String>,
        pub differences: Option<Differences>,
        pub partings: Vec<Parting>,
        pub coverage: Option<Coverage>,
        /// None, or two that give different answers.
        pub example: Vec<Scenario>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum Check {
        Agreement,
        Merges,
        Batching,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "kebab-case")]
    pub enum Status {
        Passed,
        Unchecked,
        Found,
    }

    /// A stretch of the script.
    pub struct Place {
        /// From 1.
        pub line: usize,
        /// From 1, in characters.
        pub column: usize,
        /// In UTF-16 units, as JavaScript indexes strings.
        pub start: usize,
        pub end: usize,
        pub bytes: Range<usize>,
    }

    pub struct Differences {
        /// How many keys differ, of which only the first few are in `rows`.
        pub count: usize,
        /// How many keys either side has.
        pub total: usize,
        pub keys: Vec<String>,
        pub rows: Vec<Difference>,
    }

    pub struct Difference {
        pub key: Vec<String>,
        /// `None` where it is the number of rows that differs.
        pub column: Option<String>,
        /// What the view's SELECT gives over the whole source.
        pub expected: String,
        /// What the target holds.
        pub actual: String,
    }

    /// The statement since which a key has differed.
    pub struct Parting {
        pub place: Option<Place>,
        /// The start of its text.
        pub statement: String,
        pub cause: Cause,
        pub sentence: String,
    }

    #[derive(Copy)]
    pub struct Coverage {
        /// Arrangements of parts, or ways to split the rows.
        pub tried: usize,
        /// Otherwise they were a seeded sample.
        pub exhaustive: bool,
    }

    /// The script up to the position that was judged, with a few statements added, and then a query.
    pub struct Scenario {
        pub title: String,
        pub additions: Vec<Addition>,
        pub query: String,
        pub answer: Answer,
    }

    pub struct Addition {
        /// How many of the script's statements come before it.
        pub after: usize,
        /// The line on which the last of those ends.
        pub line: usize,
        /// Whole statements, with their semicolons.
        pub sql: String,
    }

    pub struct Answer {
        pub columns: Vec<String>,
        /// Of a long answer, only some of the rows that the other answer lacks.
        pub rows: Vec<Vec<String>>,
        pub count: usize,
    }

    pub struct Advice {
        pub cause: Cause,
        pub place: Place,
        pub sentence: String,
        pub fix: Option<Fix>,
    }

    pub struct Fix {
        pub title: String,
        /// In the order of the script. None overlap.
        pub edits: Vec<Replacement>,
    }

    pub struct Replacement {
        pub place: Place,
        pub text: String,
    }
}

macro_rules! causes {
    ($($variant:ident = $name:literal,)+) => {
        crate::plain_data! {
            #[derive(Copy, Eq)]
            pub enum Cause {
                $(#[serde(rename = $name)] $variant,)+
            }
        }

        impl Cause {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

causes! {
    NoBackfill = "no-backfill",
    DoubleBackfill = "double-backfill",
    WrongBackfill = "wrong-backfill",
    LateRow = "late-row",
    Redelivery = "redelivery",
    Mutation = "mutation",
    TargetEdited = "target-edited",
    FailedInsert = "failed-insert",
    Redefined = "redefined",
    NotTriggered = "not-triggered",
    LateJoinPartner = "late-join-partner",
    UnionBranch = "union-branch",
    ViewOnView = "view-on-view",
    OneBlock = "one-block",
    PartialTotals = "partial-totals",
    FinishedValues = "finished-values",
    MissingKey = "missing-key",
    NarrowType = "narrow-type",
    UnfilledColumn = "unfilled-column",
    SkippedNull = "skipped-null",
    MultipliedRows = "multiplied-rows",
    BrokenJson = "broken-json",
    SplitVersions = "split-versions",
    QuantileLevel = "quantile-level",
    Unknown = "unknown",
}

impl Check {
    pub fn name(self) -> &'static str {
        match self {
            Self::Agreement => "agreement",
            Self::Merges => "merges",
            Self::Batching => "batching",
        }
    }
}

impl Verdict {
    /// A verdict that no check has yet reached.
    pub(super) fn new(check: Check, subject: String, place: Option<Place>) -> Self {
        Self {
            check,
            subject,
            place,
            status: Status::Unchecked,
            headline: "Could not check".to_owned(),
            notes: Vec::new(),
            differences: None,
            partings: Vec::new(),
            coverage: None,
            example: Vec::new(),
        }
    }

    pub(super) fn conclude(&mut self, status: Status, headline: impl Into<String>) {
        (self.status, self.headline) = (status, headline.into());
    }

    /// A check that stops early says why, and keeps any finding that it had made.
    pub(super) fn ended(mut self, result: Result<()>) -> Self {
        if let Err(error) = result {
            self.notes.insert(0, format!("{}.", error.message().trim_end_matches('.')));
        }
        self
    }
}

impl Fix {
    pub fn apply(&self, script: &str) -> String {
        let mut script = script.to_owned();
        self.edits.iter().rev().for_each(|edit| script.replace_range(edit.place.bytes.clone(), &edit.text));
        script
    }
}
