//! An in-memory database that gives ClickHouse's answers and shows its insides.
//!
//! The engine has no DOM, I/O, real clock or ambient randomness: its state is a pure function of the statements that
//! it has run. Modules are listed in dependency order, and each imports only from those above it.

pub mod error;

pub mod runtime;

pub mod types;

pub mod sql;

pub mod functions;

pub mod aggregates;

pub mod expr;

pub mod storage;

pub mod formats;

pub mod query;

pub mod database;

pub mod inspect;

pub mod check;

#[cfg(doctest)]
#[doc = include_str!("../../docs/api.md")]
struct ManualExample;
