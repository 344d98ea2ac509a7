//! Reads CSV, TSV and JSON Lines files as people save them.
//!
//! Opening a [`Sheet`] settles the file's shape from its first rows, and then surveys every value once. Types, and the
//! way in which dates and numbers are written, follow from that survey or from a setting, and are never guessed.

mod doubt;
mod records;
mod shape;
mod source;
mod spelling;
mod survey;
mod values;

use std::rc::Rc;

pub use doubt::{DOUBTS, Doubt};
pub use source::{File, Files, LARGEST_FILE_MIB, files_named};

use crate::error::{Error, Result};
use crate::runtime::Environment;
use crate::types::text::{Style, to_text};
use crate::types::{Block, ColumnBuilder, DataType, Field};
use crate::{bail, error};
use records::{Cell, Records, Syntax};
use shape::Shape;
use source::Text;
use survey::Survey;
use values::ValueReader;

/// A file that is ready to be read.
pub struct Sheet {
    text: Text,
    shape: Shape,
    survey: Rc<Survey>,
    environment: Environment,
}

/// Some columns of a file, a block at a time.
pub struct SheetRows {
    sheet: Rc<Sheet>,
    records: Records,
    columns: Vec<(usize, ValueReader)>,
}

impl Sheet {
    /// `format` may be `auto`. A first row that has the names of `expected` is a header.
    pub async fn open(file: &File, format: &str, expected: &[Field], environment: &Environment) -> Result<Rc<Self>> {
        let text = file.text(&environment.work).await?;
        let shape = Shape::of(&text, format, expected, &environment.settings)?;
        let survey = file.survey(&text, &shape, &environment.work).await?;
        let mut sheet = Self { text, shape, survey, environment: environment.clone() };
        sheet.settle_totals()?;
        Ok(Rc::new(sheet))
    }

    pub fn names(&self) -> Vec<String> {
        self.survey.columns.iter().map(|column| column.name.clone()).collect()
    }

    pub fn row_count(&self) -> usize {
        self.survey.rows
    }

    /// Whether the file names its columns.
    pub fn has_names(&self) -> bool {
        self.shape.header.is_some() || self.shape.syntax == Syntax::Json
    }

    /// The name of the format that reads the file in this way.
    pub fn format(&self) -> String {
        let suffix = if self.shape.header.is_some() { "WithNames" } else { "" };
        match self.shape.syntax {
            Syntax::Json => "JSONEachRow".to_owned(),
            Syntax::Delimited { delimiter: b'\t', has_escapes: true, .. } => format!("TSV{suffix}"),
            Syntax::Delimited { delimiter: b'\t', has_quotes: false, .. } => format!("TSVRaw{suffix}"),
            Syntax::Delimited { .. } => format!("CSV{suffix}"),
        }
    }

    pub fn delimiter(&self) -> Option<char> {
        if let Syntax::Delimited { delimiter, .. } = self.shape.syntax { Some(delimiter.into()) } else { None }
    }

    /// The type that holds all of a column's values. It is nullable only if some are missing.
    pub fn inferred_type(&self, column: usize) -> Result<DataType> {
        let tally = &self.survey.columns[column];
        let data_type = match tally.plain_type() {
            Some(data_type) => data_type,
            None => tally.number_type(self.has_decimal_comma(column)?),
        };
        Ok(if data_type != DataType::String && self.has_gaps(column) { data_type.nullable() } else { data_type })
    }

    pub fn has_gaps(&self, column: usize) -> bool {
        self.survey.columns[column].values < self.row_count()
    }

    /// Why a column that is mostly numbers or dates is text.
    pub fn oddity(&self, column: usize) -> Option<String> {
        let odd = self.survey.columns[column].odd_text()?;
        Some(format!("line {} has “{}”", self.text.line_at(odd.offset), odd.text))
    }

