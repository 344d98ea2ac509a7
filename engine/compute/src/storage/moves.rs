//! Where rows go as a part is written. Only a traced statement keeps track: for any other, this does nothing.

use super::{Combined, Rule};

/// For each row that went in, the row that it is now, alone or with others, or why there is none.
#[derive(Debug, Clone, Default)]
pub struct Moves(Option<Vec<Result<u32, Loss>>>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    Replaced,
    /// The row that won for its key is marked as deleted.
    Tombstone,
    Cancelled,
    AllZero,
    Expired,
    Duplicate,
    Deleted,
}

impl Moves {
    pub fn tracking(rows: usize) -> Self {
        Self(Some((0..rows as u32).map(Ok).collect()))
    }

    pub fn destinations(&self) -> &[Result<u32, Loss>] {
        self.0.as_deref().unwrap_or_default()
    }

    /// Only the rows whose flag is not 0 stay.
    pub fn keep_flagged(&mut self, flags: impl Iterator<Item = u8>, loss: Loss) {
        self.follow(|| {
            let mut places = 0..;
            flags.map(|flag| if flag == 0 { Err(loss) } else { places.next().ok_or(loss) }).collect()
        });
    }

    /// Of so many `rows`, only those that are `kept` stay, in that order.
    pub fn keep(&mut self, rows: usize, kept: &[u32], loss: Loss) {
        self.follow(|| {
            let mut places = vec![Err(loss); rows];
            kept.iter().zip(0..).for_each(|(&row, place)| places[row as usize] = Ok(place));
            places
        });
    }

    /// Each of so many `rows` joins the last of `firsts` that is not after it.
    pub fn fold(&mut self, rows: usize, firsts: &[u32]) {
        self.follow(|| {
            (0..rows as u32).map(|row| Ok(firsts.partition_point(|&first| first <= row) as u32 - 1)).collect()
        });
    }

    /// The rows were sorted, and `rule` was applied to them.
    pub fn combine(&mut self, rule: &Rule, combined: &Combined) {
        self.follow(|| {
            let mut places = vec![Err(Loss::Replaced); combined.runs.order.len()];
            combined.kept.iter().zip(0..).for_each(|(&row, place)| places[row as usize] = Ok(place));
            for run in combined.runs.iter() {
                let others = match (rule, run.iter().find_map(|&row| places[row as usize].ok())) {
                    (Rule::Collapsing { .. } | Rule::VersionedCollapsing { .. }, _) => Err(Loss::Cancelled),
                    (Rule::Replacing { .. }, kept) => Err(kept.map_or(Loss::Tombstone, |_| Loss::Replaced)),
                    (_, kept) => kept.ok_or(Loss::AllZero),
                };
                run.iter().for_each(|&row| places[row as usize] = places[row as usize].or(others));
            }
            places
        });
    }

    fn follow(&mut self, places: impl FnOnce() -> Vec<Result<u32, Loss>>) {
        let Some(rows) = &mut self.0 else { return };
        let places = places();
        rows.iter_mut().for_each(|row| *row = row.and_then(|row| places[row as usize]));
    }
}
