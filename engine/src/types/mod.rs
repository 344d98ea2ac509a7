//! Types, columns and blocks.
