//! The preview of a file, and the SQL that imports it.

use std::rc::Rc;

use super::{ColumnDraft, NewTable};
use crate::bail;
use crate::database::{Database, TableId};
use crate::error::{Error, Result};
use crate::expr::resolve_type;
use crate::formats::file::{DOUBTS, Sheet, SheetRows, position_of_name};
use crate::inspect::Question;
use crate::inspect::scene::CardId;
use crate::inspect::words::shorten;
use crate::inspect::workspace::Moment;
use crate::runtime::Environment;
use crate::sql::{parse_type, quote_identifier, quote_string};
use crate::storage::ColumnSpec;
use crate::types::{DataType, Field};

const ROWS_SHOWN: usize = 4;
const LONGEST_VALUE_SHOWN: usize = 40;
const ROWS_PER_PAUSE: usize = 1024;
/// Divides each larger choice of rows per insert, so that those come out exact.
const LARGEST_BLOCK: u64 = 10_000;

crate::plain_data! {
    /// Asks how a file of the workspace would be imported.
    #[derive(Default)]
    pub struct NewImport {
        pub file: String,
        /// An existing table. Without one, a new table is made.
        pub into: Option<CardId>,
        pub table_name: Option<String>,
        pub engine: usize,
        /// Settings from [`DOUBTS`], and their values.
        pub answers: Vec<(String, String)>,
        /// By column of the file: what takes the place of the proposal.
        pub edits: Vec<Option<ColumnDraft>>,
        /// Up to 10,000, or a multiple of that.
        pub rows_per_insert: Option<u64>,
    }

    pub struct Preview {
        /// The form that this answers.
        pub import: NewImport,
        pub table_name: String,
        pub rows: u64,
        pub columns: Vec<PreviewColumn>,
        /// The columns of the existing table that can be filled.
        pub targets: Vec<String>,
        /// The setting that must be chosen first. The failure of `sql` says why.
        pub doubt: Option<String>,
        pub sql: Result<String, String>,
    }

    pub struct PreviewColumn {
        pub heading: String,
        /// The column of the table. It has no name if this one is left out.
        pub draft: ColumnDraft,
        pub values: Vec<String>,
        /// Why it is text, though most of it is not.
        pub oddity: Option<String>,
    }
}

/// A column of the file that is imported.
struct Chosen {
    column: usize,
    data_type: DataType,
    /// Whether every value is known to fit.
    is_inferred: bool,
}

impl Question for NewImport {
    type Answer = Preview;

    async fn answer(&self, moment: &Moment) -> Result<Preview> {
        let database = moment.database();
        let mut preview = Preview {
            import: self.clone(),
            table_name: self.table_name.clone().unwrap_or_else(|| free_table_name(&self.file, database)),
            rows: 0,
            columns: Vec::new(),
            targets: Vec::new(),
            doubt: None,
            sql: Ok(String::new()),
        };
        let sql = self.fill(&mut preview, database).await;
        let doubt = DOUBTS.into_iter().find(|doubt| sql.as_ref().is_err_and(|it| it.subject() == Some(doubt.setting)));
        let advice = doubt.map(|doubt| doubt.advice()).unwrap_or_default();
        let sql = sql.map_err(|error| error.message().strip_suffix(&advice).unwrap_or(error.message()).to_owned());
        Ok(Preview { sql, doubt: doubt.map(|doubt| doubt.setting.to_owned()), ..preview })
    }
}

impl NewImport {
    /// Fills in as much of the preview as can be known, and gives the SQL.
    async fn fill(&self, preview: &mut Preview, database: &Database) -> Result<String> {
        let mut environment = database.environment();
        for (setting, value) in &self.answers {
            Rc::make_mut(&mut environment.settings).set(setting, value)?;
        }
        let specs = match &self.into {
            Some(table) => database.storage_of(&table.id())?.definition.columns.specs(),
            None => &[],
        };
        let specs = Vec::from_iter(specs.iter().filter(|spec| spec.is_ordinary()));
        let fields = Vec::from_iter(specs.iter().map(|spec| spec.field.clone()));
        preview.targets = fields.iter().map(|field| field.name.clone()).collect();
        let sheet = Sheet::open(database.files.get(&self.file)?, "auto", &fields, &environment).await?;
        preview.rows = sheet.row_count() as u64;

        let (mut chosen, mut has_key) = (Vec::new(), false);
        for (column, heading) in sheet.names().into_iter().enumerate() {
            let edit = self.edits.get(column).cloned().flatten();
            let (draft, data_type, is_inferred) = if self.into.is_some() {
                let usual = if sheet.has_names() { position_of_name(&preview.targets, &heading) } else { Some(column) };
                let target = edit.map_or(usual, |edit| preview.targets.iter().position(|name| *name == edit.name));
                let (draft, data_type) = existing_column(target.and_then(|at| specs.get(at)), sheet.has_gaps(column));
                (draft, Ok(data_type), false)
            } else {
                let inferred = sheet.inferred_type(column)?;
                let in_key = inferred.is_date_or_time() && !std::mem::replace(&mut has_key, true);
                let draft =
                    edit.unwrap_or(ColumnDraft { name: heading.clone(), data_type: inferred.to_string(), in_key });
                let data_type = typed(&draft, &environment);
                let is_inferred = data_type.as_ref() == Ok(&inferred);
                (draft, data_type, is_inferred)
            };
            let values = sheet.first_values(column, data_type.as_ref().unwrap_or(&DataType::String), ROWS_SHOWN);
            let values = values.iter().map(|value| shorten(value, LONGEST_VALUE_SHOWN)).collect();
            if !draft.name.trim().is_empty() {
                chosen.push(data_type.map(|data_type| Chosen { column, data_type, is_inferred }));
            }
            preview.columns.push(PreviewColumn { heading, draft, values, oddity: sheet.oddity(column) });
        }
        let chosen: Vec<Chosen> = chosen.into_iter().collect::<Result<_>>()?;
        let sql = self.sql(preview, &sheet, &chosen, database)?;
        check_values(&sheet, &chosen, &environment).await?;
        Ok(sql)
    }

