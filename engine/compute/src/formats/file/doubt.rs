//! What a file can leave open, and how each is settled: by its values if they can, else by a setting.

use super::Sheet;
use super::records::Syntax;
use super::source::Text;
use super::survey::{Evidence, Sighting, Tally};
use crate::error::{Error, Result};
use crate::{bail, error};

/// An error that asks for one has its setting as the subject.
pub struct Doubt {
    pub setting: &'static str,
    pub title: &'static str,
    /// Each value of the setting, and what it means.
    pub answers: [(&'static str, &'static str); 2],
}

pub const DOUBTS: [&Doubt; 4] = [&HEADER, &TOTALS, &DATE_ORDER, &DECIMAL_MARK];

pub(super) const HEADER: Doubt = Doubt {
    setting: "mergescope_file_first_row",
    title: "First row",
    answers: [("names", "column names"), ("data", "data")],
};
const TOTALS: Doubt = Doubt {
    setting: "mergescope_file_last_row",
    title: "Last row",
    answers: [("totals", "totals, to leave out"), ("data", "data")],
};
const DATE_ORDER: Doubt = Doubt {
    setting: "mergescope_file_date_order",
    title: "Dates",
    answers: [("DMY", "day first"), ("MDY", "month first")],
};
const DECIMAL_MARK: Doubt = Doubt {
    setting: "mergescope_file_decimal_mark",
    title: "Numbers",
    answers: [(".", "decimal point, as in 1,234.5"), (",", "decimal comma, as in 1.234,5")],
};

impl Doubt {
    /// The end of its error's message.
    pub fn advice(&self) -> String {
        let [(first, first_meaning), (second, second_meaning)] = self.answers;
        format!(" Set {} to '{first}' ({first_meaning}) or '{second}' ({second_meaning})", self.setting)
    }

    /// Whether `value` is the second answer. `None` if it is empty.
    pub(super) fn answer(&self, value: &str) -> Result<Option<bool>> {
        match self.answers.iter().position(|(answer, _)| answer.eq_ignore_ascii_case(value)) {
            None if !value.is_empty() => bail!(BadArguments, "'{value}' is not an answer.{}", self.advice()),
            position => Ok(position.map(|position| position == 1)),
        }
    }

    pub(super) fn raise(&self, text: &Text, Sighting { offset, text: value }: &Sighting, problem: &str) -> Error {
        let (line, name) = (text.line_at(*offset), &text.name);
        error!(IncorrectData, "Line {line} of {name} has “{value}”, which {problem}.{}", self.advice())
            .about(self.setting)
    }
}

impl Sheet {
    pub(super) fn with_totals_settled(mut self) -> Result<Self> {
        let answer = TOTALS.answer(&self.environment.settings.mergescope_file_last_row)?;
        match (&self.survey.totals, answer) {
            (Some((row, _)), None) => return Err(TOTALS.raise(&self.text, row, "can be a row of totals or of data")),
            (Some((row, without)), Some(false)) => {
                (self.shape.end, self.survey) = (Some(row.offset), without.clone());
            }
            _ => {}
        }
        Ok(self)
    }

    pub(super) fn is_month_first(&self, column: usize) -> Result<bool> {
        let answer = DATE_ORDER.answer(&self.environment.settings.mergescope_file_date_order)?;
        self.settle(column, |tally| &tally.date_order, answer)
            .map_err(|value| DATE_ORDER.raise(&self.text, value, "can have the day or the month first"))
    }

    pub(super) fn has_decimal_comma(&self, column: usize) -> Result<bool> {
        let answer = DECIMAL_MARK.answer(&self.environment.settings.mergescope_file_decimal_mark)?;
        let has_bare_numbers = matches!(self.shape.syntax, Syntax::Json | Syntax::Delimited { delimiter: b',', .. });
        match self.settle(column, |tally| &tally.decimal_mark, answer) {
            // Where commas separate fields, this is how every program writes a fraction.
            Err(value) if has_bare_numbers && !self.survey.columns[column].has_comma && value.text.contains('.') => {
                Ok(false)
            }
            settled => settled.map_err(|value| DECIMAL_MARK.raise(&self.text, value, "can be a fraction or thousands")),
        }
    }

    /// By the column's own values, the setting, or else the other columns if they agree. Fails with a value in doubt.
    fn settle(&self, column: usize, of: fn(&Tally) -> &Evidence, answer: Option<bool>) -> Result<bool, &Sighting> {
        let own = of(&self.survey.columns[column]);
        let typed = || self.survey.columns.iter().filter(|tally| !tally.is_text());
        let is_shown = |side: bool| typed().any(|tally| of(tally).first_proof == Some(side));
        let by_others = || (is_shown(false) != is_shown(true)).then(|| is_shown(true));
        match own.first_proof.or(answer).or_else(by_others) {
            Some(side) => Ok(side),
            None => own.in_doubt.as_ref().map_or(Ok(false), Err),
        }
    }
}
