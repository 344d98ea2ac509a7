//! The names that the editor completes.

use super::Question;
use super::workspace::Moment;
use crate::error::Result;
use crate::storage::Rule;
use crate::{aggregates, functions};

/// The combinators worth offering with every aggregate.
const SUFFIXES: [&str; 4] = ["", "State", "Merge", "If"];
const TYPES: &str = "UInt8 UInt16 UInt32 UInt64 Int8 Int16 Int32 Int64 Float32 Float64 Decimal Bool String \
    FixedString UUID Date Date32 DateTime DateTime64 Enum8 Array Tuple Map Nullable LowCardinality AggregateFunction \
    SimpleAggregateFunction";

crate::plain_data! {
    pub enum Vocabulary {
        /// Asks for the tables and columns that exist at this moment.
        Catalog,
        /// Asks for the functions, types and engines, which never change.
        Language,
    }

    pub struct Word {
        /// `table`, `column`, `function`, `type` or `engine`.
        pub kind: String,
        pub text: String,
        pub detail: String,
    }
}

impl Question for Vocabulary {
    type Answer = Vec<Word>;

    async fn answer(&self, moment: &Moment) -> Result<Vec<Word>> {
        let mut words = Vec::new();
        let mut add = |kind: &str, text: &str, detail: &str| {
            words.push(Word { kind: kind.into(), text: text.into(), detail: detail.into() })
        };
        if *self == Self::Language {
            functions::list().iter().for_each(|function| add("function", function.name, "function"));
            for aggregate in aggregates::list() {
                SUFFIXES.iter().for_each(|suffix| add("function", &format!("{}{suffix}", aggregate.name), "aggregate"));
            }
            TYPES.split_whitespace().for_each(|name| add("type", name, "type"));
            Rule::ENGINES.iter().for_each(|name| add("engine", name, "engine"));
            return Ok(words);
        }
        moment.database().database_names().for_each(|name| add("table", name, "database"));
        for table in moment.database().tables().filter(|table| !table.id.is_inner()) {
            add("table", &table.id.name, table.definition.engine_name());
            table
                .definition
                .columns
                .fields()
                .iter()
                .for_each(|field| add("column", &field.name, &field.data_type.to_string()));
        }
        Ok(words)
    }
}
