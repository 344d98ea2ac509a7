//! Rows to and from text formats.
