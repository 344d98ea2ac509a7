//! Made-up stand-ins for the data that public tutorials assume their readers have.

pub struct Sample {
    /// The table or database that the sample creates.
    pub name: &'static str,
    pub description: &'static str,
    pub sql: &'static str,
    /// Whether its tutorial makes its views on empty tables, and only then loads the rows.
    pub views_come_first: bool,
    /// The tables in it, if it is a database.
    tables: &'static [&'static str],
}

pub const SAMPLES: &[Sample] = &[
    Sample {
        name: "uk_price_paid",
        description: "500,000 made-up house sales, September 2023 to January 2024",
        sql: include_str!("uk_price_paid.sql"),
        views_come_first: false,
        tables: &[],
    },
    Sample {
        name: "events_lab",
        description: "A database of made-up lesson events, one of them delivered twice",
        sql: include_str!("events_lab.sql"),
        views_come_first: true,
        tables: &["deliveries", "events", "logical_events"],
    },
];

/// The sample that would supply a missing table or database.
pub fn supplying(missing: &str) -> Option<&'static Sample> {
    let missing = missing.strip_prefix("default.").unwrap_or(missing);
    SAMPLES.iter().find(|sample| match missing.split_once('.') {
        Some((database, table)) => database == sample.name && sample.tables.contains(&table),
        None => missing == sample.name,
    })
}
