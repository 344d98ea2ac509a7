//! Reads some columns of a file, a block at a time.

use super::Sheet;
use super::records::{Cell, Records, Syntax};
use super::survey::{Surveyor, label_of_totals};
use super::values::ValueReader;
use crate::error::{Error, Result};
use crate::types::{Block, ColumnBuilder, DataType};

pub struct SheetRows {
    sheet: Sheet,
    records: Records,
    columns: Vec<(usize, ValueReader)>,
    /// While a skimmed file is surveyed after all: the survey, and where reading is to go on.
    detour: Option<(Surveyor, usize)>,
}

impl SheetRows {
    /// Reads each of these columns as its type.
    pub fn new(sheet: &Sheet, columns: &[(usize, DataType)]) -> Result<Self> {
        Self::starting_at(sheet.shape.start, sheet.clone(), columns)
    }

    fn starting_at(start: usize, sheet: Sheet, columns: &[(usize, DataType)]) -> Result<Self> {
        let columns = columns.iter().map(|(column, data_type)| Ok((*column, sheet.reader(*column, data_type)?)));
        Ok(Self { records: sheet.records(start), columns: columns.collect::<Result<_>>()?, sheet, detour: None })
    }

    /// `None` at the end. Blocks are empty while the file is being surveyed.
    pub fn next_block(&mut self, max_rows: usize) -> Result<Option<Block>> {
        if let Some((surveyor, start)) = &mut self.detour {
            if let Some(sheet) = self.sheet.survey_further(surveyor)? {
                let columns = self.columns.iter().map(|(column, reader)| (*column, reader.data_type.clone()));
                *self = Self::starting_at(*start, sheet, &Vec::from_iter(columns))?;
            }
            return Ok(Some(Block::new(Vec::new(), 0)));
        }
        let start = self.records.rest.start;
        match self.read(max_rows) {
            Err(_) if self.sheet.is_skimmed() => {
                self.detour = Some((Surveyor::new(&self.sheet.text, &self.sheet.shape), start));
                self.next_block(max_rows)
            }
            read => read,
        }
    }

    /// In a skimmed file, also fails on whatever only the survey can judge.
    fn read(&mut self, max_rows: usize) -> Result<Option<Block>> {
        let mut builders = Vec::from_iter(self.columns.iter().map(|(_, reader)| ColumnBuilder::new(&reader.data_type)));
        let (sheet, mut rows) = (&self.sheet, 0);
        let checks_rows = sheet.is_skimmed() && sheet.shape.syntax != Syntax::Json;
        while rows < max_rows {
            let Some(row) = self.records.next()? else { break };
            if checks_rows && (row.cells.len() != sheet.survey.columns.len() || label_of_totals(&row).is_some()) {
                return Err(sheet.text.fault(row.offset, "is unlike the rows before it"));
            }
            for ((column, reader), builder) in self.columns.iter().zip(&mut builders) {
                let cell = row.cells.get(*column).unwrap_or(&Cell::MISSING);
                reader.push(builder, cell).map_err(|fault| locate(fault, sheet, row.offset, *column))?;
            }
            rows += 1;
        }
        Ok((rows > 0).then(|| Block::new(builders.into_iter().map(ColumnBuilder::finish).collect(), rows)))
    }
}

fn locate(fault: Error, sheet: &Sheet, offset: usize, column: usize) -> Error {
    let (line, name) = (sheet.text.line_at(offset), &sheet.survey.columns[column].name);
    fault.during(format_args!("reading line {line} of {}, column {} ({name})", sheet.text.name, column + 1))
}
