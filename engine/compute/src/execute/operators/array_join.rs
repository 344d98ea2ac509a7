//! `ARRAY JOIN` and `arrayJoin`: one row per element.

use std::rc::Rc;

use super::{Operator, Pull, Runtime, Stream, split_own};
use crate::bail;
use crate::error::Result;
use crate::expr::gather_block;
use crate::types::{ArrayColumn, Block, Column, DataType, NO_GROUP};

/// The last columns of the input are arrays of `element_types`, and become their elements.
pub fn array_join(input: Stream, element_types: Vec<DataType>, keeps_empty: bool, runtime: Runtime) -> Stream {
    let (others, arrays) = Default::default();
    Box::new(ArrayJoin { input, element_types, keeps_empty, runtime, others, arrays, row: 0 })
}

struct ArrayJoin {
    input: Stream,
    element_types: Vec<DataType>,
    keeps_empty: bool,
    runtime: Runtime,
    others: Block,
    arrays: Vec<Column>,
    row: usize,
}

impl Operator for ArrayJoin {
    fn pull(&mut self) -> Result<Pull> {
        if self.row == self.others.rows {
            let Some(block) = next_block!(self.input) else { return Ok(Pull::Done) };
            self.start(block);
        }
        self.expand().map(Pull::from)
    }

    fn totals(&mut self) -> Result<Option<Block>> {
        let Some(totals) = self.input.totals()? else { return Ok(None) };
        self.start(totals);
        Ok(Some(self.expand()?).filter(|block| block.rows > 0))
    }
}

impl ArrayJoin {
    fn start(&mut self, mut block: Block) {
        self.arrays = split_own(&mut block, self.element_types.len());
        (self.others, self.row) = (block, 0);
    }

    /// Takes rows until the next would fill a block. As in ClickHouse, one row's elements are never split.
    fn expand(&mut self) -> Result<Block> {
        let (start, mut length) = (self.row, 0);
        while self.row < self.others.rows {
            let longer = length + elements_at(&self.arrays[0], self.row).max(self.keeps_empty.into());
            if longer >= self.runtime.block_rows && self.row > start {
                break;
            }
            (length, self.row) = (longer, self.row + 1);
        }
        let arrays: Vec<Rc<ArrayColumn>> =
            self.arrays.iter().map(|array| array.slice(start..self.row).arrays()).collect();
        if arrays[1..].iter().any(|array| *array.offsets != *arrays[0].offsets) {
            bail!(SizesOfArraysDontMatch, "The arrays of one ARRAY JOIN have different lengths in the same row");
        }
        self.runtime.spend(length);
        let (mut owners, mut places) = (Vec::with_capacity(length), Vec::new());
        for (row, range) in (start as u32..).zip(arrays[0].ranges()) {
            owners.extend(std::iter::repeat_n(row, range.len().max(self.keeps_empty.into())));
            match self.keeps_empty {
                true if range.is_empty() => places.push(NO_GROUP),
                true => places.extend(range.start as u32..range.end as u32),
                false => {}
            }
        }
        let mut block = gather_block(&self.others, &owners)?;
        block.columns.extend(arrays.iter().zip(&self.element_types).map(|(array, data_type)| match self.keeps_empty {
            true => array.values.take_or_default(data_type, &places),
            false => array.values.clone(),
        }));
        Ok(block)
    }
}

fn elements_at(arrays: &Column, row: usize) -> usize {
    if let (Column::Array(array), row) = arrays.locate(row) { array.range(row).len() } else { 0 }
}
