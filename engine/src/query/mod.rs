//! Plans and runs SELECT.