    fn sql(&self, preview: &Preview, sheet: &Sheet, chosen: &[Chosen], database: &Database) -> Result<String> {
        let drafts = Vec::from_iter(chosen.iter().map(|it| preview.columns[it.column].draft.clone()));
        let names = Vec::from_iter(drafts.iter().map(|draft| quote_identifier(draft.name.trim())));
        if let Some((_, name)) = names.iter().enumerate().find(|(index, name)| names[..*index].contains(name)) {
            bail!(DuplicateColumn, "Two columns of the file go to {name}");
        } else if names.is_empty() {
            bail!(BadArguments, "Choose at least one column to import");
        }
        let (create, table) = match &self.into {
            Some(table) => (String::new(), table.sql.clone()),
            None => {
                let name = preview.table_name.clone();
                let table = NewTable { name, engine: self.engine, columns: drafts, partition: None, version: None };
                (table.sql(database)? + "\n\n", quote_identifier(table.name.trim()))
            }
        };
        let field = |it: &Chosen| format!("{} {}", quote_identifier(&preview.columns[it.column].heading), it.data_type);
        let structure = quote_string(Vec::from_iter(chosen.iter().map(field)).join(", "));
        let (file, format, settings) = (quote_string(&self.file), sheet.format(), self.settings(sheet).join(",\n  "));
        let clause = if settings.is_empty() { "" } else { "\nSETTINGS\n  " };
        Ok(format!(
            "{create}INSERT INTO {table} ({})\nSELECT * FROM file({file}, '{format}',\n  {structure}){clause}{settings};",
            names.join(", ")
        ))
    }

    fn settings(&self, sheet: &Sheet) -> Vec<String> {
        let delimiter = sheet.delimiter().filter(|&delimiter| delimiter != ',' && sheet.format().starts_with("CSV"));
        let delimiter = delimiter.map(|delimiter| ("format_csv_delimiter".to_owned(), delimiter.to_string()));
        let texts =
            delimiter.iter().chain(&self.answers).map(|(name, value)| format!("{name} = {}", quote_string(value)));
        let sizes = self.rows_per_insert.into_iter().flat_map(|rows| {
            [format!("max_block_size = {}", rows.min(LARGEST_BLOCK)), format!("min_insert_block_size_rows = {rows}")]
        });
        texts.chain(sizes).collect()
    }
}

/// With the type to read it as. A gap becomes NULL, and so the column's default.
fn existing_column(spec: Option<&&ColumnSpec>, has_gaps: bool) -> (ColumnDraft, DataType) {
    let draft = |name: &str, data_type: String| ColumnDraft { name: name.to_owned(), data_type, in_key: false };
    let Some(ColumnSpec { field: Field { name, data_type }, default, .. }) = spec else {
        return (draft("", String::new()), DataType::String);
    };
    (
        draft(name, data_type.to_string()),
        if has_gaps && default.is_some() { data_type.nullable() } else { data_type.clone() },
    )
}

fn typed(draft: &ColumnDraft, environment: &Environment) -> Result<DataType> {
    let data_type = parse_type(&draft.data_type).and_then(|written| resolve_type(&written, environment));
    data_type.map_err(|error: Error| error.during(format_args!("reading the type of {}", draft.name)))
}

/// Finds a bad row now, so that an import never leaves an empty table behind.
async fn check_values(sheet: &Sheet, chosen: &[Chosen], environment: &Environment) -> Result<()> {
    let may_fail =
        |it: &&Chosen| it.data_type != DataType::String && (!it.is_inferred || it.data_type.base().is_date_or_time());
    let columns = Vec::from_iter(chosen.iter().filter(may_fail).map(|it| (it.column, it.data_type.clone())));
    let mut rows = SheetRows::new(sheet, &columns)?;
    while !columns.is_empty() && rows.next_block(ROWS_PER_PAUSE)?.is_some() {
        environment.work.spend(ROWS_PER_PAUSE * chosen.len()).await?;
    }
    Ok(())
}

/// `sales_2024` for `Sales 2024.csv.gz`, with a number if that is taken.
fn free_table_name(file: &str, database: &Database) -> String {
    let words = file.split('.').next().unwrap_or_default().split(|c: char| !c.is_alphanumeric());
    let stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_").to_lowercase();
    let stem = if stem.is_empty() { "imported".to_owned() } else { stem };
    let is_free = |name: &String| database.table(&TableId::new(database.current_database(), name)).is_err();
    (1..)
        .map(|number| if number == 1 { stem.clone() } else { format!("{stem}_{number}") })
        .find(is_free)
        .unwrap_or_default()
}
