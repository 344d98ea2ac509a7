//! The table function `file(name[, format[, structure]])`.

use std::rc::Rc;

use crate::database::Database;
use crate::database::definition::name_argument;
use crate::error::{At, Result};
use crate::formats::file::{Sheet, SheetRows};
use crate::query::{self, Blocks, ScanRequest, Table, TableColumn};
use crate::runtime::{Environment, run_to_end};
use crate::sql::ast::{self, TableSource};
use crate::sql::{parse_expression, quote_identifier, quote_string};
use crate::storage::ColumnSpec;
use crate::types::{DataType, Field, Schema};
use crate::{bail, expr};

struct FileTable {
    sheet: Sheet,
    columns: Vec<TableColumn>,
    /// For each of those, its column in the file and its type.
    sources: Vec<(usize, DataType)>,
}

pub fn table(database: &Database, call: &ast::Function, environment: &Environment) -> Result<Rc<dyn Table>> {
    let (sheet, mut fields) = run_to_end(open(database, call, environment))?;
    if fields.is_empty() {
        // As in ClickHouse, any inferred column may hold NULL.
        let field = |(column, name)| Ok(Field::new(name, sheet.inferred_type(column)?.nullable()));
        fields = sheet.names().into_iter().enumerate().map(field).collect::<Result<_>>()?;
    }
    let types = fields.iter().map(|field| field.data_type.clone());
    let sources = sheet.columns_for(&fields)?.into_iter().zip(types).collect();
    Ok(Rc::new(FileTable { sheet, columns: fields.into_iter().map(TableColumn::ordinary).collect(), sources }))
}

/// Planning cannot pause, so the file that a query starts from is unpacked and surveyed before it.
pub async fn prepare(database: &Database, query: &ast::Query, environment: &Environment) {
    let (mut select, mut environment) = (query.first_select(), environment.clone());
    while let (Some(from), Ok(inner)) = (&select.from, expr::with_settings(&environment, &select.settings)) {
        match &from.first.source {
            TableSource::Subquery(query) => (select, environment) = (query.first_select(), inner),
            // Planning meets any failure again, and reports it.
            TableSource::Function(call) if call.name == "file" => return drop(open(database, call, &inner).await),
            _ => return,
        }
    }
}

/// In `INSERT … SELECT * FROM file(…)`, a file without a structure takes that of the inserted columns.
pub fn with_structure(query: &ast::Query, inserted: &[&ColumnSpec]) -> Option<ast::Query> {
    let ast::Query::Select(select) = query else { return None };
    let from = select.from.as_ref().filter(|from| from.joins.is_empty() && select.items == [ast::Expr::asterisk()])?;
    let TableSource::Function(call) = &from.first.source else { return None };
    if call.name != "file" || !matches!(call.arguments.len(), 1 | 2) {
        return None;
    }
    // A missing value becomes NULL, and so the column's default.
    let column = |ColumnSpec { field, default, .. }: &&ColumnSpec| {
        let data_type = if default.is_some() { field.data_type.nullable() } else { field.data_type.clone() };
        format!("{} {data_type}", quote_identifier(&field.name))
    };
    let (mut call, mut from) = (call.clone(), from.clone());
    for text in &["auto".to_owned(), Vec::from_iter(inserted.iter().map(column)).join(", ")][call.arguments.len() - 1..]
    {
        call.arguments.push(parse_expression(&quote_string(text)).ok()?);
    }
    from.first.source = TableSource::Function(call);
    Some(ast::Select { from: Some(from), ..ast::Select::clone(select) }.into())
}

/// The fields are those of the structure, if there is one.
async fn open(database: &Database, call: &ast::Function, environment: &Environment) -> Result<(Sheet, Schema)> {
    let texts = call.arguments.iter().map(|argument| name_argument(argument, environment));
    let texts: Vec<String> = texts.collect::<Result<_>>()?;
    if !(1..=3).contains(&texts.len()) {
        bail!(NumberOfArgumentsDoesntMatch, "file takes a name, and perhaps a format and a structure");
    }
    let given = |index: usize| texts.get(index).filter(|text| !text.eq_ignore_ascii_case("auto"));
    let fields = given(2).map_or(Ok(Vec::new()), |structure| query::structure_of(structure, environment))?;
    let file = database.files.get(&texts[0]).at(call.arguments[0].span)?;
    let format = given(1).map_or("auto", String::as_str);
    let sheet = match fields.is_empty() {
        true => Sheet::open(file, format, &fields, environment).await?,
        false => Sheet::skim(file, format, &fields, environment).await?,
    };
    Ok((sheet, fields))
}

impl Table for FileTable {
    fn columns(&self) -> &[TableColumn] {
        &self.columns
    }

    fn scan(self: Rc<Self>, ScanRequest { columns, environment, .. }: ScanRequest) -> Result<Blocks> {
        let sources = Vec::from_iter(columns.iter().map(|&column| self.sources[column].clone()));
        let mut rows = SheetRows::new(&self.sheet, &sources)?;
        let block_rows = environment.settings.max_block_size.try_into().unwrap_or(usize::MAX);
        environment.work.report(|progress| progress.rows_to_read += self.sheet.row_count() as u64);
        Ok(Box::new(std::iter::from_fn(move || {
            let block = rows.next_block(block_rows).transpose()?;
            Some(block.inspect(|block| query::report_read(&environment, block)))
        })))
    }
}
