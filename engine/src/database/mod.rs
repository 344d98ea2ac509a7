//! The catalog, statements, view firing and the merge driver.
