//! `UNION ALL`, `INTERSECT` and `EXCEPT`.

use super::{Operator, Pull, Stream};
use crate::error::Result;
use crate::sql::ast::SetOperator;
use crate::types::{Block, GroupIndex};

/// The operands, one after another.
pub fn union(operands: Vec<Stream>) -> Stream {
    Box::new(Union { operands, current: 0 })
}

/// Pairs each row on the right with at most one equal row on the left. `INTERSECT` gives the paired rows of the left,
/// and `EXCEPT` the others.
pub fn subtract(left: Stream, right: Stream, operator: SetOperator) -> Stream {
    let gives_paired = operator == SetOperator::Intersect;
    Box::new(Subtract { left, right, gives_paired, index: GroupIndex::default(), unpaired: Vec::new() })
}

struct Union {
    operands: Vec<Stream>,
    current: usize,
}

impl Operator for Union {
    fn pull(&mut self) -> Result<Pull> {
        let Some(operand) = self.operands.get_mut(self.current) else { return Ok(Pull::Done) };
        let block = next_block!(operand);
        self.current += usize::from(block.is_none());
        Ok(block.map_or(Pull::Busy, Pull::Block))
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        self.operands.iter_mut().find_map(|operand| operand.totals().transpose()).transpose()
    }
}

struct Subtract {
    left: Stream,
    right: Stream,
    gives_paired: bool,
    index: GroupIndex,
    unpaired: Vec<u64>,
}

impl Operator for Subtract {
    fn pull(&mut self) -> Result<Pull> {
        if let Some(block) = next_block!(self.right) {
            let groups = self.index.insert(&block.columns, block.rows);
            self.unpaired.resize(self.index.len(), 0);
            groups.ids.iter().for_each(|&group| self.unpaired[group as usize] += 1);
            return Ok(Pull::Busy);
        }
        let Some(block) = next_block!(self.left) else { return Ok(Pull::Done) };
        let groups = self.index.find(&block.columns, block.rows);
        let is_given = |&row: &u32| {
            let partner = self.unpaired.get_mut(groups[row as usize] as usize).filter(|count| **count > 0);
            partner.map(|count| *count -= 1).is_some() == self.gives_paired
        };
        Ok(block.keep(&Vec::from_iter((0..block.rows as u32).filter(is_given))).into())
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        Ok(None)
    }
}
