//! Tells whether a query's answer has really changed, or only what the order of rows decides.

use std::collections::BTreeSet;

use super::answers::{Likeness, scalar};
use crate::check::Answer;
use crate::check::budget::Meter;
use crate::check::compare::Compared;
use crate::check::origin::{Contents, Origin, is_arbitrary, is_sampled, table_id};
use crate::check::rollup::{Order, hold, stored_rows};
use crate::database::{Database, Rows, Table, TableId};
use crate::error;
use crate::error::{Code, Result};
use crate::inspect::words;
use crate::sql::ToSql;
use crate::sql::ast::{Expr, Query, Rewriter, Select};
use crate::types::{DataType, Value};

pub struct Judge<'a> {
    pub sql: &'a str,
    pub query: &'a Query,
    pub read: &'a [TableId],
    /// As the script leaves it.
    pub database: &'a Database,
    /// The columns that changed in ways that do not count.
    pub excused: Vec<String>,
    meter: &'a Meter,
    own: Standard,
    /// A second opinion, which is only needed once an answer differs.
    lenient: Option<Standard>,
    /// Of each different answer: its number of rows, and its value if it has just one.
    seen: BTreeSet<(usize, Option<(Value, String)>)>,
}

/// A query, its answer as the script stands, and how another must resemble that.
struct Standard {
    sql: String,
    answer: Rows,
    likeness: Likeness,
}

const LISTED_ANSWERS: usize = 4;

impl<'a> Judge<'a> {
    pub fn new(
        sql: &'a str,
        query: &'a Query,
        answer: Rows,
        read: &'a [TableId],
        database: &'a Database,
        meter: &'a Meter,
    ) -> Self {
        let seen = [(answer.count(), scalar(&answer))].into();
        let own = Standard { sql: sql.to_owned(), likeness: likeness(query, &answer, read, database), answer };
        Self { sql, query, read, database, excused: Vec::new(), meter, own, lenient: None, seen }
    }

    pub async fn disagrees(&mut self, database: &Database) -> Result<bool> {
        let answer = run(self.sql, database, self.meter).await?;
        if self.own.admits(&answer, &mut self.excused, self.meter).await? {
            return Ok(false);
        }
        let lenient = match self.lenient.take() {
            Some(lenient) => lenient,
            None => self.lenient_standard().await?,
        };
        let lenient = self.lenient.insert(lenient);
        if lenient.admits(&run(&lenient.sql, database, self.meter).await?, &mut self.excused, self.meter).await? {
            return Ok(false);
        }
        self.seen.insert((answer.count(), scalar(&answer)));
        Ok(true)
    }

    /// The script's own answer, and that of another database.
    pub async fn show(&self, other: &Database) -> Result<[Answer; 2]> {
        self.own.likeness.show([&self.own.answer, &run(self.sql, other, self.meter).await?], self.meter).await
    }

    /// As in `3, 4 or 5, depending on merges`.
    pub fn headline(&self, exhaustive: bool) -> String {
        let values: Option<Vec<String>> = self.seen.iter().map(|(_, value)| Some(value.as_ref()?.1.clone())).collect();
        let (mut choices, unit) = match values {
            Some(values) => (values, ""),
            None => (self.seen.iter().map(|(count, _)| words::number(*count as u64)).collect(), " rows"),
        };
        choices.dedup();
        let choices = match &choices[..] {
            [] | [_] => return "Its values depend on merges".to_owned(),
            [first, .., last] if choices.len() > LISTED_ANSWERS => format!("from {first} to {last}"),
            [others @ .., last] => format!("{} or {last}", others.join(", ")),
        };
        let start = if exhaustive && !choices.starts_with("from") { "" } else { "May be " };
        format!("{start}{choices}{unit}, depending on merges")
    }

