//! The stages of Mergescope's engine that work on every row. Use them through `mergescope_engine`.
//!
//! Modules are listed in dependency order, and each imports only from those above it.

use mergescope_sql as sql;
use mergescope_types::{bail, error, runtime, settings, types, with_numbers, with_primitive};

pub mod functions;

pub mod aggregates;

pub mod expr;

pub mod storage;

pub mod formats;

pub mod execute;
