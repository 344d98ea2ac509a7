//! What a statement runs in.
