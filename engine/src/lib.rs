//! An in-memory database that gives ClickHouse's answers and shows its insides.
//!
//! The engine has no DOM, I/O, real clock or ambient randomness: its state is a pure function of the statements that
//! it has run. Modules are listed in dependency order, and each imports only from those above it.

pub use mergescope_types::{bail, error, runtime, types};

pub use mergescope_sql as sql;

pub use mergescope_compute::{aggregates, expr, formats, functions, storage};

pub mod query;

pub mod database;

pub mod inspect;

pub mod check;

#[cfg(doctest)]
#[doc = include_str!("../../docs/api.md")]
struct ManualExample;
