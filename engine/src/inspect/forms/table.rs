use super::{Grouping, key_sql, rehearse};
use crate::bail;
use crate::database::Database;
use crate::error::Result;
use crate::expr::resolve_type;
use crate::inspect::workspace::Moment;
use crate::sql::{ToSql, parse_type, quote_identifier};
use crate::types::Field;

/// Each with what it does. Tables of states are made by the form for views.
pub const TABLE_ENGINES: [(&str, &str); 5] = [
    ("MergeTree", "keeps every row"),
    ("SummingMergeTree", "adds up rows of one key"),
    ("ReplacingMergeTree", "keeps a key's latest row"),
    ("CollapsingMergeTree", "cancels rows by sign"),
    ("Null", "only feeds its views"),
];

crate::plain_data! {
    pub struct NewTable {
        pub name: String,
        /// An index into [`TABLE_ENGINES`].
        pub engine: usize,
        pub columns: Vec<ColumnDraft>,
        pub partition: Option<Grouping>,
        /// The column that decides which row a ReplacingMergeTree keeps.
        pub version: Option<String>,
    }

    pub struct ColumnDraft {
        pub name: String,
        pub data_type: String,
        pub in_key: bool,
    }
}

impl Default for NewTable {
    fn default() -> Self {
        let columns = [("page", "String", true), ("time", "DateTime", true), ("ms", "UInt32", false)];
        let columns = columns.map(|(name, of, in_key)| ColumnDraft { name: name.into(), data_type: of.into(), in_key });
        Self { name: "visits".into(), engine: 0, columns: columns.into(), partition: None, version: None }
    }
}

impl NewTable {
    pub fn engine_name(&self) -> &'static str {
        TABLE_ENGINES.get(self.engine).unwrap_or(&TABLE_ENGINES[0]).0
    }

    /// The columns whose type makes sense so far.
    pub(super) fn fields(&self, moment: &Moment) -> Vec<Field> {
        let environment = moment.database().environment();
        let field = |column: &ColumnDraft| {
            Some(Field::new(column.name.trim(), resolve_type(&parse_type(&column.data_type).ok()?, &environment).ok()?))
        };
        self.named_columns().filter_map(field).collect()
    }

    pub(super) fn sql(&self, database: &Database) -> Result<String> {
        if self.name.trim().is_empty() || self.named_columns().next().is_none() {
            bail!(BadArguments, "A table needs a name and at least one column");
        }
        let has = |name: &str| self.named_columns().any(|column| column.name.trim() == name);
        let (mut columns, mut key) = (Vec::new(), Vec::new());
        for column in self.named_columns() {
            let name = quote_identifier(column.name.trim());
            // Printed from its tree, so that nothing but a type gets into the statement.
            let data_type = parse_type(&column.data_type)
                .map_err(|error| error.during(format_args!("reading the type of {name}")))?;
            columns.push(format!("{name} {}", data_type.to_sql()));
            key.extend(column.in_key.then_some(name));
        }
        let engine = match (self.engine_name(), self.version.as_ref().filter(|version| has(version))) {
            ("ReplacingMergeTree", Some(version)) => format!("ReplacingMergeTree({})", quote_identifier(version)),
            ("CollapsingMergeTree", _) => {
                columns.extend((!has("sign")).then(|| "sign Int8".to_owned()));
                "CollapsingMergeTree(sign)".to_owned()
            }
            (engine, _) => engine.to_owned(),
        };
        let name = quote_identifier(self.name.trim());
        let mut sql = format!("CREATE TABLE {name}\n(\n  {}\n)\nENGINE = {engine}", columns.join(",\n  "));
        if engine != "Null" {
            let partition = self.partition.iter().filter(|partition| has(&partition.column));
            sql.extend(partition.map(|partition| format!("\nPARTITION BY {}", partition.sql("toYYYYMM"))));
            sql += &format!("\nORDER BY {}", key_sql(&key));
        }
        rehearse(database, &[&sql])?;
        Ok(sql + ";")
    }

    fn named_columns(&self) -> impl Iterator<Item = &ColumnDraft> {
        self.columns.iter().filter(|column| !column.name.trim().is_empty())
    }
}
