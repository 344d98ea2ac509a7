//! What an export cannot promise.

use crate::sql::scan::{PieceKind, Scanner};

/// Each once, in the order in which they came up.
#[derive(Default)]
pub struct Caveats(pub Vec<Caveat>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caveat {
    Clock,
    Ttl,
    Random,
    Refresh,
    PartNumbers,
    FirstValues,
    Deduplicate,
    WaitingMutation,
    SingleNode,
    Files,
    LeftOut,
    Unchecked,
}

impl Caveats {
    pub fn insert(&mut self, caveat: Caveat) {
        if !self.0.contains(&caveat) {
            self.0.push(caveat);
        }
    }

    pub fn extend(&mut self, caveats: impl IntoIterator<Item = Caveat>) {
        caveats.into_iter().for_each(|caveat| self.insert(caveat));
    }
}

impl Caveat {
    /// Those that the words of a statement give away.
    pub fn in_text(sql: &str) -> Vec<Self> {
        let mut found = Vec::new();
        let mut previous = String::new();
        for (piece, text) in Scanner::new(sql, 0).significant() {
            let word = if piece.kind == PieceKind::Word { text.to_ascii_lowercase() } else { String::new() };
            found.extend(match (previous.as_str(), text) {
                ("ttl", _) => Some(Self::Ttl),
                ("infile", _) | ("file", "(") => Some(Self::Files),
                ("now" | "now64" | "nowinblock" | "today" | "yesterday" | "utctimestamp", "(") => Some(Self::Clock),
                (name, "(") if name.starts_with("rand") || name.starts_with("generateuuid") => Some(Self::Random),
                ("generaterandom" | "arrayshuffle", "(") => Some(Self::Random),
                _ => matches!(word.as_str(), "current_timestamp" | "current_date").then_some(Self::Clock),
            });
            previous = word;
        }
        found
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Clock => "now() and today() read the server's clock, not the workspace's.",
            Self::Ttl => "TTL goes by the server's clock, so a merge can drop other rows.",
            Self::Random => "Random functions draw other values.",
            Self::Refresh => "Refreshable views also refresh on the server's own schedule.",
            Self::PartNumbers => {
                "A GROUP BY wrote to several partitions at once. The server orders groups in its own way, so it can \
                 number those parts differently. A merge of parts that it lacks gives up after a minute."
            }
            Self::FirstValues => {
                "Where rows from a GROUP BY meet in a merge and only one value is kept, the server's order of groups \
                 decides which."
            }
            Self::Deduplicate => {
                "An OPTIMIZE … DEDUPLICATE took only some parts of a partition here. It takes them all on the server."
            }
            Self::WaitingMutation => {
                "A mutation waits for SYSTEM START MERGES. The server then runs it in the background, so the next \
                 statement may not see it."
            }
            Self::SingleNode => "Replicated and Shared engines and ON CLUSTER are written for a single node.",
            Self::Files => {
                "Imported files are not included: put them in the server's user_files folder. The server reads only \
                 clean ones as they are read here: no title or totals, decimal points, and dates as 2024-01-31."
            }
            Self::LeftOut => "Statements that fail and change nothing are commented out.",
            Self::Unchecked => {
                "Some statements have not run in Mergescope, so their results are unchecked. Among them, an OPTIMIZE \
                 without FINAL merges nothing."
            }
        }
    }
}
