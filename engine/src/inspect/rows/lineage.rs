//! Which inserts a row of a merged part came from. Parts keep no record of that, so small merges are done again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::runtime::Environment;
use crate::storage::{Combined, Part, Purpose, Rule, combine};
use crate::types::{Block, rows_where};

/// The rows that one moment may spend on this. Past that, rows of merged parts simply go unmarked.
const ROW_BUDGET: usize = 30_000;
const MAX_DEPTH: usize = 24;
/// The inserts worth naming for one row, and the rows worth following to find them.
pub const MOST_INSERTS: usize = 4;
const MOST_CONTRIBUTORS: usize = 64;

#[derive(Default)]
pub struct Lineage {
    merges: RefCell<Vec<(Rc<Part>, Option<Rc<Ancestry>>)>>,
    spent: Cell<usize>,
}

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

impl Lineage {
    /// The first few inserts behind a row. None if that is not known.
    pub fn inserts(&self, part: &Rc<Part>, row: u32) -> Vec<u32> {
        self.trace(part, row, 0).unwrap_or_default()
    }

    /// Like [`Lineage::inserts`], for a row of [`Ancestry::combined`].
    pub fn inserts_after(&self, ancestry: &Ancestry, row: u32) -> Vec<u32> {
        self.trace_through(ancestry, row, 0).unwrap_or_default()
    }

    /// The part and row that a row was, or the first of those that it was folded from.
    pub fn predecessor(&self, part: &Rc<Part>, row: u32) -> Option<(String, u64)> {
        let ancestry = self.ancestry(part)?;
        let (source, row) = ancestry.locate(*ancestry.combined.kept.get(row as usize)?);
        Some((source.name.to_string(), row.into()))
    }

    fn trace(&self, part: &Rc<Part>, row: u32, depth: usize) -> Option<Vec<u32>> {
        match &part.origin.parents[..] {
            _ if part.origin.inserts.len() <= 1 => Some(part.origin.inserts.to_vec()),
            _ if depth > MAX_DEPTH => None,
            [(_, only)] if only.upgrade()?.rows == part.rows => self.trace(&only.upgrade()?, row, depth + 1),
            _ => self.trace_through(&*self.ancestry(part)?, row, depth),
        }
    }

    fn trace_through(&self, ancestry: &Ancestry, row: u32, depth: usize) -> Option<Vec<u32>> {
        let mut inserts = Vec::new();
        for &input in ancestry.contributors(row).iter().take(MOST_CONTRIBUTORS) {
            let (source, row) = ancestry.locate(input);
            inserts.extend(self.trace(source, row, depth + 1)?);
        }
        inserts.sort_unstable();
        inserts.dedup();
        inserts.truncate(MOST_INSERTS);
        Some(inserts)
    }

    fn ancestry(&self, part: &Rc<Part>) -> Option<Rc<Ancestry>> {
        if let Some((_, known)) = self.merges.borrow().iter().find(|(other, _)| Rc::ptr_eq(other, part)) {
            return known.clone();
        }
        let ancestry = self.merge_again(part).map(Rc::new);
        self.merges.borrow_mut().push((part.clone(), ancestry.clone()));
        ancestry
    }

    fn merge_again(&self, part: &Part) -> Option<Ancestry> {
        let sources: Vec<Rc<Part>> =
            part.origin.parents.iter().map(|(_, parent)| parent.upgrade()).collect::<Option<_>>()?;
        let is_merge = sources
            .iter()
            .all(|source| Rc::ptr_eq(&source.layout, &part.layout) && source.name.level < part.name.level);
        let spent = self.spent.get() + sources.iter().map(|source| source.rows + 20).sum::<usize>();
        if sources.is_empty() || !is_merge || spent > ROW_BUDGET {
            return None;
        }
        self.spent.set(spent);
        let blocks: Vec<Block> =
            sources.iter().map(|source| source.visible_block(&Environment::default()).ok()).collect::<Option<_>>()?;
        let combined = combine(&part.layout, &Block::concat(&blocks), None, Purpose::Merge).ok()?;
        // TTL, CLEANUP and DEDUPLICATE drop further rows, and then the two no longer line up.
        (combined.block.rows == part.rows).then(|| Ancestry::new(sources, combined))
    }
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