    /// The column of the file that holds each field: by name if the file has any of these names, else by position.
    pub fn columns_for(&self, fields: &[Field]) -> Result<Vec<usize>> {
        let names = self.names();
        let found: Vec<_> = fields.iter().map(|field| position_of_name(&names, &field.name)).collect();
        let is_by_name = if self.has_names() { found.iter().any(Option::is_some) } else { !found.contains(&None) };
        if !is_by_name && self.shape.syntax != Syntax::Json && fields.len() == names.len() {
            return Ok((0..names.len()).collect());
        } else if !is_by_name && !self.has_names() {
            let (name, has, wanted) = (&self.text.name, names.len(), fields.len());
            bail!(IncorrectNumberOfColumns, "{name} has no header and {has} columns, but {wanted} are wanted");
        }
        let missing = |field: &Field| {
            error!(ThereIsNoColumn, "{} has no column {}. It has: {}", self.text.name, field.name, names.join(", "))
        };
        found.into_iter().zip(fields).map(|(column, field)| column.ok_or_else(|| missing(field))).collect()
    }

    /// Reads each of these columns as its type.
    pub fn rows(self: &Rc<Self>, columns: &[(usize, DataType)]) -> Result<SheetRows> {
        let columns = columns.iter().map(|(column, data_type)| Ok((*column, self.reader(*column, data_type)?)));
        Ok(SheetRows { sheet: self.clone(), records: self.records(), columns: columns.collect::<Result<_>>()? })
    }

    /// A column's first values as they will be read, or as they are written where they cannot be.
    pub fn first_values(&self, column: usize, data_type: &DataType, count: usize) -> Vec<String> {
        let (reader, mut records, mut values) = (self.reader(column, data_type), self.records(), Vec::new());
        while let Some(row) = records.next().ok().flatten().filter(|_| values.len() < count) {
            let cell = row.cells.get(column).unwrap_or(&Cell::MISSING);
            values.push(match reader.as_ref().map(|reader| reader.read(cell)) {
                Ok(Ok(value)) if value.is_null() => "NULL".to_owned(),
                Ok(Ok(value)) => to_text(&value, data_type, Style::Plain),
                _ => cell.text.to_string(),
            });
        }
        values
    }

    fn records(&self) -> Records {
        Records::new(&self.text, self.shape.syntax, self.shape.start..self.shape.end.unwrap_or(self.text.len()))
            .with_keys(self.survey.keys.clone())
    }

    fn reader(&self, column: usize, data_type: &DataType) -> Result<ValueReader> {
        let has_decimal_comma = data_type.base().is_number() && self.has_decimal_comma(column)?;
        let is_month_first = data_type.base().is_date_or_time() && self.is_month_first(column)?;
        ValueReader::new(data_type, has_decimal_comma, is_month_first, &self.environment)
    }

    fn locate(&self, fault: Error, offset: usize, column: usize) -> Error {
        let (line, name) = (self.text.line_at(offset), &self.survey.columns[column].name);
        fault.during(format_args!("reading line {line} of {}, column {} ({name})", self.text.name, column + 1))
    }
}

impl SheetRows {
    /// `None` at the end.
    pub fn next_block(&mut self, max_rows: usize) -> Result<Option<Block>> {
        let mut builders = Vec::from_iter(self.columns.iter().map(|(_, reader)| ColumnBuilder::new(&reader.data_type)));
        let mut rows = 0;
        while rows < max_rows {
            let Some(row) = self.records.next()? else { break };
            for ((column, reader), builder) in self.columns.iter().zip(&mut builders) {
                let cell = row.cells.get(*column).unwrap_or(&Cell::MISSING);
                reader.push(builder, cell).map_err(|fault| self.sheet.locate(fault, row.offset, *column))?;
            }
            rows += 1;
        }
        Ok((rows > 0).then(|| Block::new(builders.into_iter().map(ColumnBuilder::finish).collect(), rows)))
    }
}

/// An exact match wins over one that differs in letter case, spaces or underscores.
pub fn position_of_name(names: &[String], wanted: &str) -> Option<usize> {
    let folded = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let loosely = || names.iter().position(|name| folded(name) == folded(wanted));
    names.iter().position(|name| name == wanted).or_else(loosely)
}
