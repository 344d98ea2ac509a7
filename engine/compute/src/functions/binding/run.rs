//! Runs a kernel on a block, sparing it constants, repeats and NULLs.

use std::cell::RefCell;
use std::rc::Rc;

use super::kernel::Parts;
use super::{Kernel, small_range, without_nulls};
use crate::error::Result;
use crate::functions::Argument;
use crate::runtime::memory;
use crate::types::{Buffer, Column, DataType, DictionaryColumn, NO_GROUP, rows_where_not};

pub(super) struct Runner {
    pub kernel: Parts,
    arguments: Vec<Argument>,
    /// Whether a NULL in any argument makes the result NULL.
    spreads_nulls: bool,
    /// The last dictionary's entries and their results. The blocks of a part, or of a range, share their entries.
    recent: RefCell<Option<(Rc<Column>, Rc<Column>)>>,
}

impl Runner {
    pub fn new(kernel: Kernel, arguments: &[Argument], spreads_nulls: bool) -> Self {
        Self { kernel: *kernel.0, arguments: arguments.to_vec(), spreads_nulls, recent: RefCell::default() }
    }

    pub fn run(&self, columns: &[Column], rows: usize) -> Result<Column> {
        if !self.kernel.is_foldable || self.kernel.constant.is_some() {
            return self.run_on_rows(columns, rows);
        }
        let varying = Vec::from_iter((0..columns.len()).filter(|&at| !matches!(columns[at], Column::Constant(..))));
        let shortcut = match varying[..] {
            [] => {
                let one = Vec::from_iter(columns.iter().map(|column| column.repeat(0, 1)));
                return Ok(self.run_on_rows(&one, 1)?.repeat(0, rows));
            }
            [only] => self.run_on_entries(columns, only),
            _ => None,
        };
        let Some(dictionary) = shortcut else { return self.run_on_rows(columns, rows) };
        // Whoever takes the result may want it plain.
        memory::reserve(dictionary.values.memory_bytes() / dictionary.values.len().max(1) as u64 * rows as u64)?;
        Ok(Column::Dictionary(dictionary))
    }

    /// `None` if there is nothing to gain, or on an error, which an entry that no row uses may have caused.
    fn run_on_entries(&self, columns: &[Column], varying: usize) -> Option<DictionaryColumn> {
        let recent = self.recent.take();
        let DictionaryColumn { codes, values } = match &columns[varying] {
            Column::Dictionary(dictionary) => dictionary.clone(),
            Column::Numbers(numbers) if self.kernel.is_costly => {
                small_range(numbers, recent.as_ref().map(|pair| &pair.0))?
            }
            _ => return None,
        };
        let results = match recent {
            Some((entries, results)) if Rc::ptr_eq(&entries, &values) => results,
            _ if values.len() > codes.len() => return None,
            _ => {
                let entries = |(at, column): (usize, &Column)| {
                    if at == varying { Column::clone(&values) } else { column.repeat(0, values.len()) }
                };
                let entries = Vec::from_iter(columns.iter().enumerate().map(entries));
                Rc::new(self.run_on_rows(&entries, values.len()).ok()?.plain())
            }
        };
        // A column that merely came as a constant may hold another value in the next block.
        if self.arguments.iter().filter(|argument| argument.constant.is_some()).count() + 1 == columns.len() {
            self.recent.replace(Some((values, results.clone())));
        }
        Some(DictionaryColumn { codes, values: results })
    }

    fn run_on_rows(&self, columns: &[Column], rows: usize) -> Result<Column> {
        let Parts { body, result, .. } = &self.kernel;
        if !self.spreads_nulls {
            return body(columns, rows, None);
        }
        if !result.nullable().is_nullable() {
            let values = columns.iter().zip(&self.arguments).map(|(column, of)| without_nulls(column, &of.data_type));
            return body(&values.collect::<Result<Vec<_>>>()?, rows, None);
        }
        let (flags, values): (Vec<_>, Vec<_>) = columns.iter().map(Column::split_nulls).unzip();
        let nulls = flags.into_iter().fold(None, either_null).unwrap_or_else(|| vec![0; rows].into());
        let computed = match body(&values, rows, None) {
            // What lies beneath a NULL is arbitrary, and must not fail the query.
            Err(_) if nulls.contains(&1) => self.run_beside_nulls(&values, &nulls),
            computed => computed,
        };
        let (own_nulls, computed) = computed?.split_nulls();
        Ok(Column::nullable(either_null(own_nulls, Some(nulls.clone())).unwrap_or(nulls), computed))
    }

    fn run_beside_nulls(&self, values: &[Column], nulls: &[u8]) -> Result<Column> {
        let result: &DataType = &self.kernel.result;
        let present = rows_where_not(nulls);
        if present.is_empty() {
            return Ok(Column::defaults(result, nulls.len()));
        }
        let mut places = vec![NO_GROUP; nulls.len()];
        present.iter().zip(0..).for_each(|(&row, place)| places[row as usize] = place);
        let values = Vec::from_iter(values.iter().map(|column| column.take(&present)));
        Ok((self.kernel.body)(&values, present.len(), None)?.take_or_default(result, &places))
    }
}

fn either_null(left: Option<Buffer<u8>>, right: Option<Buffer<u8>>) -> Option<Buffer<u8>> {
    match (left, right) {
        (Some(left), Some(right)) => Some(left.iter().zip(&*right).map(|(left, right)| left | right).collect()),
        (left, right) => left.or(right),
    }
}
