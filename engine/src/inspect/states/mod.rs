//! One aggregate state, opened.

use super::Question;
use super::rows::RowSource;
use super::workspace::Moment;
use crate::aggregates::describe;
use crate::bail;
use crate::error::Result;
use crate::sql::quote_identifier;
use crate::types::text::{Style, to_text};
use crate::types::{AggregateFunction, DataType, Field, StateDescription};

crate::plain_data! {
    /// Asks for the state in one cell.
    pub struct StateAt {
        pub source: RowSource,
        pub row: u64,
        pub column: usize,
    }

    pub struct OpenState {
        pub title: String,
        pub data_type: String,
        /// The call that reads such states, as in `avgMerge(mean)`.
        pub read_with: String,
        pub description: StateDescription,
    }
}

impl Question for StateAt {
    type Answer = OpenState;

    async fn answer(&self, moment: &Moment) -> Result<OpenState> {
        let found = self.source.find(moment)?;
        let field = found.fields().get(self.column).filter(|_| self.row < found.count() as u64);
        let Some(Field { name, data_type: data_type @ DataType::AggregateFunction(function) }) = field else {
            bail!(BadArguments, "There is no state in this cell at this step");
        };
        let row = self.row as usize;
        let states = found.block(moment, row..row + 1)?.columns[self.column].states();
        let place = match &self.source {
            RowSource::Result => "the result",
            RowSource::Part { part, .. } => part,
        };
        let (merge, parameters) = (&function.signature().name, parameters_sql(&**function));
        Ok(OpenState {
            title: format!("{name}, in row {} of {place}", row + 1),
            data_type: data_type.to_string(),
            read_with: format!("{merge}Merge{parameters}({})", quote_identifier(name)),
            description: describe(&**function, &*states, 0)?,
        })
    }
}

/// The `(0.5, 0.9)` of `quantiles(0.5, 0.9)`, or nothing.
pub fn parameters_sql(function: &dyn AggregateFunction) -> String {
    let parameters = function.signature().parameters.iter().map(|it| to_text(&it.value, &it.data_type, Style::Quoted));
    parameters.reduce(|list, next| format!("{list}, {next}")).map(|list| format!("({list})")).unwrap_or_default()
}
