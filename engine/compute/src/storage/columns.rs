//! A table's columns, and the values of those that nobody gave.

use crate::error::Result;
use crate::expr::{self, Expr};
use crate::runtime::Environment;
use crate::sql::ast::{self, DefaultKind};
use crate::types::{Block, Column, Field, Schema, sort_items};
use crate::{bail, sql};

#[derive(Debug, Clone, PartialEq)]
pub struct ColumnSpec {
    pub field: Field,
    pub kind: Option<DefaultKind>,
    pub default: Option<ast::Expr>,
}

/// The stored columns come first, in their declared order, so that a part's columns are a prefix of the list.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Columns {
    specs: Vec<ColumnSpec>,
    fields: Schema,
    stored: usize,
}

impl ColumnSpec {
    pub fn is_stored(&self) -> bool {
        !matches!(self.kind, Some(DefaultKind::Alias | DefaultKind::Ephemeral))
    }

    /// Whether `*` and an INSERT without a column list include it.
    pub fn is_ordinary(&self) -> bool {
        matches!(self.kind, None | Some(DefaultKind::Default))
    }
}

impl From<Field> for ColumnSpec {
    fn from(field: Field) -> Self {
        Self { field, kind: None, default: None }
    }
}

impl Columns {
    pub fn new(mut specs: Vec<ColumnSpec>) -> Self {
        let rank = |spec: &ColumnSpec| (!spec.is_stored(), spec.kind == Some(DefaultKind::Ephemeral));
        sort_items(&mut specs, &|left, right| rank(left).cmp(&rank(right)));
        let fields = specs.iter().map(|spec| spec.field.clone()).collect();
        Self { stored: specs.iter().filter(|spec| spec.is_stored()).count(), fields, specs }
    }

    pub fn specs(&self) -> &[ColumnSpec] {
        &self.specs
    }

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn stored(&self) -> &[Field] {
        &self.fields[..self.stored]
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// Bound anew each time, since it may call `now()`.
    pub fn bind_default(&self, column: usize, environment: &Environment) -> Result<Option<Expr>> {
        let ColumnSpec { field, default, .. } = &self.specs[column];
        let bind = |default| expr::bind(default, &self.fields, environment)?.cast(&field.data_type, environment);
        default.as_ref().map(bind).transpose()
    }

    /// Evaluates an expression that is bound to [`Columns::fields`] on a block of the stored columns.
    pub fn evaluate(&self, expr: &Expr, block: &Block, environment: &Environment) -> Result<Column> {
        self.complete(block.columns.iter().cloned().map(Some).collect(), block.rows, environment).evaluate(expr)
    }

    /// Starts from the columns that are known; [`Completion::column`] works out any other.
    pub fn complete<'a>(
        &'a self,
        mut known: Vec<Option<Column>>,
        rows: usize,
        environment: &'a Environment,
    ) -> Completion<'a> {
        known.resize(self.specs.len(), None);
        Completion { columns: self, known, rows, environment, in_progress: Vec::new() }
    }
}

pub struct Completion<'a> {
    columns: &'a Columns,
    known: Vec<Option<Column>>,
    rows: usize,
    environment: &'a Environment,
    in_progress: Vec<usize>,
}

impl Completion<'_> {
    pub fn column(&mut self, index: usize) -> Result<Column> {
        if let Some(column) = &self.known[index] {
            return Ok(column.clone());
        }
        let column = self.default(index)?;
        self.known[index] = Some(column.clone());
        Ok(column)
    }

    /// The column's default for every row, even if the column is known.
    pub fn default(&mut self, index: usize) -> Result<Column> {
        let field = &self.columns.fields[index];
        if self.in_progress.contains(&index) {
            bail!(CyclicAliases, "The default of {} depends on itself", sql::quote_identifier(&field.name));
        } else if self.in_progress.len() >= sql::MAX_DEPTH {
            bail!(
                TooDeepRecursion,
                "Mergescope's limit for defaults that use one another is {} in a row",
                sql::MAX_DEPTH
            );
        }
        match self.columns.bind_default(index, self.environment)? {
            Some(default) => {
                self.in_progress.push(index);
                let column = self.evaluate(&default);
                self.in_progress.pop();
                column
            }
            None => {
                let omitted = || Column::constant(&field.data_type, &field.data_type.value_when_omitted(), self.rows);
                Ok(self.like_nested_sibling(field).unwrap_or_else(omitted))
            }
        }
    }

    /// Evaluates an expression that is bound to [`Columns::fields`].
    pub fn evaluate(&mut self, expr: &Expr) -> Result<Column> {
        let (inputs, expr) = expr.compact();
        let columns = inputs.iter().map(|&input| self.column(input)).collect::<Result<_>>()?;
        expr.evaluate(&Block::new(columns, self.rows))
    }

    pub fn replace(&mut self, index: usize, column: Column) {
        self.known[index] = Some(column);
    }

    pub fn into_stored(mut self) -> Result<Block> {
        let columns = (0..self.columns.stored).map(|index| self.column(index)).collect::<Result<_>>()?;
        Ok(Block::new(columns, self.rows))
    }

    /// A missing member of a Nested column gets as many elements as the members that were given.
    fn like_nested_sibling(&self, field: &Field) -> Option<Column> {
        let parent = field.nested_parent()?;
        let mut known = self.columns.fields.iter().zip(&self.known);
        let sibling = known
            .find_map(|(other, column)| column.as_ref().filter(|_| other.nested_parent() == Some(parent)))?
            .arrays();
        Some(Column::array(
            sibling.offsets.clone(),
            Column::defaults(&field.data_type.plain().children()[0], sibling.values.len()),
        ))
    }
}
