//! The first stages of Mergescope's engine. Use them through `mergescope_engine`.

pub mod error;

pub mod runtime;

pub mod types;
