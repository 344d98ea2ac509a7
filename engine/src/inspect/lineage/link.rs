//! Which rows became which, in one merge, mutation, insert or query.

use crate::storage::{Combined, Loss, Moves, Rule};
use crate::types::rows_where;

#[derive(Default)]
pub struct Link {
    /// Where each output row's inputs end in `sources`.
    ends: Vec<u32>,
    sources: Vec<u32>,
    /// The input rows that a rule dropped, ascending.
    losses: Vec<(u32, Loss)>,
}

impl Link {
    pub fn of_moves(moves: &Moves) -> Self {
        let moves = moves.destinations();
        let outputs = moves.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        let mut ends = vec![0; outputs];
        moves.iter().flatten().for_each(|&output| ends[output as usize] += 1);
        let mut total = 0;
        // Each count becomes its row's start, and grows into its end as the row is filled.
        ends.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        let (mut sources, mut losses) = (vec![0; total as usize], Vec::new());
        for (destination, input) in moves.iter().zip(0..) {
            match *destination {
                Ok(output) => {
                    sources[ends[output as usize] as usize] = input;
                    ends[output as usize] += 1;
                }
                Err(loss) => losses.push((input, loss)),
            }
        }
        Self { ends, sources, losses }
    }

    pub fn of_rule(rule: &Rule, combined: &Combined) -> Self {
        let mut moves = Moves::tracking(combined.runs.order.len());
        moves.combine(rule, combined);
        Self::of_moves(&moves)
    }

    /// Each output row is one input row.
    pub fn of_order(sources: Vec<u32>) -> Self {
        Self { ends: (1..=sources.len() as u32).collect(), sources, losses: Vec::new() }
    }

    /// Adds an output row.
    pub fn push(&mut self, sources: impl Iterator<Item = u32>) {
        self.sources.extend(sources);
        self.ends.push(self.sources.len() as u32);
    }

    pub fn outputs(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn sources_of(&self, output: u32) -> &[u32] {
        let Some(&end) = self.ends.get(output as usize) else { return &[] };
        let start = output.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.sources[start as usize..end as usize]
    }

    pub fn loss_of(&self, input: u32) -> Option<Loss> {
        self.losses.binary_search_by_key(&input, |&(row, _)| row).ok().map(|index| self.losses[index].1)
    }

    /// The input rows behind any of these, ascending.
    pub fn backward(&self, outputs: &[u32]) -> Vec<u32> {
        ascending(outputs.iter().flat_map(|&output| self.sources_of(output)).copied().collect())
    }

    /// The output rows that any of these went into, ascending.
    pub fn forward(&self, inputs: &[u32]) -> Vec<u32> {
        let wanted = flags(inputs);
        let is_wanted = |&input: &u32| wanted.get(input as usize) == Some(&1);
        (0..self.outputs()).filter(|&output| self.sources_of(output).iter().any(is_wanted)).collect()
    }

    /// The input rows that went into anything, ascending.
    pub fn used(&self) -> Vec<u32> {
        rows_where(&flags(&self.sources))
    }

    pub fn memory_bytes(&self) -> u64 {
        4 * (self.ends.len() + self.sources.len() + 2 * self.losses.len()) as u64
    }
}

/// Sorted, and each once.
pub fn ascending(mut rows: Vec<u32>) -> Vec<u32> {
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// Those of the ascending `rows` that lie among the `count` from `start`, counted from there.
pub fn within(rows: &[u32], start: u32, count: u32) -> Vec<u32> {
    let from = &rows[rows.partition_point(|&row| row < start)..];
    from.iter().map(|row| row - start).take_while(|&row| row < count).collect()
}

fn flags(rows: &[u32]) -> Vec<u8> {
    let mut flags = vec![0; rows.iter().max().map_or(0, |&last| last as usize + 1)];
    rows.iter().for_each(|&row| flags[row as usize] = 1);
    flags
}
