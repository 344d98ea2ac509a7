//! Aggregate functions and their states.
