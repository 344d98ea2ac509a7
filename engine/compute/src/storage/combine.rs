//! What inserts, merges and FINAL have in common: sort rows by key, then apply the engine's rule to each run of equal
//! keys.

use super::{Layout, Rule};
use crate::error::Result;
use crate::types::{
    Block, Buffer, Column, DataType, GroupIndex, Runs, SortKey, rows_where, rows_where_not, sort_into_runs,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only sorts, as an insert does when `optimize_on_insert` is off.
    Sort,
    /// A merge, or the collapsing of a block on insert.
    Merge,
    /// A merge that also drops the rows marked as deleted.
    Cleanup,
    /// A read with FINAL.
    Final,
}

#[derive(Debug, Clone)]
pub struct Combined {
    /// The rows of the input, by key.
    pub runs: Runs,
    /// For each row of `block`, the input row that it is, or the first of those folded into it.
    pub kept: Vec<u32>,
    pub block: Block,
}

impl Combined {
    /// The rows of `compared` that equal no earlier one of their key. Its rows stand for those at `sources` in `block`.
    pub fn first_of_equals(&self, compared: &Block, sources: &[u32]) -> Vec<u32> {
        let keys = Buffer::from(self.runs.run_of_each_row()).take(&self.kept).take(sources);
        let mut is_first = vec![1_u8; keys.len()];
        for row in (1..keys.len()).filter(|&row| keys[row - 1] == keys[row]) {
            is_first[row - 1..=row].fill(0);
        }
        let rivals = rows_where_not(&is_first);
        let firsts = GroupIndex::default().insert(&compared.keep(&rivals).columns, rivals.len()).first_rows;
        firsts.iter().for_each(|&first| is_first[rivals[first as usize] as usize] = 1);
        rows_where(&is_first)
    }
}

/// `input` holds the stored columns, oldest rows first; any further columns are carried along. If `sections` is given,
/// rows only meet within the same section, and the sections come out in ascending order.
pub fn combine(layout: &Layout, input: &Block, sections: Option<Column>, purpose: Purpose) -> Result<Combined> {
    combine_parts(layout, input, &[], sections, purpose)
}

/// Like [`combine`], for rows that were read from parts. `sources` holds each one's level and number of rows.
pub fn combine_parts(
    layout: &Layout,
    input: &Block,
    sources: &[(u32, usize)],
    sections: Option<Column>,
    purpose: Purpose,
) -> Result<Combined> {
    let directed = |(column, &descending)| SortKey { column, descending, nulls_first: descending };
    let elements = layout.sorting_key.evaluate(input)?.into_iter().zip(&layout.sorting_key.descending).map(directed);
    let keys = sections.into_iter().map(SortKey::ascending).chain(elements);
    let mut runs = sort_into_runs(&Vec::from_iter(keys), input.rows);
    if let Rule::Collapsing { sign } = layout.rule {
        split_merged_pairs(&mut runs, sources, &input.columns[sign].numbers());
    }
    let (kept, block) = layout.rule.apply(layout.columns.stored(), input, &runs, purpose)?;
    Ok(Combined { runs, kept, block })
}

/// ClickHouse assumes that a part above level 0 holds no key twice. When a key starts with several rows from such a
/// part, it so takes each but the last for a key of its own. A lone cancellation and state come out the same either way.
fn split_merged_pairs(runs: &mut Runs, sources: &[(u32, usize)], signs: &[i8]) {
    let mut follows_in_merged_part = Vec::new();
    for &(level, rows) in sources {
        follows_in_merged_part.extend((0..rows).map(|row| level > 0 && row > 0));
    }
    let mut bounds = vec![0];
    for (rows, ends) in runs.iter().zip(runs.bounds.windows(2)) {
        if !matches!(*rows, [first, second] if signs[first as usize] < signs[second as usize]) {
            let is_in_same_part =
                |pair: &&[u32]| pair[1] == pair[0] + 1 && follows_in_merged_part.get(pair[1] as usize) == Some(&true);
            bounds.extend((ends[0] + 1..).take(rows.windows(2).take_while(is_in_same_part).count()));
        }
        bounds.push(ends[1]);
    }
    runs.bounds = bounds;
}

/// Joins blocks that hold only the columns at `positions` into one that is `width` columns wide. The other columns
/// hold nothing, and cost nothing to sort or fold.
pub fn concat_needed(blocks: &[Block], positions: &[usize], width: usize) -> Block {
    let joined = Block::concat(blocks);
    let mut columns = vec![Column::defaults(&DataType::null(), joined.rows); width];
    positions.iter().zip(joined.columns).for_each(|(&position, column)| columns[position] = column);
    Block::new(columns, joined.rows)
}
