//! Writes a query's result.

mod json;
mod lines;
mod pretty;
mod vertical;

use super::{Format, Layout};
use crate::bail;
use crate::error::Result;
use crate::runtime::{Environment, memory};
use crate::types::text::{Style, Writer};
use crate::types::{Block, DataType, Field};

#[derive(Debug, Clone, Copy)]
pub struct Output<'a> {
    pub schema: &'a [Field],
    pub blocks: &'a [Block],
    pub totals: Option<&'a Block>,
    pub statistics: Statistics,
}

/// What the JSON formats report after the rows.
#[derive(Debug, Clone, Copy, Default)]
pub struct Statistics {
    pub elapsed_seconds: f64,
    pub rows_read: u64,
    pub bytes_read: u64,
    /// Only for a query with `LIMIT`.
    pub rows_before_limit: Option<u64>,
}

impl Format {
    /// The bytes need not be UTF-8: strings and states are written as they are.
    pub fn write(self, output: &Output, environment: &Environment) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        output.check_enums()?;
        match self.layout {
            Layout::Null => {}
            Layout::Json | Layout::JsonCompact => out = json::write(output, self.layout, environment)?,
            Layout::Pretty | Layout::PrettyCompact => pretty::write(output, self.layout, environment, &mut out)?,
            Layout::Vertical => vertical::write(output, environment, &mut out)?,
            _ => lines::write(output, self, environment, &mut out)?,
        }
        Ok(out)
    }
}

/// One row of a block.
type Row<'a> = (&'a Block, usize);

impl<'a> Output<'a> {
    fn rows(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        self.blocks.iter().flat_map(|block| (0..block.rows).map(move |row| (block, row)))
    }

    /// `lagInFrame` and its kin can make a number that has no name.
    fn check_enums(&self) -> Result<()> {
        for (column, field) in self.schema.iter().enumerate() {
            let DataType::Enum(members) = field.data_type.plain() else { continue };
            let nameless = |block: &Block| {
                block.columns[column].numbers::<i16>().iter().copied().find(|&number| members.name_of(number).is_none())
            };
            if let Some(number) = self.blocks.iter().find_map(nameless) {
                bail!(UnknownElementOfEnum, "{} holds {number}, which is no member of {}", field.name, field.data_type);
            }
        }
        Ok(())
    }

    fn row_count(&self) -> usize {
        self.blocks.iter().map(|block| block.rows).sum()
    }

    fn totals_row(&self) -> Option<Row<'a>> {
        self.totals.filter(|block| block.rows > 0).map(|block| (block, 0))
    }

    fn writers(&self, style: Style, environment: &Environment) -> Result<Vec<Writer>> {
        self.schema.iter().map(|field| Writer::new(&field.data_type, style, environment)).collect()
    }
}

/// Text can be far larger than the columns that it comes from, so its buffer asks before it doubles.
fn make_room(out: &Vec<u8>) -> Result<()> {
    if out.len() > out.capacity() / 2 { memory::reserve(2 * out.capacity() as u64) } else { Ok(()) }
}

fn is_aligned_right(data_type: &DataType) -> bool {
    let base = data_type.base();
    (base.is_number() && *base != DataType::Bool) || base.is_date_or_time() || matches!(base, DataType::Interval(_))
}
