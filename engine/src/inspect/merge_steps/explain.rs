//! Puts into words what a rule did with the rows of one key. The rule itself has decided it all.

use super::{Explanation, Working};
use crate::aggregates::explain_merge;
use crate::error::Result;
use crate::inspect::rows::Pen;
use crate::inspect::words::{count, list};
use crate::storage::{Fate, Layout, Role, Rule};
use crate::types::{Block, DataType, Field};

/// The values that a line of arithmetic spells out.
const MOST_TERMS: usize = 6;

/// The rows of one key, and what became of them.
pub struct Run<'a> {
    pub layout: &'a Layout,
    pub pen: Pen<'a>,
    pub input: &'a Block,
    pub fates: &'a [Fate],
    /// What the rule gives, with a row of zeros that it would drop.
    pub folded: &'a Block,
    /// The part that the first row is in.
    pub first_part: &'a str,
}

impl Run<'_> {
    pub fn explain(&self) -> Result<Explanation> {
        let key = self.key()?;
        if self.fates == [Fate::Kept] {
            let headline = format!("Only {} has {key}, so its row is copied as it is.", self.first_part);
            return Ok(Explanation { headline, ..Explanation::default() });
        }
        let shared = match self.input.rows {
            1 => format!("One row has {key}"),
            rows => format!("{} share {key}", count(rows, "row")),
        };
        let (outcome, workings, note) = match self.layout.rule {
            Rule::Plain => {
                let note = "This engine only sorts. Rows of one key stay in the order of their parts, oldest first.";
                (", and MergeTree keeps them all".into(), Vec::new(), note.into())
            }
            Rule::Summing(_) if self.fates.contains(&Fate::AllZero) => {
                self.folding(", and every sum is zero, so no row is written")?
            }
            Rule::Summing(_) => self.folding(", so their numbers are added up")?,
            Rule::Aggregating(_) => self.folding(", so their states combine")?,
            Rule::Coalescing(_) => self.folding(", so each column takes its last value that is not NULL")?,
            Rule::Replacing { version, is_deleted } => self.replacing(version, is_deleted)?,
            Rule::Collapsing { sign } | Rule::VersionedCollapsing { sign, .. } => self.collapsing(sign)?,
        };
        Ok(Explanation { headline: format!("{shared}{outcome}."), workings, note })
    }

    /// For the row that a Collapsing merge takes apart from the others of its key.
    pub fn explain_row_apart(&self) -> Result<Explanation> {
        Ok(Explanation {
            headline: format!("This row is copied as it is, and the others with {} come next.", self.key()?),
            workings: Vec::new(),
            note: format!(
                "ClickHouse expects a collapsed part such as {} to hold each key once, so it takes the row after \
                 this one for the start of a new key.",
                self.first_part
            ),
        })
    }

    pub fn key(&self) -> Result<String> {
        let key = &self.layout.sorting_key;
        let columns = key.evaluate(&self.input.slice(0..1))?;
        let values =
            key.expressions.iter().zip(&columns).map(|(expr, column)| self.pen.literal(expr.data_type(), column, 0));
        Ok(match &values.collect::<Result<Vec<_>>>()?[..] {
            [] => "the empty key".to_owned(),
            [value] => format!("the key {value}"),
            values => format!("the key ({})", values.join(", ")),
        })
    }

    fn folding(&self, outcome: &str) -> Result<(String, Vec<Working>, String)> {
        let (mut workings, mut notes, mut lost) = (Vec::new(), Vec::new(), Vec::new());
        for (column, field) in self.fields().iter().enumerate() {
            let Field { name, data_type } = field;
            match (self.layout.rule.role(column), data_type) {
                (Role::Aggregate, DataType::AggregateFunction(function)) => {
                    let lines = explain_merge(&**function, &*self.input.columns[column].states())?;
                    let labelled = lines.len() > 1;
                    workings.extend(lines.into_iter().map(|line| Working {
                        subject: if labelled { format!("{name}: {}", line.label) } else { name.clone() },
                        calculation: format!("{} {}", line.inputs, line.sign),
                        result: line.result,
                    }));
                    notes.push(format!(
                        "{name} now gives {}.",
                        self.pen.cell(data_type, &self.folded.columns[column], 0)?.text
                    ));
                }
                (Role::Aggregate, DataType::SimpleAggregateFunction { function, .. }) => {
                    workings.push(self.working(column, format!("{function}({}) =", self.terms(column, ", ")?))?);
                }
                (Role::Sum, _) => {
                    workings.push(self.working(column, format!("{} =", self.terms(column, " + ")?))?);
                    if self.wraps(column) {
                        notes.push(format!("The sum of {name} does not fit in {data_type}, so it wraps around."));
                    }
                }
                (Role::First, _) if !self.differs(column) => {}
                (role, _) => {
                    workings.push(self.working(column, format!("{} →", self.terms(column, ", ")?))?);
                    lost.extend((role == Role::First).then_some(name));
                }
            }
        }
        if !lost.is_empty() && !self.fates.contains(&Fate::AllZero) {
            notes.push(format!("In {} the first row's value is kept, and the others are lost.", list(&lost)));
        }
        Ok((outcome.to_owned(), workings, notes.join(" ")))
    }

    fn replacing(&self, version: Option<usize>, is_deleted: Option<usize>) -> Result<(String, Vec<Working>, String)> {
        let winner = self.fates.iter().position(|fate| *fate != Fate::Replaced).unwrap_or_default();
        let is_tombstone = is_deleted.is_some_and(|column| self.input.columns[column].value(winner).to::<u8>() != 0);
        let note = match (self.fates[winner], is_tombstone) {
            (Fate::Deleted, _) => "The winner is marked as deleted, and CLEANUP drops it.",
            (_, true) => {
                "The winner is marked as deleted. It stays, to outvote older rows in other parts, and FINAL hides it."
            }
            _ => "The other rows are gone for good. Rows of this key in other parts are untouched.",
        };
        let Some(column) = version.filter(|_| self.input.rows > 1) else {
            let outcome = if self.input.rows > 1 { ". There is no version column, so the newest wins" } else { "" };
            return Ok((outcome.into(), Vec::new(), note.into()));
        };
        let versions = &self.input.columns[column];
        let runner_up =
            (0..self.input.rows).filter(|&row| row != winner).max_by_key(|&row| versions.value(row)).unwrap_or(winner);
        let [best, next] =
            [winner, runner_up].map(|row| self.pen.literal(&self.fields()[column].data_type, versions, row));
        let outcome = match versions.value(winner) == versions.value(runner_up) {
            true => format!(". The highest version, {}, is a tie, so the newest wins", best?),
            false => format!(". Version {} beats {}", best?, next?),
        };
        Ok((outcome, vec![self.working(column, format!("{} →", self.terms(column, ", ")?))?], note.into()))
    }

    fn collapsing(&self, sign: usize) -> Result<(String, Vec<Working>, String)> {
        let signs = self.input.columns[sign].numbers::<i8>();
        let balance: i64 = signs.iter().map(|&sign| i64::from(sign)).sum();
        let kept = self.fates.iter().filter(|fate| **fate == Fate::Kept).count();
        let outcome = match (&self.layout.rule, kept, balance) {
            (_, 0, _) => ", and they cancel out: no row is written".to_owned(),
            (Rule::VersionedCollapsing { .. }, ..) => {
                format!(". Opposite signs cancel in pairs, which leaves {}", count(kept, "row"))
            }
            (_, _, 1..) => ". There are more states than cancellations, so the last state stays".into(),
            (_, _, ..=-1) => ". There are more cancellations than states, so the first cancellation stays".into(),
            _ => ". The signs balance but a state comes last, so the first cancellation and the last state stay".into(),
        };
        let note = match signs.first().filter(|&&first| first < 0 && kept > 0) {
            Some(_) => "A cancellation waits for its state, which may be in an older part.",
            None => "A row with sign 1 is a state, and one with -1 cancels a state.",
        };
        let subject = self.fields()[sign].name.clone();
        let working =
            Working { subject, calculation: format!("{} =", self.terms(sign, " + ")?), result: balance.to_string() };
        Ok((outcome, vec![working], note.into()))
    }

    fn fields(&self) -> &[Field] {
        self.layout.columns.stored()
    }

    fn working(&self, column: usize, calculation: String) -> Result<Working> {
        let Field { name, data_type } = &self.fields()[column];
        let result =
            if self.folded.rows == 0 { "nothing".into() } else { self.term(data_type, self.folded, column, 0)? };
        Ok(Working { subject: name.clone(), calculation, result })
    }

    fn terms(&self, column: usize, separator: &str) -> Result<String> {
        let shown = (0..self.input.rows.min(MOST_TERMS))
            .map(|row| self.term(&self.fields()[column].data_type, self.input, column, row));
        let mut terms = shown.collect::<Result<Vec<_>>>()?;
        terms.extend((self.input.rows > MOST_TERMS).then(|| format!("… ({} in all)", count(self.input.rows, "value"))));
        Ok(terms.join(separator).replace(" + -", " − "))
    }

    fn term(&self, data_type: &DataType, block: &Block, column: usize, row: usize) -> Result<String> {
        match data_type {
            DataType::AggregateFunction(_) => Ok(self.pen.cell(data_type, &block.columns[column], row)?.text),
            _ => self.pen.literal(data_type, &block.columns[column], row),
        }
    }

    fn differs(&self, column: usize) -> bool {
        let column = &self.input.columns[column];
        (1..self.input.rows).any(|row| column.value(row) != column.value(0))
    }

    fn wraps(&self, column: usize) -> bool {
        let integer = |block: &Block, row: usize| block.columns[column].value(row).as_integer();
        let exact = (0..self.input.rows).filter_map(|row| integer(self.input, row)).try_fold(0_i128, i128::checked_add);
        exact.zip(integer(self.folded, 0)).is_some_and(|(exact, stored)| exact != stored)
    }
}