    /// The query without its LIMITs, which may keep any rows of a tie, and without the columns that change when the
    /// same rows are read in another order.
    async fn lenient_standard(&self) -> Result<Standard> {
        let (query, left) = (without_limits(self.query), self.meter.left());
        let sql = if query == *self.query { self.sql.to_owned() } else { query.to_sql() };
        let answer = run(&sql, self.database, self.meter).await?;
        let mut likeness = likeness(&query, &answer, self.read, self.database);
        let finals = read_with_final(&query, self.database);
        for order in Order::others(left - self.meter.left()) {
            let mut database = self.database.clone();
            for table in
                tables(self.read, self.database).filter(|table| table.layout().is_some() && !finals.contains(&table.id))
            {
                hold(&mut database, &table.id, order.apply(stored_rows(table, &self.database.environment())?));
            }
            match run(&sql, &database, self.meter).await {
                Ok(other) => likeness.loosen(&answer, &other, self.meter).await?,
                Err(error) if error.code() == Code::TooManyRows => return Err(error),
                // It needs real parts, as for a projection.
                Err(_) => break,
            }
        }
        Ok(Standard { sql, answer, likeness })
    }
}

impl Standard {
    async fn admits(&self, other: &Rows, excused: &mut Vec<String>, meter: &Meter) -> Result<bool> {
        let comparison = self.likeness.compare(&self.answer, other, meter).await?;
        if comparison.mismatches.is_empty() {
            excused.extend(Vec::from_iter(comparison.excused.into_iter().filter(|name| !excused.contains(name))));
        }
        Ok(comparison.mismatches.is_empty())
    }
}

async fn run(sql: &str, database: &Database, meter: &Meter) -> Result<Rows> {
    let rows =
        meter.run(database.start(sql)).await?.result.map_err(|error| error.during("running it after other merges"))?;
    rows.ok_or_else(|| error!(LogicalError, "A SELECT gave no result"))
}

fn likeness(query: &Query, answer: &Rows, read: &[TableId], database: &Database) -> Likeness {
    let fields = || tables(read, database).flat_map(|table| table.definition.columns.stored());
    // Without FINAL, a state that is read by itself is a partial one, and that is no error of a sketch.
    let is_final = !read_with_final(query, database).is_empty();
    let is_sketch = |data_type: &DataType| {
        let DataType::AggregateFunction(function) = data_type else { return false };
        let name = function.signature().name.to_ascii_lowercase();
        is_final && (is_sampled(&name) || is_arbitrary(&name))
    };
    let sketches = Vec::from_iter(fields().filter(|field| is_sketch(&field.data_type)).map(|field| field.name.clone()));
    let mut likeness = Likeness::new(&answer.schema, &Origin::all(query, &answer.schema, database), &sketches);
    if fields().any(|field| Compared::exact(field.clone()).is_coarse) {
        likeness.coarsen();
    }
    likeness
}

fn tables<'a>(ids: &'a [TableId], database: &'a Database) -> impl Iterator<Item = &'a Table> {
    ids.iter().filter_map(|id| database.table(id).ok()).map(|table| &**table)
}

fn read_with_final(query: &Query, database: &Database) -> Vec<TableId> {
    let selects = Contents::of(query, database).selects;
    let is_set = database.environment().settings.r#final
        || selects.iter().flat_map(|select| &select.settings).any(|setting| setting.name == "final");
    let tables = selects.into_iter().flat_map(Select::tables).filter(|table| is_set || table.is_final);
    tables.filter_map(|table| Some(database.storage_of(&table_id(table, database)?).ok()?.id.clone())).collect()
}

fn without_limits(query: &Query) -> Query {
    struct Unlimited;
    impl Rewriter for Unlimited {
        fn select(&mut self, select: &mut Select) {
            (select.limit, select.offset, select.limit_by, select.with_ties) = (None, None, None, false);
            self.walk_select(select);
        }

        /// A scalar subquery must go on giving one row.
        fn expr(&mut self, _: &mut Expr) {}
    }
    let mut unlimited = query.clone();
    Unlimited.query(&mut unlimited);
    // What it sorts by decides which rows it keeps, so that must be the same too.
    if unlimited != *query
        && let Query::Select(select) = &mut unlimited
        && !select.order_by_all
        && !select.distinct
    {
        select
            .items
            .extend(select.order_by.iter().map(|item| item.expr.clone()).filter(|expr| expr.as_literal().is_none()));
    }
    unlimited
}
