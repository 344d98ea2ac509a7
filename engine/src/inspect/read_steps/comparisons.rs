//! Queries to put beside the current one: itself on another table, and the script's other queries.

use super::{Comparison, current_query, query_in};
use crate::database::{Database, TableId};
use crate::inspect::scene::{CardId, StepKind};
use crate::inspect::words::one_line;
use crate::inspect::workspace::Moment;
use crate::query::describe;
use crate::sql::ToSql;
use crate::sql::ast::{Query, Rewriter, TableExpr, TableSource};

const MOST_OF_A_KIND: usize = 8;

pub fn of(moment: &Moment) -> Vec<Comparison> {
    let database = moment.database();
    let (Some(query), Some(read)) = (current_query(moment), moment.outcome.reads().next()) else { return Vec::new() };
    let is_valid = |query: &Query| {
        database.catalog(None).is_ok_and(|catalog| describe(query, catalog, &database.environment()).is_ok())
    };
    let others = database.tables().filter(|table| table.layout().is_some() && table.id != read.table);
    let elsewhere = others.filter_map(|table| {
        let mut moved = query.clone();
        Mover { database, from: &read.table, to: database.public_name(&table.id) }.query(&mut moved);
        let label = format!("The same query on {}", CardId::of(database, &table.id).label());
        (moved != query && is_valid(&moved)).then(|| Comparison { label, sql: moved.to_sql() })
    });
    let earlier = moment.records[..moment.position].iter().enumerate().rev();
    let earlier =
        earlier.filter(|(_, record)| record.account.summary.kind == StepKind::Query && !record.touched.is_empty());
    let earlier = earlier.filter_map(|(position, record)| {
        let sql = record
            .statements()
            .first()
            .filter(|sql| query_in(sql).is_some_and(|other| other != query && is_valid(&other)))?;
        Some(Comparison { label: format!("Step {position}: {}", one_line(sql, 60)), sql: sql.clone() })
    });
    elsewhere.take(MOST_OF_A_KIND).chain(earlier.take(MOST_OF_A_KIND)).collect()
}

struct Mover<'a> {
    database: &'a Database,
    from: &'a TableId,
    to: &'a TableId,
}

impl Rewriter for Mover<'_> {
    fn table(&mut self, table: &mut TableExpr) {
        match &mut table.source {
            TableSource::Table(name)
                if self.database.storage_of(&self.database.resolve(name)).is_ok_and(|it| it.id == *self.from) =>
            {
                table.alias.get_or_insert_with(|| name.name.clone());
                *name = self.to.to_ast();
            }
            _ => self.walk_table(table),
        }
    }
}
