use super::{Grouping, key_sql, rehearse};
use crate::database::Database;
use crate::error::Result;
use crate::inspect::scene::CardId;
use crate::sql::{parse_expression, quote_identifier};
use crate::types::{DataType, Field};
use crate::{bail, error, expr};

/// The name of each aggregate's column, its function and its parameters. The first takes no column.
pub const AGGREGATES: [(&str, &str, &str); 9] = [
    ("count", "count", ""),
    ("sum", "sum", ""),
    ("avg", "avg", ""),
    ("min", "min", ""),
    ("max", "max", ""),
    ("uniq", "uniq", ""),
    ("uniqExact", "uniqExact", ""),
    ("median", "quantile", "(0.5)"),
    ("p90", "quantile", "(0.9)"),
];

crate::plain_data! {
    /// A rollup: a table of states, the view that fills it, and the query that reads it.
    pub struct NewView {
        pub source: CardId,
        /// Of the target. If empty, one is made from the source's.
        pub name: String,
        pub keys: Vec<Grouping>,
        pub measures: Vec<Measure>,
        /// Whether to take in the rows that the source has already.
        pub backfill: bool,
    }

    pub struct Measure {
        /// An index into [`AGGREGATES`]. A column of states is always merged by its own function instead.
        pub aggregate: usize,
        pub column: String,
    }
}

/// One column of the target, in the three places where it is written.
struct Output {
    name: String,
    data_type: String,
    written: String,
    read: String,
}

impl NewView {
    pub fn new(source: CardId) -> Self {
        let measures = vec![Measure { aggregate: 0, column: String::new() }];
        Self { source, name: String::new(), keys: Vec::new(), measures, backfill: true }
    }

    pub fn default_name(&self) -> String {
        format!("{}_rollup", self.source.name)
    }

    pub(super) fn sql(&self, database: &Database, fields: &[Field]) -> Result<String> {
        if self.measures.is_empty() {
            bail!(BadArguments, "Add at least one aggregate");
        }
        let mut outputs = Vec::new();
        for key in &self.keys {
            outputs.push(key_output(key, database, fields, &outputs)?);
        }
        for measure in &self.measures {
            outputs.push(measure_output(measure, fields, &outputs)?);
        }
        let keys: Vec<String> = outputs[..self.keys.len()].iter().map(|key| key.name.clone()).collect();
        let lines = |line: fn(&Output) -> String| outputs.iter().map(line).collect::<Vec<_>>().join(",\n  ");
        let by_keys =
            |words: &str| if keys.is_empty() { String::new() } else { format!("\n{words} {}", keys.join(", ")) };

        let name =
            Some(self.name.trim().to_owned()).filter(|name| !name.is_empty()).unwrap_or_else(|| self.default_name());
        let (target, view, source) =
            (quote_identifier(&name), quote_identifier(&format!("{name}_mv")), &self.source.sql);
        let has_nullable_key = outputs[..keys.len()].iter().any(|key| key.data_type.contains("Nullable("));
        let create_target = format!(
            "CREATE TABLE {target}\n(\n  {}\n)\nENGINE = AggregatingMergeTree\nORDER BY {}{}",
            lines(|output| format!("{} {}", output.name, output.data_type)),
            key_sql(&keys),
            if has_nullable_key { "\nSETTINGS allow_nullable_key = 1" } else { "" }
        );
        let written = lines(|output| aliased(&output.written, &output.name));
        let select = format!("SELECT\n  {written}\nFROM {source}{}", by_keys("GROUP BY"));
        let create_view = format!("CREATE MATERIALIZED VIEW {view} TO {target} AS\n{select}");
        let read = lines(|output| aliased(&output.read, &output.name));
        let read = format!("SELECT\n  {read}\nFROM {target}{}{}", by_keys("GROUP BY"), by_keys("ORDER BY"));
        rehearse(database, &[&create_target, &create_view, &read])?;

        let has_rows = database.table(&self.source.id())?.rows().is_some_and(|rows| rows > 0);
        let backfill = format!(
            "-- The view sees only later inserts, so the rows so far go in once.\nINSERT INTO {target}\n{select}"
        );
        let statements =
            [Some(create_target), Some(create_view), Some(backfill).filter(|_| self.backfill && has_rows), Some(read)];
        Ok(statements.into_iter().flatten().collect::<Vec<_>>().join(";\n\n") + ";")
    }
}

fn key_output(key: &Grouping, database: &Database, fields: &[Field], earlier: &[Output]) -> Result<Output> {
    let written = key.sql("toStartOfMonth");
    let bound = expr::bind(&parse_expression(&written)?, fields, &database.environment())?;
    let name = key.period.map_or(written.clone(), |period| free_name(period.name(), fields, earlier));
    Ok(Output { read: name.clone(), name, data_type: bound.data_type().to_string(), written })
}

fn measure_output(measure: &Measure, fields: &[Field], earlier: &[Output]) -> Result<Output> {
    let output = |name: &str, (function, parameters): (&str, &str), suffix: &str, argument: &str, data_type: String| {
        let name = free_name(name, fields, earlier);
        let written = format!("{function}{suffix}{parameters}({argument})");
        Output { read: format!("{function}Merge{parameters}({name})"), name, data_type, written }
    };
    let Some(&(label, function, parameters)) = AGGREGATES.get(measure.aggregate).filter(|_| measure.aggregate > 0)
    else {
        return Ok(output("total", ("count", ""), "State", "", "AggregateFunction(count)".into()));
    };
    let field = fields.iter().find(|field| field.name == measure.column);
    let Field { name, data_type } = field.ok_or_else(|| error!(BadArguments, "Choose a column for {label}"))?;
    let column = quote_identifier(name);
    Ok(if let DataType::AggregateFunction(states) = data_type {
        let (function, parameters) = (&states.signature().name, crate::inspect::states::parameters_sql(&**states));
        output(&format!("merged_{name}"), (function, &parameters), "MergeState", &column, data_type.to_string())
    } else {
        let data_type = format!("AggregateFunction({function}{parameters}, {})", data_type.plain());
        output(&format!("{label}_{name}"), (function, parameters), "State", &column, data_type)
    })
}

/// An alias that is also a column of the source would hide that column from the rest of the query.
fn free_name(wanted: &str, fields: &[Field], earlier: &[Output]) -> String {
    let is_taken = |name: &str| {
        fields.iter().any(|field| field.name == name)
            || earlier.iter().any(|output| output.name == quote_identifier(name))
    };
    let names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
    quote_identifier(&names.into_iter().find(|name| !is_taken(name)).unwrap_or_default())
}

fn aliased(expression: &str, name: &str) -> String {
    if expression == name { name.to_owned() } else { format!("{expression} AS {name}") }
}
