//! One side of a passage: any number of rows, of which only those asked for are drawn.

use std::rc::Rc;

use super::{Section, Side, text_cell, text_head};
use crate::database::Table;
use crate::error::Result;
use crate::inspect::rows::{ColumnHead, Pen, Row, Tone, heads, heads_of_table, rows_of_part, window};
use crate::inspect::sorted_by;
use crate::inspect::workspace::Moment;
use crate::storage::{Key, Part};
use crate::types::{Block, Field};

const FEW_COLUMNS: usize = 4;

pub struct Sheet<'a> {
    title: String,
    columns: Vec<ColumnHead>,
    /// The name and row count of each section.
    sections: Vec<(String, u32)>,
    draw: Box<dyn Fn(u32) -> Result<Row> + 'a>,
}

impl<'a> Sheet<'a> {
    /// Blocks laid end to end, whose rows all came from `insert`.
    pub fn of_blocks(
        title: impl Into<String>,
        pen: Pen<'a>,
        fields: &'a [Field],
        blocks: &'a [Block],
        insert: Option<u32>,
    ) -> Self {
        let draw = move |row: u32| {
            let mut rows = pen.rows(fields, &window(blocks.iter(), row as usize..row as usize + 1), 0)?;
            Ok(Row { inserts: Vec::from_iter(insert), ..rows.remove(0) })
        };
        let sections = vec![(String::new(), blocks.iter().map(|block| block.rows as u32).sum())];
        Self { title: title.into(), columns: heads(fields).to_vec(), sections, draw: Box::new(draw) }
    }

    /// Parts of one table, end to end.
    pub fn of_parts(title: impl Into<String>, moment: &'a Moment, parts: Vec<Rc<Part>>) -> Self {
        let columns = parts.first().map_or(Vec::new(), |part| heads_of_table(&part.layout).to_vec());
        let sections = parts.iter().map(|part| (part.name.to_string(), part.rows as u32)).collect();
        let draw = move |row: u32| {
            let (mut row, mut part) = (row as usize, 0);
            while row >= parts[part].rows {
                (row, part) = (row - parts[part].rows, part + 1);
            }
            Ok(rows_of_part(moment, &parts[part], row..row + 1)?.remove(0))
        };
        Self { title: title.into(), columns, sections, draw: Box::new(draw) }
    }

    pub fn titled(self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self }
    }

    pub fn headed(self, columns: &[ColumnHead]) -> Self {
        Self { columns: columns.to_vec(), ..self }
    }

    pub fn in_sections(self, sections: Vec<(String, u32)>) -> Self {
        Self { sections, ..self }
    }

    /// Only these rows, in this order.
    pub fn taking(self, rows: &'a [u32]) -> Self {
        let (draw, sections) = (self.draw, vec![(String::new(), rows.len() as u32)]);
        Self { sections, draw: Box::new(move |row| draw(rows[row as usize])), ..self }
    }

    /// Brings the columns that matter to the front of a wide sheet, where they are seen without scrolling.
    pub fn led_by(mut self, matters: impl Fn(&ColumnHead) -> bool) -> Self {
        if self.columns.len() <= FEW_COLUMNS {
            return self;
        }
        let order = sorted_by((0..self.columns.len()).collect(), |&column| (!matters(&self.columns[column])).into());
        self.columns = order.iter().map(|&column| self.columns[column].clone()).collect();
        self.changing(move |_, row| {
            row.cells = order.iter().filter_map(|&column| row.cells.get(column).cloned()).collect();
            Ok(())
        })
    }

    /// Says which inserts each row came from.
    pub fn marking(self, inserts: impl Fn(u32) -> Vec<u32> + 'a) -> Self {
        let draw = self.draw;
        Self { draw: Box::new(move |index| Ok(Row { inserts: inserts(index), ..draw(index)? })), ..self }
    }

    fn changing(self, change: impl Fn(u32, &mut Row) -> Result<()> + 'a) -> Self {
        let draw = self.draw;
        let draw = move |index| draw(index).and_then(|mut row| change(index, &mut row).map(|()| row));
        Self { draw: Box::new(draw), ..self }
    }

    /// Puts in front the elements of a key that are not bare columns. The sheet must hold the rows of `block`.
    pub fn with_key(mut self, pen: Pen<'a>, key: &'a Key, role: &str, block: &'a Block) -> Self {
        let computed = || key.expressions.iter().zip(&key.names).filter(|(expr, _)| expr.as_input().is_none());
        self.columns.splice(0..0, computed().map(|(_, name)| text_head(name, role)));
        self.changing(move |index, row| {
            let values = block.slice(index as usize..index as usize + 1);
            let cells = computed().map(|(expr, _)| pen.cell(expr.data_type(), &expr.evaluate(&values)?, 0));
            row.cells.splice(0..0, cells.collect::<Result<Vec<_>>>()?);
            Ok(())
        })
    }

    pub fn rows(&self) -> u32 {
        self.sections.iter().map(|(_, rows)| rows).sum()
    }

    /// Draws ascending `rows`, after a column that `margin` fills.
    pub(super) fn side(&self, rows: &[u32], heading: &str, margin: impl Fn(u32) -> (String, Tone)) -> Result<Side> {
        let draw = |&index: &u32| {
            let (mut row, (text, tone)) = ((self.draw)(index)?, margin(index));
            row.cells.insert(0, text_cell(text));
            Ok(Row {
                index: index.into(),
                was: None,
                tone: if row.tone == Tone::Lost { row.tone } else { tone },
                ..row
            })
        };
        let (mut sections, mut start) = (Vec::new(), 0);
        for (name, total) in &self.sections {
            let own = &rows[rows.partition_point(|&row| row < start)..rows.partition_point(|&row| row < start + total)];
            if !own.is_empty() {
                sections.push(Section {
                    name: name.clone(),
                    total: *total,
                    rows: own.iter().map(draw).collect::<Result<_>>()?,
                });
            }
            start += total;
        }
        let columns = [text_head(heading, "")].into_iter().chain(self.columns.iter().cloned()).collect();
        Ok(Side { title: self.title.clone(), columns, total: start, sections })
    }
}

pub fn table_heads(table: &Table) -> Rc<[ColumnHead]> {
    table.layout().map_or_else(|| heads(table.definition.columns.stored()), |layout| heads_of_table(layout))
}
