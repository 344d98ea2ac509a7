//! Reads CSV, TSV and JSON Lines files as people save them.
//!
//! Opening a [`Sheet`] settles the file's shape from its first rows, and then surveys its values. Types, and the way in
//! which dates and numbers are written, follow from that survey or from a setting, and are never guessed.

mod doubt;
mod records;
mod rows;
mod shape;
mod source;
mod spelling;
mod survey;
mod values;

use std::rc::Rc;

pub use doubt::{DOUBTS, Doubt};
pub use rows::SheetRows;
pub use source::{File, Files, LARGEST_FILE_MIB, files_named};

use crate::error::Result;
use crate::runtime::Environment;
use crate::types::text::{Style, to_text};
use crate::types::{DataType, Field};
use crate::{bail, error};
use records::{Cell, Records, Syntax};
use shape::Shape;
use source::Text;
use survey::{Survey, Surveyor};
use values::ValueReader;

/// How much of a file is surveyed before reading starts, if its types are given.
const SAMPLE_BYTES: usize = 64 << 10;

/// A file that is ready to be read.
#[derive(Clone)]
pub struct Sheet {
    file: Rc<File>,
    text: Text,
    shape: Shape,
    survey: Rc<Survey>,
    environment: Environment,
}

impl Sheet {
    /// `format` may be `auto`. A first row that has the names of `expected` is a header.
    pub async fn open(file: &Rc<File>, format: &str, expected: &[Field], environment: &Environment) -> Result<Self> {
        let sheet = Self::unsurveyed(file, format, expected, environment).await?;
        sheet.survey_to_end(Surveyor::new(&sheet.text, &sheet.shape)).await
    }

    /// Like [`Sheet::open`], for reading `fields` and nothing else. Most files are then parsed only once: the rows after
    /// the first are surveyed only if reading meets one that those leave in doubt.
    pub async fn skim(file: &Rc<File>, format: &str, fields: &[Field], environment: &Environment) -> Result<Self> {
        let sheet = Self::unsurveyed(file, format, fields, environment).await?;
        let mut surveyor = Surveyor::new(&sheet.text, &sheet.shape);
        if surveyor.advance(SAMPLE_BYTES)? {
            let sample = surveyor.survey()?;
            if surveyor.has_found(&sample, fields) {
                return Ok(Self { survey: Rc::new(sample), ..sheet });
            }
        }
        sheet.survey_to_end(surveyor).await
    }

    async fn unsurveyed(file: &Rc<File>, format: &str, expected: &[Field], environment: &Environment) -> Result<Self> {
        let text = file.text(&environment.work).await?;
        let shape = Shape::of(&text, format, expected, &environment.settings)?;
        Ok(Self { file: file.clone(), text, shape, survey: Rc::default(), environment: environment.clone() })
    }

    async fn survey_to_end(&self, mut surveyor: Surveyor) -> Result<Self> {
        loop {
            match self.survey_further(&mut surveyor)? {
                Some(surveyed) => return Ok(surveyed),
                None => self.environment.work.spend(0).await?,
            }
        }
    }

    /// Does the least amount of work that [`Work::spend`](crate::runtime::Work::spend) counts. At the end of the file,
    /// gives the sheet with all of it surveyed.
    fn survey_further(&self, surveyor: &mut Surveyor) -> Result<Option<Self>> {
        const STEP_BYTES: usize = 512;
        if self.file.survey(&self.shape).is_none() && !surveyor.advance(STEP_BYTES)? {
            self.file.keep_survey(&self.shape, surveyor.survey()?);
        }
        self.file.survey(&self.shape).map(|survey| Self { survey, ..self.clone() }.with_totals_settled()).transpose()
    }

    fn is_skimmed(&self) -> bool {
        self.survey.unread > 0
    }

    pub fn names(&self) -> Vec<String> {
        self.survey.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// An estimate, if the file was only skimmed.
    pub fn row_count(&self) -> usize {
        let Survey { rows, unread, .. } = *self.survey;
        rows + (rows as u64 * unread as u64 / (self.text.len() - self.shape.start - unread).max(1) as u64) as usize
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

    /// A column's first values as they will be read, or as they are written where they cannot be.
    pub fn first_values(&self, column: usize, data_type: &DataType, count: usize) -> Vec<String> {
        let (reader, mut records, mut values) =
            (self.reader(column, data_type), self.records(self.shape.start), Vec::new());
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

    fn records(&self, start: usize) -> Records {
        Records::new(&self.text, self.shape.syntax, start..self.shape.end.unwrap_or(self.text.len()))
            .with_keys(self.survey.keys.clone())
    }

    fn reader(&self, column: usize, data_type: &DataType) -> Result<ValueReader> {
        let (base, tally) = (data_type.base(), &self.survey.columns[column]);
        let reading = match (base.is_number(), base.is_date_or_time(), self.is_skimmed()) {
            (true, _, true) => tally.decimal_mark.first_proof,
            (true, _, false) => Some(self.has_decimal_comma(column)?),
            (_, true, true) => tally.date_order.first_proof,
            (_, true, false) => Some(self.is_month_first(column)?),
            _ => None,
        };
        ValueReader::new(data_type, reading, &self.environment)
    }
}

/// An exact match wins over one that differs in letter case, spaces or underscores.
pub fn position_of_name(names: &[String], wanted: &str) -> Option<usize> {
    let folded = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let loosely = || names.iter().position(|name| folded(name) == folded(wanted));
    names.iter().position(|name| name == wanted).or_else(loosely)
}
