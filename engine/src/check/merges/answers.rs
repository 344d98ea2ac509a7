//! The answers of one query under two histories, side by side.

use crate::check::Answer;
use crate::check::budget::{Meter, row_count};
use crate::check::compare::{Compared, Comparison, Shape, cell_text, finalized, finalized_type};
use crate::check::origin::{Origin, is_arbitrary, is_random, is_sampled};
use crate::database::Rows;
use crate::error::Result;
use crate::types::{Block, DataType, Field, Value};

/// How to tell whether two answers of a query are the same.
pub struct Likeness {
    shape: Shape,
    /// The query's columns in the order of `shape`.
    order: Vec<usize>,
}

/// An answer with more rows than this shows only some.
const SHOWN_ROWS: usize = 8;

impl Likeness {
    /// `sketches` are the columns whose states give a slightly different result for each order of merging.
    pub fn new(schema: &[Field], origins: &[Origin], sketches: &[String]) -> Self {
        let (mut shape, mut keys, mut values) =
            (Shape { counts_rows: true, ..Shape::default() }, Vec::new(), Vec::new());
        for (position, field) in schema.iter().enumerate() {
            let origin = origins.get(position);
            let is_arbitrary = origin.is_some_and(|origin| {
                origin.calls(|name| is_arbitrary(name) || is_sampled(name) || is_random(name))
                    || sketches.iter().any(|column| origin.mentions(column))
            });
            let is_inexact = |inner: &DataType| {
                inner.is_float()
                    || matches!(inner, DataType::Array(_) | DataType::Map(_) | DataType::AggregateFunction(_))
            };
            if is_arbitrary || field.data_type.contains(&is_inexact) {
                shape.values.push(Compared { is_arbitrary, is_unordered: true, ..Compared::exact(field.clone()) });
                values.push(position);
            } else {
                shape.keys.push(field.clone());
                keys.push(position);
            }
        }
        Self { shape, order: [keys, values].concat() }
    }

    /// Compares only each column's values, in any order, and not the columns in which `other` differs from `own`.
    pub async fn loosen(&mut self, own: &Rows, other: &Rows, meter: &Meter) -> Result<()> {
        if self.compare(own, other, meter).await?.mismatches.is_empty() {
            return Ok(());
        }
        self.shape.values.splice(0..0, std::mem::take(&mut self.shape.keys).into_iter().map(Compared::exact));
        self.shape.counts_rows &= own.count() == other.count();
        for column in self.compare(own, other, meter).await?.mismatches.iter().filter_map(|mismatch| mismatch.column) {
            self.shape.values[column].is_arbitrary = true;
        }
        Ok(())
    }

    /// For sums that have been through a Float32 column.
    pub fn coarsen(&mut self) {
        self.shape.values.iter_mut().for_each(|value| value.is_coarse = true);
    }

    pub async fn compare(&self, left: &Rows, right: &Rows, meter: &Meter) -> Result<Comparison> {
        let [left, right] =
            [left, right].map(|rows| Vec::from_iter(rows.blocks.iter().map(|block| block.project(&self.order))));
        Comparison::new(&self.shape, &left, &right, meter).await
    }

    pub async fn show(&self, answers: [&Rows; 2], meter: &Meter) -> Result<[Answer; 2]> {
        let comparison = self.compare(answers[0], answers[1], meter).await?;
        let is_short = answers.iter().all(|rows| rows.count() <= SHOWN_ROWS);
        let [left, right] = [0, 1].map(|side| {
            let differing = comparison.differing().flat_map(|key| comparison.rows(side, key[0].key)).copied();
            let shown: Vec<u32> = if is_short {
                (0..answers[side].count() as u32).collect()
            } else {
                differing.take(SHOWN_ROWS).collect()
            };
            show(answers[side], &shown)
        });
        Ok([left?, right?])
    }
}

/// The only value of an answer of one row and one column.
pub fn scalar(rows: &Rows) -> Option<(Value, String)> {
    let ([field], 1) = (&rows.schema[..], rows.count()) else { return None };
    let value = finalized(&rows.blocks.first()?.columns[0], &field.data_type).ok()?.value(0);
    let text = cell_text(&value, &finalized_type(&field.data_type));
    Some((value, text))
}

fn show(rows: &Rows, shown: &[u32]) -> Result<Answer> {
    let row_of = |&row: &u32| {
        let mut row = row as usize;
        let block = rows.blocks.iter().find(|block| row.checked_sub(block.rows).inspect(|rest| row = *rest).is_none());
        let block = block.map_or_else(Block::default, |block| block.slice(row..row + 1));
        let cell = |(column, field): (_, &Field)| {
            Ok(cell_text(&finalized(column, &field.data_type)?.value(0), &finalized_type(&field.data_type)))
        };
        block.columns.iter().zip(&rows.schema).map(cell).collect()
    };
    Ok(Answer {
        columns: rows.schema.iter().map(|field| field.name.clone()).collect(),
        rows: shown.iter().map(row_of).collect::<Result<_>>()?,
        count: row_count(&rows.blocks),
    })
}
