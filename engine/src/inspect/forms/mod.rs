//! Forms that write SQL: a new table, a new view, rows, and the import of a file.

mod import;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod view;

pub use import::{NewImport, Preview, PreviewColumn};
pub use rows::{NewRows, pasted_cells};
pub use table::{ColumnDraft, NewTable, TABLE_ENGINES};
pub use view::{AGGREGATES, Measure, NewView};

use super::Question;
use super::automatic::generated_rows_sql;
use super::scene::CardId;
use super::workspace::Moment;
use crate::database::Database;
use crate::error::Result;
use crate::sql::quote_identifier;
use crate::types::{DataType, Field};

crate::plain_data! {
    /// Asks for the SQL of a form as it is filled in.
    pub enum Form {
        Table(NewTable),
        View(NewView),
        Rows(NewRows),
        Generated { table: CardId, rows: u64 },
    }

    pub struct Draft {
        /// The form that this answers.
        pub form: Form,
        /// The statements, or what is wrong with the form.
        pub sql: Result<String, String>,
        /// The columns that the form can choose from.
        pub columns: Vec<FormColumn>,
    }

    pub struct FormColumn {
        pub name: String,
        pub data_type: String,
        /// The periods that its values can be rounded to.
        pub periods: Vec<Period>,
        pub holds_states: bool,
    }

    #[derive(Copy, Eq)]
    pub enum Period {
        Hour,
        Day,
        Month,
    }

    /// A column to group or partition by, perhaps rounded.
    pub struct Grouping {
        pub column: String,
        pub period: Option<Period>,
    }
}

impl Question for Form {
    type Answer = Draft;

    async fn answer(&self, moment: &Moment) -> Result<Draft> {
        let database = moment.database();
        let (fields, sql) = match self {
            Self::Table(table) => (table.fields(moment), table.sql(database)),
            Self::View(view) => {
                let fields = database.table(&view.source.id())?.definition.columns.stored().to_vec();
                (fields.clone(), view.sql(database, &fields))
            }
            Self::Rows(rows) => (rows.fields(database)?, rows.sql(database)),
            Self::Generated { table, rows } => {
                let seed = moment.position as u64 * 1000;
                (Vec::new(), generated_rows_sql(database, table, seed, *rows).map(|sql| sql + ";"))
            }
        };
        let sql = sql.map_err(|error| error.message().to_owned());
        Ok(Draft { form: self.clone(), sql, columns: fields.iter().map(describe).collect() })
    }
}

impl Period {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Day => "day",
            Self::Month => "month",
        }
    }
}

impl Grouping {
    /// `monthly` is the function for a month, which keys and partitions write differently.
    fn sql(&self, monthly: &str) -> String {
        let column = quote_identifier(&self.column);
        match self.period {
            None => column,
            Some(Period::Hour) => format!("toStartOfHour({column})"),
            Some(Period::Day) => format!("toDate({column})"),
            Some(Period::Month) => format!("{monthly}({column})"),
        }
    }
}

fn describe(Field { name, data_type }: &Field) -> FormColumn {
    let periods = match data_type.base() {
        date if date.is_date() => vec![Period::Month],
        time if time.is_date_or_time() => vec![Period::Hour, Period::Day, Period::Month],
        _ => Vec::new(),
    };
    let holds_states = matches!(data_type, DataType::AggregateFunction(_));
    FormColumn { name: name.clone(), data_type: data_type.to_string(), periods, holds_states }
}

/// Runs statements that touch no rows on a copy, so that a form never adds SQL that fails.
fn rehearse(database: &Database, statements: &[&String]) -> Result<()> {
    let mut copy = database.clone();
    statements.iter().try_for_each(|sql| copy.query(sql, "TSV").map(drop))
}

/// `a`, `(a, b)` or `()`.
fn key_sql(elements: &[String]) -> String {
    if let [only] = elements { only.clone() } else { format!("({})", elements.join(", ")) }
}
