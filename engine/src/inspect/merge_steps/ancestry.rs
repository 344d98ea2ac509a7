//! Which input row of a merge is where.

use std::rc::Rc;

use crate::storage::{Combined, Part, Rule};
use crate::types::rows_where;

/// How the rows of some parts became those of their merge. Input rows are the parts' visible rows, end to end.
pub struct Ancestry {
    pub sources: Vec<Rc<Part>>,
    pub combined: Combined,
    /// The index of each input row's key.
    pub key_of_input: Vec<u32>,
    /// The first input row of each source, and then the count of all.
    pub starts: Vec<u32>,
    /// For a source with hidden rows, the positions of the visible ones.
    visible: Vec<Option<Vec<u32>>>,
}

impl Ancestry {
    pub fn new(sources: Vec<Rc<Part>>, combined: Combined) -> Self {
        let mut starts = vec![0];
        for source in &sources {
            starts.push(starts[starts.len() - 1] + source.visible_rows() as u32);
        }
        let visible = sources.iter().map(|source| source.visible.as_deref().map(rows_where)).collect();
        Self { key_of_input: combined.runs.run_of_each_row(), sources, combined, starts, visible }
    }

    /// The part that an input row is in, and its position there.
    pub fn locate(&self, input: u32) -> (&Rc<Part>, u32) {
        let source = self.starts.partition_point(|&start| start <= input) - 1;
        let row = input - self.starts[source];
        (&self.sources[source], self.visible[source].as_ref().map_or(row, |visible| visible[row as usize]))
    }

    /// The index of the key of a row of `combined`.
    pub fn key_of_output(&self, row: u32) -> u32 {
        self.key_of_input[self.combined.kept[row as usize] as usize]
    }

    /// The input rows that went into a row of `combined`.
    pub fn contributors(&self, row: u32) -> &[u32] {
        match self.sources[0].layout.rule {
            Rule::Summing(_) | Rule::Aggregating(_) | Rule::Coalescing(_) => {
                self.combined.runs.rows(self.key_of_output(row) as usize)
            }
            _ => std::slice::from_ref(&self.combined.kept[row as usize]),
        }
    }
}
