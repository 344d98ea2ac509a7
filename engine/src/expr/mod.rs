//! Typed, bound expressions.
